//! Gives a long log's [`Reader`] a thread of its own, beside the scan.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::Reader;
use crate::engine::text::Batch;
use crate::limits::{WAITING_BATCH_BYTES, WAITING_BATCHES};
use crate::report::LogReport;

pub(super) struct ThreadedReader {
    reader: Arc<Mutex<Reader>>,
    thread: Option<Thread>,
}

struct Thread {
    batches: SyncSender<Batch>,
    spent: Receiver<Batch>,
    /// The bytes of the batches that have not been taken back.
    queued: usize,
    handle: JoinHandle<()>,
}

impl ThreadedReader {
    pub fn new(reader: Reader) -> Self {
        Self { reader: Arc::new(Mutex::new(reader)), thread: None }
    }

    /// Takes a batch, and gives back one that has been read, whose memory can be used again.
    pub fn read(&mut self, batch: Batch) -> Option<Batch> {
        self.thread = self.thread.take().or_else(|| Thread::spawn(Arc::clone(&self.reader)));
        if let Some(thread) = &mut self.thread {
            return thread.exchange(batch);
        }
        lock(&self.reader).read(&batch);
        Some(batch)
    }

    pub fn snapshot(&self) -> LogReport {
        lock(&self.reader).snapshot()
    }

    pub fn finish(self, last: &Batch) -> LogReport {
        if let Some(Thread { batches, handle, .. }) = self.thread {
            drop(batches);
            handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        let reader = Arc::into_inner(self.reader).expect("the thread has ended");
        reader.into_inner().unwrap_or_else(PoisonError::into_inner).finish(last)
    }
}

impl Thread {
    /// `None` where there are no threads, as in a browser.
    fn spawn(reader: Arc<Mutex<Reader>>) -> Option<Self> {
        let ((batches, waiting), (give_back, spent)) = (sync_channel::<Batch>(WAITING_BATCHES), channel());
        let work = move || {
            for batch in waiting {
                lock(&reader).read(&batch);
                let _ = give_back.send(batch);
            }
        };
        Some(Self { batches, spent, queued: 0, handle: std::thread::Builder::new().spawn(work).ok()? })
    }

    /// The channels fail only if the thread has panicked, which [`ThreadedReader::finish`] passes on.
    fn exchange(&mut self, batch: Batch) -> Option<Batch> {
        self.queued += batch.bytes();
        self.batches.send(batch).ok()?;
        loop {
            let is_full = self.queued > WAITING_BATCH_BYTES;
            let spent = if is_full { self.spent.recv().ok()? } else { self.spent.try_recv().ok()? };
            self.queued -= spent.bytes();
            if self.queued <= WAITING_BATCH_BYTES {
                return Some(spent);
            }
        }
    }
}

fn lock(reader: &Mutex<Reader>) -> MutexGuard<'_, Reader> {
    reader.lock().unwrap_or_else(PoisonError::into_inner)
}
