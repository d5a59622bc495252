//! What a detector is, how it reports, and how a line reaches it.

mod detection;
mod events;
mod matchers;
mod running;

pub(crate) use detection::{Assembly, Detection, Detectors, Reported};
pub(crate) use events::Events;

use crate::engine::text::At;

/// Reads one tool's format.
pub(crate) struct Detector {
    /// The words that make the scan show it a line. Each line on which `read` reports anything must hold one.
    ///
    /// A trigger starts with three letters, one symbol outside ASCII, or three equal marks such as `---`. It matches
    /// at the start of a word, of a run of marks, or of a hump, as `Error` does in `KeyError`. One with no capitals
    /// matches in any case. Colour codes split phrases, so use a phrase only where the tool never colours part of it.
    /// Rare words keep the engine fast.
    pub triggers: &'static [&'static str],
    pub read: fn(At, &mut Events),
}
