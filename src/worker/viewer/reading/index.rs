//! Where the lines of a text start, kept for one line in every few hundred.

use std::ops::Range;

use crate::limits::INDEX_STRIDE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Checkpoint {
    line: u64,
    offset: u64,
}

/// Whole lines that follow one another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub lines: Range<u64>,
    pub bytes: Range<u64>,
}

#[derive(Debug)]
pub struct LineIndex {
    /// A checkpoint follows the first line end that is a stride or more past the checkpoint before.
    checkpoints: Vec<Checkpoint>,
    /// The line after the last line end.
    open: Checkpoint,
    bytes: u64,
}

impl Default for LineIndex {
    fn default() -> Self {
        let start = Checkpoint { line: 1, offset: 0 };
        Self { checkpoints: vec![start], open: start, bytes: 0 }
    }
}

impl LineIndex {
    pub fn push(&mut self, mut chunk: &[u8]) {
        while !chunk.is_empty() {
            let due = self.checkpoints.last().map_or(0, |last| last.offset) + INDEX_STRIDE_BYTES;
            let before_due = due.saturating_sub(self.bytes).min(chunk.len() as u64) as usize;
            let line_end = memchr::memchr(b'\n', &chunk[before_due..]);
            let (passed, rest) = chunk.split_at(line_end.map_or(chunk.len(), |at| before_due + at + 1));
            if let Some(last) = memchr::memrchr(b'\n', passed) {
                self.open.line += memchr::memchr_iter(b'\n', passed).count() as u64;
                self.open.offset = self.bytes + last as u64 + 1;
            }
            self.bytes += passed.len() as u64;
            if line_end.is_some() {
                self.checkpoints.push(self.open);
            }
            chunk = rest;
        }
    }

    /// A last line without a line end counts.
    pub fn lines(&self) -> u64 {
        self.end().line - 1
    }

    fn end(&self) -> Checkpoint {
        Checkpoint { line: self.open.line + u64::from(self.bytes > self.open.offset), offset: self.bytes }
    }

    /// The lines between the two checkpoints around `line`. All of them start within a stride of the first.
    pub fn block(&self, line: u64) -> Stretch {
        self.stretch(line, 1, 1, true)
    }

    /// The blocks from that of `line` on, until they hold `bytes` or `lines`. While the text grows, its last line is
    /// not whole: `with_open_line` says whether to count it in.
    pub fn stretch(&self, line: u64, bytes: u64, lines: u64, with_open_line: bool) -> Stretch {
        let later = self.checkpoints.partition_point(|checkpoint| checkpoint.line <= line).max(1);
        let start = self.checkpoints[later - 1];
        let is_far = |end: &&Checkpoint| end.offset - start.offset >= bytes || end.line - start.line >= lines;
        let last = if with_open_line { self.end() } else { self.open };
        let end = self.checkpoints[later..].iter().find(is_far).unwrap_or(&last);
        Stretch { lines: start.line..end.line, bytes: start.offset..end.offset }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_pass_four_gigabytes() {
        let mut index = LineIndex::default();
        let mut line = vec![b'x'; 1 << 20];
        line[(1 << 20) - 1] = b'\n';
        index.push(&line);
        // As if 5 GiB had gone by.
        index.bytes += 5 << 30;
        index.push(b"\nlast");
        assert_eq!(index.lines(), 3);
        assert_eq!(index.block(3), Stretch { lines: 3..4, bytes: index.bytes - 4..index.bytes });
    }

    #[test]
    fn a_stretch_leaves_out_a_line_that_is_still_growing() {
        let mut index = LineIndex::default();
        index.push(b"one\ntwo\nthr");
        assert_eq!(index.stretch(1, 100, 100, false), Stretch { lines: 1..3, bytes: 0..8 });
        assert_eq!(index.stretch(1, 100, 100, true), Stretch { lines: 1..4, bytes: 0..11 });
    }
}
