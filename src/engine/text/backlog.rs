//! The recent raw text of a log, indexed by line, and the lines in it that woke a detector.

use std::collections::VecDeque;

use super::Window;
use crate::engine::scan::{Scanner, Sleepers, Triggers};
use crate::limits::{LINE_BYTES, LINES_BEHIND};

/// The most that one call of [`Backlog::append`] takes, which bounds what a line can hold beyond its two ends.
pub(crate) const PIECE_BYTES: usize = 2 * LINE_BYTES;

pub(crate) struct Backlog {
    text: Vec<u8>,
    /// Where each whole line starts, then where the unfinished one does.
    starts: Vec<u32>,
    first_number: u64,
    wakes: VecDeque<(u64, Sleepers)>,
    scanner: Scanner,
}

impl Backlog {
    pub fn new() -> Self {
        Self { text: Vec::new(), starts: vec![0], first_number: 1, wakes: VecDeque::new(), scanner: Scanner::default() }
    }

    /// How many whole lines the log has had.
    pub fn lines(&self) -> u64 {
        self.first_number + self.starts.len() as u64 - 2
    }

    pub fn held_bytes(&self) -> usize {
        self.text.len()
    }

    fn unfinished(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    pub fn append(&mut self, piece: &[u8], triggers: &Triggers) {
        let start = self.unfinished();
        self.text.extend_from_slice(piece);
        if let Some(last) = memchr::memrchr(b'\n', piece) {
            let end = self.text.len() - piece.len() + last + 1;
            let next_number = self.lines() + 1;
            let hits = self.scanner.scan(&self.text[start..end], triggers);
            let mut passed = 0;
            for &(at, woken) in &hits.wakes {
                passed += hits.newlines[passed..].iter().take_while(|&&newline| newline < at).count();
                match self.wakes.back_mut() {
                    Some((number, sleepers)) if *number == next_number + passed as u64 => *sleepers |= woken,
                    _ => self.wakes.push_back((next_number + passed as u64, woken)),
                }
            }
            self.starts.extend(hits.newlines.iter().map(|newline| start as u32 + newline + 1));
        }
        // Only the two ends of a long line are ever read.
        let middle = self.unfinished() + LINE_BYTES..self.text.len().saturating_sub(LINE_BYTES);
        if !middle.is_empty() {
            self.text.drain(middle);
        }
    }

    /// Ends a last line that has no `\n`.
    pub fn close(&mut self, triggers: &Triggers) {
        if self.unfinished() < self.text.len() {
            self.append(b"\n", triggers);
        }
    }

    /// The lines at hand, and those up to `last` that woke a detector.
    pub fn take(&mut self, last: u64) -> (Window<'_>, impl Iterator<Item = (u64, Sleepers)>) {
        let due = self.wakes.partition_point(|&(number, _)| number <= last);
        (Window::new(&self.text, &self.starts, self.first_number), self.wakes.drain(..due))
    }

    /// Drops the lines that nothing after `done` can look back to.
    pub fn forget(&mut self, done: u64) {
        let count = (done.saturating_sub(LINES_BEHIND as u64).saturating_sub(self.first_number)) as usize;
        let bytes = self.starts[count];
        self.text.drain(..bytes as usize);
        self.starts.drain(..count);
        self.starts.iter_mut().for_each(|start| *start -= bytes);
        self.first_number += count as u64;
    }
}
