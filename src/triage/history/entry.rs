//! What is stored of one log, and the file that a history is exported as. `docs/triage-reference.md` has the format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{fingerprint, redact};
use crate::limits::{HISTORY_CHARS, HISTORY_FAILURES, HISTORY_LINES, HISTORY_STEPS};
use crate::report::format::clip;
use crate::report::{Failure, LogReport, Outcome, Role, Step, Tolerance};

/// The version of an entry and of the file. A new field needs no new version.
pub const VERSION: u32 = 1;

const FORMAT: &str = "faultline-history";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    /// When the log was first loaded. Logs that were loaded together have the same.
    pub added: i64,
    /// Its failures, cut down to their evidence, and those that passed on retry.
    pub log: LogReport,
}

impl Entry {
    /// `None` for a log that could never matter: one with no failure, unless it shows that a commit passed.
    pub fn new(log: &LogReport, added: i64) -> Option<Self> {
        let flaky = log.tolerated.iter().filter(|failure| failure.tolerance == Some(Tolerance::Flaky));
        let failures: Vec<Failure> = log.failures.iter().chain(flaky).take(HISTORY_FAILURES).map(cut_down).collect();
        let passed = log.verdict.outcome == Outcome::Passed && log.facts.iter().any(|fact| fact.name == "commit");
        if log.digest.is_empty() || (failures.is_empty() && !passed) {
            return None;
        }
        let steps = log.steps.iter().filter(|_| passed).take(HISTORY_STEPS);
        let mut kept = LogReport {
            name: log.name.clone(),
            lines: log.lines,
            digest: log.digest.clone(),
            verdict: log.verdict.clone(),
            failures,
            steps: steps.map(|step| Step { name: scrubbed(&step.name), ..step.clone() }).collect(),
            started: log.started,
            facts: log.facts.clone(),
            ..LogReport::default()
        };
        let verdict = kept.verdict.evidence.iter_mut().map(|line| &mut line.text);
        verdict.chain([&mut kept.name]).for_each(|text| *text = scrubbed(text));
        Some(Self { version: VERSION, added, log: kept })
    }

    /// Reads a stored entry. `None` if it is damaged or from a later version.
    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().and_then(Self::checked)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The log's own time, unless it has none or its clock was wrong.
    pub fn time(&self) -> i64 {
        self.log.started.filter(|started| *started > 0).map_or(self.added, |started| started.min(self.added))
    }

    /// Keys again what an earlier scheme keyed, so that it meets today's failures.
    fn checked(mut self) -> Option<Self> {
        let scheme = |fingerprint: &str| fingerprint.split('-').next().map(str::to_owned);
        let current = scheme(&fingerprint::of(&[]));
        for failure in self.log.failures.iter_mut().filter(|failure| scheme(&failure.fingerprint) != current) {
            let mut cause = failure.cause.clone();
            failure.key = fingerprint::key(&cause);
            failure.fingerprint = fingerprint::of(&failure.key);
            for alias in &mut failure.aliases {
                cause.test = Some(alias.test.clone());
                alias.fingerprint = fingerprint::of(&fingerprint::key(&cause));
            }
        }
        (self.version <= VERSION && !self.log.digest.is_empty()).then_some(self)
    }
}

/// Secrets go before anything is stored, so that an exported history holds none.
fn scrubbed(text: &str) -> String {
    clip(&redact::scrub(text), HISTORY_CHARS)
}

fn cut_down(failure: &Failure) -> Failure {
    let mut evidence: Vec<_> = failure.evidence.iter().filter(|line| line.role < Role::Context).cloned().collect();
    evidence.sort_by_key(|line| line.role);
    evidence.truncate(HISTORY_LINES);
    evidence.sort_by_key(|line| line.line);
    let mut kept = Failure {
        fingerprint: failure.fingerprint.clone(),
        headline: failure.headline.clone(),
        line: failure.line,
        kind: failure.kind,
        tests: failure.tests.iter().take(HISTORY_LINES).cloned().collect(),
        evidence,
        cause: failure.cause.clone(),
        key: failure.key.iter().filter(|part| part.ignored.is_none()).cloned().collect(),
        aliases: failure.aliases.clone(),
        confidence: failure.confidence,
        step: failure.step.clone(),
        tolerance: failure.tolerance,
        ..Failure::default()
    };
    let cause = &mut kept.cause;
    let frames = cause.frames.iter_mut().filter_map(|frame| frame.location.as_mut());
    let texts = (kept.evidence.iter_mut().map(|line| &mut line.text))
        .chain(frames.chain(&mut cause.location).map(|location| &mut location.file))
        .chain([&mut kept.headline, &mut cause.message])
        .chain([&mut cause.expression, &mut cause.expected, &mut cause.actual, &mut cause.test].into_iter().flatten())
        .chain(&mut kept.tests)
        .chain(&mut kept.step);
    texts.for_each(|text| *text = scrubbed(text));
    kept
}

/// The file that holds these entries, each given as it is stored.
pub fn export(stored: &[String]) -> String {
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"entries\":[\n{}\n]}}\n", stored.join(",\n"))
}

/// The entries of an exported file, and how many more were damaged.
pub fn import(text: &str) -> Result<(Vec<Entry>, usize), String> {
    let mut file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("It is not whole JSON ({error}). Export the history again."))?;
    if file["format"] != FORMAT || !file["entries"].is_array() {
        return Err("It is not a Faultline history. Choose a file that History’s Export saved.".into());
    }
    if file["version"].as_u64().is_none_or(|version| version > VERSION.into()) {
        return Err("A later version of Faultline wrote it. Reload the page to update, then try again.".into());
    }
    let values = file["entries"].as_array_mut().map(std::mem::take).unwrap_or_default();
    let count = values.len();
    let entries: Vec<Entry> = values.iter().filter_map(|value| Entry::parse(&value.to_string())).collect();
    let damaged = count - entries.len();
    Ok((entries, damaged))
}
