//! Picks lines from a log as it goes by.

use crate::export;
use crate::limits::LINE_BYTES;
use crate::report::{Evidence, Span};

#[derive(Default)]
pub(super) struct Picker {
    /// The next is last.
    spans: Vec<Span>,
    lines_ended: u64,
    line: Vec<u8>,
    picked: Vec<Evidence>,
}

impl Picker {
    /// `spans` ascend.
    pub fn new(spans: impl DoubleEndedIterator<Item = Span>) -> Self {
        Self { spans: spans.rev().collect(), ..Self::default() }
    }

    pub fn finish(mut self) -> Vec<Evidence> {
        // The last line may lack its end.
        self.push(b"\n");
        self.picked
    }

    pub fn push(&mut self, chunk: &[u8]) {
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            let (Some(&span), number) = (self.spans.last(), self.lines_ended + 1) else { return };
            let text = part.strip_suffix(b"\n");
            if span.contains(number) && self.line.len() < LINE_BYTES {
                self.line.extend_from_slice(text.unwrap_or(part));
            }
            if text.is_some() {
                self.lines_ended = number;
                self.picked.extend(span.contains(number).then(|| export::quote(number, &self.line)));
                self.line.clear();
                self.spans.pop_if(|span| span.last == number);
            }
        }
    }
}
