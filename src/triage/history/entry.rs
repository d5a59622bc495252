//! What is stored of one log, and the file that a history is exported as. `docs/triage-reference.md` has the format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::redact::Redactor;
use crate::export::masked_log;
use crate::limits::{HISTORY_CHARS, HISTORY_FAILURES, HISTORY_LINES, HISTORY_STEPS};
use crate::link;
use crate::report::format::clip;
use crate::report::{Choice, Failure, LogReport, Masking, Outcome, Role, Tolerance};
use crate::triage::stored::rekey;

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
    /// A log with no failure could never matter, unless it shows that a commit passed.
    pub fn is_wanted(log: &LogReport) -> bool {
        !log.digest.is_empty() && (remembered(log).next().is_some() || shows_pass(log))
    }

    /// Masked only by what its own lines give away, so not for storing.
    pub fn new(log: &LogReport, added: i64) -> Option<Self> {
        Self::masked(log, added, &mut Redactor::new(&Masking::default()))
    }

    /// Secrets go before anything is cut or stored, so that an exported history holds none.
    pub fn masked(log: &LogReport, added: i64, redactor: &mut Redactor) -> Option<Self> {
        let kept = Self::is_wanted(log).then(|| LogReport {
            name: log.name.clone(),
            lines: log.lines,
            digest: log.digest.clone(),
            verdict: log.verdict.clone(),
            failures: remembered(log).take(HISTORY_FAILURES).map(cut_down).collect(),
            steps: log.steps.iter().filter(|_| shows_pass(log)).take(HISTORY_STEPS).cloned().collect(),
            started: log.started,
            facts: log.facts.clone(),
            ..LogReport::default()
        })?;
        let mut log = masked_log(kept, redactor);
        link::each_text(&mut log, |text| *text = clip(text, HISTORY_CHARS));
        log.failures.iter_mut().for_each(|failure| failure.key.retain(|part| part.ignored.is_none()));
        Some(Self { version: VERSION, added, log })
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

    /// Keys its failures again, so that they meet today's.
    fn checked(mut self) -> Option<Self> {
        for failure in &mut self.log.failures {
            rekey(failure);
            failure.key.retain(|part| part.ignored.is_none());
        }
        (self.version <= VERSION && !self.log.digest.is_empty()).then_some(self)
    }
}

fn remembered(log: &LogReport) -> impl Iterator<Item = &Failure> {
    log.failures.iter().chain(log.tolerated.iter().filter(|failure| failure.tolerance == Some(Tolerance::Flaky)))
}

fn shows_pass(log: &LogReport) -> bool {
    log.verdict.outcome == Outcome::Passed && log.facts.iter().any(|fact| fact.name == "commit")
}

fn cut_down(failure: &Failure) -> Failure {
    let mut evidence: Vec<_> = failure.evidence.iter().filter(|line| line.role < Role::Context).cloned().collect();
    evidence.sort_by_key(|line| line.role);
    evidence.truncate(HISTORY_LINES);
    evidence.sort_by_key(|line| line.line);
    Failure {
        fingerprint: failure.fingerprint.clone(),
        headline: failure.headline.clone(),
        line: failure.line,
        kind: failure.kind,
        fault: failure.fault,
        tests: failure.tests.iter().take(HISTORY_LINES).cloned().collect(),
        evidence,
        cause: failure.cause.clone(),
        key: failure.key.clone(),
        aliases: failure.aliases.clone(),
        confidence: failure.confidence,
        step: failure.step.clone(),
        tolerance: failure.tolerance,
        ..Failure::default()
    }
}

/// The file that holds these entries, each given as it is stored.
pub fn export(stored: &[String], choices: &[Choice]) -> String {
    let stored: Vec<_> = stored.iter().map(|entry| masked_again(entry).unwrap_or_else(|| entry.clone())).collect();
    let (entries, choices) = (stored.join(",\n"), serde_json::to_string(choices).unwrap_or_default());
    format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"choices\":{choices},\"entries\":[\n{entries}\n]}}\n")
}

/// The merges and splits of an exported file. One from release 1 has none.
pub fn import_choices(text: &str) -> Vec<Choice> {
    #[derive(Deserialize)]
    struct File {
        choices: Vec<Choice>,
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map(|file: File| file.choices).unwrap_or_default()
}

/// A stored entry with today's rules applied, which mask more than those that it was stored with.
fn masked_again(stored: &str) -> Option<String> {
    let entry = Entry::parse(stored)?;
    let mut log = masked_log(entry.log, &mut Redactor::new(&Masking::default()));
    log.failures.iter_mut().for_each(|failure| failure.key.retain(|part| part.ignored.is_none()));
    Some(Entry { log, ..entry }.to_json())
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
