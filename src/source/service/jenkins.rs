//! Jenkins, on any host.
//!
//! ```text
//! {base}/job/{a}[/view/{name}][/job/{b}…][/{axes}]/{build}[/console | /consoleFull | /consoleText | …]
//! {base}/blue/organizations/jenkins/{a%2Fb}/detail/{branch}/{build}
//! ```

use super::address::{Address, decode, is_number};
use super::explain::Service;
use super::session::{Job, Session};
use super::web::{Refusal, Scheme};
use super::{Route, plain};

/// Pages of a build that stand for its log. Others, such as `artifact`, lead to files of their own.
const BUILD_PAGES: [&str; 9] = [
    "console",
    "consoleFull",
    "consoleText",
    "display",
    "testReport",
    "flowGraphTable",
    "pipeline-console",
    "pipeline-overview",
    "stages",
];

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    let (base, jobs, build) = classic(&segments).or_else(|| blue_ocean(&segments))?;
    let base = address.under(base);
    let project = format!("{base}/{}", jobs.join("/"));
    let page = format!("{project}/{build}");
    let path: Vec<_> = jobs.iter().filter(|part| *part != "job").map(|part| decode(&decode(part))).collect();
    let name = format!("{} #{build}", path.join("/"));

    let scope = "your user name, a colon and an API token; the user needs Job/Read";
    let service = Service::new("Jenkins").token(Scheme::Basic, &address.origin, scope, format!("{base}/me/security/"));
    let when_blocked = "Jenkins allows no other site by default; its administrator can, with a CORS filter.";
    // Many sites have a `/job/name` or a `/job/name/7` that is no Jenkins's.
    let is_log = segments.contains(&build);
    let is_sure = segments.iter().any(|part| *part == "blue" || BUILD_PAGES.contains(part));
    let route = Route::new(Service { when_blocked, ..service }, name.clone(), async move |session| {
        // Jenkins itself answers at such an address with a page, never with a log.
        let mut is_page = false;
        if !is_sure {
            match session.fetch(&plain::file(session, false)).await {
                Ok(links) => {
                    session.offer_all(&links);
                    return Ok(());
                }
                Err(refusal) => is_page = refusal == Refusal::SignInPage,
            }
        }
        let state = session.json(&format!("{page}/api/json?tree=building")).await.unwrap_or_default();
        let job = Job::new(name, format!("{page}/console"), session.request(format!("{page}/consoleText")));
        let job = job.running(state["building"] == true);
        match session.fetch(&job).await {
            Err(Refusal::Status(404)) if is_page && !is_project(session, &project).await => {
                session.load(&plain::file(session, true)).await.map(drop)
            }
            loaded => loaded.map(drop).or_else(|refusal| session.report_job(&job, refusal)),
        }
    });
    Some(Route { is_log, ..route })
}

async fn is_project(session: &Session<'_>, project: &str) -> bool {
    session.json(&format!("{project}/api/json?tree=name")).await.is_ok()
}

/// The base's segments, those of the job, and the build.
type Parts<'a> = (&'a [&'a str], Vec<String>, &'a str);

fn classic<'a>(segments: &'a [&'a str]) -> Option<Parts<'a>> {
    let start = segments.iter().position(|segment| *segment == "job")?;
    let (mut rest, mut jobs) = (&segments[start..], Vec::new());
    // A view is only a way to list a folder's jobs, so the same job is found without it.
    while let [kind @ ("job" | "view"), name, after @ ..] = rest {
        if *kind == "job" {
            jobs.extend(["job".to_owned(), (*name).to_owned()]);
        }
        rest = after;
    }
    if let [axes, after @ ..] = rest
        && decode(axes).contains('=')
    {
        jobs.push((*axes).to_owned());
        rest = after;
    }
    let is_build = |build: &str| is_number(build) || (build.starts_with("last") && build.ends_with("Build"));
    let build = match *rest {
        [] if !segments.last()?.contains('.') => "lastFailedBuild",
        [build] if is_build(build) => build,
        [build, page, ..] if is_build(build) && BUILD_PAGES.contains(&page) => build,
        _ => return None,
    };
    Some((&segments[..start], jobs, build))
}

fn blue_ocean<'a>(segments: &'a [&'a str]) -> Option<Parts<'a>> {
    let start = segments.iter().position(|segment| *segment == "blue")?;
    let ["blue", "organizations", _, path, "detail", branch, build, ..] = segments[start..] else { return None };
    let mut names: Vec<_> = path.split("%2F").map(str::to_owned).collect();
    // A job without branches repeats its own name there. A slash in a branch is encoded twice in the classic path.
    if names.last().is_none_or(|name| name != branch) {
        names.push(branch.replace("%2F", "%252F"));
    }
    Some((&segments[..start], names.into_iter().flat_map(|name| ["job".to_owned(), name]).collect(), build))
}
