//! Runs, jobs and checks. Their logs need a token; without one, their annotations stand in.
//!
//! A fine-grained token may not use the Checks API, so nothing of Actions depends on it.

use serde_json::Value;

use super::conclusion::{self, NotedJob};
use super::{FULL_HASH_CHARS, Repository, texts};
use crate::source::service::session::{Job, Session, text};
use crate::source::service::web::{Log, Refusal};

pub(super) async fn run(session: &Session<'_>, repository: &Repository, path: &str) -> Result<(), Refusal> {
    let run = format!("{}/actions/runs/{path}", repository.api);
    let jobs = session.list(&format!("{run}/jobs?per_page=100"), "jobs").await?;
    if jobs.is_empty() {
        let run = session.json(&run).await?;
        if !tell_if_unstarted(session, &run) {
            session.nothing_failed("run", is_running(&run));
        }
        return Ok(());
    }
    let failed = conclusion::failed(session, repository, &jobs).await;
    if failed.is_empty() {
        session.nothing_failed("run", jobs.iter().any(is_running));
        jobs.iter().for_each(|job| session.offer(text(&job["name"]), text(&job["html_url"])));
    }
    load_jobs(session, repository, &failed).await
}

/// A run that failed without a job. The API does not say why.
fn tell_if_unstarted(session: &Session, run: &Value) -> bool {
    let has_failed = matches!(text(&run["conclusion"]), "failure" | "startup_failure");
    if has_failed {
        let advice = format!(
            "Most often its workflow file is invalid. Only the run's own page gives the reason: {}",
            text(&run["html_url"])
        );
        session.tell(
            format!("The run of {} failed before any job started", run["path"].as_str().unwrap_or("the workflow")),
            &advice,
        );
    }
    has_failed
}

pub(super) async fn job(session: &Session<'_>, repository: &Repository, id: &str) -> Result<(), Refusal> {
    let job = session.json(&format!("{}/actions/jobs/{id}", repository.api)).await?;
    load_jobs(session, repository, &[(&job, None)]).await
}

pub(super) async fn check(session: &Session<'_>, repository: &Repository, id: &str) -> Result<(), Refusal> {
    match session.json(&format!("{}/check-runs/{id}", repository.api)).await {
        Ok(check) if is_actions(&check) => load_jobs(session, repository, &[(&check, None)]).await,
        Ok(check) => follow_check(session, repository, &check).await,
        // A check of Actions has its job's id.
        Err(Refusal::Status(403 | 404)) if session.has_token() => job(session, repository, id).await,
        Err(refusal) => Err(refusal),
    }
}

pub(super) async fn commit(session: &Session<'_>, repository: &Repository, sha: &str) -> Result<(), Refusal> {
    // `head_sha` finds nothing for a short hash.
    let mut commit = Value::Null;
    if sha.len() < FULL_HASH_CHARS {
        commit = match session.json(&format!("{}/commits/{sha}", repository.api)).await {
            Err(Refusal::Status(404)) => Value::Null,
            commit => commit?,
        };
    }
    let checks = failed_checks(session, repository, commit["sha"].as_str().unwrap_or(sha)).await?;
    checks.tell_if_none_failed(session, "commit");
    Ok(())
}

/// The failed checks of a pull request's last commit, and its thread if that quotes a log or nothing failed.
pub(super) async fn pull(
    session: &Session<'_>,
    repository: &Repository,
    number: &str,
    with_thread: bool,
) -> Result<(), Refusal> {
    let pull = session.json(&format!("{}/pulls/{number}", repository.api)).await?;
    let sha = pull["head"]["sha"].as_str().ok_or(Refusal::Unexpected)?;
    let checks = failed_checks(session, repository, sha).await;
    checks.iter().for_each(|checks| checks.tell_if_none_failed(session, "pull request"));
    if with_thread && checks != Err(Refusal::Cancelled) {
        let has_failed = checks.as_ref().is_ok_and(|checks| checks.has_failed);
        texts::pull_thread(session, repository, number, &pull, has_failed).await?;
    }
    checks.map(drop)
}

/// What is known of a commit's checks.
#[derive(Default, PartialEq)]
struct Checks {
    has_failed: bool,
    is_running: bool,
    /// Whether those of services other than Actions could not be listed.
    others_are_hidden: bool,
}

impl Checks {
    fn tell_if_none_failed(&self, session: &Session, what: &str) {
        let seen = if self.others_are_hidden { "Actions runs; its other checks could not be listed" } else { "checks" };
        if !self.has_failed {
            session.nothing_failed(&format!("{what}'s {seen}"), self.is_running);
        }
    }
}

async fn failed_checks(session: &Session<'_>, repository: &Repository, sha: &str) -> Result<Checks, Refusal> {
    let (commit, mut found) = (format!("{}/commits/{sha}", repository.api), Checks::default());
    let jobs = match jobs_of_commit(session, repository, sha, &mut found).await {
        Err(refusal) if !matches!(refusal, Refusal::Status(403 | 404)) => return Err(refusal),
        jobs => jobs,
    };
    let checks = session.list(&format!("{commit}/check-runs?per_page=100"), "check_runs").await;
    // Older integrations, such as Jenkins and Prow, post statuses instead of checks.
    let statuses = session.list(&format!("{commit}/status?per_page=100"), "statuses").await;
    found.others_are_hidden = checks.is_err() || statuses.is_err();

    let (own, others): (Vec<_>, Vec<_>) = checks.iter().flatten().cloned().partition(is_actions);
    // A token may be let into the Checks API and not into Actions.
    let jobs = jobs.or_else(|refusal| checks.map(|_| own).or(Err(refusal)))?;
    let failed = conclusion::failed(session, repository, &jobs).await;
    load_jobs(session, repository, &failed).await?;
    for check in others.iter().filter(|check| conclusion::is_failure(check)) {
        found.has_failed = true;
        follow_check(session, repository, check).await?;
    }
    for status in statuses.iter().flatten() {
        found.is_running |= status["state"] == "pending";
        if matches!(text(&status["state"]), "failure" | "error") {
            found.has_failed = true;
            session.follow(text(&status["context"]), text(&status["target_url"]));
        }
    }
    found.has_failed |= !failed.is_empty();
    found.is_running |= jobs.iter().chain(&others).any(is_running);
    Ok(found)
}

