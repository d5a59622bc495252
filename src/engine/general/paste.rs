//! How much may be guessed of a log that ends with no verdict. A paste is a complaint, unless it is plainly healthy.

use super::prose::Setting;
use super::words::{LineSort, ends_well};
use crate::engine::finding::Strength;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

/// Longer output with no word of a person's around it is a whole log, not a fragment that someone picked.
const FRAGMENT_LINES: u64 = 150;
/// Output this short is all that its command had to say.
const ANSWER_LINES: usize = 4;
/// Output this long is a run of many things, any of which may fail and be survived.
const RUN_LINES: usize = 40;
/// How near the end a word of success settles it.
const LAST_LINES: usize = 8;

/// The weakest guess that is shown. `lines` run from the last to the first.
pub(super) fn weakest_guess(lines: &[(At, Setting, LineSort)]) -> Strength {
    let is_fragment = lines.first().is_some_and(|(last, ..)| last.number <= FRAGMENT_LINES);
    // In a long log, one line may look like a person's by chance.
    let is_written_up =
        lines.iter().filter(|(_, setting, _)| *setting != Setting::Bare).count() > if is_fragment { 0 } else { 2 };
    let says_something =
        |(_, setting, sort): &&(At, Setting, LineSort)| *setting != Setting::Prose && *sort != LineSort::Empty;
    let output: Vec<_> = lines.iter().filter(says_something).filter(|(.., sort)| *sort != LineSort::Echo).collect();
    let last_lines =
        lines.iter().filter(|(line, setting, _)| *setting != Setting::Prose && !line.is_blank()).take(LAST_LINES);
    let has_ended_well = last_lines
        .clone()
        .take_while(|(.., sort)| sort.strength() < Some(Strength::Mention))
        .any(|(line, ..)| ends_well(*line));
    let is_routine = output.first().is_none_or(|(.., sort)| *sort == LineSort::Harmless)
        && 2 * output.iter().filter(|(.., sort)| *sort == LineSort::Harmless).count() >= output.len();
    let has_failed = output.iter().any(|(line, _, sort)| {
        *sort == LineSort::LastWords
            && pattern!(r"(?i)\bexit(?:ed with)? (?:code|status)\W+[1-9]").is_match(line.trimmed())
    });
    let is_routine = is_routine && !has_failed;
    let is_answer =
        output.len() <= ANSWER_LINES && output.first().is_some_and(|(line, ..)| is_sentence(line.trimmed()));
    let complaint =
        pattern!(r"(?i)\b(?:errors?|fail(?:s|ed|ing|ures?)?|crash\w*|hangs?|stuck|broken|(?:not|n't) work\w*)\b");
    let verdict = pattern!(r"(?i)\b0 errors|\bpassed\b|\bsuccess");
    let is_lamented = is_fragment
        && !last_lines.clone().any(|(line, ..)| verdict.is_match(line.trimmed()))
        && lines.iter().any(|(line, setting, _)| *setting == Setting::Prose && complaint.is_match(line.trimmed()));
    match (is_written_up, has_ended_well || is_routine) {
        _ if is_lamented => Strength::LastOutput,
        (true, false) => Strength::LastOutput,
        (true, true) => Strength::Mention,
        (false, false) if is_fragment && is_answer => Strength::LastOutput,
        (false, false) if is_fragment => Strength::Mention,
        // A long run that came to a good end survived the errors on its way.
        (false, true) if has_ended_well && output.len() > RUN_LINES => Strength::Marker,
        (false, _) => Strength::Message,
    }
}

/// A row of a table or a listing is none.
fn is_sentence(text: &str) -> bool {
    text.split(' ').filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())).count() >= 3
        && !text.contains("  ")
}
