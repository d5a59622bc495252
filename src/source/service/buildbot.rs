//! Buildbot, on any host.
//!
//! ```text
//! {base}/#/builders/{builder}/builds/{number}[/steps/{step}[/logs/{slug}]]
//! {base}/#/buildrequests/{id}
//! ```

use serde_json::Value;

use super::Route;
use super::address::Address;
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::{Refusal, Request};

/// The results `failure` and `exception`.
const FAILED: [u64; 2] = [2, 4];

const BLOCKED: &str = "Buildbot allows no other site by default; its operator can, in www.allowed_origins.";

/// Only the API tells which steps failed, so a build's address gives no raw one.
const FOR_A_BUILD: &str = "The line below or the bookmarklet fetches this build's failed steps. For a link to one raw \
                           log, paste the address of that step's log.";

pub(super) fn route(address: &Address) -> Option<Route> {
    let place = address.fragment.split('?').next()?;
    let place: Vec<_> = place.split('/').filter(|segment| !segment.is_empty()).collect();
    let master = Master { base: address.under(&address.segments()) };
    let service = Service { when_blocked: BLOCKED, ..Service::new("Buildbot") };
    Some(match place[..] {
        ["builders", builder, "builds", number, "steps", step, ref log @ ..] => {
            let slug = log.get(1).unwrap_or(&"stdio");
            let path = format!("builders/{builder}/builds/{number}/steps/{step}/logs/{slug}");
            let name = format!("build {number} step {step} {slug}");
            Route::new(service, name.clone(), async move |session| {
                let about = session.json(&master.api(&path)).await.unwrap_or_default();
                master.load(session, name, &path, about["logs"][0]["complete"] == false).await
            })
        }
        ["builders", builder, "builds", number] => {
            let (builder, number) = (builder.to_owned(), number.to_owned());
            let service = Service { instead: Some(FOR_A_BUILD), ..service };
            Route::new(service, format!("build {number}"), async move |session| {
                master.failed_steps(session, &builder, &number).await
            })
        }
        ["buildrequests", id] => {
            let builds = master.api(&format!("buildrequests/{id}/builds"));
            Route::new(service, format!("build request {id}"), async move |session| {
                let builds = session.list(&builds, "builds").await?;
                let build = builds.last().ok_or(Refusal::Running)?;
                master.failed_steps(session, &build["builderid"].to_string(), &build["number"].to_string()).await
            })
        }
        _ => return None,
    })
}

struct Master {
    base: String,
}

impl Master {
    fn api(&self, path: &str) -> String {
        format!("{}/api/v2/{path}", self.base)
    }

    async fn failed_steps(&self, session: &Session<'_>, builder: &str, number: &str) -> Result<(), Refusal> {
        let build = format!("builders/{builder}/builds/{number}");
        let steps = session.list(&self.api(&format!("{build}/steps")), "steps").await?;
        let has_failed = |step: &&Value| step["results"].as_u64().is_some_and(|result| FAILED.contains(&result));
        if !steps.iter().any(|step| has_failed(&step)) {
            session.nothing_failed("build", steps.iter().any(|step| step["results"].is_null()));
            return Ok(());
        }
        let about = session.json(&self.api(&format!("builders/{builder}"))).await.unwrap_or_default();
        let builder = about["builders"][0]["name"].as_str().unwrap_or("build");
        for step in steps.iter().filter(has_failed) {
            let name = format!("{builder} #{number} / {}", text(&step["name"]));
            let mut logs = match session.list(&self.api(&format!("steps/{}/logs", step["stepid"])), "logs").await {
                Ok(logs) if !logs.is_empty() => logs,
                other => {
                    session.report(&name, None, other.err().unwrap_or(Refusal::Empty))?;
                    continue;
                }
            };
            // A step's other logs are mostly extracts of this one, which would count each failure twice.
            if logs.iter().any(|log| log["slug"] == "stdio") {
                logs.retain(|log| log["slug"] == "stdio");
            }
            for log in &logs {
                let name = if logs.len() > 1 { format!("{name} / {}", text(&log["name"])) } else { name.clone() };
                let path = format!("{build}/steps/{}/logs/{}", step["number"], text(&log["slug"]));
                self.load(session, name, &path, log["complete"] == false).await?;
            }
        }
        Ok(())
    }

    async fn load(&self, session: &Session<'_>, name: String, path: &str, is_running: bool) -> Result<(), Refusal> {
        let request = Request { may_be_page: true, ..session.request(self.api(&format!("{path}/raw"))) };
        session.load(&Job::new(name, format!("{}/#/{path}", self.base), request).running(is_running)).await.map(drop)
    }
}
