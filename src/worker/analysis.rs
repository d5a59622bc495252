//! The analysis of one log. It is scanned in this worker, and read here or in a helper.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use web_sys::Blob;

use super::breathe;
use super::helpers::{Helper, Helpers, Receipt};
use super::viewer::Chunks;
use crate::engine::text::Batch;
use crate::engine::{Analyzer, Options, Reader, Scanner};
use crate::limits::{FEED_BYTES, HELPER_BYTES, WAITING_BATCH_BYTES, WAITING_BATCHES};
use crate::protocol::{LogId, Problem};
use crate::report::LogReport;

pub(super) struct RunningAnalysis {
    log: LogId,
    /// The size of the text, if that is known.
    size: Option<u64>,
    helpers: Rc<Helpers>,
    pub options: Options,
    scanner: RefCell<Scanner>,
    /// Chosen at the first batch.
    place: RefCell<Option<Place>>,
    /// The batches that the helper may not have read yet, each with its size.
    sent: RefCell<VecDeque<(Receipt, usize)>>,
}

enum Place {
    Here(Box<Reader>),
    Helper(Rc<Helper>),
}

impl RunningAnalysis {
    pub fn new(log: LogId, name: &str, size: Option<u64>, helpers: Rc<Helpers>, options: Options) -> Self {
        let scanner = RefCell::new(Scanner::new(name.to_owned(), options.mode));
        Self { log, size, helpers, options, scanner, place: RefCell::default(), sent: RefCell::default() }
    }

    /// Waits while the helper is far behind.
    pub async fn push(&self, chunk: &[u8]) {
        self.scanner.borrow_mut().push(chunk, |batch| self.read(batch));
        while let Some(receipt) = self.overdue() {
            // If the helper is gone, the last batch's receipt says so too.
            receipt.await.ok();
        }
    }

    /// What is known so far, if anything.
    pub async fn snapshot(&self) -> Option<LogReport> {
        let helper = match &*self.place.borrow() {
            None => return Some(self.preview()),
            Some(Place::Here(reader)) => return Some(self.scanner.borrow().complete(reader.snapshot())),
            Some(Place::Helper(helper)) => helper.clone(),
        };
        let found = helper.found_so_far(self.log).await?;
        Some(self.scanner.borrow().complete(found))
    }

    /// What is found in lines that fill no batch yet, as when a download hangs.
    fn preview(&self) -> LogReport {
        let (scanner, mut reader) = (self.scanner.borrow(), Reader::new(&self.options));
        reader.read(&scanner.waiting());
        scanner.complete(reader.snapshot())
    }

    /// `None` if the helper has failed, as it may where memory is short or workers cannot nest.
    pub async fn finish(&self) -> Option<LogReport> {
        let last = self.scanner.borrow_mut().close(|batch| self.read(batch));
        let found = match self.place.take().unwrap_or_else(|| self.choose(last.bytes() as u64)) {
            Place::Here(reader) => reader.finish(&last),
            Place::Helper(helper) => helper.read(self.log, &last, true).await.ok()??,
        };
        Some(self.scanner.borrow().complete(found))
    }

    fn read(&self, batch: Batch) -> Option<Batch> {
        // A log that fills a batch, and whose size is unknown, counts as long.
        match self.place.borrow_mut().get_or_insert_with(|| self.choose(self.size.unwrap_or(HELPER_BYTES))) {
            Place::Here(reader) => reader.read(&batch),
            Place::Helper(helper) => {
                self.sent.borrow_mut().push_back((helper.read(self.log, &batch, false), batch.bytes()));
            }
        }
        Some(batch)
    }

    fn choose(&self, bytes: u64) -> Place {
        let here = || Place::Here(Box::new(Reader::new(&self.options)));
        self.helpers.choose(bytes, &self.options.rules).map_or_else(here, Place::Helper)
    }

    fn overdue(&self) -> Option<Receipt> {
        let mut sent = self.sent.borrow_mut();
        let bytes: usize = sent.iter().map(|(_, bytes)| bytes).sum();
        let is_full = sent.len() > WAITING_BATCHES || bytes > WAITING_BATCH_BYTES;
        sent.pop_front_if(|_| is_full).map(|(receipt, _)| receipt)
    }
}

/// Analyses stored text with no helper, for as long as that is `wanted`. If it cannot, the report says why.
pub(super) async fn again(name: &str, text: &Blob, options: &Options, wanted: impl Fn() -> bool) -> LogReport {
    let report = async {
        let (mut analyzer, mut chunks) = (Analyzer::with_options(name, options), Chunks::new(text));
        while let Some(bytes) = chunks.next().await? {
            for chunk in bytes.chunks(FEED_BYTES) {
                if !wanted() {
                    return Err(Problem::new("Cancelled", "This log was not analysed."));
                }
                analyzer.push(chunk);
                breathe().await;
            }
        }
        Ok(analyzer.finish())
    };
    report.await.unwrap_or_else(|Problem { title, advice }| LogReport {
        name: name.to_owned(),
        notes: vec![format!("{title}. {advice}")],
        ..LogReport::default()
    })
}
