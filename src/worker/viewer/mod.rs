//! Keeps each log's text.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::protocol::Problem;
use crate::report::Span;

#[derive(Default)]
pub struct State {}

pub struct Text(RefCell<Vec<u8>>);

impl Text {
    pub fn new(_: Option<Blob>) -> Self {
        Self(RefCell::default())
    }

    pub fn push(&self, chunk: &[u8], _: Option<u64>) {
        self.0.borrow_mut().extend(chunk);
    }

    pub fn finish(&self) {}

    pub fn blob(&self) -> Blob {
        Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&self.0.borrow()[..]))).expect("a blob")
    }

    pub async fn raw_lines(&self, span: Span) -> Result<Vec<(u64, Vec<u8>)>, Problem> {
        Ok((1..)
            .zip(self.0.borrow().split(|byte| *byte == b'\n').map(Vec::from))
            .filter(|it| span.contains(it.0))
            .collect())
    }
}

pub struct Chunks(Option<Blob>, Vec<u8>);

impl Chunks {
    pub fn new(blob: &Blob) -> Self {
        Self(Some(blob.clone()), Vec::new())
    }

    pub async fn next(&mut self) -> Result<Option<&[u8]>, Problem> {
        let Some(blob) = self.0.take() else { return Ok(None) };
        let buffer = JsFuture::from(blob.array_buffer()).await.map_err(|_| Problem::new("Unreadable file", ""))?;
        self.1 = Uint8Array::new(&buffer).to_vec();
        Ok(Some(&self.1))
    }
}
