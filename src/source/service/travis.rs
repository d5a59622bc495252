//! Travis CI.
//!
//! ```text
//! app.travis-ci.com/[{host}/]{owner}/{repo}/builds/{id}
//! app.travis-ci.com/[{host}/]{owner}/{repo}/jobs/{id}
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::{Refusal, Request, Scheme};

pub(super) fn route(address: &Address) -> Option<Route> {
    let domain = address.host.trim_start_matches("app.").trim_start_matches("www.");
    let segments = address.segments();
    let [ref project @ .., kind @ ("builds" | "jobs"), id] = *segments.strip_suffix(&["config"]).unwrap_or(&segments)
    else {
        return None;
    };
    if !matches!(domain, "travis-ci.com" | "travis-ci.org") || !is_number(id) {
        return None;
    }
    let origin = format!("https://api.{domain}");
    // The prefix asks for version 3, as a page may not send the header that does.
    let project = Project { api: format!("{origin}/v3"), page: address.under(project) };
    let create = format!("{}/account/preferences", address.origin);
    let service = Service::new("Travis CI").token(Scheme::Bearer, &origin, "none; it can do all that you can", create);
    let id = id.to_owned();
    Some(if kind == "jobs" {
        Route::new(service, format!("job {id}"), async move |session| {
            let job = session.json(&format!("{}/job/{id}", project.api)).await.unwrap_or_default();
            project.load(session, &id, &job).await
        })
    } else {
        Route::new(service, format!("build {id}"), async move |session| project.failed_jobs(session, &id).await)
    })
}

struct Project {
    api: String,
    page: String,
}

impl Project {
    async fn failed_jobs(&self, session: &Session<'_>, build: &str) -> Result<(), Refusal> {
        let jobs = session.list(&format!("{}/build/{build}/jobs", self.api), "jobs").await?;
        let mut failed: Vec<_> =
            jobs.iter().filter(|job| matches!(text(&job["state"]), "failed" | "errored")).collect();
        if failed.is_empty() {
            session.nothing_failed("build", jobs.iter().any(is_running));
        }
        failed.sort_by_key(|job| job["allow_failure"] == true);
        for job in failed {
            self.load(session, &job["id"].to_string(), job).await?;
        }
        Ok(())
    }

    async fn load(&self, session: &Session<'_>, id: &str, job: &Value) -> Result<(), Refusal> {
        let name = format!("job {}", job["number"].as_str().unwrap_or(id));
        let request = Request { accept: "text/plain", ..session.request(format!("{}/job/{id}/log.txt", self.api)) };
        session
            .load(&Job::new(name, format!("{}/jobs/{id}", self.page), request).running(is_running(job)))
            .await
            .map(drop)
    }
}

fn is_running(job: &Value) -> bool {
    matches!(text(&job["state"]), "created" | "queued" | "received" | "started")
}
