//! Shows each batch of scanned lines to the detectors. Natively a long log gets a thread for this, beside the scan.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use bumpalo::Bump;

use super::Mode;
use crate::engine::assemble::Findings;
use crate::engine::detectors::Detectors;
use crate::engine::text::Batch;
use crate::report::LogReport;

/// A log that states when it started does so at once.
const OPENING_LINES: usize = 50;
/// Batches that may wait. Some take far longer than others, and the scan should not stall on those.
const QUEUE: usize = 12;
/// Their text may not pass this, as a batch of long lines is large.
const QUEUE_BYTES: usize = 48 << 20;
/// Woken lines that are brought into the cache together.
const FETCHED: usize = 32;

struct State {
    mode: Mode,
    detectors: &'static Detectors,
    findings: Findings,
    /// The last line that the detectors have seen.
    done: u64,
    started: Option<i64>,
    /// Holds one batch's cleaned lines.
    arena: Bump,
}

impl State {
    fn read(&mut self, batch: &Batch) {
        self.arena.reset();
        let window = batch.window(&self.arena);
        if self.done == 0 && batch.last > 0 {
            let first = window.focus(1);
            let mut times = std::iter::once(first).chain(first.all_below()).take(OPENING_LINES);
            self.started = times.find_map(|line| line.time().filter(|time| time.dated)).map(|time| time.ms);
        }
        let all: Vec<_>;
        let wakes = if self.mode == Mode::WithoutScan {
            all = (self.done + 1..=batch.last).map(|number| (number, !0)).collect();
            &all
        } else {
            &batch.wakes
        };
        for wakes in wakes.chunks(FETCHED) {
            window.fetch(wakes.iter().map(|(number, _)| *number));
            for &(number, sleepers) in wakes {
                self.detectors.wake(sleepers, window.focus(number), &mut self.findings);
            }
        }
        self.done = batch.last;
    }
}

struct Thread {
    batches: SyncSender<Batch>,
    spent: Receiver<Batch>,
    /// The bytes of the batches that have not been taken back.
    queued: usize,
    handle: JoinHandle<()>,
}

impl Thread {
    /// The channels fail only if the thread has panicked, which [`Reader::finish`] passes on.
    fn exchange(&mut self, batch: Batch) -> Option<Batch> {
        self.queued += batch.bytes();
        self.batches.send(batch).ok()?;
        loop {
            let spent = if self.queued > QUEUE_BYTES { self.spent.recv().ok()? } else { self.spent.try_recv().ok()? };
            self.queued -= spent.bytes();
            if self.queued <= QUEUE_BYTES {
                return Some(spent);
            }
        }
    }
}

pub(super) struct Reader {
    state: Arc<Mutex<State>>,
    thread: Option<Thread>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reader {
    pub fn new(mode: Mode, detectors: &'static Detectors) -> Self {
        let state =
            State { mode, detectors, findings: Findings::default(), done: 0, started: None, arena: Bump::new() };
        Self { state: Arc::new(Mutex::new(state)), thread: None }
    }

    /// Takes a batch, and gives back one that has been read, whose memory can be used again.
    pub fn read(&mut self, batch: Batch) -> Option<Batch> {
        if cfg!(not(target_arch = "wasm32")) {
            self.thread = self.thread.take().or_else(|| self.spawn());
            if let Some(thread) = &mut self.thread {
                return thread.exchange(batch);
            }
        }
        lock(&self.state).read(&batch);
        Some(batch)
    }

    fn spawn(&self) -> Option<Thread> {
        let ((batches, waiting), (give_back, spent)) = (sync_channel::<Batch>(QUEUE), channel());
        let state = Arc::clone(&self.state);
        let work = move || {
            for batch in waiting {
                lock(&state).read(&batch);
                let _ = give_back.send(batch);
            }
        };
        Some(Thread { batches, spent, queued: 0, handle: std::thread::Builder::new().spawn(work).ok()? })
    }

    pub fn snapshot(&self) -> LogReport {
        let state = lock(&self.state);
        LogReport { started: state.started, ..state.findings.clone().into_report(state.done) }
    }

    pub fn finish(self, last: &Batch) -> LogReport {
        if cfg!(not(target_arch = "wasm32"))
            && let Some(Thread { batches, handle, .. }) = self.thread
        {
            drop(batches);
            handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        let mut state = lock(&self.state);
        state.read(last);
        if last.last > 0 {
            state.findings.log_ended(last.window(&Bump::new()).focus(last.last));
        }
        LogReport { started: state.started, ..std::mem::take(&mut state.findings).into_report(last.last) }
    }
}
