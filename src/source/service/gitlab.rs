//! GitLab, on any host.
//!
//! ```text
//! {host}/{group…}/{project}/-/jobs/{id}[/raw]
//! {host}/{group…}/{project}/-/pipelines/{id}
//! {host}/{group…}/{project}/-/merge_requests/{number}
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::{Refusal, Scheme};
use crate::limits::CHILD_PIPELINES;

#[derive(Clone, PartialEq)]
struct Project {
    api: String,
    page: String,
}

impl Project {
    fn new(address: &Address, path: &[&str]) -> Self {
        Self { api: format!("{}/api/v4/projects/{}", address.origin, path.join("%2F")), page: address.under(path) }
    }
}

/// The project, and the kind and number of the thing in it.
fn parse(address: &Address) -> Option<(Project, String, String)> {
    let segments = address.segments();
    let at = segments.iter().position(|segment| *segment == "-").filter(|&at| at >= 2)?;
    match segments[at + 1..] {
        ["jobs", _, "artifacts", ..] => None,
        [kind @ ("jobs" | "pipelines" | "merge_requests"), id, ..] if is_number(id) => {
            Some((Project::new(address, &segments[..at]), kind.to_owned(), id.to_owned()))
        }
        _ => None,
    }
}

fn service(address: &Address) -> Service {
    let create = format!("{}/-/user_settings/personal_access_tokens?name=Faultline&scopes=read_api", address.origin);
    Service::new("GitLab").token(Scheme::Bearer, &address.origin, "read_api", create)
}

/// The service that has a project's issues, the project in its API, and the project's page.
pub(super) fn issue_api(address: &Address, path: &[&str]) -> (Service, String, String) {
    let Project { api, page } = Project::new(address, path);
    (service(address), api, page)
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let (project, kind, id) = parse(address)?;
    let service = Service { raw_is_open: true, ..service(address) };
    if kind == "jobs" {
        return Some(Route::new(service, format!("job {id}"), async move |session| {
            // The name is a nicety, and the log's own error says more.
            let job = session.json(&format!("{}/jobs/{id}", project.api)).await.unwrap_or_default();
            load_job(session, &project, &id, &job).await
        }));
    }
    let is_pipeline = kind == "pipelines";
    let what = if is_pipeline { format!("pipeline {id}") } else { format!("merge request !{id}") };
    let route = Route::new(service, what, async move |session| {
        if is_pipeline {
            return failed_jobs(session, project, id).await;
        }
        let pipelines = session.json(&format!("{}/merge_requests/{id}/pipelines", project.api)).await?;
        if pipelines[0].is_null() {
            session.nothing_failed("merge request", false);
            return Ok(());
        }
        let (project, id) = locate(session, &pipelines[0]).unwrap_or((project, pipelines[0]["id"].to_string()));
        failed_jobs(session, project, id).await
    });
    Some(Route { is_log: is_pipeline, ..route })
}

/// A child pipeline, or that of a merge request from a fork, may be in another project.
fn locate(session: &Session, pipeline: &Value) -> Option<(Project, String)> {
    let address =
        Address::parse(text(&pipeline["web_url"])).filter(|address| address.origin == session.address.origin)?;
    parse(&address).map(|(project, _, id)| (project, id))
}

async fn failed_jobs(session: &Session<'_>, project: Project, id: String) -> Result<(), Refusal> {
    let (api, page) = (format!("{}/pipelines/{id}", project.api), format!("{}/-/pipelines/{id}", project.page));
    let (mut pipelines, mut index) = (vec![(project, id.clone())], 0);
    let (mut found, mut child_is_running) = (false, false);
    while let Some((project, id)) = pipelines.get(index).filter(|_| index <= CHILD_PIPELINES).cloned() {
        let list = async |query| session.list(&format!("{}/pipelines/{id}/{query}per_page=100", project.api), "").await;
        let jobs = match list("jobs?scope[]=failed&").await {
            Err(refusal) if index > 0 => {
                session.report(&format!("pipeline {id}"), None, refusal)?;
                (index, found) = (index + 1, true);
                continue;
            }
            jobs => jobs?,
        };
        // GitLab lists the newest first.
        let (allowed, fatal): (Vec<_>, Vec<_>) = jobs.iter().rev().partition(|job| job["allow_failure"] == true);
        for job in fatal.into_iter().chain(allowed) {
            load_job(session, &project, &job["id"].to_string(), job).await?;
        }
        found |= !jobs.is_empty();

        // Without a `strategy`, a trigger job passes whatever its pipeline does, so each one is followed.
        let mut bridges = match list("bridges?").await {
            Ok(bridges) => bridges,
            Err(Refusal::Status(404)) => Vec::new(),
            Err(refusal) => session.report("the child pipelines", None, refusal).map(|()| Vec::new())?,
        };
        bridges.sort_by_key(|bridge| bridge["downstream_pipeline"]["status"] == "success");
        for bridge in &bridges {
            let child = &bridge["downstream_pipeline"];
            let here = child["id"].as_u64().map(|id| (project.clone(), id.to_string()));
            pipelines.extend(locate(session, child).or(here).filter(|child| !pipelines.contains(child)));
            child_is_running |= is_running(child);
            if bridge["status"] == "failed" && child.is_null() {
                let reason = text(&bridge["failure_reason"]).replace('_', " ");
                let error = format!("The trigger job could not start its pipeline: {reason}");
                found |= session.load_errors(text(&bridge["name"]), text(&bridge["web_url"]), &[&error]).await?;
            }
        }
        index += 1;
    }
    if pipelines.len() > index {
        session.tell(format!("Only {CHILD_PIPELINES} child pipelines were read"), "Give the address of any other.");
    } else if !found {
        let pipeline = session.json(&api).await.unwrap_or_default();
        if !session.load_errors(&format!("pipeline {id}"), &page, &[text(&pipeline["yaml_errors"])]).await? {
            session.nothing_failed("pipeline", child_is_running || is_running(&pipeline));
        }
    }
    Ok(())
}

async fn load_job(session: &Session<'_>, project: &Project, id: &str, job: &Value) -> Result<(), Refusal> {
    let name = job["name"].as_str().map_or_else(|| format!("job {id}"), str::to_owned);
    let (page, trace) = (format!("{}/-/jobs/{id}", project.page), format!("{}/jobs/{id}/trace", project.api));
    let job = Job::new(name, &page, session.request(trace)).shown_at(format!("{page}/raw")).running(is_running(job));
    session.load(&job).await.map(drop)
}

fn is_running(job: &Value) -> bool {
    matches!(text(&job["status"]), "created" | "pending" | "preparing" | "running" | "waiting_for_resource")
}
