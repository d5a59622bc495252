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
const SCOPE: &str = "read_builds and read_build_logs. A token reaches only the organisations that its user belongs to, \
                     even where a pipeline is public";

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
    let service = Service::new("Buildkite").token(Scheme::Bearer, API, SCOPE, create);
    let service = Service { raw: job.as_deref().map(&download), raw_is_open: true, ..service };
    let what = format!("{pipeline} #{number}");
    Some(Route::new(service, what.clone(), async move |session| {
        let log_of = |id: &str, name: &str| {
            let request = Request { accept: "text/plain", ..session.request(format!("{API}/v2/{path}/jobs/{id}/log")) };
            Job::new(name, format!("{page}#{id}"), request).shown_at(download(id))
        };
        let build = match (session.json(&format!("{API}/v2/{path}?include_retried_jobs=true")).await, &job) {
            (Err(refusal), Some(id)) if session.may_read_raw() => {
                return session.fetch_raw(&log_of(id, &what)).await.map(drop).or(Err(refusal));
            }
            (build, _) => build?,
        };
        let jobs = build["jobs"].as_array().ok_or(Refusal::Unexpected)?;
        let is_named = |job: &&Value| named.as_deref().is_some_and(|id| job["id"] == id || job["step"]["id"] == id);
        let mut wanted: Vec<_> = jobs.iter().filter(is_named).collect();
        if wanted.is_empty() {
            let failed = jobs.iter().filter(|job| matches!(text(&job["state"]), "failed" | "timed_out"));
            let (earlier, last): (Vec<_>, Vec<_>) = failed.partition(|job| job["retried"] == true);
            // Where each retry passed, the earlier tries are the failures that there are to see.
            let (loaded, offered) = if last.is_empty() { (earlier, last) } else { (last, earlier) };
            offered.iter().for_each(|job| session.offer(&name(job), &format!("{page}#{}", text(&job["id"]))));
            wanted = loaded;
        }
        if wanted.is_empty() {
            session.nothing_failed("build", matches!(text(&build["state"]), "scheduled" | "running"));
        }
        wanted.sort_by_key(|job| job["soft_failed"] == true);
        for job in wanted {
            if job["type"] == "trigger" {
                session.follow(&name(job), text(&job["triggered_build"]["web_url"]));
            } else {
                session.load(&log_of(text(&job["id"]), &name(job)).running(job["state"] == "running")).await?;
            }
        }
        Ok(())
    }))
}

fn name(job: &Value) -> String {
    let label = job["name"].as_str().or(job["command"].as_str()).unwrap_or(text(&job["id"]));
    without_emoji(label) + if job["retried"] == true { " (earlier try)" } else { "" }
}

/// Labels are written like `:docker: Build`.
fn without_emoji(label: &str) -> String {
    let words: Vec<_> = label.split(' ').filter(|word| !(word.starts_with(':') && word.ends_with(':'))).collect();
    if words.is_empty() { label.to_owned() } else { words.join(" ") }
}
