//! The second half of the analysis: shows each batch of scanned lines to the detectors, and folds their events.

use std::sync::Arc;

use bumpalo::Bump;

use super::{Mode, Options};
use crate::engine::detect::{Assembly, Detection, Reported};
use crate::engine::rules::ToolRules;
use crate::engine::scan::{self, DetectorSet};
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
    pub fn new(&Options { ref rules, outcome, most_failures, mode }: &Options) -> Self {
        let cleaner = || Cleaner { arena: Bump::new(), prefix: None, rules: rules.clone() };
        let detecting = Detecting { mode, detection: Detection::new(mode.detectors()), done: 0, cleaner: cleaner() };
        let assembly = Assembly::new(most_failures, rules.clone(), outcome);
        Self { detecting, folding: Folding { assembly, done: 0, started: None, cleaner: cleaner() } }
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
        let mut report = LogReport { started, ..assembly.into_report(last.last) };
        report.notes.extend(cleaner.rules.notes());
        report
    }
}

/// What it takes to clean a batch's lines.
struct Cleaner {
    /// Holds one batch's cleaned lines.
    arena: Bump,
    /// Set at the first batch.
    prefix: Option<Option<LearntPrefix>>,
    rules: Arc<ToolRules>,
}

impl Cleaner {
    fn window<'t>(&'t mut self, batch: &'t Batch) -> Window<'t> {
        self.arena.reset();
        let window = || batch.window(&self.arena).following(&self.rules);
        let learn = || (batch.last > 0).then(|| LearntPrefix::of(window().focus(1)))?;
        window().peeling(self.prefix.get_or_insert_with(learn).as_ref())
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
        let rules = self.cleaner.rules.clone();
        let window = self.cleaner.window(batch);
        let all: Vec<_>;
        let wakes = if self.mode == Mode::WithoutScan || !rules.matchers.is_empty() {
            let mut woken = batch.wakes.iter().peekable();
            let mut triggered = |number| match self.mode {
                Mode::WithoutScan => DetectorSet::ALL,
                _ => woken.next_if(|(line, _)| *line == number).map(|(_, set)| *set).unwrap_or_default(),
            };
            all = (self.done + 1..=batch.last).map(|number| (number, triggered(number))).collect();
            &all
        } else {
            &batch.wakes
        };
        let mut reported = Reported::new();
        for wakes in wakes.chunks(FETCHED) {
            window.fetch(wakes.iter().map(|(number, _)| *number));
            for &(number, triggered) in wakes {
                let at = window.focus(number);
                // The scan wakes all where colour codes may hide a trigger.
                let triggered = match triggered {
                    DetectorSet::ALL if self.mode != Mode::WithoutScan => {
                        let texts = at.markers().iter().copied().chain([at.visible()]);
                        scan::woken_by(texts, self.mode.detectors().triggers())
                    }
                    triggered => triggered,
                };
                self.detection.read(at, &rules.matchers, triggered, &mut reported);
            }
        }
        self.done = batch.last;
        reported
    }
}

pub(super) struct Folding {
    assembly: Assembly,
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
