//! More workers, which read the batches that this one scans.
//!
//! Workers share no memory on a plain static host, so a batch travels in a buffer that is handed over and back.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use futures::future::RemoteHandle;
use js_sys::{ArrayBuffer, Uint8Array, Uint32Array};
use wasm_bindgen::{JsCast, JsValue};

use super::pace::start_task;
use super::{Call, scope, script};
use crate::engine::text::Batch;
use crate::engine::{Options, Reader, ToolRules};
use crate::limits::{HELPER_BYTES, HELPERS, WAITING_BATCHES};
use crate::protocol::helper::{FoundSoFar, ReadBatch, Teach};
use crate::protocol::{Channel, Handle, LogId, Problem, Question, decode, encode};
use crate::report::LogReport;

const START_BYTES: u32 = size_of::<u32>() as u32;

/// The helpers of one load. They start when needed, and end with it.
pub(super) struct Helpers {
    running: RefCell<Vec<Rc<Helper>>>,
    most: usize,
    file_bytes: u64,
    /// The size of the logs so far, which may have been downloaded or unpacked.
    log_bytes: Cell<u64>,
}

impl Helpers {
    pub fn new(file_bytes: u64) -> Self {
        let cores = scope().navigator().hardware_concurrency() as usize;
        let most = cores.saturating_sub(1).min(HELPERS);
        Self { running: RefCell::default(), most, file_bytes, log_bytes: Cell::new(0) }
    }

    /// Who is to read a log of about this size. With `None`, this worker had better do so itself.
    pub fn choose(&self, bytes: u64, rules: &Arc<ToolRules>) -> Option<Rc<Helper>> {
        self.log_bytes.update(|total| total + bytes);
        if self.file_bytes.max(self.log_bytes.get()) < HELPER_BYTES {
            return None;
        }
        let has_room = |helper: &Rc<Helper>| helper.waiting.get() < WAITING_BATCHES;
        let mut running = self.running.borrow_mut();
        if running.len() < self.most && !running.iter().any(has_room) {
            running.extend(Helper::start(rules.clone()));
        }
        let able = running.iter().filter(|helper| !helper.is_gone.get() && Arc::ptr_eq(&helper.rules, rules));
        let least_busy = able.min_by_key(|helper| helper.waiting.get());
        least_busy.filter(|helper| bytes >= HELPER_BYTES || has_room(helper)).cloned()
    }
}

pub(super) struct Helper {
    channel: Rc<Channel>,
    /// Those that it was taught.
    rules: Arc<ToolRules>,
    /// How many batches it has not answered.
    waiting: Cell<usize>,
    /// The buffers that it has handed back.
    spares: RefCell<Vec<ArrayBuffer>>,
    is_gone: Cell<bool>,
}

/// The answer to a batch, on its way.
pub(super) type Receipt = RemoteHandle<Result<Option<LogReport>, Problem>>;

impl Helper {
    fn start(rules: Arc<ToolRules>) -> Option<Rc<Self>> {
        let channel = Channel::open(&script(), |_| {}).ok()?;
        let helper =
            Self { channel, rules, waiting: Cell::new(0), spares: RefCell::default(), is_gone: Cell::new(false) };
        drop(helper.ask(Teach(helper.rules.texts().to_vec()), &[]));
        Some(Rc::new(helper))
    }

    pub fn read(self: &Rc<Self>, log: LogId, batch: &Batch, is_last: bool) -> Receipt {
        let other = encode(batch).expect("a batch is plain numbers");
        let [starts, text_bytes, other_bytes] = [batch.starts.len(), batch.text.len(), other.len()].map(|it| it as u32);
        let (question, bytes) = (
            ReadBatch { log, starts, text_bytes, other_bytes, is_last },
            START_BYTES * starts + text_bytes + other_bytes,
        );
        let spare = self.spares.borrow_mut().pop().filter(|spare| spare.byte_length() >= bytes);
        let buffer = spare.unwrap_or_else(|| ArrayBuffer::new(bytes.next_power_of_two()));
        let (for_starts, for_text, for_other) = parts(&buffer, &question);
        for_starts.copy_from(&batch.starts);
        for_text.copy_from(&batch.text);
        for_other.copy_from(&other);

        let answer = self.ask(question, &[buffer.into()]);
        self.waiting.update(|waiting| waiting + 1);
        let helper = self.clone();
        start_task(async move {
            let answer = answer.await;
            helper.waiting.update(|waiting| waiting - 1);
            let (found, buffers) = answer.inspect_err(|_| helper.is_gone.set(true))?;
            helper.spares.borrow_mut().extend(buffers.into_iter().map(JsCast::unchecked_into));
            Ok(found)
        })
    }

    pub async fn found_so_far(&self, log: LogId) -> Option<LogReport> {
        self.ask(FoundSoFar(log), &[]).await.ok()?.0
    }

    fn ask<Q: Question>(
        &self,
        question: Q,
        buffers: &[JsValue],
    ) -> impl Future<Output = Result<(Q::Answer, Vec<JsValue>), Problem>> + use<Q> {
        let sent = encode(&question.into_request()).map(|request| self.channel.send(&request, buffers));
        async {
            let (answer, buffers) = sent?.await?;
            Ok((decode(&answer)?, buffers))
        }
    }
}

/// Where a batch's starts, its text and all else stand in its buffer.
fn parts(buffer: &JsValue, batch: &ReadBatch) -> (Uint32Array, Uint8Array, Uint8Array) {
    let bytes = |start, length| Uint8Array::new_with_byte_offset_and_length(buffer, start, length);
    let (starts, text) =
        (Uint32Array::new_with_byte_offset_and_length(buffer, 0, batch.starts), START_BYTES * batch.starts);
    (starts, bytes(text, batch.text_bytes), bytes(text + batch.text_bytes, batch.other_bytes))
}

/// A helper's own side.
#[derive(Default)]
pub(super) struct Helping {
    options: RefCell<Options>,
    readers: RefCell<HashMap<LogId, Reader>>,
    /// The last batch's text, kept for its memory.
    text: Cell<Vec<u8>>,
}

impl Handle<Teach> for Call {
    async fn handle(&self, Teach(texts): Teach) -> Result<(), Problem> {
        self.helping.options.borrow_mut().rules = Arc::new(ToolRules::of(&texts));
        Ok(())
    }
}

impl Handle<ReadBatch> for Call {
    async fn handle(&self, question: ReadBatch) -> Result<Option<LogReport>, Problem> {
        let ReadBatch { log, text_bytes, is_last, .. } = question;
        let buffer = self.files.first().expect("the batch is beside the question");
        let (starts, text, other) = parts(buffer, &question);
        let mut batch: Batch = decode(&other.to_vec())?;
        batch.starts = starts.to_vec();
        batch.text = self.helping.text.take();
        batch.text.resize(text_bytes as usize, 0);
        text.copy_to(&mut batch.text);
        self.attach(buffer.clone());

        let mut readers = self.helping.readers.borrow_mut();
        let mut reader = readers.remove(&log).unwrap_or_else(|| Reader::new(&self.helping.options.borrow()));
        let found = if is_last {
            Some(reader.finish(&batch))
        } else {
            reader.read(&batch);
            readers.insert(log, reader);
            None
        };
        self.helping.text.set(batch.text);
        Ok(found)
    }
}

impl Handle<FoundSoFar> for Call {
    async fn handle(&self, FoundSoFar(log): FoundSoFar) -> Result<Option<LogReport>, Problem> {
        Ok(self.helping.readers.borrow().get(&log).map(Reader::snapshot))
    }
}
