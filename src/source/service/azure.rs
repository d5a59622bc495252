//! Azure Pipelines, and on to the Helix consoles that its logs name.
//!
//! ```text
//! dev.azure.com/{org}/{project}/_build/results?buildId={id}[&j={job}[&t={task}] | &jobId={job}[&taskId={task}]]
//! {org}.visualstudio.com/{project}/_build/results?buildId={id}
//! dev.azure.com/{org}/{project}/_apis/build/builds/{id}/logs/{log}
//! ```

use serde_json::Value;

use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, Session, items, text};
use super::web::{Refusal, Request, Scheme};
use super::{Route, helix};

const VERSION: &str = "api-version=7.1";

struct Build {
    api: String,
    page: String,
    /// The id of the job or task that the address names.
    record: Option<String>,
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    let at = segments.iter().position(|segment| matches!(*segment, "_build" | "_apis"))?;
    let (id, log) = match segments[at..] {
        ["_build", ..] => (address.parameter("buildId")?, None),
        ["_apis", "build", "builds", id, "logs", log] => (id, Some(log.to_owned())),
        _ => return None,
    };
    let (project, id) = (address.under(&segments[..at]), is_number(id).then_some(id)?);
    let build = Build {
        api: format!("{project}/_apis/build/builds/{id}"),
        page: format!("{project}/_build/results?buildId={id}"),
        record: ["t", "j", "taskId", "jobId"].iter().find_map(|name| address.parameter(name)).map(str::to_lowercase),
    };
    let create = format!("{}/_usersSettings/tokens", address.under(&segments[..at.saturating_sub(1)]));
    let raw = format!("{}/logs{}", build.api, log.as_ref().map_or("?$format=zip".to_owned(), |log| format!("/{log}")));
    let service = Service::new("Azure Pipelines").token(Scheme::Basic, &address.origin, "Build: Read", create);
    let what = format!("build {id}");
    Some(Route::new(
        Service { raw: Some(raw), token_lifts_block: true, ..service },
        what.clone(),
        async move |session| match log {
            Some(log) => build.load(session, format!("{what} log {log}"), session.address.shown(), &log, false).await,
            None => build.failed_tasks(session).await,
        },
    ))
}

impl Build {
    async fn failed_tasks(&self, session: &Session<'_>) -> Result<(), Refusal> {
        let records = match session.list(&format!("{}/timeline?{VERSION}", self.api), "records").await {
            Ok(records) if !records.is_empty() => records,
            // A build that never started, or was deleted, has a timeline of no bytes: HTTP 204.
            Ok(_) | Err(Refusal::Unexpected) => return self.without_timeline(session).await,
            Err(refusal) => return Err(refusal),
        };
        let wanted = self.choose(&records);
        if wanted.is_empty() {
            session.nothing_failed("build", records.iter().any(|record| record["state"] == "inProgress"));
        }
        for record in wanted {
            let job = records.iter().find(|job| record["type"] == "Task" && job["id"] == record["parentId"]);
            let (name, id) = (text(&record["name"]), text(&record["id"]));
            let (name, place) = match job {
                Some(job) => (format!("{} / {name}", text(&job["name"])), format!("j={}&t={id}", text(&job["id"]))),
                None => (name.to_owned(), format!("j={id}")),
            };
            let (source, is_running) = (format!("{}&view=logs&{place}", self.page), record["state"] == "inProgress");
            match record["log"]["id"].as_u64() {
                Some(log) => self.load(session, name, source, &log.to_string(), is_running).await?,
                None if is_running => session.report(&name, None, Refusal::Running)?,
                None => load_issues(session, &name, &source, record).await?,
            }
        }
        Ok(())
    }

    async fn without_timeline(&self, session: &Session<'_>) -> Result<(), Refusal> {
        let build = session.json(&format!("{}?{VERSION}", self.api)).await?;
        let errors = items(&build["validationResults"]).iter().filter(|result| result["result"] == "error");
        let errors: Vec<_> = errors.map(|result| text(&result["message"])).collect();
        if session.load_errors(&format!("build {} (validation)", build["id"]), &self.page, &errors).await? {
            return Ok(());
        }
        match text(&build["status"]) {
            _ if build["deleted"] == true => Err(Refusal::Status(410)),
            "notStarted" | "postponed" | "inProgress" => Err(Refusal::Running),
            "" => Err(Refusal::Unexpected),
            _ => Err(Refusal::Empty),
        }
    }

    /// The failed tasks, and each job that failed without one. Of those, the ones that the address names.
    fn choose<'a>(&self, records: &'a [Value]) -> Vec<&'a Value> {
        // A record of an earlier attempt is no longer in the timeline.
        let id = self.record.as_deref().filter(|id| records.iter().any(|record| record["id"] == *id));
        let is_named = |other: &Value| id.is_none_or(|id| other == id);
        let named = |record: &&Value| is_named(&record["id"]) || is_named(&record["parentId"]);
        let is_failed_task = |record: &Value| record["type"] == "Task" && record["result"] == "failed";
        let has_error = |record: &Value| items(&record["issues"]).iter().any(|issue| issue["type"] == "error");
        let failed_alone = |job: &Value| {
            let has_failed = job["result"] == "failed" || (job["result"] == "canceled" && has_error(job));
            let is_its_task = |task: &Value| is_failed_task(task) && task["parentId"] == job["id"];
            job["type"] == "Job" && has_failed && !records.iter().any(is_its_task)
        };
        let failed = records.iter().filter(named).filter(|record| is_failed_task(record) || failed_alone(record));
        let mut wanted: Vec<_> = failed.collect();
        if wanted.is_empty() && id.is_some() {
            wanted.extend(records.iter().find(|record| is_named(&record["id"])));
        }
        wanted
    }

    async fn load(
        &self,
        session: &Session<'_>,
        name: String,
        source: String,
        log: &str,
        is_running: bool,
    ) -> Result<(), Refusal> {
        let request = Request { accept: "text/plain", ..session.request(format!("{}/logs/{log}?{VERSION}", self.api)) };
        let links = session.load(&Job::new(name, source, request).running(is_running)).await?;
        let is_console = |url: &&String| {
            Address::parse(url)
                .is_some_and(|address| helix::route(&address).is_some() && address.file_name().starts_with("console"))
        };
        links.iter().filter(is_console).for_each(|url| session.follow("Helix", url));
        Ok(())
    }
}

/// A job that timed out or lost its agent has messages, but may have no log.
async fn load_issues(session: &Session<'_>, name: &str, source: &str, record: &Value) -> Result<(), Refusal> {
    let errors = items(&record["issues"]).iter().filter(|issue| issue["type"] == "error");
    let errors: Vec<_> = errors.map(|issue| text(&issue["message"])).collect();
    if session.load_errors(name, source, &errors).await? { Ok(()) } else { session.report(name, None, Refusal::Empty) }
}
