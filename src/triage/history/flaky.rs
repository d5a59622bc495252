//! Evidence that a failure is flaky. Failing often is none: a broken test does that too.

use std::collections::HashMap;

use crate::engine::fingerprint::{mask, test_identity};
use crate::limits::FLAKE_PROOFS;
use crate::report::{Failure, FlakeProof, Kind, LogReport, Outcome, Role, Tolerance};
use crate::triage::traits::phrases;

/// The facts that tell the jobs of one commit apart.
const JOB_FACTS: [&str; 5] = ["job", "os", "arch", "image", "python"];
/// A number after one of these is a part of the tests, and after one of those a run of the whole.
const SHARD_WORDS: [&str; 10] =
    ["shard", "part", "partition", "chunk", "split", "slice", "group", "batch", "bucket", "index"];
const RUN_WORDS: [&str; 7] = ["attempt", "run", "try", "build", "paste", "pasted", "log"];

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
    let ran_the_step = failure.step.as_ref().is_none_or(|step| {
        pass.steps
            .iter()
            .any(|its| mask(&its.name) == mask(step) && numbering(&its.name, true) == numbering(step, true))
    });
    let file = |log: &LogReport| phrases(log.name.rsplit(['/', '\\']).next().unwrap_or_default());
    let both_state_job = fact(log, "job").and(fact(pass, "job")).is_some();
    let numbers = |log: &LogReport| numbering(&log.name, !both_state_job);
    facts_agree && ran_the_step && numbers(log) == numbers(pass) && (both_state_job || file(log) == file(pass))
}

/// The numbers in a name that may tell one shard from another: those that say so, and if `any`, also each small one
/// that counts no run.
fn numbering(name: &str, any: bool) -> Vec<String> {
    let name = name.to_ascii_lowercase();
    let numbers = name.match_indices(|letter: char| letter.is_ascii_digit()).filter_map(|(at, _)| {
        let (before, rest) = name.split_at(at);
        let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number = &rest[..rest.len() - after.len()];
        let word = before.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let follows = |words: &[&str]| words.iter().any(|it| word.ends_with(it));
        let is_shard = follows(&SHARD_WORDS) || after.trim_start_matches([' ', '-', '_']).starts_with("of");
        // Dates, times and hashes are longer, or have digits and letters close by.
        let is_alone =
            !word.ends_with(char::is_numeric) && !after.starts_with(char::is_alphanumeric) && number.len() <= 2;
        let is_counter = follows(&RUN_WORDS) || at == 0 && after.starts_with('_');
        let starts_number = !before.ends_with(char::is_numeric);
        (starts_number && (is_shard || any && is_alone && !is_counter && !before.ends_with(char::is_alphanumeric)))
            .then(|| number.to_owned())
    });
    numbers.collect()
}

fn fact<'a>(log: &'a LogReport, name: &str) -> Option<&'a str> {
    log.facts.iter().find(|fact| fact.name == name && !fact.value.is_empty()).map(|fact| fact.value.as_str())
}
