//! What a line is, judged by its words alone. The word lists are in the `.patterns` files beside this one.

use super::kind::outside_kind;
use super::record::Record;
use super::{frames, located};
use crate::engine::finding::Strength;
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::{At, Level};

static LAST_WORDS: Pattern = Pattern::list(include_str!("last_words.patterns"));
static MESSAGE: Pattern = Pattern::list(include_str!("message.patterns"));
static MARKER: Pattern = Pattern::list(include_str!("marker.patterns"));
static MENTION: Pattern = Pattern::list(include_str!("mention.patterns"));
static REASON: Pattern = Pattern::list(include_str!("reason.patterns"));
static WRAPPER: Pattern = Pattern::list(include_str!("wrapper.patterns"));
static SUCCESS: Pattern = Pattern::list(include_str!("success.patterns"));
static HARMLESS: Pattern = Pattern::list(include_str!("harmless.patterns"));
static WARNING: Pattern =
    Pattern::new(r"(?i)^\W*(?:[\w./\\+-]+(?::\d*)* *){0,2}\W{0,3}\b(?:warn(?:ing)?|deprecat\w+)\b|[a-z]Warning: |^W: ");
static QUICK_LOOK: Pattern = Pattern::new(
    r"(?i)err|fail|fatal|exce|panic|abort|crash|warn|assert|expect|no[t ]|n't|unable|denied|refused|invalid|missing|undefined|unknown|illegal|time[do]|fault|!=|:\d+:|^\W|^[EF]: |critical|: line |broken|busy|notfound|^E\d|dumped|unbound|overflow|want|unrecog|unsupp|curl|^ORA-|emerg|uncaught|unhandled",
);

/// How far from a mark other tests' results may stand.
const TEST_RUN_LINES: usize = 60;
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
    /// An error that says what failed, and leaves the reason to another line.
    Wrapper,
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
            Self::Message | Self::Wrapper => Some(Strength::Message),
            Self::Marker => Some(Strength::Marker),
            _ => None,
        }
    }
}

pub(crate) fn sort_of(line: At) -> LineSort {
    let text = head(line.trimmed());
    let is_rule = !text.bytes().any(|byte| byte.is_ascii_alphanumeric());
    let is_framing = pattern!(r"^(?:\[Pipeline\] |=[A-Z]+ REPORT====)").is_match(text);
    if is_rule || line.is_noise() || line.is_fence() || is_framing || frames::is_heading(text) {
        LineSort::Empty
    } else if echoed_command(line).is_some() {
        LineSort::Echo
    } else if let Some(record) = Record::of(line) {
        match (record.level, by_words(head(&record.message), record.level)) {
            (Some(Level::Info), LineSort::Message | LineSort::Wrapper) if MESSAGE.is_match(head(&record.message)) => {
                LineSort::Mention
            }
            (Some(Level::Info), _) => LineSort::Harmless,
            (_, sort) => sort,
        }
    } else if pattern!(r"^(?:\.\.\. \d+ more|<asynchronous suspension>|#\d+ +\S.* (?:at|in) \S+$)").is_match(text)
        || frames::frame(text).is_some()
    {
        LineSort::Frame
    } else if line.shown().starts_with("npm ") && is_last_words(line.shown()) {
        LineSort::LastWords
    } else if MARKER.is_match(text) && !is_last_words(text) {
        match is_among_tests(line) {
            true => LineSort::Marker,
            false if names_a_reason(text) || pattern!(r": .+ ").is_match(text) => LineSort::Message,
            false => LineSort::Wrapper,
        }
    } else {
        by_words(text, line.level())
    }
}

fn by_words(text: &str, level: Option<Level>) -> LineSort {
    // Progress and retries excuse no error that the same line states.
    let states_error = || {
        pattern!(r"^\W*(?:(?i:error|fatal)\b|[A-Z]\w+(?:Error|Exception): )|^[A-Z]\w+ing .* (?i:failed)\b")
            .is_match(text)
    };
    if is_last_words(text) {
        LineSort::LastWords
    } else if HARMLESS.is_match(text) && (!states_error() || text.contains("expected") || text.ends_with("(ignored)")) {
        LineSort::Harmless
    } else if level == Some(Level::Warning) || WARNING.is_match(text) {
        LineSort::Warning
    } else if level == Some(Level::Error) || MESSAGE.is_match(text) || located::is_located(text) {
        if only_wraps(text) { LineSort::Wrapper } else { LineSort::Message }
    } else if MENTION.is_match(text) || REASON.is_match(text) {
        if outside_kind(text).is_some() { LineSort::Message } else { LineSort::Mention }
    } else {
        LineSort::Plain
    }
}

