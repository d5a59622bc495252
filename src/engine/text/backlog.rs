//! The recent raw text of a log, indexed by line, and the lines in it that woke a detector.

use std::collections::VecDeque;
use std::mem::replace;

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::window::{Window, overwriting_end};
use crate::engine::scan::{DetectorSet, Hits, Triggers};
use crate::limits::{LINE_BYTES, LINES_BEHIND};

/// The most that one call of [`Backlog::append`] takes, which bounds what a line can hold beyond its two ends.
pub(crate) const PIECE_BYTES: usize = 2 * LINE_BYTES;

#[derive(Clone)]
pub(crate) struct Backlog {
    text: Vec<u8>,
    /// Where each whole line starts, then where the unfinished one does.
    starts: Vec<u32>,
    first_number: u64,
    wakes: VecDeque<(u64, DetectorSet)>,
    hits: Hits,
    clipped: Option<(u64, u64)>,
}

impl Backlog {
    pub fn new() -> Self {
        Self {
            text: Vec::new(),
            starts: vec![0],
            first_number: 1,
            wakes: VecDeque::new(),
            hits: Hits::default(),
            clipped: None,
        }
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
            self.hits.scan(&self.text[start..end], triggers);
            let hits = &self.hits;
            let mut passed = 0;
            for &(at, woken) in &hits.wakes {
                passed += hits.newlines[passed..].iter().take_while(|&&newline| newline < at).count();
                match self.wakes.back_mut() {
                    Some((number, triggered)) if *number == next_number + passed as u64 => *triggered |= woken,
                    _ => self.wakes.push_back((next_number + passed as u64, woken)),
                }
            }
            self.starts.extend(hits.newlines.iter().map(|newline| start as u32 + newline + 1));
            self.count_clipped(next_number);
        }
        // Only the two ends of a long line are ever read.
        let middle = self.unfinished() + LINE_BYTES..self.text.len().saturating_sub(LINE_BYTES);
        if !middle.is_empty() {
            self.text.drain(middle);
        }
    }

    /// Looks at the lines from `first` on.
    fn count_clipped(&mut self, first: u64) {
        let (mut rest, mut number) = (&self.starts[(first - self.first_number) as usize..], first);
        while let [start, later @ ..] = rest
            && let [next, ..] = later
        {
            let line = *start as usize..*next as usize - 1;
            if line.end - line.start > LINE_BYTES && overwriting_end(&self.text[line]).is_none() {
                self.clipped.get_or_insert((number, 0)).1 += 1;
            }
            (rest, number) = (later, number + 1);
        }
    }

    /// The first line that is too long to be read whole, and how many there are.
    pub fn clipped(&self) -> Option<(u64, u64)> {
        self.clipped
    }

    /// Ends a last line that has no `\n`.
    pub fn close(&mut self, triggers: &Triggers) {
        if self.unfinished() < self.text.len() {
            self.append(b"\n", triggers);
        }
    }

    /// Hands over the lines up to `last`, with those around them. It keeps what later lines can look back to, in the
    /// memory of `spare`.
    pub fn cut(&mut self, last: u64, spare: Batch) -> Batch {
        let Batch { mut text, mut starts, mut wakes, .. } = spare;
        let dropped = last.saturating_sub(LINES_BEHIND as u64).saturating_sub(self.first_number) as usize;
        let offset = self.starts[dropped];
        text.clear();
        text.extend_from_slice(&self.text[offset as usize..]);
        starts.clear();
        starts.extend(self.starts[dropped..].iter().map(|start| start - offset));
        wakes.clear();
        wakes.extend(self.wakes.drain(..self.wakes.partition_point(|&(number, _)| number <= last)));
        let first_number = self.first_number;
        self.first_number += dropped as u64;
        Batch {
            text: replace(&mut self.text, text),
            starts: replace(&mut self.starts, starts),
            first_number,
            wakes,
            last,
        }
    }
}

/// Lines that are ready for the detectors.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// These two go from worker to worker as they are, beside the encoding of the rest.
    #[serde(skip)]
    pub text: Vec<u8>,
    #[serde(skip)]
    pub starts: Vec<u32>,
    first_number: u64,
    /// The lines to show, and to whom.
    pub wakes: Vec<(u64, DetectorSet)>,
    /// The last line to show. Those after it are there to be read on to.
    pub last: u64,
}

impl Batch {
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn window<'t>(&'t self, arena: &'t Bump) -> Window<'t> {
        Window::new(&self.text, &self.starts, self.first_number, arena)
    }
}
