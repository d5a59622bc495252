//! The error messages and marks of failure that the scan finds all through a step.
//!
//! A step can have any number, so only a few are kept.

use super::Ending;
use super::words::{LineSort, is_marker, sort_of};
use crate::engine::finding::{Found, Strength};
use crate::engine::text::{At, Window};
use crate::report::Span;

/// How many are kept from the start, and how many messages from the end.
const KEPT: usize = 3;
/// Messages with at most this many lines between them are one block, of which the first counts.
const BLOCK_GAP: u64 = 8;

#[derive(Clone, Default)]
pub(crate) struct LoudLines {
    /// Lines that have not been looked at yet. If their step passes first, they never are.
    pub waiting: Vec<u64>,
    messages: Vec<Found>,
    last_message: u64,
    markers: Vec<Found>,
}

impl LoudLines {
    /// Whether an error message here would only carry on the block before it. If so, it now has.
    fn carries_on(&mut self, at: At) -> bool {
        let is_near = !self.messages.is_empty() && at.number <= self.last_message + BLOCK_GAP;
        self.last_message = if is_near { at.number } else { self.last_message };
        is_near
    }

    /// The first tests to fail are the likeliest causes.
    fn wants_markers(&self) -> bool {
        self.markers.len() < KEPT
    }

    /// Looks at the waiting lines, which must all be in `window`.
    pub fn catch_up(&mut self, window: &Window) {
        std::mem::take(&mut self.waiting).into_iter().for_each(|line| self.consider(window.focus(line)));
    }

    fn consider(&mut self, at: At) {
        // Some marks hold no word to wake on, but the reason under them does.
        let above = at.previous().filter(|line| line.trimmed().starts_with(['[', '!']));
        let mark = above.into_iter().chain([at]).find(|&line| self.wants_markers() && is_marker(line));
        if let Some(mark) = mark {
            self.add(mark, Strength::Marker);
        } else if !self.carries_on(at) && sort_of(at) == LineSort::Message && !super::is_heading(at) {
            self.add(at, Strength::Message);
        }
    }

    fn add(&mut self, at: At, strength: Strength) {
        if strength == Strength::Message {
            if self.messages.len() == 2 * KEPT {
                self.messages.remove(KEPT);
            }
            self.messages.push(super::guess(at, strength));
            self.last_message = at.number;
        } else if self.markers.last().is_none_or(|last| last.line < at.number) {
            self.markers.push(super::guess(at, strength));
        }
    }

    /// Adds those from the part of `lines` before the close reading to its guesses.
    pub fn merge(self, lines: Span, ending: &mut Ending) {
        let unread = lines.first..ending.first;
        let earlier = self.markers.into_iter().chain(self.messages).filter(|it| unread.contains(&it.line));
        let guesses = earlier.chain(std::mem::take(&mut ending.guesses));
        ending.guesses = guesses.map(|guess| super::offered(guess, lines.last, ending.work)).collect();
    }
}