/// Installers, bundlers and scripts use the same marks. A test's mark names it as one, or stands among other results.
fn is_among_tests(mark: At) -> bool {
    let of_a_test =
        pattern!(r"(?i:(?:\b|_)(?:tests?|specs?|should|suite)(?:\b|_))|Test|\d ?m?s\W?$|^(?:\d+[.)] |not ok)| line \d");
    let result = pattern!(
        r"^(?:✓|✔|√|ok \d|\W*PASS|\[\+\])|[. :](?:ok|PASS(?:ED)?|passed)\W*$|(?i:\b\d+ (?:tests?|specs?|passed|passing|failing|examples?)\b|^\W*(?:expected|tests?:))"
    );
    let of_a_step = pattern!(r"^\W*(?:(?:Failed|Unable) to|Could not) |^\W+ [A-Z][\w ]+ failed\.$");
    let mut around = mark.above().take(TEST_RUN_LINES).chain(mark.below().take(TEST_RUN_LINES));
    let text = head(mark.trimmed());
    !of_a_step.is_match(text) && (of_a_test.is_match(text) || around.any(|line| result.is_match(head(line.trimmed()))))
}

pub(super) fn names_a_reason(text: &str) -> bool {
    REASON.is_match(text) || outside_kind(text).is_some()
}

pub(crate) fn only_wraps(text: &str) -> bool {
    let innermost = text.rsplit_once(": ").map(|(_, it)| it).filter(|it| it.contains(' '));
    (WRAPPER.is_match(text) || innermost.is_some_and(|it| WRAPPER.is_match(it))) && !names_a_reason(text)
}

/// Whether it ends on what could not be done. That may be all that is known, but often the next line says why.
pub(super) fn is_vague(text: &str) -> bool {
    let undone = pattern!(
        r"(?i)(?:\b(?:(?:failed|unable) to|could ?n[o']t|can ?not|can't|error(?: while)? \w+ing)\b(?:[^:]|:\S)*(?:: \S+|:)?|\b(?:error|fail(?:ed|ure))\W*)$"
    );
    (WRAPPER.is_match(text) || undone.is_match(head(text))) && !names_a_reason(text)
}

pub(super) fn reads_as_error(text: &str) -> bool {
    MESSAGE.is_match(text) || names_a_reason(text)
}

pub(super) fn is_mention(line: At) -> bool {
    MENTION.is_match(line.trimmed())
}

pub(super) fn ends_well(line: At) -> bool {
    SUCCESS.is_match(head(line.trimmed()))
}

/// A quick first look: a line that fails it is no message and no mark. A test holds it to the lists' examples.
pub(super) fn may_speak_of_failure(line: At) -> bool {
    line.level().is_some_and(|level| level != Level::Info) || QUICK_LOOK.is_match(head(line.trimmed()))
}

pub(super) fn has_mark(line: At) -> bool {
    MARKER.is_match(head(line.trimmed()))
}

pub(super) fn is_marker(line: At) -> bool {
    has_mark(line) && sort_of(line) == LineSort::Marker
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(HEAD_BYTES)]
}

/// Whether `text` says that something failed, and nothing of why.
pub(crate) fn is_last_words(text: &str) -> bool {
    // An HTTP status is a reason, where an exit code or a count is none.
    LAST_WORDS.is_match(text) && !(pattern!(r"\b[45]\d\d\W*$").is_match(text) && outside_kind(text).is_some())
}

/// The command, if the line is the echo of one.
pub(crate) fn echoed_command<'w>(line: At<'w>) -> Option<&'w str> {
    let text = line.text();
    // Buildkite opens a group with `+++ `.
    let traced = text
        .strip_prefix('+')
        .filter(|_| !(line.has_hidden_time() && text.starts_with("+++ ")))
        .map(|rest| rest.trim_start_matches('+'));
    let command = match traced.or_else(|| line.trimmed().strip_prefix('$')) {
        Some(rest) => rest.strip_prefix(' ')?,
        None => pattern!(r"^(?:(?:##)?\[command\]|##\[group\]Run |(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%] |(?:PS )?[A-Z]:\\[^>]*> ?|❯ )(.+)").group(text)?,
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
