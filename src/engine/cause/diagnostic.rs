//! What compilers' errors have in common: a block of source and notes, and follow-on errors that fold under the first.

use crate::engine::detect::Events;
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

/// An error this soon after another in the same file is taken to follow from it.
const FOLLOW_ON_LINES: u64 = 40;
const BLOCK_LINES: usize = 30;

/// The lines under an error: the source with its caret, notes, and whatever is indented.
pub(crate) fn block(at: At) -> impl Iterator<Item = At> + Clone {
    let has_caret = |line: At| line.next().is_some_and(|next| pattern!(r"^[ \t~]*\^").is_match(next.text()));
    let goes_on = move |line: At| {
        let is_error = pattern!(r"\b(?:error|warning)\b[^ ]{0,9}(?: \w+\d)?:").is_match(line.text());
        let is_note = pattern!(r"^ *\d* *\||\bnote: |^[ \t~]*\^").is_match(line.text());
        is_note || (!is_error && !line.is_blank() && (line.indent() > at.indent() || has_caret(line)))
    };
    at.until(move |line| !goes_on(line)).take(BLOCK_LINES)
}

/// Reports a compiler's error, or folds it under the one before.
pub(crate) fn report(at: At, found: Found, out: &mut Events) {
    out.cause(at, found.follows_in_file_within(FOLLOW_ON_LINES));
}
