//! The first half of the analysis: finds the lines and their trigger words, and cuts them into batches.

use xxhash_rust::xxh3::Xxh3Default;

use super::Mode;
use crate::engine::detect::Detectors;
use crate::engine::test_report::Intake;
use crate::engine::text::{Backlog, Batch, PIECE_BYTES};
use crate::limits::{LINE_BYTES, LINES_AHEAD};
use crate::report::LogReport;

/// Lines and bytes to gather before reading them: enough that moving the window on costs little.
const BATCH_LINES: u64 = 12_000;
const BATCH_BYTES: usize = 4 << 20;

pub(crate) struct Scanner {
    name: String,
    detectors: &'static Detectors,
    intake: Intake,
    backlog: Backlog,
    /// A batch that has been read, kept for its memory.
    spare: Option<Batch>,
    digest: Xxh3Default,
    bytes: u64,
    /// The last line that has gone out in a batch.
    done: u64,
}

impl Scanner {
    pub fn new(name: String, mode: Mode) -> Self {
        Self {
            name,
            detectors: mode.detectors(),
            intake: Intake::new(),
            backlog: Backlog::new(),
            spare: None,
            digest: Xxh3Default::new(),
            bytes: 0,
            done: 0,
        }
    }

    /// Hands `read` each batch that `chunk` fills. That may give back a batch whose memory can be used again.
    pub fn push(&mut self, chunk: &[u8], mut read: impl FnMut(Batch) -> Option<Batch>) {
        self.bytes += chunk.len() as u64;
        for piece in chunk.chunks(PIECE_BYTES) {
            self.digest.update(piece);
            let text = self.intake.pass(piece);
            self.append(&text, &mut read);
        }
    }

    /// Ends the text, and returns its last batch.
    pub fn close(&mut self, mut read: impl FnMut(Batch) -> Option<Batch>) -> Batch {
        let rest = self.intake.close();
        self.append(&rest, &mut read);
        self.backlog.close(self.detectors.triggers());
        self.backlog.cut(self.backlog.lines(), self.spare.take().unwrap_or_default())
    }

    /// A copy of the lines that have gone out in no batch.
    #[cfg(all(target_arch = "wasm32", feature = "worker"))]
    pub fn waiting(&self) -> Batch {
        self.backlog.clone().cut(self.backlog.lines(), Batch::default())
    }

    fn append(&mut self, text: &[u8], read: &mut dyn FnMut(Batch) -> Option<Batch>) {
        for piece in text.chunks(PIECE_BYTES) {
            self.backlog.append(piece, self.detectors.triggers());
            let ready = self.backlog.lines().saturating_sub(LINES_AHEAD as u64);
            let waiting = ready.saturating_sub(self.done);
            if waiting >= BATCH_LINES || (waiting >= LINES_AHEAD as u64 && self.backlog.held_bytes() >= BATCH_BYTES) {
                self.spare = read(self.backlog.cut(ready, self.spare.take().unwrap_or_default()));
                self.done = ready;
            }
        }
    }

    /// Adds what is known of the text to what a reader has found in it.
    pub fn complete(&self, mut found: LogReport) -> LogReport {
        let clipped = self.backlog.clipped();
        found.notes.extend(clipped.map(|(first, count)| clipped_note(self.intake.source_line(first), count)));
        let digest = format!("{:016x}", self.digest.digest());
        let (name, lines, bytes) = (self.name.clone(), self.backlog.lines(), self.bytes);
        self.intake.restore(LogReport { name, lines, bytes, digest, ..found })
    }
}

fn clipped_note(first: u64, count: u64) -> String {
    let kib = LINE_BYTES / 1024;
    match count - 1 {
        0 => format!("Line {first} is very long; only its first {kib} KiB were analysed."),
        more => format!("Line {first} and {more} more are very long; only their first {kib} KiB were analysed."),
    }
}
