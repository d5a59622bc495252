//! Woodpecker, on any host. A step's log is a JSON array of its lines, which the engine's decoder unwraps.
//!
//! ```text
//! {base}/repos/{id}/pipeline/{number}[/{step}]
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, Session, items, text};
use super::web::{Refusal, Scheme};

struct Pipeline {
    repository_api: String,
    number: String,
    page: String,
    /// The place in the pipeline (`pid`) of the step or workflow that the address names.
    place: Option<u64>,
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    let at = segments.iter().position(|segment| *segment == "repos")?;
    let ["repos", id, "pipeline", number, ref rest @ ..] = segments[at..] else { return None };
    if !is_number(id) || !is_number(number) {
        return None;
    }
    let base = address.under(&segments[..at]);
    let pipeline = Pipeline {
        repository_api: format!("{base}/api/repos/{id}"),
        number: number.to_owned(),
        page: format!("{base}/repos/{id}/pipeline/{number}"),
        place: rest.first().and_then(|place| place.parse().ok()),
    };
    let (scope, create) = ("none; it can do all that you can", format!("{base}/user/cli-and-api"));
    let service = Service::new("Woodpecker").token(Scheme::Bearer, &address.origin, scope, create);
    Some(Route::new(service, format!("pipeline {number}"), async move |session| pipeline.failed_steps(session).await))
}

impl Pipeline {
    async fn failed_steps(&self, session: &Session<'_>) -> Result<(), Refusal> {
        let pipeline = session.json(&format!("{}/pipelines/{}", self.repository_api, self.number)).await?;
        let workflows = items(&pipeline["workflows"]);
        let steps = || workflows.iter().flat_map(|flow| items(&flow["children"]).iter().map(move |step| (flow, step)));
        let is_named = |part: &Value| self.place.is_some_and(|place| part["pid"] == place);
        let mut wanted: Vec<_> = steps().filter(|(_, step)| is_named(step)).collect();
        if wanted.is_empty() {
            let is_meant = |workflow| is_named(workflow) || !workflows.iter().any(is_named);
            let has_failed = |step: &Value| matches!(text(&step["state"]), "failure" | "error");
            wanted.extend(steps().filter(|&(workflow, step)| is_meant(workflow) && has_failed(step)));
        }
        if wanted.is_empty() {
            return self.without_steps(session, &pipeline).await;
        }
        for (workflow, step) in wanted {
            let name = format!("{} / {}", text(&workflow["name"]), text(&step["name"]));
            let source = format!("{}/{}", self.page, step["pid"]);
            // A step that could not start, for want of its image say, has an error and no output.
            session.load_errors(&format!("{name} (error)"), &source, &[text(&step["error"])]).await?;
            let request = session.request(format!("{}/logs/{}/{}", self.repository_api, self.number, step["id"]));
            session.load(&Job::new(name, source, request).running(step["state"] == "running")).await?;
        }
        Ok(())
    }

    async fn without_steps(&self, session: &Session<'_>, pipeline: &Value) -> Result<(), Refusal> {
        let status = pipeline["status"].as_str().ok_or(Refusal::Unexpected)?;
        let errors = items(&pipeline["errors"]).iter().filter(|error| error["is_warning"] != true);
        let errors = errors.map(|error| &error["message"]);
        let errors: Vec<_> =
            errors.chain(items(&pipeline["workflows"]).iter().map(|it| &it["error"])).map(text).collect();
        if !session.load_errors(&format!("pipeline {}", self.number), &self.page, &errors).await? {
            session.nothing_failed("pipeline", matches!(status, "created" | "pending" | "running" | "blocked"));
        }
        Ok(())
    }
}
