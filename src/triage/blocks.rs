//! Turns chunks that split anywhere into blocks of whole lines.

use crate::limits::RULE_LINE_BYTES;

#[derive(Default)]
pub struct Blocks {
    /// The start of a line whose end is yet to come.
    carry: Vec<u8>,
}

impl Blocks {
    /// Calls `visit` with runs of whole lines, each run ending in `\n`.
    pub fn push(&mut self, mut chunk: &[u8], mut visit: impl FnMut(&[u8])) {
        if !self.carry.is_empty() {
            let Some(end) = memchr::memchr(b'\n', chunk) else { return self.hold(chunk) };
            self.hold(&chunk[..end]);
            self.finish(&mut visit);
            chunk = &chunk[end + 1..];
        }
        let whole = memchr::memrchr(b'\n', chunk).map_or(0, |end| end + 1);
        if whole > 0 {
            visit(&chunk[..whole]);
        }
        self.hold(&chunk[whole..]);
    }

    /// Ends the last line.
    pub fn finish(&mut self, mut visit: impl FnMut(&[u8])) {
        if !self.carry.is_empty() {
            self.carry.push(b'\n');
            visit(&self.carry);
            self.carry.clear();
        }
    }

    fn hold(&mut self, part: &[u8]) {
        self.carry.extend_from_slice(&part[..part.len().min(RULE_LINE_BYTES - self.carry.len())]);
    }
}
