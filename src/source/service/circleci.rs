//! CircleCI. Version 2 of its API lists workflows and jobs, and only version 1.1 has a job's steps and their output.
//!
//! ```text
//! app.circleci.com/pipelines/{vcs}/{org}/{repo}/{pipeline}[/workflows/{id}[/jobs/{number}]]
//! app.circleci.com/pipelines/workflows/{id}       circleci.com/workflow-run/{id}
//! app.circleci.com/jobs/{vcs}/{org}/{repo}/{number}       circleci.com/{vcs}/{org}/{repo}/{number}
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, encode, is_number};
use super::explain::Service;
use super::session::{Job, Session, items, text};
use super::web::{Refusal, Scheme};

const API: &str = "https://circleci.com";
const SITE: &str = "https://app.circleci.com";

pub(super) fn route(address: &Address) -> Option<Route> {
    if !matches!(address.host.as_str(), "circleci.com" | "app.circleci.com") {
        return None;
    }
    let (scope, create) = ("read access, in a personal API token", format!("{SITE}/settings/user/tokens"));
    let service = Service::new("CircleCI").token(Scheme::Basic, API, scope, create);
    Some(match address.segments()[..] {
        ["pipelines", vcs, org, repo, _, "workflows", _, "jobs", number, ..]
        | ["jobs", vcs, org, repo, number, ..]
        | [vcs @ ("gh" | "bb"), org, repo, number]
            if is_number(number) =>
        {
            let (project, number) = (format!("{vcs}/{org}/{repo}"), number.to_owned());
            Route::new(service, format!("job {number}"), async move |session| {
                failed_steps(session, &project, &number).await
            })
        }
        ["pipelines", _, _, _, _, "workflows", id, ..]
        | ["pipelines", "workflows", id]
        | ["workflow-run" | "workflow", id] => {
            let id = id.to_owned();
            Route::new(service, "the workflow".to_owned(), async move |session| {
                failed_jobs(session, &[&id], "workflow").await
            })
        }
        ["pipelines", vcs, org, repo, number] | ["pipelines", vcs, org, repo, number, "details"]
            if is_number(number) =>
        {
            let api = format!("{API}/api/v2/project/{vcs}/{org}/{repo}/pipeline/{number}");
            Route::new(service, format!("pipeline {number}"), async move |session| pipeline(session, &api).await)
        }
        _ => return None,
    })
}

async fn list(session: &Session<'_>, path: &str) -> Result<Vec<Value>, Refusal> {
    let url = format!("{API}/api/v2/{path}");
    let next =
        |page: &Value, _| page["next_page_token"].as_str().map(|token| format!("{url}?page-token={}", encode(token)));
    session.list_by(&url, "items", next).await
}

async fn pipeline(session: &Session<'_>, api: &str) -> Result<(), Refusal> {
    let pipeline = session.json(api).await?;
    let errors: Vec<_> = items(&pipeline["errors"]).iter().map(|error| text(&error["message"])).collect();
    if session.load_errors("pipeline", &session.address.shown(), &errors).await? {
        return Ok(());
    }
    let id = pipeline["id"].as_str().ok_or(Refusal::Unexpected)?;
    let workflows = list(session, &format!("pipeline/{id}/workflow")).await?;
    let unpassed = workflows.iter().filter(|workflow| workflow["status"] != "success");
    failed_jobs(session, &unpassed.map(|workflow| text(&workflow["id"])).collect::<Vec<_>>(), "pipeline").await
}

async fn failed_jobs(session: &Session<'_>, workflows: &[&str], what: &str) -> Result<(), Refusal> {
    let mut jobs = Vec::new();
    for id in workflows {
        jobs.extend(list(session, &format!("workflow/{id}/job")).await?);
    }
    if !jobs.iter().any(has_failed) {
        session.nothing_failed(what, jobs.iter().any(|job| matches!(text(&job["status"]), "running" | "queued")));
    }
    for job in jobs.iter().filter(|job| has_failed(job)) {
        let loaded = failed_steps(session, text(&job["project_slug"]), &job["job_number"].to_string()).await;
        loaded.or_else(|refusal| session.report(text(&job["name"]), None, refusal))?;
    }
    Ok(())
}

/// A step has an *action*, with output of its own, for each of the machines that the job runs on.
async fn failed_steps(session: &Session<'_>, project: &str, number: &str) -> Result<(), Refusal> {
    let project = match project.split_once('/') {
        Some(("gh", name)) => format!("github/{name}"),
        Some(("bb", name)) => format!("bitbucket/{name}"),
        _ => project.to_owned(),
    };
    let (api, page) = (format!("{API}/api/v1.1/project/{project}/{number}"), format!("{SITE}/jobs/{project}/{number}"));
    let job = session.json(&api).await?;
    let job_name = job["workflows"]["job_name"].as_str().map_or_else(|| format!("job {number}"), str::to_owned);
    let steps = job["steps"].as_array().ok_or(Refusal::Unexpected)?;
    let actions = steps.iter().flat_map(|step| items(&step["actions"]));
    let wanted: Vec<_> = actions.filter(|action| has_failed(action) || action["status"] == "running").collect();
    let errors: Vec<_> = items(&job["messages"]).iter().map(|message| text(&message["message"])).collect();
    if wanted.is_empty() && !(has_failed(&job) && session.load_errors(&job_name, &page, &errors).await?) {
        session.nothing_failed("job", job["lifecycle"] != "finished");
    }
    for action in wanted {
        let place = format!("{}/{}", action["step"], action["index"]);
        let download =
            format!("{api}/output/{place}?file=true&allocation-id={}", encode(text(&action["allocation_id"])));
        let machine =
            if job["parallel"].as_u64() > Some(1) { format!(" ({})", action["index"]) } else { String::new() };
        let name = format!("{job_name}{machine} / {}", text(&action["name"]));
        // The first is signed and soon expires, so it is never shown.
        let request = session.request(action["output_url"].as_str().unwrap_or(&download));
        let log = Job::new(name, &page, request).part(place).shown_at(download);
        session.load(&log.running(action["status"] == "running")).await?;
    }
    Ok(())
}

fn has_failed(part: &Value) -> bool {
    matches!(text(&part["status"]), "failed" | "timedout" | "infrastructure_fail")
}
