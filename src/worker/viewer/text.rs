//! A log's decoded text. It stays outside wasm memory, in a `Blob`; only a sparse index of its lines is inside.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

use super::chunks::unreadable;
use super::reading::index::{LineIndex, Stretch};
use super::reading::lines::LineReader;
use crate::limits::{SCAN_STEP_BYTES, SCAN_STEP_LINES, SPOOL_PART_BYTES};
use crate::protocol::Problem;
use crate::report::Span;
use crate::worker::breathe;

const WHOLE_BYTES: u64 = 512 * 1024;

pub struct Text {
    index: RefCell<LineIndex>,
    store: RefCell<Store>,
    is_finished: Cell<bool>,
}

/// The text as slices of the input, where it stands there byte for byte, and as copies where it does not.
/// The browser holds the copies, and moves them to disk when they are many.
#[derive(Default)]
struct Store {
    original: Option<Blob>,
    parts: Array,
    /// What follows `parts`: a range of `original` or bytes to copy, never both.
    range: Range<u64>,
    waiting: Vec<u8>,
}

impl Store {
    fn push(&mut self, chunk: &[u8], origin: Option<u64>) {
        match origin.filter(|_| self.original.is_some()) {
            Some(offset) => {
                if offset != self.range.end || !self.waiting.is_empty() {
                    self.flush();
                    self.range = offset..offset;
                }
                self.range.end += chunk.len() as u64;
            }
            None => {
                if !self.range.is_empty() || self.waiting.len() >= SPOOL_PART_BYTES {
                    self.flush();
                }
                self.waiting.extend_from_slice(chunk);
            }
        }
    }

    fn flush(&mut self) {
        if let Some(original) = self.original.as_ref().filter(|_| !self.range.is_empty()) {
            self.parts.push(&slice(original, self.range.clone()));
            self.range.start = self.range.end;
        }
        if !self.waiting.is_empty() {
            self.parts.push(&joined(&Array::of1(&Uint8Array::from(self.waiting.as_slice()))));
            self.waiting.clear();
        }
    }
}

impl Text {
    /// `original` is the input, if parts of the text may stand in it unchanged.
    pub fn new(original: Option<Blob>) -> Self {
        let store = Store { original, ..Store::default() };
        Self { index: RefCell::default(), store: RefCell::new(store), is_finished: Cell::new(false) }
    }

    /// `origin` is where in the input these very bytes stand, if they do.
    pub fn push(&self, chunk: &[u8], origin: Option<u64>) {
        self.index.borrow_mut().push(chunk);
        self.store.borrow_mut().push(chunk, origin);
    }

    pub fn finish(&self) {
        let mut store = self.store.borrow_mut();
        store.flush();
        store.waiting = Vec::new();
        self.is_finished.set(true);
    }

    /// All that has been pushed so far.
    pub fn blob(&self) -> Blob {
        let mut store = self.store.borrow_mut();
        store.flush();
        if store.parts.length() != 1 {
            store.parts = Array::of1(&joined(&store.parts));
        }
        store.parts.get(0).into()
    }

    /// Numbered lines without their `\n`. Of a very long line, only the start.
    pub async fn raw_lines(&self, span: Span) -> Result<Vec<(u64, Vec<u8>)>, Problem> {
        breathe().await;
        let mut lines = Vec::new();
        self.read(|reader| {
            reader.visit(&[span], &mut |line| {
                lines.push((line.number, line.start.to_vec()));
                Ok(())
            })
        })?;
        Ok(lines)
    }

    /// Reads synchronously: were each block awaited, it would queue behind a slice of a running analysis.
    pub(super) fn read<T>(&self, with: impl FnOnce(&LineReader) -> Result<T, Problem>) -> Result<T, Problem> {
        let (blob, reader) = (self.blob(), FileReaderSync::new().map_err(unreadable)?);
        let fetch = |range| {
            let buffer = reader.read_as_array_buffer(&slice(&blob, range)).map_err(unreadable)?;
            Ok(Uint8Array::new(&buffer).to_vec())
        };
        // Each read is a round trip to the browser's own process, so a small text is read once, whole.
        let size = blob.size() as u64;
        let whole = (size <= WHOLE_BYTES).then(|| fetch(0..size)).transpose()?;
        let read = |range: Range<u64>| {
            let part = whole.as_ref().and_then(|whole| whole.get(range.start as usize..range.end as usize));
            part.map_or_else(|| fetch(range), |part| Ok(part.to_vec()))
        };
        with(&LineReader { index: &self.index.borrow(), read: &read })
    }

    /// The next stretch for a scan that has come to `line`, its text, and whether it is the last one for now.
    pub(super) fn scan_step(&self, line: u64) -> (Stretch, Blob, bool) {
        let index = self.index.borrow();
        let stretch = index.stretch(line, SCAN_STEP_BYTES, SCAN_STEP_LINES, self.is_finished.get());
        let is_last = stretch.lines.end + u64::from(!self.is_finished.get()) > index.lines();
        let text = slice(&self.blob(), stretch.bytes.clone());
        (stretch, text, is_last)
    }
}

fn joined(parts: &JsValue) -> Blob {
    Blob::new_with_blob_sequence(parts).expect("blobs and byte arrays make a blob")
}

fn slice(blob: &Blob, range: Range<u64>) -> Blob {
    blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).expect("any range makes a slice")
}
