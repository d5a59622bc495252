//! Forgejo and Gitea, on any host.
//!
//! ```text
//! {base}/{owner}/{repo}/actions/runs/{run}[/jobs/{job}[/attempt/{n}]]
//! ```
//! The API wants ids. An address holds them only since Gitea 1.26, and otherwise the run's number in its repository
//! and the job's place in its run. So both are found by the `html_url` that the API gives them.

use serde_json::Value;

use super::address::{Address, is_number};
use super::explain::Service;
use super::session::{Job, Session, items, text};
use super::web::{Refusal, Scheme};
use super::{Route, github};

const BLOCKED: &str = "Forgejo and Gitea allow no other site by default; an administrator can, in [cors].";

struct Run {
    /// The root of the site's API, and the repository's Actions in it.
    root: String,
    api: String,
    page: String,
    number: String,
    job: Option<String>,
    attempt: Option<String>,
}

/// GitHub Enterprise writes a run's address the same way, so one without a job needs a host that tells.
pub(super) fn route(address: &Address) -> Option<Route> {
    let run = Run::of(address)?;
    (run.job.is_some() || address.is_named(&["codeberg", "forgejo", "gitea"])).then(|| run.route(address))
}

/// The route for a run that GitHub's API was asked for in vain.
pub(super) async fn mistaken_for_github(session: &Session<'_>, refusal: &Refusal) -> Option<Route> {
    let run = Run::of(&session.address).filter(|_| session.service.name == github::NAME)?;
    let is_forgejo = match refusal {
        // GitHub's API lets every site read it.
        Refusal::Blocked => session.web.connection_error().is_none(),
        Refusal::Status(404) | Refusal::SignInPage => match session.json(&format!("{}/version", run.root)).await {
            Ok(reply) => reply["version"].is_string(),
            Err(refusal) => refusal == Refusal::Status(403),
        },
        _ => false,
    };
    is_forgejo.then(|| run.route(&session.address))
}

impl Run {
    fn of(address: &Address) -> Option<Self> {
        let segments = address.segments();
        let at = segments.windows(2).position(|pair| pair == ["actions", "runs"])?;
        let ([base @ .., owner, repo], [_, _, number, rest @ ..]) = segments.split_at(at) else { return None };
        let (job, attempt) = match *rest {
            _ if github::is_host(address) || !is_number(number) => return None,
            [] => (None, None),
            ["jobs", job] if is_number(job) => (Some(job), None),
            ["jobs", job, "attempt", attempt] if is_number(job) && is_number(attempt) => (Some(job), Some(attempt)),
            _ => return None,
        };
        let root = format!("{}/api/v1", address.under(base));
        Some(Self {
            api: format!("{root}/repos/{owner}/{repo}/actions"),
            root,
            page: address.under(&segments[..at + 3]),
            number: (*number).to_owned(),
            job: job.map(str::to_owned),
            attempt: attempt.map(str::to_owned),
        })
    }

    fn route(self, address: &Address) -> Route {
        let create = format!("{}/user/settings/applications", self.root.trim_end_matches("/api/v1"));
        let name = if address.is_named(&["gitea"]) { "Gitea" } else { "Forgejo" };
        let service = Service::new(name).token(Scheme::Bearer, &address.origin, "read:repository", create);
        let raw = self.job.is_some().then(|| format!("{}/logs", address.under(&address.segments())));
        let service = Service { raw, raw_is_open: true, when_blocked: BLOCKED, ..service };
        let what = format!("run {}", self.number);
        Route::new(service, what.clone(), async move |session| match (self.jobs(session).await, &session.service.raw) {
            (Ok(jobs), _) => self.load(session, &jobs).await,
            // Before Forgejo 16 and Gitea 1.25, the API lists no jobs.
            (Err(refusal), Some(raw)) if session.may_read_raw() => {
                let job = Job::new(what, session.address.shown(), session.request(raw));
                session.fetch_raw(&job).await.map(drop).or(Err(refusal))
            }
            (Err(refusal), _) => Err(refusal),
        })
    }

    async fn jobs(&self, session: &Session<'_>) -> Result<Vec<Value>, Refusal> {
        let Self { api, number, .. } = self;
        let is_this = |run: &&Value| text(&run["html_url"]).ends_with(&format!("/actions/runs/{number}"));
        // Gitea has no such filter, and lists the newest runs.
        let runs = session.json(&format!("{api}/runs?run_number={number}&limit=50")).await?;
        let id = match items(&runs["workflow_runs"]).iter().find(is_this) {
            Some(run) => run["id"].to_string(),
            None if is_this(&&session.json(&format!("{api}/runs/{number}")).await?) => number.clone(),
            None => return Err(Refusal::Status(404)),
        };
        session.list(&format!("{api}/runs/{id}/jobs"), "jobs").await
    }

    async fn load(&self, session: &Session<'_>, jobs: &[Value]) -> Result<(), Refusal> {
        let named: Vec<_> =
            jobs.iter().enumerate().filter(|&(index, job)| self.job == Some(place(index, job))).collect();
        let failed =
            jobs.iter().enumerate().filter(|(_, job)| job["status"] == "failure" || job["conclusion"] == "failure");
        let attempt = self.attempt.as_ref().filter(|_| !named.is_empty());
        let wanted = if named.is_empty() { failed.collect() } else { named };
        if wanted.is_empty() {
            session.nothing_failed("run", jobs.iter().any(is_running));
        }
        for (index, job) in wanted {
            let mut page = format!("{}/jobs/{}", self.page, place(index, job));
            let mut url = format!("{}/jobs/{}/logs", self.api, job["id"]);
            // Only Forgejo has this field, and only Forgejo has attempts in a job's address.
            if let Some(attempt) = attempt.cloned().or(job["attempt"].as_u64().map(|last| last.to_string())) {
                (page, url) = (format!("{page}/attempt/{attempt}"), format!("{url}?attempt={attempt}"));
            }
            let log = Job::new(text(&job["name"]), &page, session.request(url)).shown_at(format!("{page}/logs"));
            session.load(&log.running(is_running(job))).await?;
        }
        Ok(())
    }
}

/// What stands after `/jobs/` in a job's address.
fn place(index: usize, job: &Value) -> String {
    let own = text(&job["html_url"]).rsplit_once("/jobs/").and_then(|(_, rest)| rest.split('/').next());
    own.map_or_else(|| index.to_string(), str::to_owned)
}

fn is_running(job: &Value) -> bool {
    matches!(text(&job["status"]), "running" | "waiting" | "blocked" | "queued" | "in_progress")
}
