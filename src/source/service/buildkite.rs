//! Buildkite.
//!
//! ```text
//! buildkite.com/{org}/{pipeline}/builds/{number}[#{job} | ?jid={job} | ?sid={step}]
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, text};
use super::web::{Refusal, Request, Scheme};

const API: &str = "https://api.buildkite.com";

pub(super) fn route(address: &Address) -> Option<Route> {
    let [org, pipeline, "builds", number, ..] = address.segments()[..] else { return None };
    if address.host != "buildkite.com" || !is_number(number) {
        return None;
    }
    let path = format!("organizations/{org}/pipelines/{pipeline}/builds/{number}");
    let page = format!("{}/{org}/{pipeline}/builds/{number}", address.origin);
    let in_fragment = address.fragment.split('/').next().filter(|id| !id.is_empty());
    let job = address.parameter("jid").or(in_fragment).map(str::to_owned);
    let named = job.clone().or(address.parameter("sid").map(str::to_owned));
    let download = {
        let jobs = format!("{}/{path}/jobs", address.origin);
        move |id: &str| format!("{jobs}/{id}/download.txt")
    };

    let create = "https://buildkite.com/user/api-access-tokens/new".to_owned();
    let service = Service::new("Buildkite").token(Scheme::Bearer, API, "read_builds and read_build_logs", create);
    let service = Service { raw: job.as_deref().map(&download), raw_is_open: true, ..service };
    Some(Route::new(service, format!("{pipeline} #{number}"), async move |session| {
        let build = session.json(&format!("{API}/v2/{path}")).await?;
        let jobs = build["jobs"].as_array().ok_or(Refusal::Unexpected)?;
        let is_named = |job: &&Value| named.as_deref().is_some_and(|id| job["id"] == id || job["step"]["id"] == id);
        let has_failed = |job: &&Value| job["retried"] != true && matches!(text(&job["state"]), "failed" | "timed_out");
        let mut wanted: Vec<_> = jobs.iter().filter(is_named).collect();
        if wanted.is_empty() {
            wanted.extend(jobs.iter().filter(has_failed));
        }
        if wanted.is_empty() {
            session.nothing_failed("build", matches!(text(&build["state"]), "scheduled" | "running"));
        }
        let (soft, hard): (Vec<&Value>, Vec<_>) = wanted.into_iter().partition(|job| job["soft_failed"] == true);
        for job in hard.into_iter().chain(soft) {
            let id = text(&job["id"]);
            let name = job["name"].as_str().or(job["command"].as_str()).unwrap_or(id);
            if job["type"] == "trigger" {
                session.follow(name, text(&job["triggered_build"]["web_url"]));
                continue;
            }
            let request = Request { accept: "text/plain", ..session.request(format!("{API}/v2/{path}/jobs/{id}/log")) };
            let log = Job::new(without_emoji(name), format!("{page}#{id}"), request).shown_at(download(id));
            session.load(&log.running(job["state"] == "running")).await?;
        }
        Ok(())
    }))
}

/// Labels are written like `:docker: Build`.
fn without_emoji(label: &str) -> String {
    let words: Vec<_> = label.split(' ').filter(|word| !(word.starts_with(':') && word.ends_with(':'))).collect();
    if words.is_empty() { label.to_owned() } else { words.join(" ") }
}
