//! The second half of the analysis: shows each batch of scanned lines to the detectors, and folds their events.

use bumpalo::Bump;

use super::Mode;
use crate::engine::detect::{Assembly, Detection, Reported};
use crate::engine::scan::DetectorSet;
use crate::engine::text::{Batch, LearntPrefix, Window};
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
        let detecting =
            Detecting { mode, detection: Detection::new(mode.detectors()), done: 0, cleaner: Cleaner::default() };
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
        let Folding { mut assembly, started, mut cleaner, .. } = self.folding;
        if last.last > 0 {
            assembly.log_ended(&cleaner.window(last), last.last);
        }
        LogReport { started, ..assembly.into_report(last.last) }
    }
}

/// What it takes to clean a batch's lines.
#[derive(Default)]
struct Cleaner {
    /// Holds one batch's cleaned lines.
    arena: Bump,
    /// Set at the first batch.
    prefix: Option<Option<LearntPrefix>>,
}

impl Cleaner {
    fn window<'t>(&'t mut self, batch: &'t Batch) -> Window<'t> {
        self.arena.reset();
        let learn = || (batch.last > 0).then(|| LearntPrefix::of(batch.window(&self.arena).focus(1)))?;
        batch.window(&self.arena).peeling(self.prefix.get_or_insert_with(learn).as_ref())
    }
}

pub(super) struct Detecting {
    mode: Mode,
    detection: Detection,
    /// The last line that the detectors have seen.
    done: u64,
    cleaner: Cleaner,
}

impl Detecting {
    pub fn read(&mut self, batch: &Batch) -> Reported {
        let window = self.cleaner.window(batch);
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
    cleaner: Cleaner,
}

impl Folding {
    pub fn read(&mut self, batch: &Batch, reported: Reported) {
        let window = self.cleaner.window(batch);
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
