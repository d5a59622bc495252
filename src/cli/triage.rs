//! `--baseline`, `--known` and `--fail-on`: whether a failure is new, and the exit status that says so.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::{ValueEnum, ValueHint};

use super::read::{self, Watcher};
use super::stderr;
use crate::engine::Mode;
use crate::limits::{COMPARED_FAILURES, FAILURES, TRIAGE_FILE_BYTES};
use crate::report::{Choice, Failure, KnownIssue, LogReport, Novelty, Outcome, Report};
use crate::triage::baseline::{self, Lines};
use crate::triage::known::{self, Rules, Scan};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Across runs")]
#[group(skip)]
pub(super) struct Options {
    /// Another run of the same job, to tell what is new; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    baseline: Vec<PathBuf>,

    /// Known issues: a Known Build Error rule, an array of them, or an issue's text that holds one; may be repeated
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
    pub(super) fn prepare(&self) -> Result<Triage, String> {
        let mut issues: Vec<KnownIssue> = Vec::new();
        for path in &self.known {
            issues.extend(read_known(path).map_err(|cause| format!("--known {}: {cause}", path.display()))?);
        }
        let lines = Mutex::default();
        let (mut base, mut stored) = (Vec::new(), Vec::new());
        if !self.baseline.is_empty() {
            let reading = read::all(&self.baseline, Mode::Normal, COMPARED_FAILURES, None, &|| BaselineLog {
                lines: Lines::default(),
                all: &lines,
            });
            if let Some(lost) = reading.omissions.errors.first() {
                return Err(format!("--baseline {}: {}", lost.name, lost.cause));
            }
            base.extend(reading.logs.into_iter().map(|(log, ())| log));
            stored.extend(reading.received.into_iter().flat_map(|(_, received)| received.shared.report.logs));
        }
        let mut lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
        stored.iter_mut().for_each(|log| lines.add_stored(log));
        base.append(&mut stored);
        Ok(Triage { rules: Arc::new(Rules::new(&issues).0), base, lines, fail_on: self.fail_on })
    }
}

fn read_known(path: &Path) -> Result<Vec<KnownIssue>, String> {
    if path.to_str().is_some_and(KnownIssue::is_address) {
        return Err("the command fetches nothing. Save the list first, with curl for one".to_owned());
    }
    let mut bytes = Vec::new();
    let reading =
        std::fs::File::open(path).and_then(|file| file.take(TRIAGE_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    if reading.map_err(|error| super::inputs::describe(&error))? > TRIAGE_FILE_BYTES {
        return Err("it is too large to be a list of known issues".to_owned());
    }
    let (issues, problems) = known::read_usable(&crate::triage::decode(&bytes))?;
    problems.iter().for_each(|problem| stderr::warning(&format!("--known {}: {problem}", path.display())));
    Ok(issues)
}

impl Triage {
    pub(super) fn watcher(&self) -> Scan {
        Scan::new(self.rules.clone())
    }

    /// Labels a log that comes without its text, as from a link.
    pub(super) fn label_excerpt(&self, log: &mut LogReport) {
        known::label_excerpt(log, &self.rules);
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
