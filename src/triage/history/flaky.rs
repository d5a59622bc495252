//! Evidence that a failure is flaky. Failing often is none: a broken test does that too.

use std::collections::HashMap;

use crate::engine::fingerprint::{mask, test_identity};
use crate::limits::FLAKE_PROOFS;
use crate::report::{Failure, FlakeProof, Kind, LogReport, Outcome, Role, Tolerance};
use crate::triage::traits::phrases;

/// The facts that tell the jobs of one commit apart.
const JOB_FACTS: [&str; 5] = ["job", "os", "arch", "image", "python"];

/// What a set of logs shows to pass, though it fails elsewhere.
pub struct Passes<'a> {
    by_commit: HashMap<&'a str, Vec<&'a LogReport>>,
    /// Tests that passed on retry. Most runners do not print why the first try failed.
    by_test: HashMap<String, (&'a LogReport, &'a Failure)>,
}

impl<'a> Passes<'a> {
    pub fn new(logs: &'a [LogReport]) -> Self {
        let mut passes = Self { by_commit: HashMap::new(), by_test: HashMap::new() };
        for log in logs {
            if let Some(commit) = commit(log).filter(|_| log.verdict.outcome == Outcome::Passed) {
                passes.by_commit.entry(commit).or_default().push(log);
            }
            for failure in log.failures.iter().filter(|failure| failure.tolerance == Some(Tolerance::Flaky)) {
                passes.by_test.extend(failure.tests.iter().map(|test| (test_identity(test), (log, failure))));
            }
        }
        passes
    }

    pub fn proofs<'b>(&self, failures: impl Iterator<Item = (&'b LogReport, &'b Failure)>) -> Vec<FlakeProof> {
        let mut proofs = Vec::new();
        for proof in failures.filter_map(|(log, failure)| self.retry(log, failure).or_else(|| self.rerun(log, failure)))
        {
            if !proofs.contains(&proof) {
                proofs.push(proof);
            }
            if proofs.len() == FLAKE_PROOFS {
                break;
            }
        }
        proofs
    }

    fn retry(&self, log: &LogReport, failure: &Failure) -> Option<FlakeProof> {
        let (subject, (log, retried)) = match failure.tests.as_slice() {
            _ if failure.tolerance == Some(Tolerance::Flaky) => ("It".to_owned(), (log, failure)),
            [test] if !self.by_test.is_empty() => {
                // A retry that states another cause is another bug.
                let is_bare =
                    |(_, retried): &&(_, &Failure)| retried.kind == Kind::Test && retried.cause.location.is_none();
                (format!("Its test, {test},"), *self.by_test.get(&test_identity(test)).filter(is_bare)?)
            }
            _ => return None,
        };
        let lines = retried.evidence.iter().filter(|line| line.role <= Role::Runner).cloned().collect();
        Some(FlakeProof { sentence: format!("{subject} failed, then passed on retry, in {}.", log.name), lines })
    }

    fn rerun(&self, log: &LogReport, failure: &Failure) -> Option<FlakeProof> {
        let commit = commit(log)?;
        let pass = self
            .by_commit
            .get(commit)?
            .iter()
            .find(|pass| pass.digest != log.digest && is_same_job(log, failure, pass))?;
        let sentence = format!("On commit {commit}, the same job failed in {} and passed in {}.", log.name, pass.name);
        Some(FlakeProof { sentence, lines: Vec::new() })
    }
}

/// Logs abbreviate a hash to no less than this.
fn commit(log: &LogReport) -> Option<&str> {
    fact(log, "commit")?.get(..7)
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
