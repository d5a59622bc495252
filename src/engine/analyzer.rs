//! Takes a log in chunks and keeps bounded state. The result never depends on where the chunks split.

use xxhash_rust::xxh3::Xxh3Default;

use super::assemble::Findings;
use super::detectors::{self, Detectors};
use super::test_report::Intake;
use super::text::{Backlog, PIECE_BYTES};
use crate::limits::LINES_AHEAD;
use crate::report::LogReport;

/// Lines and bytes to gather before reading them: enough that moving the window on costs little.
const BATCH_LINES: u64 = 12_000;
const BATCH_BYTES: usize = 8 << 20;
/// A log that states when it started does so at once.
const OPENING_LINES: usize = 50;

/// Ways to run the engine that serve to check it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    #[default]
    Normal,
    /// Shows every line to every detector. The result is the same, only slower.
    WithoutScan,
    /// Keeps the CI services and the general finder, to show how it does on tools that it does not know.
    WithoutParsers,
}

pub struct Analyzer {
    name: String,
    mode: Mode,
    detectors: &'static Detectors,
    intake: Intake,
    backlog: Backlog,
    findings: Findings,
    digest: Xxh3Default,
    bytes: u64,
    /// The last line that the detectors have seen.
    done: u64,
    started: Option<i64>,
}

impl Analyzer {
    pub fn new(name: impl Into<String>) -> Self {
        Self::with_mode(name, Mode::Normal)
    }

    pub fn with_mode(name: impl Into<String>, mode: Mode) -> Self {
        Self {
            name: name.into(),
            mode,
            detectors: if mode == Mode::WithoutParsers { &detectors::GENERAL } else { &detectors::ALL },
            intake: Intake::new(),
            backlog: Backlog::new(),
            findings: Findings::default(),
            digest: Xxh3Default::new(),
            bytes: 0,
            done: 0,
            started: None,
        }
    }

    /// Takes the next bytes of the decoded text.
    pub fn push(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        for piece in chunk.chunks(PIECE_BYTES) {
            self.digest.update(piece);
            let text = self.intake.pass(piece);
            self.append(&text);
        }
    }

    fn append(&mut self, text: &[u8]) {
        for piece in text.chunks(PIECE_BYTES) {
            self.backlog.append(piece, self.detectors.triggers());
            let ready = self.backlog.lines().saturating_sub(LINES_AHEAD as u64);
            let waiting = ready.saturating_sub(self.done);
            if waiting >= BATCH_LINES || (waiting >= LINES_AHEAD as u64 && self.backlog.held_bytes() >= BATCH_BYTES) {
                self.read_to(ready);
                self.backlog.forget(self.done);
            }
        }
    }

    fn read_to(&mut self, last: u64) {
        let (window, woken) = self.backlog.take(last);
        if self.done == 0 && last > 0 {
            let first = window.focus(1);
            let mut times = std::iter::once(first).chain(first.all_below()).take(OPENING_LINES);
            self.started = times.find_map(|line| line.time().filter(|time| time.dated)).map(|time| time.ms);
        }
        let mut show = |(number, sleepers)| self.detectors.wake(sleepers, window.focus(number), &mut self.findings);
        if self.mode == Mode::WithoutScan {
            (self.done + 1..=last).map(|number| (number, !0)).for_each(&mut show);
        } else {
            woken.for_each(&mut show);
        }
        self.done = last;
    }

    /// What is known so far. Later lines can change it: a verdict comes last.
    pub fn snapshot(&self) -> LogReport {
        self.describe(self.findings.clone().into_report(self.done))
    }

    pub fn finish(mut self) -> LogReport {
        let rest = self.intake.close();
        self.append(&rest);
        self.backlog.close(self.detectors.triggers());
        let lines = self.backlog.lines();
        self.read_to(lines);
        if lines > 0 {
            self.findings.log_ended(self.backlog.take(lines).0.focus(lines));
        }
        let found = std::mem::take(&mut self.findings).into_report(lines);
        self.describe(found)
    }

    fn describe(&self, found: LogReport) -> LogReport {
        self.intake.restore(LogReport {
            name: self.name.clone(),
            lines: self.backlog.lines(),
            bytes: self.bytes,
            digest: format!("{:016x}", self.digest.digest()),
            started: self.started,
            ..found
        })
    }
}

/// Analyses a log that is in memory whole.
pub fn analyze(name: impl Into<String>, text: &[u8]) -> LogReport {
    let mut analyzer = Analyzer::new(name);
    analyzer.push(text);
    analyzer.finish()
}

/// Compiles the patterns that most logs need, so that a first paste does not wait for them.
pub fn warm_up() {
    let mut analyzer = Analyzer::with_mode("", Mode::WithoutScan);
    analyzer.push(b"$ make\nwarning: x\na.c:1:2: error: b 3\nError: c\n    at f (a.js:1:2)\nfailed\n");
    analyzer.push(b"##[error]Process completed with exit code 1.\n");
    analyzer.finish();
}
