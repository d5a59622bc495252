//! The second half of the analysis: shows each batch of scanned lines to the detectors, and folds their events.

use bumpalo::Bump;

use super::Mode;
use crate::engine::detect::{Assembly, Detection, Reported};
use crate::engine::scan::DetectorSet;
use crate::engine::text::Batch;
use crate::report::LogReport;

/// A log that states when it started does so at once.
const OPENING_LINES: usize = 50;
/// Woken lines that are brought into the cache together.
const FETCHED: usize = 32;

pub(crate) struct Reader {
    pub(super) detecting: Detecting,
    pub(super) folding: Folding,
}

impl Reader {
    pub fn new(mode: Mode) -> Self {
        let detecting = Detecting { mode, detection: Detection::new(mode.detectors()), done: 0, arena: Bump::new() };
        Self { detecting, folding: Folding::default() }
    }

    pub fn read(&mut self, batch: &Batch) {
        self.folding.read(batch, self.detecting.read(batch));
    }

    #[cfg(all(target_arch = "wasm32", feature = "worker"))]
    pub fn snapshot(&self) -> LogReport {
        self.folding.snapshot()
    }

    pub fn finish(mut self, last: &Batch) -> LogReport {
        self.read(last);
        let Folding { mut assembly, started, arena, .. } = self.folding;
        if last.last > 0 {
            assembly.log_ended(&last.window(&arena), last.last);
        }
        LogReport { started, ..assembly.into_report(last.last) }
    }
}

pub(super) struct Detecting {
    mode: Mode,
    detection: Detection,
    /// The last line that the detectors have seen.
    done: u64,
    /// Holds one batch's cleaned lines.
    arena: Bump,
}

impl Detecting {
    pub fn read(&mut self, batch: &Batch) -> Reported {
        self.arena.reset();
        let window = batch.window(&self.arena);
        let all: Vec<_>;
        let wakes = if self.mode == Mode::WithoutScan {
            all = (self.done + 1..=batch.last).map(|number| (number, DetectorSet::ALL)).collect();
            &all
        } else {
            &batch.wakes
        };
        let mut reported = Reported::new();
        for wakes in wakes.chunks(FETCHED) {
            window.fetch(wakes.iter().map(|(number, _)| *number));
            for &(number, triggered) in wakes {
                self.detection.read(window.focus(number), triggered, &mut reported);
            }
        }
        self.done = batch.last;
        reported
    }
}

#[derive(Default)]
pub(super) struct Folding {
    pub assembly: Assembly,
    /// The last line whose events have been folded.
    done: u64,
    started: Option<i64>,
    arena: Bump,
}

impl Folding {
    pub fn read(&mut self, batch: &Batch, reported: Reported) {
        self.arena.reset();
        let window = batch.window(&self.arena);
        if self.done == 0 && batch.last > 0 {
            let first = window.focus(1);
            let mut times = std::iter::once(first).chain(first.all_below()).take(OPENING_LINES);
            self.started = times.find_map(|line| line.time().filter(|time| time.dated)).map(|time| time.ms);
        }
        self.assembly.apply(&window, reported);
        self.done = batch.last;
    }

    pub fn snapshot(&self) -> LogReport {
        LogReport { started: self.started, ..self.assembly.clone().into_report(self.done) }
    }
}
