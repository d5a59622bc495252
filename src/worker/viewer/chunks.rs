//! Streams a `Blob` into wasm memory. The browser reads the next chunk while the caller works on this one.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamDefaultReader, ReadableStreamReadResult};

use crate::limits::READ_CHUNK_BYTES;
use crate::protocol::Problem;

pub struct Chunks {
    reader: Reader,
    pending: Option<Promise>,
    bytes: Vec<u8>,
}

enum Reader {
    /// Fills one buffer of ours again and again, which leaves no garbage.
    Byob(ReadableStreamByobReader),
    /// For browsers whose blobs are no byte streams.
    Default(ReadableStreamDefaultReader),
}

impl Chunks {
    pub fn new(blob: &Blob) -> Self {
        let stream = blob.stream();
        let reader = match ReadableStreamByobReader::new(&stream) {
            Ok(reader) => Reader::Byob(reader),
            Err(_) => Reader::Default(stream.get_reader().unchecked_into()),
        };
        let size = (blob.size() as u32).clamp(1, READ_CHUNK_BYTES);
        let pending = Some(reader.read(&Uint8Array::new_with_length(size)));
        Self { reader, pending, bytes: Vec::new() }
    }

    pub async fn next(&mut self) -> Result<Option<&[u8]>, Problem> {
        let Some(pending) = self.pending.take() else { return Ok(None) };
        let result: ReadableStreamReadResult = JsFuture::from(pending).await.map_err(unreadable)?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let chunk: Uint8Array = result.get_value().unchecked_into();
        let length = chunk.length() as usize;
        if self.bytes.len() < length {
            self.bytes.resize(length, 0);
        }
        chunk.copy_to(&mut self.bytes[..length]);
        self.pending = Some(self.reader.read(&Uint8Array::new(&chunk.buffer())));
        Ok(Some(&self.bytes[..length]))
    }

    /// As [`Self::next`], but the chunk takes the place of what `buffer` held. Returns whether there was one.
    pub async fn next_into(&mut self, buffer: &mut Vec<u8>) -> Result<bool, Problem> {
        let length = self.next().await.inspect_err(|_| buffer.clear())?.map(<[u8]>::len);
        std::mem::swap(&mut self.bytes, buffer);
        buffer.truncate(length.unwrap_or(0));
        Ok(length.is_some())
    }
}

impl Reader {
    fn read(&self, buffer: &Uint8Array) -> Promise {
        match self {
            Self::Byob(reader) => reader.read_with_array_buffer_view(buffer),
            Self::Default(reader) => reader.read(),
        }
    }
}

impl Drop for Chunks {
    fn drop(&mut self) {
        if self.pending.is_some() {
            let _ = match &self.reader {
                Reader::Byob(reader) => reader.cancel(),
                Reader::Default(reader) => reader.cancel(),
            };
        }
    }
}

pub(super) fn unreadable(_: JsValue) -> Problem {
    Problem::new(
        "The browser cannot read this log's text",
        "The file has changed or moved since it was opened, or the browser is out of space. Open it again; \
         a very large log takes no space if it is a plain, uncompressed file.",
    )
}
