//! Runs, jobs and checks. Their logs need a token; without one, their annotations stand in.

use serde_json::Value;

use super::{Repository, texts};
use crate::source::service::session::{Job, Session, text};
use crate::source::service::web::{Log, Refusal};

pub(super) async fn run(session: &Session<'_>, repository: &Repository, path: &str) -> Result<(), Refusal> {
    let jobs = session.list(&format!("{}/actions/runs/{path}/jobs?per_page=100", repository.api), "jobs").await?;
    let failed = failed(session, &jobs);
    if failed.is_empty() {
        session.nothing_failed("run", jobs.iter().any(is_running));
        jobs.iter().for_each(|job| session.offer(text(&job["name"]), text(&job["html_url"])));
    }
    load_jobs(session, repository, &failed).await
}

pub(super) async fn job(session: &Session<'_>, repository: &Repository, id: &str) -> Result<(), Refusal> {
    let job = session.json(&format!("{}/actions/jobs/{id}", repository.api)).await?;
    load_jobs(session, repository, &[&job]).await
}

pub(super) async fn check(session: &Session<'_>, repository: &Repository, id: &str) -> Result<(), Refusal> {
    let check = session.json(&format!("{}/check-runs/{id}", repository.api)).await?;
    load_checks(session, repository, &[&check]).await
}

pub(super) async fn commit(session: &Session<'_>, repository: &Repository, sha: &str) -> Result<(), Refusal> {
    if let Checks::NoneFailed { running } = failed_checks(session, repository, sha).await? {
        session.nothing_failed("commit", running);
    }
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
    if let Ok(Checks::NoneFailed { running }) = checks {
        session.nothing_failed("pull request's checks", running);
    }
    if with_thread && checks != Err(Refusal::Cancelled) {
        texts::pull_thread(session, repository, number, &pull, checks == Ok(Checks::Failed)).await?;
    }
    checks.map(drop)
}

#[derive(PartialEq)]
enum Checks {
    Failed,
    NoneFailed { running: bool },
}

async fn failed_checks(session: &Session<'_>, repository: &Repository, sha: &str) -> Result<Checks, Refusal> {
    let commit = format!("{}/commits/{sha}", repository.api);
    let checks = session.list(&format!("{commit}/check-runs?per_page=100"), "check_runs").await?;
    let failed = failed(session, &checks);
    load_checks(session, repository, &failed).await?;

    // Older integrations, such as Jenkins and Prow, post statuses instead of checks.
    let statuses = match session.list(&format!("{commit}/status?per_page=100"), "statuses").await {
        Err(refusal) if failed.is_empty() => return Err(refusal),
        statuses => statuses.unwrap_or_default(),
    };
    let outside: Vec<_> =
        statuses.iter().filter(|status| matches!(text(&status["state"]), "failure" | "error")).collect();
    outside.iter().for_each(|status| session.follow(text(&status["context"]), text(&status["target_url"])));
    let running = checks.iter().any(is_running) || statuses.iter().any(|status| status["state"] == "pending");
    Ok(if failed.is_empty() && outside.is_empty() { Checks::NoneFailed { running } } else { Checks::Failed })
}

/// One failure cancels the rest of a matrix, so cancelled jobs are loaded only if there is nothing else.
fn failed<'a>(session: &Session, jobs: &'a [Value]) -> Vec<&'a Value> {
    let ended = |ways: &[&str]| jobs.iter().filter(|job| ways.contains(&text(&job["conclusion"]))).collect::<Vec<_>>();
    let (failed, cancelled) = (ended(&["failure", "timed_out", "startup_failure"]), ended(&["cancelled"]));
    if failed.is_empty() {
        return cancelled;
    }
    for job in cancelled {
        session.offer(&format!("{} (cancelled)", text(&job["name"])), text(&job["html_url"]));
    }
    failed
}

async fn load_checks(session: &Session<'_>, repository: &Repository, checks: &[&Value]) -> Result<(), Refusal> {
    let is_actions = |check: &&Value| check["app"]["slug"].as_str().is_none_or(|app| app == "github-actions");
    let (own, outside): (Vec<_>, Vec<_>) = checks.iter().copied().partition(is_actions);
    for check in outside {
        session.follow(text(&check["name"]), text(&check["details_url"]));
        if crate::source::service::offer(text(&check["details_url"])).is_none() {
            annotations(session, repository, check, "This check has no log on GitHub, only these annotations.").await?;
        }
    }
    load_jobs(session, repository, &own).await
}

async fn load_jobs(session: &Session<'_>, repository: &Repository, jobs: &[&Value]) -> Result<(), Refusal> {
    // Without a token there are 60 requests an hour, so none is spent on a log that would be refused like the last.
    let mut standing = None;
    for &job in jobs {
        let request = session.request(format!("{}/actions/jobs/{}/logs", repository.api, job["id"]));
        let Log { name, source, .. } = log_of(repository, job);
        let log = Job::new(name, &source, request).running(is_running(job));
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
    let url = format!("{}/check-runs/{}/annotations?per_page=100", repository.api, check["id"]);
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
