//! Takes a log in chunks and keeps bounded state. The result never depends on where the chunks split.

mod reader;

use reader::Reader;
use xxhash_rust::xxh3::Xxh3Default;

use super::detectors::{self, Detectors};
use super::test_report::Intake;
use super::text::{Backlog, Batch, PIECE_BYTES};
use crate::limits::{LINE_BYTES, LINES_AHEAD};
use crate::report::LogReport;

/// Lines and bytes to gather before reading them: enough that moving the window on costs little.
const BATCH_LINES: u64 = 12_000;
const BATCH_BYTES: usize = 4 << 20;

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
    detectors: &'static Detectors,
    intake: Intake,
    backlog: Backlog,
    reader: Reader,
    /// A batch that has been read, kept for its memory.
    spare: Option<Batch>,
    digest: Xxh3Default,
    bytes: u64,
    /// The last line that has gone to the reader.
    done: u64,
}

impl Analyzer {
    pub fn new(name: impl Into<String>) -> Self {
        Self::with_mode(name, Mode::Normal)
    }

    pub fn with_mode(name: impl Into<String>, mode: Mode) -> Self {
        let detectors = if mode == Mode::WithoutParsers { &detectors::GENERAL } else { &detectors::ALL };
        Self {
            name: name.into(),
            detectors,
            intake: Intake::new(),
            backlog: Backlog::new(),
            reader: Reader::new(mode, detectors),
            spare: None,
            digest: Xxh3Default::new(),
            bytes: 0,
            done: 0,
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
                self.spare = self.reader.read(self.backlog.cut(ready, self.spare.take().unwrap_or_default()));
                self.done = ready;
            }
        }
    }

    /// What is known so far. Later lines can change it: a verdict comes last.
    pub fn snapshot(&self) -> LogReport {
        self.intake.restore(self.describe()(self.reader.snapshot()))
    }

    pub fn finish(mut self) -> LogReport {
        let rest = self.intake.close();
        self.append(&rest);
        self.backlog.close(self.detectors.triggers());
        let describe = self.describe();
        let last = self.backlog.cut(self.backlog.lines(), Batch::default());
        self.intake.restore(describe(self.reader.finish(&last)))
    }

    /// Adds what is known of the text to what was found in it.
    fn describe(&self) -> impl FnOnce(LogReport) -> LogReport + use<> {
        let (name, lines, bytes) = (self.name.clone(), self.backlog.lines(), self.bytes);
        let digest = format!("{:016x}", self.digest.digest());
        let note = self.backlog.clipped().map(|(first, count)| clipped_note(self.intake.source_line(first), count));
        move |mut found| {
            found.notes.extend(note);
            LogReport { name, lines, bytes, digest, ..found }
        }
    }
}

fn clipped_note(first: u64, count: u64) -> String {
    let kib = LINE_BYTES / 1024;
    match count - 1 {
        0 => format!("Line {first} is very long; only its first {kib} KiB were analysed."),
        more => format!("Line {first} and {more} more are very long; only their first {kib} KiB were analysed."),
    }
}

/// Analyses a log that is in memory whole.
pub fn analyze(name: impl Into<String>, text: &[u8]) -> LogReport {
    let mut analyzer = Analyzer::new(name);
    analyzer.push(text);
    analyzer.finish()
}

/// A little of what most logs hold.
pub(crate) const SAMPLE: &[u8] = include_bytes!("sample.log");

/// Compiles the patterns that most logs need, so that a first paste does not wait for them.
pub fn warm_up() {
    let mut analyzer = Analyzer::with_mode("", Mode::WithoutScan);
    analyzer.push(SAMPLE);
    analyzer.finish();
}
