//! The general finder: picks causes among lines that no parser knows, from how logs behave.

mod ending;
mod kind;
mod located;
mod loud;
mod words;

pub(crate) use ending::{Ending, read_ending};
pub(crate) use kind::outside_kind;
pub(crate) use located::refine;
pub(crate) use loud::LoudLines;
pub(crate) use words::{Reading, is_last_words, reading};

use crate::engine::finding::{Found, Strength};
use crate::engine::text::At;
use crate::report::Role;

/// Lines of a guess's block that are shown.
const BLOCK_LINES: usize = 10;
/// Lines of a test's output that are read.
const OUTPUT_LINES: usize = 300;

/// A finding for a line that no parser knows, with the rest of its paragraph.
pub(crate) fn guess(at: At, strength: Strength) -> Found {
    let ends =
        |line: At| line.is_blank() || matches!(reading(line), Reading::Echo | Reading::Frame | Reading::LastWords);
    let mut found = Found::guess(at, strength).details(at.until(ends).take(BLOCK_LINES));
    // A heading, such as "Errors found:", says too little to be a title or a key.
    if (at.text().ends_with(':') || at.trimmed().len() < 12)
        && let Some(next) = at.next_filled().filter(|&line| !ends(line) && !line.is_fence())
    {
        found = found.message(&format!("{} {}", at.trimmed(), next.trimmed()));
    }
    found.cause.kind = kind::of(&found.cause.message);
    let context = at.above().take(2).take_while(|line| !line.is_blank() && !line.is_fence());
    found.showing(context, Role::Context)
}

/// The likeliest cause in a failed test's output: its first error, or else the first thing that it said.
pub(crate) fn guess_in(first: At, last: At) -> Option<Found> {
    let mut best: Option<(Strength, At)> = None;
    for line in first.through(last).take(OUTPUT_LINES) {
        // The test is known to have failed; a mark only says so again.
        let Some(strength) =
            reading(line).strength().map(|it| if it == Strength::Marker { Strength::Mention } else { it })
        else {
            continue;
        };
        if best.is_none_or(|(best, _)| strength > best) {
            best = Some((strength, line));
        }
        if strength == Strength::Message {
            break;
        }
    }
    let (strength, line) = best?;
    let mut found = guess(line, strength);
    // What follows the output is no part of its last line's message.
    if line.number == last.number {
        found = found.message(line.trimmed());
    }
    found.evidence.retain(|evidence| (first.number..=last.number).contains(&evidence.line));
    found.span.last = found.span.last.min(last.number);
    Some(found)
}
