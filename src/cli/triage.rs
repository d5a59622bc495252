//! `--baseline`, `--known` and `--fail-on`: whether a failure is new, and the exit status that says so.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use clap::{ValueEnum, ValueHint};

use super::known::Known;
use super::read::{self, Watcher};
use super::stderr;
use crate::engine;
use crate::limits::{COMPARED_FAILURES, FAILURES};
use crate::report::{Choice, Failure, LogReport, Novelty, Outcome, Report};
use crate::triage::baseline::{self, Lines};
use crate::triage::issues::{Catalog, Index, duplicates_among};
use crate::triage::known::{self, Rules, Scan};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Across runs")]
#[group(skip)]
pub(super) struct Options {
    /// Another run of the same job, to tell what is new; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    baseline: Vec<PathBuf>,

    /// Known issues: a tracker's list of issues, a repository's address, or Known Build Error rules; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    known: Vec<PathBuf>,

    /// Exit with 1 if there is such a failure
    #[arg(long, value_name = "WHICH")]
    fail_on: Option<FailOn>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum FailOn {
    /// Any failure
    Any,
    /// One that is neither known nor in the baseline
    New,
}

/// What the logs are held against.
pub(super) struct Triage {
    rules: Arc<Rules>,
    catalog: Catalog,
    issues: Index,
    base: Vec<LogReport>,
    lines: Lines,
    fail_on: Option<FailOn>,
}

impl Options {
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.baseline.iter().chain(&self.known)
    }

    /// A failure that is not listed cannot be found to be new, so more are listed where that is asked.
    pub(super) fn most_failures(&self) -> usize {
        if self.files().next().is_some() { COMPARED_FAILURES } else { FAILURES }
    }

    /// Reads the files first, so that a mistake in one shows before a long log has been read.
    pub(super) fn prepare(&self, options: &engine::Options) -> Result<Triage, String> {
        // The job's exit status is not that of the logs which it is held against.
        let options = engine::Options { outcome: Outcome::Unknown, ..options.clone() };
        let Known { rules, catalog } = Known::read(&self.known, &options)?;
        let lines = Mutex::default();
        let (mut base, mut stored) = (Vec::new(), Vec::new());
        if !self.baseline.is_empty() {
            let reading =
                read::all(&self.baseline, &options, None, &|| BaselineLog { lines: Lines::default(), all: &lines });
            if let Some(lost) = reading.omissions.errors.first() {
                return Err(format!("--baseline {}: {}", lost.name, lost.cause));
            }
            base.extend(reading.logs.into_iter().map(|(log, ())| log));
            stored.extend(reading.received.into_iter().flat_map(|(_, received)| received.shared.report.logs));
        }
        let mut lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
        stored.iter_mut().for_each(|log| lines.add_stored(log));
        base.append(&mut stored);
        let (rules, issues) = (Arc::new(Rules::new(&rules).0), Index::new([&catalog]));
        Ok(Triage { rules, catalog, issues, base, lines, fail_on: self.fail_on })
    }
}

impl Triage {
    pub(super) fn watcher(&self) -> Scan {
        Scan::new(self.rules.clone())
    }

    /// Labels a log that comes without its text, as from a link.
    pub(super) fn label_excerpt(&self, log: &mut LogReport) {
        known::label_excerpt(log, &self.rules);
        self.name_issues(log);
    }

    pub(super) fn name_issues(&self, log: &mut LogReport) {
        self.issues.label(log);
    }

    /// How many issues of a tracker it has.
    pub(super) fn issue_count(&self) -> usize {
        self.catalog.count()
    }

    /// What to report when no log is given, unless a verdict on one is asked for.
    pub(super) fn duplicate_issues(&self) -> Option<Report> {
        (self.issue_count() > 0 && self.fail_on.is_none()).then(|| duplicates_among([&self.catalog]))
    }

    pub(super) fn has_baseline(&self) -> bool {
        !self.base.is_empty()
    }

    pub(super) fn report(&self, mut logs: Vec<LogReport>, choices: &[Choice]) -> Report {
        let baseline = self.has_baseline().then(|| baseline::compare(&mut logs, &self.base, &self.lines, choices));
        Report { baseline, ..crate::triage::group_with(logs, choices) }
    }

    /// Whether `--fail-on` asks for exit status 1.
    pub(super) fn fails(&self, report: &Report) -> bool {
        let Some(fail_on) = self.fail_on else { return false };
        let is_new = |failure: &Failure| failure.known.is_empty() && failure.novelty != Some(Novelty::Shared);
        if let Some(cut) = report.logs.iter().find(|log| log.is_cut && !log.failures.is_empty()) {
            stderr::warning(&format!(
                "{} has more failures than are listed; --fail-on counts the rest as new",
                cut.name
            ));
            return true;
        }
        report.logs.iter().any(|log| match log.failures.as_slice() {
            // A job that failed with no cause found must not pass for lack of one.
            [] => {
                let is_known = log.matches.iter().any(|found| !found.own);
                log.verdict.outcome == Outcome::Failed && (fail_on == FailOn::Any || !is_known)
            }
            failures => fail_on == FailOn::Any || failures.iter().any(is_new),
        })
    }
}

impl Watcher for Scan {
    type Output = ();

    fn push(&mut self, text: &[u8]) {
        Scan::push(self, text);
    }

    fn finish(self, report: &mut LogReport) {
        known::label(report, &Scan::finish(self));
    }
}

/// Learns the lines of one of the baseline's logs, which are read several at once.
struct BaselineLog<'a> {
    lines: Lines,
    all: &'a Mutex<Lines>,
}

impl Watcher for BaselineLog<'_> {
    type Output = ();

    fn push(&mut self, text: &[u8]) {
        self.lines.push(text);
    }

    fn finish(mut self, _: &mut LogReport) {
        self.lines.end_log();
        self.all.lock().unwrap_or_else(PoisonError::into_inner).absorb(self.lines);
    }
}
