//! Which jobs failed. GitHub records as cancelled both a job that ran out of time and one that another's failure stopped.

use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::Repository;
use crate::source::service::session::{Session, text};

/// A job, with what its log will not say.
pub(super) type NotedJob<'a> = (&'a Value, Option<&'static str>);

/// Without a token there are 60 requests an hour, so only this many cancelled jobs are worth one each.
const ASKED_WITHOUT_TOKEN: usize = 8;

/// A runner has five minutes to stop a job that is cancelled.
const TIME_TO_STOP: Duration = Duration::from_secs(330);

/// The least that `timeout-minutes` can be.
const SHORTEST_LIMIT: Duration = Duration::from_secs(60);

const TIMED_OUT: &str = "GitHub cancelled this job because it reached its time limit.";
const PROBABLY_TIMED_OUT: &str =
    "This job was cancelled, and not because another failed. It probably reached its time limit.";

pub(super) fn is_failure(job: &Value) -> bool {
    matches!(text(&job["conclusion"]), "failure" | "timed_out" | "startup_failure")
}

/// One failure cancels the rest of a matrix. Those jobs are only offered, unless there is nothing else.
pub(super) async fn failed<'a>(session: &Session<'_>, repository: &Repository, jobs: &'a [Value]) -> Vec<NotedJob<'a>> {
    let failures: Vec<_> = jobs.iter().filter(|job| is_failure(job)).collect();
    let cancelled: Vec<_> = jobs.iter().filter(|job| job["conclusion"] == "cancelled").collect();
    let mut wanted: Vec<NotedJob> = failures.iter().map(|&job| (job, None)).collect();
    let (mut may_ask, mut stopped) = (session.has_token() || cancelled.len() <= ASKED_WITHOUT_TOKEN, Vec::new());
    for job in cancelled {
        let annotations = if may_ask { session.list(&repository.annotations_of(job), "").await.ok() } else { None };
        may_ask = annotations.is_some();
        let names_limit =
            |annotation: &Value| text(&annotation["message"]).contains("exceeded the maximum execution time");
        match annotations {
            Some(annotations) if annotations.iter().any(names_limit) => wanted.push((job, Some(TIMED_OUT))),
            None if !failures.is_empty() && ended_alone(job, &failures) => wanted.push((job, Some(PROBABLY_TIMED_OUT))),
            _ => stopped.push((job, None)),
        }
    }
    if wanted.is_empty() {
        return stopped;
    }
    for (job, _) in stopped {
        session.offer(&format!("{} (cancelled)", text(&job["name"])), text(&job["html_url"]));
    }
    wanted
}

/// Whether a job ran long enough to reach a limit, and did not end just after a failure.
fn ended_alone(job: &Value, failures: &[&Value]) -> bool {
    let time = |job: &Value, key| humantime::parse_rfc3339(text(&job[key])).ok();
    let Some(end) = time(job, "completed_at") else { return false };
    let before_end = |time: Option<SystemTime>| end.duration_since(time?).ok();
    let follows = |failure: &&Value| before_end(time(failure, "completed_at")).is_some_and(|gap| gap <= TIME_TO_STOP);
    before_end(time(job, "started_at")).is_some_and(|ran| ran >= SHORTEST_LIMIT) && !failures.iter().any(follows)
}
