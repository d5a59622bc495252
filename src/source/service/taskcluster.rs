//! Taskcluster, on any host, and Treeherder's links into Mozilla's.
//!
//! ```text
//! {root}/tasks/{id}[/runs/{run}[/logs/[live/]{artifact}]]
//! {root}/tasks/groups/{id}
//! treeherder.mozilla.org/…?selectedTaskRun={id}.{run}
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, encode};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::Refusal;

const LOG: &str = "public/logs/live_backing.log";
const MOZILLA: &str = "https://firefox-ci-tc.services.mozilla.com";

/// Task ids are 22 characters of base64url.
const ID_CHARS: usize = 22;

struct Task {
    root: String,
    /// The id, then `/runs/{run}` if one is meant.
    path: String,
    artifact: String,
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let is_id =
        |id: &str| id.len() == ID_CHARS && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let selected = address.parameter("selectedTaskRun").or(address.parameter("task"));
    let (root, id, rest) = match address.segments()[..] {
        _ if address.host == "treeherder.mozilla.org" => {
            let (id, run) = selected?.split_at_checked(ID_CHARS)?;
            (MOZILLA.to_owned(), id, run.get(1..).map_or(Vec::new(), |run| vec!["runs", run]))
        }
        ["tasks", "groups", id] if is_id(id) => {
            let list = format!("{}/api/queue/v1/task-group/{id}/list", address.origin);
            let visit = async move |session: &Session| failed_tasks(session, &list).await;
            return Some(Route::new(Service::new("Taskcluster"), format!("task group {id}"), visit));
        }
        ["tasks", id, ref rest @ ..] if is_id(id) => (address.origin.clone(), id, rest.to_vec()),
        _ => return None,
    };
    let (path, artifact) = match rest[..] {
        ["runs", run, "logs", "public", ..] => (format!("{id}/runs/{run}"), rest[3..].join("/")),
        ["runs", run, ..] => (format!("{id}/runs/{run}"), LOG.to_owned()),
        _ => (id.to_owned(), LOG.to_owned()),
    };
    // `live.log` is a tunnel to the worker while the task runs, and the backing log afterwards.
    let task = Task { root, path, artifact: artifact.replace("logs/live.log", "logs/live_backing.log") };
    let id = id.to_owned();
    Some(Route::new(Service::new("Taskcluster"), format!("task {id}"), async move |session| {
        let api = format!("{}/api/queue/v1/task/{id}", task.root);
        let definition = session.json(&api).await.unwrap_or_default();
        let status = session.json(&format!("{api}/status")).await.unwrap_or_default();
        let name = definition["metadata"]["name"].as_str().map_or_else(|| format!("task {id}"), str::to_owned);
        task.load(session, &name, is_running(&status)).await
    }))
}

impl Task {
    async fn load(&self, session: &Session<'_>, name: &str, is_running: bool) -> Result<(), Refusal> {
        let Self { root, path, artifact } = self;
        let page = format!("{root}/tasks/{path}");
        let source = if artifact == LOG { page } else { format!("{page}/logs/{artifact}") };
        let request = session.request(format!("{root}/api/queue/v1/task/{path}/artifacts/{artifact}"));
        session.load(&Job::new(name, source, request).running(is_running)).await.map(drop)
    }
}

async fn failed_tasks(session: &Session<'_>, list: &str) -> Result<(), Refusal> {
    let next = |page: &Value, _| {
        page["continuationToken"].as_str().map(|token| format!("{list}?continuationToken={}", encode(token)))
    };
    let tasks = session.list_by(list, "tasks", next).await?;
    let has_failed = |task: &&Value| matches!(text(&task["status"]["state"]), "failed" | "exception");
    if !tasks.iter().any(|task| has_failed(&task)) {
        session.nothing_failed("task group", tasks.iter().any(is_running));
    }
    for listed in tasks.iter().filter(has_failed) {
        let (root, path) = (session.address.origin.clone(), text(&listed["status"]["taskId"]).to_owned());
        Task { root, path, artifact: LOG.to_owned() }
            .load(session, text(&listed["task"]["metadata"]["name"]), false)
            .await?;
    }
    Ok(())
}

fn is_running(task: &Value) -> bool {
    matches!(text(&task["status"]["state"]), "pending" | "running")
}
