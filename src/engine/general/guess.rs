//! Makes a finding of a line that no parser knows.

use super::statement::{BLOCK_LINES, REASON_LINES, said, statement};
use super::words::{self, LineSort, is_last_words, sort_of};
use super::{frames, kind};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Evidence, Kind, Role};

/// Lines of a test's output that are read.
const OUTPUT_LINES: usize = 300;

/// A message this short may say nothing at all.
const TERSE_BYTES: usize = 40;

/// A finding for the line, with the rest of its paragraph and the stack under it.
pub(crate) fn guess(at: At, strength: Strength) -> Found {
    let ends = |line: At| line.is_blank() || words::echoed_command(line).is_some();
    let mut found = Found::guess(at, strength);
    let (statement, reason) = if strength == Strength::Marker { Default::default() } else { statement(at) };
    let block = at.until(ends).take(BLOCK_LINES).filter(|line| reason.is_none_or(|it| it.number != line.number));
    found = found.showing(reason, Role::Cause).details(block);
    // A reason just below is in sight with its heading.
    found.line = reason.filter(|it| it.number > at.number + 1).unwrap_or(at).number;
    if strength == Strength::Marker {
        found = marked_test(at, found);
    } else {
        if statement != at.trimmed() {
            found = found.message(&statement);
        }
        found = found.stack(frames::stack_below(at));
        found.formerly.test = words::has_mark(at).then(|| marked_name(at));
    }
    let context = at.above().take(2).take_while(|line| !line.is_blank() && !line.is_fence());
    found.showing(context, Role::Context)
}

/// Ends a guess's block at `last` or at a runner's last words, and weighs its wording. Both are slow, so they wait
/// until the guess is offered. `work` is the kind of failure that the commands around it would have.
pub(crate) fn offered(mut found: Found, last: u64, work: Option<Kind>) -> Found {
    let is_beyond = |line: &&Evidence| line.line > found.line && (line.line > last || is_last_words(line.text.trim()));
    if let Some(end) = found.evidence.iter().find(is_beyond).map(|line| line.line) {
        found.evidence.retain(|line| line.line < end);
        found.span.last = end - 1;
    }
    // If its words turn out to say nothing, the lines before it keep it from joining another log's failure.
    let lead_up: Vec<String> =
        found.evidence.iter().filter(|line| line.role == Role::Context).map(|it| it.text.clone()).collect();
    if found.cause.message.len() < TERSE_BYTES {
        lead_up.iter().for_each(|line| found.mix(line));
    }
    if found.cause.tool.is_empty() {
        found.clues.names_a_reason = words::names_a_reason(&found.cause.message);
        found.clues.only_wraps = found.cause.kind != Kind::Test && words::only_wraps(&found.cause.message);
    }
    if found.cause.kind == Kind::Unknown {
        found.worded_kind = Some(match kind::of_guess(&found.cause, work) {
            Kind::Unknown | Kind::Exception if points_into_source(&found) => Kind::Build,
            kind => kind,
        });
    }
    found
}

/// A compiler quotes the source with a mark under the place, and has no stack to show.
fn points_into_source(found: &Found) -> bool {
    let pointer = pattern!(r"^\s*(?:\||│)\s*(?:[~^]*\^[~^]*|1)$");
    found.cause.frames.len() < 2 && found.evidence.iter().any(|line| pointer.is_match(&line.text))
}

/// The line without its mark of failure.
pub(crate) fn marked_name(at: At) -> String {
    let mark = pattern!(
        r"^(?:\d+[.)] +)?\W*(?:(?:TEST )?(?i:fail(?:ed|ure)?|not ok \d*)\b\W*)?|[ .:]+[\[(*]* ?(?i:fail(?:ed|ure)?)\b.*| +[\[(]?[\d.]+ ?m?s\b.*"
    );
    mark.replace(at.trimmed(), "").into_owned()
}

/// Takes a mark's line for a test's name, and the first error under it for the reason.
fn marked_test(at: At, mut found: Found) -> Found {
    let name = marked_name(at);
    let is_reason = |line: &At| matches!(sort_of(*line), LineSort::Message | LineSort::Mention);
    let reason = at.until(|line| sort_of(line) == LineSort::Marker).take(REASON_LINES).find(is_reason);
    let is_tally = pattern!(r"(?i)\bpassed: *\d|\d passed\b").is_match(&name);
    if name.len() > "Error:".len() && !is_tally {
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
        // The test is known to have failed; a mark or a wrapper only says so again.
        let strength = match sort_of(line) {
            LineSort::Marker | LineSort::Wrapper => Strength::Mention,
            sort if let Some(strength) = sort.strength() => strength,
            _ => continue,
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
    if line.number == last.number || found.line > last.number {
        found = found.message(&said(line));
        found.line = line.number;
    }
    found.evidence.retain(|evidence| evidence.line >= first.number);
    Some(offered(found, last.number, None))
}
