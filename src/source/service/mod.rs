//! From the address in a browser's bar to the logs of the jobs that failed: a file a service.
//!
//! Nothing here does I/O. The caller does, through [`Web`].

mod address;
mod azure;
mod bitbucket;
mod buildbot;
mod buildkite;
mod circleci;
mod explain;
mod forgejo;
mod github;
mod gitlab;
mod helix;
mod issues;
mod jenkins;
mod links;
mod plain;
mod prow;
mod session;
mod taskcluster;
mod travis;
mod web;
mod woodpecker;
mod zuul;

use address::Address;
use explain::{Client, Service};
pub use links::LinkFinder;
use session::{Session, Tally};
pub use web::{Body, Feed, IssueSink, Log, Pending, Refusal, Reply, Request, Scheme, Web};

use crate::report::{LabelledUrl, Obstacle};

/// Each tells whether an address is its own. Any that none claims is a plain file.
const SERVICES: [fn(&Address) -> Option<Route>; 16] = [
    issues::route,
    gitlab::route,
    bitbucket::route,
    circleci::route,
    travis::route,
    forgejo::route,
    github::route,
    azure::route,
    helix::route,
    buildkite::route,
    buildbot::route,
    taskcluster::route,
    prow::route,
    woodpecker::route,
    zuul::route,
    jenkins::route,
];

/// Hosts that a link may load from unasked, with their subdomains.
const PUBLIC_HOSTS: [&str; 19] = [
    "github.com",
    "githubusercontent.com",
    "gitlab.com",
    "dev.azure.com",
    "visualstudio.com",
    "helix.dot.net",
    "buildkite.com",
    "bitbucket.org",
    "circleci.com",
    "travis-ci.com",
    "travis-ci.org",
    "codeberg.org",
    "zuul.opendev.org",
    "firefox-ci-tc.services.mozilla.com",
    "community-tc.services.mozilla.com",
    "treeherder.mozilla.org",
    "prow.k8s.io",
    "prow.ci.openshift.org",
    "storage.googleapis.com",
];

/// What an address gave besides logs.
#[derive(Debug, Default)]
pub struct LoadReport {
    pub obstacles: Vec<Obstacle>,
    /// Related logs, which are fetched only on a click.
    pub offers: Vec<LabelledUrl>,
}

#[doc(hidden)]
pub type Outcome = LoadReport;

type Visit = Box<dyn for<'a> FnOnce(&'a Session<'a>) -> Pending<'a, ()>>;

/// An address that a service has claimed.
struct Route {
    service: Service,
    /// What it is, such as "run 42".
    what: String,
    /// Whether it leads to logs, and so is worth offering where a thread names it.
    is_log: bool,
    visit: Visit,
}

impl Route {
    fn new(service: Service, what: String, visit: impl AsyncFnOnce(&Session) -> Result<(), Refusal> + 'static) -> Self {
        Self { service, what, is_log: true, visit: Box::new(|session| Box::pin(visit(session))) }
    }

    fn of(address: &Address) -> Self {
        SERVICES.iter().find_map(|route| route(address)).unwrap_or_else(|| plain::route(address))
    }
}

/// Loads the logs that `url` stands for, in a page. Unless the user `chose` it, a host that is not public needs their
/// consent.
pub async fn load(url: &str, chose: bool, web: &dyn Web) -> LoadReport {
    let stop = |title: String, advice: String, retry| LoadReport {
        obstacles: vec![Obstacle { title, advice, retry, ..Obstacle::default() }],
        offers: Vec::new(),
    };
    let Some(address) = Address::parse(url) else {
        let advice = "Give one that starts with https:// or http://, or drop the file here.";
        return stop("That is not a web address".into(), advice.into(), None);
    };
    if !chose && !is_public(&address) {
        let advice = format!(
            "This link wants to open {}. That host is none of the known public CI services, and it would see your request.",
            address.shown()
        );
        return stop(format!("Load a log from {}?", address.host), advice, Some(format!("Load from {}", address.host)));
    }
    let tally = walk(address, Client::Page, web).await;
    let mut report = tally.report.into_inner();
    report.obstacles.extend(tally.notes.into_inner());
    report
}

/// As [`load`], where no cross-origin rule applies and the advice is for a terminal.
///
/// Also returns the notes that are no errors, such as that nothing failed. `None` if `url` is no web address.
pub async fn load_outside_browser(url: &str, web: &dyn Web) -> Option<(LoadReport, Vec<Obstacle>)> {
    let tally = walk(Address::parse(url)?, Client::Command, web).await;
    Some((tally.report.into_inner(), tally.notes.into_inner()))
}

/// `url` without the password or the token that it may hold.
pub fn without_secrets(url: &str) -> Option<String> {
    Address::parse(url).map(|address| address.shown())
}

/// Visits an address, and those of other services that it leads on to.
async fn walk(address: Address, client: Client, web: &dyn Web) -> Tally {
    let tally = Tally::default();
    let (mut queue, mut index) = (vec![address], 0);
    while let Some(address) = queue.get(index).cloned() {
        let Route { service, mut what, visit, .. } = Route::of(&address);
        let mut session = Session { web, client, service, address, tally: &tally };
        let mut visited = visit(&session).await;
        if let Err(refusal) = &visited
            && let Some(route) = forgejo::mistaken_for_github(&session, refusal).await
        {
            (session.service, what) = (route.service, route.what);
            visited = (route.visit)(&session).await;
        }
        if visited.or_else(|refusal| session.report(&what, None, refusal)).is_err() {
            break;
        }
        for onward in tally.onward.take() {
            if queue.iter().all(|queued| queued.shown() != onward.shown()) {
                queue.push(onward);
            }
        }
        index += 1;
    }
    tally
}

/// A link to offer, if `url` leads to logs.
pub fn offer(url: &str) -> Option<LabelledUrl> {
    let address = Address::parse(url)?;
    let route = Some(Route::of(&address)).filter(|route| route.is_log)?;
    Some(LabelledUrl { label: format!("{}: {}", route.service.name, route.what), url: address.shown() })
}

fn is_public(address: &Address) -> bool {
    let is_standard = address.origin == format!("https://{}", address.host);
    is_standard && (PUBLIC_HOSTS.iter().any(|host| address.is_under(host)) || helix::is_storage(address))
}
