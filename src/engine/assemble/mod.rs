//! From what detectors report to ranked failures.
//!
//! A verdict comes after its cause, so findings wait in a [`job::Job`] until that ends. Then they are nested into
//! their tests (`nest`), judged against the verdicts (`judge`) and gathered by fingerprint (`table`).

mod failure;
mod findings;
mod job;
mod judge;
mod nest;
mod running;
mod table;

pub(crate) use failure::lone_failure;
pub(crate) use findings::Findings;

use crate::engine::text::At;

/// Reads one tool's format.
pub(crate) struct Detector {
    /// The words that wake it. Each line on which `read` reports anything must hold one.
    ///
    /// A trigger starts with three letters, one symbol outside ASCII, or three equal marks such as `---`. It matches
    /// at the start of a word, of a run of marks, or of a hump, as `Error` does in `KeyError`. One with no capitals
    /// matches in any case. Colour codes split phrases, so use a phrase only where the tool never colours part of it.
    /// Rare words keep the engine fast.
    pub triggers: &'static [&'static str],
    pub read: fn(At, &mut Findings),
}
