//! The general finder: picks causes among lines that no parser knows, from how logs behave.

mod ending;
mod exit_status;
mod kind;
mod located;
mod loud;
mod words;

pub(crate) use ending::{Ending, read_ending};
pub(crate) use exit_status::exit_status;
pub(crate) use kind::outside_kind;
pub(crate) use located::refine;
pub(crate) use loud::LoudLines;
pub(crate) use words::{LineSort, is_last_words, sort_of};

use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Evidence, Kind, Role};

/// Lines of a guess's block that are shown.
const BLOCK_LINES: usize = 10;
/// How far under a mark of failure its reason may stand.
const REASON_LINES: usize = 4;
/// Lines of a test's output that are read.
const OUTPUT_LINES: usize = 300;

/// A finding for a line that no parser knows, with the rest of its paragraph.
pub(crate) fn guess(at: At, strength: Strength) -> Found {
    let ends = |line: At| line.is_blank() || words::echoed_command(line).is_some();
    let mut found = Found::guess(at, strength).details(at.until(ends).take(BLOCK_LINES));
    // A heading, such as "Errors found:", says too little to be a title or a key.
    if (at.text().ends_with(':') || at.trimmed().len() < 12)
        && let Some(next) = at.next_filled().filter(|&line| sort_of(line).strength().is_some())
    {
        found = found.message(&format!("{} {}", at.trimmed(), next.trimmed()));
    }
    if strength == Strength::Marker {
        found = marked_test(at, found);
    }
    let context = at.above().take(2).take_while(|line| !line.is_blank() && !line.is_fence());
    found.showing(context, Role::Context)
}

/// Ends a guess's block at `last` or at a runner's last words, and tells its kind from its wording. Both are slow,
/// so they wait until the guess is offered.
pub(crate) fn offered(mut found: Found, last: u64) -> Found {
    let is_beyond = |line: &&Evidence| line.line > found.line && (line.line > last || is_last_words(line.text.trim()));
    if let Some(end) = found.evidence.iter().find(is_beyond).map(|line| line.line) {
        found.evidence.retain(|line| line.line < end);
        found.span.last = end - 1;
    }
    if found.cause.kind == Kind::Unknown {
        found.worded_kind = Some(kind::of(&found.cause.message));
    }
    found
}

/// Takes a mark's line for a test's name, and the first error under it for the reason.
fn marked_test(at: At, mut found: Found) -> Found {
    let mark = pattern!(
        r"^(?:\d+[.)] +)?\W*(?:(?:TEST )?(?i:fail(?:ed|ure)?|not ok \d*)\b\W*)?|[ .:]+[\[(*]* ?(?i:fail(?:ed|ure)?)\b.*| +[\[(]?[\d.]+ ?m?s\b.*"
    );
    let name = mark.replace(at.trimmed(), "");
    let is_reason = |line: &At| matches!(sort_of(*line), LineSort::Message | LineSort::Mention);
    let reason = at.until(|line| sort_of(line) == LineSort::Marker).take(REASON_LINES).find(is_reason);
    // A download or a solver can be marked as failed too.
    if let Some(reason) = reason.filter(|reason| outside_kind(reason.text()) == Some(Kind::Dependency)) {
        found = found.message(reason.trimmed());
    } else if name.len() > "Error:".len() {
        found = found.test(&name).message(reason.map_or("", At::trimmed));
        found.cause.kind = Kind::Test;
    }
    found
}

/// The likeliest cause in a failed test's output: its first error, or else the first thing that it said.
pub(crate) fn guess_in(first: At, last: At) -> Option<Found> {
    let mut best: Option<(Strength, At)> = None;
    for line in first.through(last).take(OUTPUT_LINES) {
        if best.is_some() && !words::may_speak_of_failure(line) {
            continue;
        }
        // The test is known to have failed; a mark only says so again.
        let Some(strength) =
            sort_of(line).strength().map(|it| if it == Strength::Marker { Strength::Mention } else { it })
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
    found.evidence.retain(|evidence| evidence.line >= first.number);
    Some(offered(found, last.number))
}
