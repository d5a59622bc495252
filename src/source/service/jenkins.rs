//! Jenkins, on any host.
//!
//! ```text
//! {base}/job/{a}[/job/{b}…][/{axes}]/{build}[/console | /consoleFull | /consoleText | …]
//! {base}/blue/organizations/jenkins/{a%2Fb}/detail/{branch}/{build}
//! ```

use super::Route;
use super::address::{Address, decode, is_number};
use super::explain::Service;
use super::session::Job;
use super::web::Scheme;

/// Pages of a build that stand for its log. Others, such as `artifact`, lead to files of their own.
const VIEWS: [&str; 9] = [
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
    let page = format!("{base}/{}/{build}", jobs.join("/"));
    let path: Vec<_> = jobs.iter().filter(|part| *part != "job").map(|part| decode(&decode(part))).collect();
    let name = format!("{} #{build}", path.join("/"));

    let scope = "your user name, a colon and an API token; the user needs Job/Read";
    let service = Service::new("Jenkins").token(Scheme::Basic, &address.origin, scope, format!("{base}/me/security/"));
    let when_blocked = "Jenkins allows no other site by default; its administrator can, with a CORS filter.";
    // Many sites have a `/job/name` that is no CI's.
    let is_log = segments.contains(&build);
    let route = Route::new(Service { when_blocked, ..service }, name.clone(), async move |session| {
        let state = session.json(&format!("{page}/api/json?tree=building")).await.unwrap_or_default();
        let job = Job::new(name, format!("{page}/console"), session.request(format!("{page}/consoleText")));
        session.load(&job.running(state["building"] == true)).await.map(drop)
    });
    Some(Route { is_log, ..route })
}

/// The base's segments, those of the job, and the build.
type Parts<'a> = (&'a [&'a str], Vec<String>, &'a str);

fn classic<'a>(segments: &'a [&'a str]) -> Option<Parts<'a>> {
    let start = segments.iter().position(|segment| *segment == "job")?;
    let mut rest = &segments[start..];
    while let ["job", _, after @ ..] = rest {
        rest = after;
    }
    if rest.first().is_some_and(|axes| decode(axes).contains('=')) {
        rest = &rest[1..];
    }
    let jobs = segments[start..segments.len() - rest.len()].iter().map(|&part| part.to_owned()).collect();
    let is_build = |build: &str| is_number(build) || (build.starts_with("last") && build.ends_with("Build"));
    let build = match *rest {
        [] if !segments.last()?.contains('.') => "lastFailedBuild",
        [build] if is_build(build) => build,
        [build, view, ..] if is_build(build) && VIEWS.contains(&view) => build,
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
