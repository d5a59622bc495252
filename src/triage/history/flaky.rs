//! Evidence that a failure is flaky. Failing often is none: a broken test does that too.

use crate::engine::fingerprint::mask;
use crate::limits::FLAKE_PROOFS;
use crate::report::{Failure, FlakeProof, Group, LogReport, Outcome, Role, Tolerance};
use crate::triage::traits::phrases;

/// The facts that tell the jobs of one commit apart.
const JOB_FACTS: [&str; 3] = ["job", "os", "arch"];

/// `passed` are the logs that passed on a known commit.
pub fn proofs(group: &Group, logs: &[LogReport], passed: &[&LogReport]) -> Vec<FlakeProof> {
    let proof = |(log, failure): (&LogReport, &Failure)| {
        if failure.tolerance == Some(Tolerance::Flaky) {
            let lines = failure.evidence.iter().filter(|line| line.role <= Role::Runner).cloned().collect();
            return Some(FlakeProof { sentence: format!("It failed, then passed on retry, in {}.", log.name), lines });
        }
        let commit = fact(log, "commit")?;
        let is_rerun = |pass: &&&LogReport| {
            let same_commit =
                fact(pass, "commit").is_some_and(|its| its.starts_with(commit) || commit.starts_with(its));
            same_commit && pass.digest != log.digest && is_same_job(log, failure, pass)
        };
        let pass = passed.iter().find(is_rerun)?;
        let commit = commit.get(..10).unwrap_or(commit);
        let sentence = format!("On commit {commit}, the same job failed in {} and passed in {}.", log.name, pass.name);
        Some(FlakeProof { sentence, lines: pass.verdict.evidence.iter().cloned().collect() })
    };
    group.failures(logs).filter_map(proof).take(FLAKE_PROOFS).collect()
}

pub fn passed_on_a_commit(log: &LogReport) -> bool {
    log.verdict.outcome == Outcome::Passed && fact(log, "commit").is_some()
}

/// That another job of the commit passed, such as its lint or another platform's tests, shows nothing.
fn is_same_job(log: &LogReport, failure: &Failure, pass: &LogReport) -> bool {
    let facts_agree = JOB_FACTS.iter().all(|name| fact(log, name).zip(fact(pass, name)).is_none_or(|(a, b)| a == b));
    let ran_the_step =
        failure.step.as_ref().is_none_or(|step| pass.steps.iter().any(|its| mask(&its.name) == mask(step)));
    let file = |log: &LogReport| phrases(log.name.rsplit(['/', '\\']).next().unwrap_or_default());
    let both_state_job = fact(log, "job").and(fact(pass, "job")).is_some();
    facts_agree && ran_the_step && (both_state_job || file(log) == file(pass))
}

fn fact<'a>(log: &'a LogReport, name: &str) -> Option<&'a str> {
    log.facts.iter().find(|fact| fact.name == name && !fact.value.is_empty()).map(|fact| fact.value.as_str())
}
