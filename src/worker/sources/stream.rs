//! A file being read, from a blob, the network or an archive.

use std::io::Read;

use super::blob;
use super::fetch::Download;
use crate::limits::{FEED_BYTES, SNIFF_BYTES};
use crate::worker::viewer::Chunks;

pub enum Bytes {
    Blob(Chunks),
    Download(Download),
    Member(Box<dyn Read>),
}

pub struct Stream {
    bytes: Bytes,
    /// What has been read and not yet used.
    pub buffer: Vec<u8>,
    /// Set at the end, with the cause if that came early.
    pub end: Option<Result<(), String>>,
}

impl Stream {
    /// Reads enough to tell what the file is.
    pub async fn open(bytes: Bytes) -> Self {
        let mut stream = Self { bytes, buffer: Vec::new(), end: None };
        stream.fill(SNIFF_BYTES).await;
        stream
    }

    /// Reads until the buffer holds `wanted` bytes, or the file ends.
    pub async fn fill(&mut self, wanted: usize) {
        while self.buffer.len() < wanted && self.end.is_none() {
            let mut held = std::mem::take(&mut self.buffer);
            self.advance().await;
            if !held.is_empty() {
                held.append(&mut self.buffer);
                self.buffer = held;
            }
        }
    }

    /// Replaces the buffer with the next chunk.
    pub async fn advance(&mut self) {
        let buffer = &mut self.buffer;
        let goes_on = match &mut self.bytes {
            Bytes::Blob(chunks) => chunks.next_into(buffer).await.map_err(|_| blob::UNREADABLE.to_owned()),
            Bytes::Download(download) => {
                buffer.clear();
                download.read(buffer).await
            }
            Bytes::Member(reader) => {
                buffer.clear();
                let count = reader.take(FEED_BYTES as u64).read_to_end(buffer);
                count.map(|count| count == FEED_BYTES).map_err(|error| error.to_string())
            }
        };
        self.end = if goes_on == Ok(true) { None } else { Some(goes_on.map(drop)) };
    }
}
