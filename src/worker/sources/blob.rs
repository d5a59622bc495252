//! A `Blob` as a file that can be read and sought without waiting, which the archive readers need.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

/// Each read is a round trip to the browser's own process, so few and large ones are best.
const WINDOW_BYTES: u64 = 1 << 20;

pub const UNREADABLE: &str =
    "the browser cannot read it; it may be a folder, or have changed or moved. Choose it again";

pub struct BlobFile {
    blob: Blob,
    size: u64,
    position: u64,
    window: Vec<u8>,
    window_at: u64,
}

impl BlobFile {
    pub fn new(blob: Blob) -> Self {
        Self { size: blob.size() as u64, blob, position: 0, window: Vec::new(), window_at: 0 }
    }
}

impl Read for BlobFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !(self.window_at..self.window_at + self.window.len() as u64).contains(&self.position) {
            let start = self.position - self.position % WINDOW_BYTES;
            self.window = slice(&self.blob, start, start + WINDOW_BYTES).map_err(|_| io::Error::other(UNREADABLE))?;
            self.window_at = start;
        }
        let mut rest = self.window.get((self.position - self.window_at) as usize..).unwrap_or_default();
        rest.read(buffer).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for BlobFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn slice(blob: &Blob, start: u64, end: u64) -> Result<Vec<u8>, JsValue> {
    let part = blob.slice_with_f64_and_f64(start as f64, end as f64)?;
    Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into()).to_vec())
}

/// Empty if the blob cannot be read.
pub fn start(blob: &Blob, bytes: usize) -> Vec<u8> {
    slice(blob, 0, bytes as u64).unwrap_or_default()
}

pub fn last_byte(blob: &Blob) -> Option<u8> {
    let size = blob.size() as u64;
    slice(blob, size.checked_sub(1)?, size).ok()?.pop()
}

/// `parts` are blobs, strings and byte arrays.
pub fn concat(parts: &Array) -> Blob {
    Blob::new_with_blob_sequence(parts).expect("any blobs, strings and byte arrays make a blob")
}
