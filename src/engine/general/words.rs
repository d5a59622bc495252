//! What a line is, judged by its words alone. The word lists are in the `.patterns` files beside this one.

use super::{located, outside_kind};
use crate::engine::finding::Strength;
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::{At, Level};

static LAST_WORDS: Pattern = Pattern::list(include_str!("last_words.patterns"));
static MESSAGE: Pattern = Pattern::list(include_str!("message.patterns"));
static MARKER: Pattern = Pattern::list(include_str!("marker.patterns"));
static MENTION: Pattern = Pattern::list(include_str!("mention.patterns"));
static WARNING: Pattern =
    Pattern::new(r"(?i)^\W*(?:[\w./\\+-]+(?::\d*)* *){0,2}\W{0,3}\b(?:warn(?:ing)?|deprecat\w+)\b|[a-z]Warning: |^W: ");
static QUICK_LOOK: Pattern = Pattern::new(
    r"(?i)err|fail|fatal|exce|panic|abort|crash|warn|assert|expect|no[t ]|n't|unable|denied|refused|invalid|missing|undefined|unknown|illegal|time[do]|fault|!=|:\d+:|^\W|^[EF]: |critical|dumped|unbound|overflow|want",
);
static HARMLESS: Pattern = Pattern::list(include_str!("harmless.patterns"));

/// Where a line says what it is; the rest of a long line is data.
const HEAD_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineSort {
    /// Blank, or only a rule.
    Empty,
    /// A command that the shell or the CI service printed before running it.
    Echo,
    /// Progress, a passing test, a probe.
    Harmless,
    Warning,
    /// A line of a stack trace.
    Frame,
    /// A runner's closing words, which say that it failed but not why.
    LastWords,
    Plain,
    /// Has a word of failure in it.
    Mention,
    /// Reads as an error message.
    Message,
    /// Marks a test or a check as failed.
    Marker,
}

impl LineSort {
    pub fn strength(self) -> Option<Strength> {
        match self {
            Self::Plain | Self::Warning => Some(Strength::LastOutput),
            Self::Mention => Some(Strength::Mention),
            Self::Message => Some(Strength::Message),
            Self::Marker => Some(Strength::Marker),
            _ => None,
        }
    }
}

pub(crate) fn sort_of(line: At) -> LineSort {
    let text = head(line);
    if !text.bytes().any(|byte| byte.is_ascii_alphanumeric()) || line.is_fence() || text.starts_with("[Pipeline] ") {
        LineSort::Empty
    } else if echoed_command(line).is_some() {
        LineSort::Echo
    } else if pattern!(r"^(?:at [^ ]+(?: ?\(.*\)|:\d+(?::\d+)?)|from \S+:\d+:in |#\d+ +0x|\.\.\. \d+ more)")
        .is_match(text)
    {
        LineSort::Frame
    } else if is_last_words(text) {
        LineSort::LastWords
    } else if MARKER.is_match(text) {
        LineSort::Marker
    } else if HARMLESS.is_match(text) {
        LineSort::Harmless
    } else if line.level() == Some(Level::Warning) || WARNING.is_match(text) {
        LineSort::Warning
    } else if line.level() == Some(Level::Error) || MESSAGE.is_match(text) || located::is_located(text) {
        LineSort::Message
    } else if MENTION.is_match(text) {
        if outside_kind(text).is_some() { LineSort::Message } else { LineSort::Mention }
    } else {
        LineSort::Plain
    }
}

/// A quick first look: a line that fails it is no message and no mark. A test holds it to the lists' examples.
pub(super) fn may_speak_of_failure(line: At) -> bool {
    line.level().is_some_and(|level| level != Level::Info) || QUICK_LOOK.is_match(head(line))
}

pub(super) fn is_marker(line: At) -> bool {
    MARKER.is_match(head(line)) && sort_of(line) == LineSort::Marker
}

fn head<'w>(line: At<'w>) -> &'w str {
    let text = line.trimmed();
    &text[..text.floor_char_boundary(HEAD_BYTES)]
}

/// Whether `text` says that something failed, and nothing of why.
pub(crate) fn is_last_words(text: &str) -> bool {
    LAST_WORDS.is_match(text)
}

/// The command, if the line is the echo of one.
pub(crate) fn echoed_command<'w>(line: At<'w>) -> Option<&'w str> {
    let text = line.text();
    // Buildkite opens a group with `+++ `.
    let traced = text
        .strip_prefix('+')
        .filter(|_| !(line.has_hidden_time() && text.starts_with("+++ ")))
        .map(|rest| rest.trim_start_matches('+'));
    let command = match traced.or_else(|| text.strip_prefix('$')) {
        Some(rest) => rest.strip_prefix(' ')?,
        None => ["[command]", "##[command]", "##[group]Run "].iter().find_map(|mark| text.strip_prefix(mark))?,
    };
    let starts_well = command.starts_with(|c: char| c.is_ascii_alphabetic() || "./'\"[(_$~".contains(c));
    // An added line of a diff starts the same way, but has removed or added lines beside it.
    let in_diff = traced.is_some()
        && [line.previous(), line.next()]
            .iter()
            .flatten()
            .any(|near| pattern!(r"^(?:- |-$|@@ |\+  |\+$)").is_match(near.text()));
    (starts_well && !in_diff).then_some(command)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pattern::list::rules;

    #[test]
    fn the_quick_look_lets_every_message_and_mark_through() {
        let rules = [include_str!("message.patterns"), include_str!("marker.patterns")].into_iter().flat_map(rules);
        let examples = rules.flat_map(|rule| rule.matches);
        assert_eq!(examples.filter(|text| !QUICK_LOOK.is_match(text)).collect::<Vec<_>>(), [""; 0]);
    }
}