/// The jobs of each workflow's last run, unless that passed.
async fn jobs_of_commit(
    session: &Session<'_>,
    repository: &Repository,
    sha: &str,
    found: &mut Checks,
) -> Result<Vec<Value>, Refusal> {
    let api = format!("{}/actions/runs", repository.api);
    let runs = session.list(&format!("{api}?head_sha={sha}&per_page=100"), "workflow_runs").await?;
    let is_superseded = |run: &Value| {
        let is_same = |other: &&Value| other["workflow_id"] == run["workflow_id"] && other["event"] == run["event"];
        let mut tried = runs.iter().filter(is_same).filter(|other| other["conclusion"] != "skipped");
        run["workflow_id"].is_u64() && tried.any(|other| other["id"].as_u64() > run["id"].as_u64())
    };
    let has_passed = |run: &Value| matches!(text(&run["conclusion"]), "success" | "skipped" | "neutral");
    let mut jobs = Vec::new();
    for run in runs.iter().filter(|run| !has_passed(run) && !is_superseded(run)) {
        found.is_running |= is_running(run);
        match session.list(&format!("{api}/{}/jobs?per_page=100", run["id"]), "jobs").await {
            Ok(listed) if listed.is_empty() => found.has_failed |= tell_if_unstarted(session, run),
            Ok(listed) => jobs.extend(listed),
            Err(refusal) => {
                found.has_failed = true;
                session.report(&format!("run {}", run["id"]), None, refusal)?;
            }
        }
    }
    Ok(jobs)
}

fn is_actions(check: &Value) -> bool {
    check["app"]["slug"].as_str().is_none_or(|app| app == "github-actions")
}

/// A check that another service made.
async fn follow_check(session: &Session<'_>, repository: &Repository, check: &Value) -> Result<(), Refusal> {
    session.follow(text(&check["name"]), text(&check["details_url"]));
    if crate::source::service::offer(text(&check["details_url"])).is_some() {
        return Ok(());
    }
    annotations(session, repository, check, "This check has no log on GitHub, only these annotations.").await
}

async fn load_jobs(session: &Session<'_>, repository: &Repository, jobs: &[NotedJob<'_>]) -> Result<(), Refusal> {
    // Without a token there are 60 requests an hour, so none is spent on a log that would be refused like the last.
    let mut standing = None;
    for &(job, note) in jobs {
        let request = session.request(format!("{}/actions/jobs/{}/logs", repository.api, job["id"]));
        let Log { name, source, .. } = log_of(repository, job);
        let mut log = Job::new(name, &source, request).running(is_running(job));
        log.log.note = log.log.note.or(note.map(str::to_owned));
        let log = match job["head_sha"].as_str() {
            Some(sha) => log.shown_at(format!("{}/commit/{sha}/checks/{}/logs", repository.page, job["id"])),
            None => log.shown_at(source),
        };
        let outcome = match standing.clone() {
            Some(refusal) => Err(refusal),
            None => session.fetch(&log).await,
        };
        let Err(refusal) = outcome else { continue };
        session.report_job(&log, refusal.clone())?;
        let is_limited = matches!(refusal, Refusal::RateLimit { .. });
        if refusal.wants_login() || refusal == Refusal::Status(410) {
            let note = "These are only the job's annotations, since its log could not be read.";
            annotations(session, repository, job, note).await?;
        }
        standing = (is_limited || (refusal.wants_login() && !session.has_token())).then_some(refusal);
    }
    Ok(())
}

/// Loads a check's annotations, spelled as its log would have them.
async fn annotations(session: &Session<'_>, repository: &Repository, check: &Value, note: &str) -> Result<(), Refusal> {
    let url = repository.annotations_of(check);
    let line = |annotation: &Value| {
        let level = text(&annotation["annotation_level"]).replace("failure", "error");
        let place = match text(&annotation["path"]) {
            "" | ".github" => String::new(),
            path => format!("{path}:{}: ", annotation["start_line"].as_u64().unwrap_or(1)),
        };
        format!("##[{level}]{place}{}\n", text(&annotation["message"]))
    };
    // The user has been told why the log is missing; a second message about its stand-in would add nothing.
    let lines: String = session.list(&url, "").await.unwrap_or_default().iter().map(line).collect();
    if lines.is_empty() {
        return Ok(());
    }
    let log = log_of(repository, check);
    session
        .load_text(&Log { name: format!("{} (annotations)", log.name), note: Some(note.to_owned()), ..log }, &lines)
        .await
}

fn log_of(repository: &Repository, job: &Value) -> Log {
    let page = job["html_url"].as_str().filter(|url| url.starts_with("http"));
    let source = page.map_or_else(|| format!("{}/runs/{}", repository.page, job["id"]), str::to_owned);
    Log { name: text(&job["name"]).to_owned(), source, ..Log::default() }
}

fn is_running(job: &Value) -> bool {
    job["status"].as_str().is_some_and(|status| status != "completed")
}
