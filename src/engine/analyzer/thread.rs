//! Gives each stage of a long log's [`Reader`] a thread of its own, beside the scan.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::reader::{Detecting, Folding, Reader};
use crate::engine::text::Batch;
use crate::limits::{WAITING_BATCH_BYTES, WAITING_BATCHES};
use crate::report::LogReport;

pub(super) struct ThreadedReader {
    detecting: Arc<Mutex<Detecting>>,
    folding: Arc<Mutex<Folding>>,
    threads: Option<Threads>,
}

struct Threads {
    batches: Sender<Batch>,
    spent: Receiver<Batch>,
    /// The batches that have not been taken back, and their bytes.
    waiting: (usize, usize),
    handles: [JoinHandle<()>; 2],
}

impl ThreadedReader {
    pub fn new(Reader { detecting, folding }: Reader) -> Self {
        Self { detecting: Arc::new(Mutex::new(detecting)), folding: Arc::new(Mutex::new(folding)), threads: None }
    }

    /// Takes a batch, and gives back one that has been read, whose memory can be used again.
    pub fn read(&mut self, batch: Batch) -> Option<Batch> {
        self.threads = self.threads.take().or_else(|| self.spawn());
        if let Some(threads) = &mut self.threads {
            return threads.exchange(batch);
        }
        lock(&self.folding).read(&batch, lock(&self.detecting).read(&batch));
        Some(batch)
    }

    pub fn snapshot(&self) -> LogReport {
        lock(&self.folding).snapshot()
    }

    pub fn finish(self, last: &Batch) -> LogReport {
        if let Some(Threads { batches, handles, .. }) = self.threads {
            drop(batches);
            for handle in handles {
                handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
        Reader { detecting: take_back(self.detecting), folding: take_back(self.folding) }.finish(last)
    }

    /// `None` where there are no threads, as in a browser.
    fn spawn(&self) -> Option<Threads> {
        let (batches, scanned) = channel();
        let (detected, first) = stage(&self.detecting, scanned, |detecting, batch| (detecting.read(&batch), batch))?;
        let (spent, second) = stage(&self.folding, detected, |folding, (reported, batch)| {
            folding.read(&batch, reported);
            batch
        })?;
        Some(Threads { batches, spent, waiting: (0, 0), handles: [first, second] })
    }
}

impl Threads {
    /// The channels fail only if a thread has panicked, which [`ThreadedReader::finish`] passes on.
    fn exchange(&mut self, batch: Batch) -> Option<Batch> {
        let is_full = |(batches, bytes)| batches > WAITING_BATCHES || bytes > WAITING_BATCH_BYTES;
        self.waiting = (self.waiting.0 + 1, self.waiting.1 + batch.bytes());
        self.batches.send(batch).ok()?;
        loop {
            let spent = if is_full(self.waiting) { self.spent.recv().ok()? } else { self.spent.try_recv().ok()? };
            self.waiting = (self.waiting.0 - 1, self.waiting.1 - spent.bytes());
            if !is_full(self.waiting) {
                return Some(spent);
            }
        }
    }
}

/// Starts a thread that does `work` on each of `inputs`, and returns its outputs.
fn stage<S: Send + 'static, I: Send + 'static, O: Send + 'static>(
    state: &Arc<Mutex<S>>,
    inputs: Receiver<I>,
    work: fn(&mut S, I) -> O,
) -> Option<(Receiver<O>, JoinHandle<()>)> {
    let (state, (sender, outputs)) = (Arc::clone(state), channel());
    let run = move || inputs.into_iter().for_each(|input| drop(sender.send(work(&mut lock(&state), input))));
    Some((outputs, std::thread::Builder::new().spawn(run).ok()?))
}

fn lock<S>(state: &Mutex<S>) -> MutexGuard<'_, S> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_back<S>(state: Arc<Mutex<S>>) -> S {
    Arc::into_inner(state).expect("its thread has ended").into_inner().unwrap_or_else(PoisonError::into_inner)
}
