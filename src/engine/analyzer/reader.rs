//! The second half of the analysis: shows each batch of scanned lines to the detectors.

use bumpalo::Bump;

use super::Mode;
use crate::engine::detect::Detection;
use crate::engine::scan::DetectorSet;
use crate::engine::text::Batch;
use crate::report::LogReport;

/// A log that states when it started does so at once.
const OPENING_LINES: usize = 50;
/// Woken lines that are brought into the cache together.
const FETCHED: usize = 32;

pub(crate) struct Reader {
    mode: Mode,
    pub detection: Detection,
    /// The last line that the detectors have seen.
    done: u64,
    started: Option<i64>,
    /// Holds one batch's cleaned lines.
    arena: Bump,
}

impl Reader {
    pub fn new(mode: Mode) -> Self {
        Self { mode, detection: Detection::new(mode.detectors()), done: 0, started: None, arena: Bump::new() }
    }

    pub fn read(&mut self, batch: &Batch) {
        self.arena.reset();
        let window = batch.window(&self.arena);
        if self.done == 0 && batch.last > 0 {
            let first = window.focus(1);
            let mut times = std::iter::once(first).chain(first.all_below()).take(OPENING_LINES);
            self.started = times.find_map(|line| line.time().filter(|time| time.dated)).map(|time| time.ms);
        }
        let all: Vec<_>;
        let wakes = if self.mode == Mode::WithoutScan {
            all = (self.done + 1..=batch.last).map(|number| (number, DetectorSet::ALL)).collect();
            &all
        } else {
            &batch.wakes
        };
        for wakes in wakes.chunks(FETCHED) {
            window.fetch(wakes.iter().map(|(number, _)| *number));
            for &(number, triggered) in wakes {
                self.detection.read(window.focus(number), triggered);
            }
        }
        self.done = batch.last;
    }

    pub fn snapshot(&self) -> LogReport {
        LogReport { started: self.started, ..self.detection.clone().into_report(self.done) }
    }

    pub fn finish(mut self, last: &Batch) -> LogReport {
        self.read(last);
        if last.last > 0 {
            self.detection.log_ended(last.window(&self.arena).focus(last.last));
        }
        LogReport { started: self.started, ..self.detection.into_report(last.last) }
    }
}
