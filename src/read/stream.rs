//! One file's bytes, from wherever they come, and their decoding.
//!
//! It is asynchronous because a browser hands bytes over so. A plain reader simply never waits.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::pin::pin;

use futures::future::select;

use crate::engine::text::{Decoder, NotText};
use crate::limits::{FEED_BYTES, SNIFF_BYTES};
use crate::source::unpack::cut_note;

const WEB_PAGE_NOTE: &str = "This is the text of a web page. If the log is missing from it, open the raw log instead.";

/// Gives a file's bytes a chunk at a time.
pub(crate) trait Supply {
    /// Replaces `chunk` with the next one, and returns whether more may follow. An error is its cause, for the user.
    async fn next_chunk(&mut self, chunk: &mut Vec<u8>) -> Result<bool, String>;
}

impl Supply for Box<dyn Read> {
    async fn next_chunk(&mut self, chunk: &mut Vec<u8>) -> Result<bool, String> {
        // `read_to_end` would zero every byte first.
        chunk.resize(FEED_BYTES, 0);
        let mut filled = 0;
        let goes_on = loop {
            match self.read(&mut chunk[filled..]) {
                Ok(0) => break Ok(false),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break Err(error.to_string()),
            }
            if filled == FEED_BYTES {
                break Ok(true);
            }
        };
        chunk.truncate(filled);
        goes_on
    }
}

pub(crate) struct Stream<S> {
    supply: S,
    /// What has been read and not yet used.
    pub buffer: Vec<u8>,
    /// Set at the end, with the cause if that came early.
    pub end: Option<Result<(), String>>,
}

/// What a file turned out to be.
pub(crate) enum Decoded {
    Log {
        /// Sentences for its report.
        notes: Vec<String>,
        /// Why it ended early, if it did.
        cut: Option<String>,
    },
    NotText(NotText),
    Unreadable(String),
}

impl<S: Supply> Stream<S> {
    /// Reads enough to tell what the file is.
    pub async fn open(supply: S) -> Self {
        Self::open_before(supply, std::future::pending()).await
    }

    /// The same, but from the `deadline` on one whole line is enough.
    pub async fn open_before(supply: S, deadline: impl Future<Output = ()>) -> Self {
        let mut stream = Self { supply, buffer: Vec::new(), end: None };
        select(pin!(stream.fill(SNIFF_BYTES)), pin!(deadline)).await;
        while stream.is_short_of(SNIFF_BYTES) && !stream.buffer.contains(&b'\n') {
            stream.fill(stream.buffer.len() + 1).await;
        }
        stream
    }

    /// Reads until the buffer holds `wanted` bytes, or the file ends. It loses nothing if it is dropped before.
    pub async fn fill(&mut self, wanted: usize) {
        while self.is_short_of(wanted) {
            let mut chunk = Vec::new();
            self.end = end_after(self.supply.next_chunk(&mut chunk).await);
            if self.buffer.is_empty() { self.buffer = chunk } else { self.buffer.append(&mut chunk) }
        }
    }

    fn is_short_of(&self, bytes: usize) -> bool {
        self.buffer.len() < bytes && self.end.is_none()
    }

    /// Hands each piece of the text to `take`, until that breaks off. With a piece comes its offset in the file, if
    /// decoding left it alone. Pieces may be empty, and of a file that is no log all are.
    pub async fn decode(mut self, mut take: impl AsyncFnMut(&[u8], Option<u64>) -> ControlFlow<()>) -> Decoded {
        if let (Some(Err(cause)), true) = (&self.end, self.buffer.is_empty()) {
            return Decoded::Unreadable(cause.clone());
        }
        let mut decoder = if self.is_short_of(SNIFF_BYTES) { Decoder::hurried() } else { Decoder::default() };
        loop {
            let last = self.end.is_some();
            let offset = match decoder.decode(&mut self.buffer, last) {
                Ok(offset) => offset,
                Err(not_text) => return self.cut().map_or(Decoded::NotText(not_text), Decoded::Unreadable),
            };
            if take(&self.buffer, offset).await.is_break() {
                self.end = Some(Ok(()));
            }
            if self.end.is_some() {
                break;
            }
            self.end = end_after(self.supply.next_chunk(&mut self.buffer).await);
        }
        let cut = self.cut();
        let notes = decoder.is_html().then(|| WEB_PAGE_NOTE.to_owned()).into_iter();
        Decoded::Log { notes: notes.chain(cut.as_deref().map(cut_note)).collect(), cut }
    }

    fn cut(self) -> Option<String> {
        self.end?.err()
    }
}

fn end_after(goes_on: Result<bool, String>) -> Option<Result<(), String>> {
    if goes_on == Ok(true) { None } else { Some(goes_on.map(drop)) }
}
