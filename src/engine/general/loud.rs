//! The error messages and marks of failure that the scan finds all through a step.
//!
//! A step can have any number, so only a few are kept.

use super::Ending;
use crate::engine::finding::{Found, Strength};
use crate::engine::text::At;

/// How many are kept from the start, and how many messages from the end.
const KEPT: usize = 3;
/// Messages with at most this many lines between them are one block, of which the first counts.
const BLOCK_GAP: u64 = 8;

#[derive(Clone, Default)]
pub(crate) struct LoudLines {
    messages: Vec<Found>,
    last_message: u64,
    markers: Vec<Found>,
}

impl LoudLines {
    pub fn add(&mut self, at: At, strength: Strength) {
        if strength == Strength::Marker {
            // The first tests to fail are the likeliest causes.
            if self.markers.len() < KEPT && self.markers.last().is_none_or(|last| last.line < at.number) {
                self.markers.push(super::guess(at, strength));
            }
            return;
        }
        if self.messages.is_empty() || at.number > self.last_message + BLOCK_GAP {
            if self.messages.len() == 2 * KEPT {
                self.messages.remove(KEPT);
            }
            self.messages.push(super::guess(at, strength));
        }
        self.last_message = at.number;
    }

    /// The close reading's guesses, and those from the part of the step before it.
    pub fn merge(self, first: u64, ending: &mut Ending) -> Vec<Found> {
        let earlier =
            self.markers.into_iter().chain(self.messages).filter(|it| (first..ending.first).contains(&it.line));
        let mut guesses: Vec<Found> = earlier.collect();
        guesses.append(&mut ending.guesses);
        guesses
    }
}
