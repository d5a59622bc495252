//! A line as the detectors read it. Unlike a [`super::Line`] it owns nothing, so a million cost no allocations.

use bumpalo::Bump;

use super::escape::{self, Screen};
use super::learnt::LearntPrefix;
use super::line::{is_marker_line, lossy, settle};
use super::prefix::{self, Level, Prefix};
use super::time::Time;
use crate::engine::rules::ToolRules;

pub(crate) struct Cleaned<'a> {
    visible: &'a str,
    /// The tool's own text, with and without its indentation.
    pub(super) text: &'a str,
    pub(super) trimmed: &'a str,
    prefix: Prefix,
    markers: &'a [&'a str],
    has_hidden_time: bool,
    is_code_span: bool,
    is_noise: bool,
}

impl<'a> Cleaned<'a> {
    /// Cleans a raw line, given without its `\n`. `screen` is only room to work in.
    pub(super) fn new(
        raw: &'a [u8],
        learnt: Option<&LearntPrefix>,
        rules: Option<&ToolRules>,
        screen: &mut Screen,
        arena: &'a Bump,
    ) -> &'a Self {
        let raw = if let [line @ .., b'\r'] = raw { line } else { raw };
        let survey = escape::survey(raw);
        let (mut markers, mut stamp): (&[&str], _) = (&[], None);
        let visible = if !survey.has_control
            && !is_marker_line(raw)
            && let Ok(plain) = simdutf8::basic::from_utf8(raw)
        {
            plain
        } else {
            screen.draw(raw, false);
            let mut all = bumpalo::collections::Vec::new_in(arena);
            settle(screen, survey.has_tab, &mut |marker| all.push(&*arena.alloc_str(&lossy(marker))));
            (markers, stamp) = (all.into_bump_slice(), screen.stamp);
            arena.alloc_str(&lossy(&screen.text))
        };
        let taught = rules.and_then(|rules| prefix::peel_taught(rules, visible, survey.has_tab));
        let mut prefix = taught.unwrap_or_else(|| prefix::peel_with(learnt, visible.as_bytes(), survey.has_tab));
        if let Some(ms) = stamp {
            prefix.time = Some(Time { ms, dated: true });
        }
        let text = visible[prefix.end..].trim_ascii_end();
        let span = text.starts_with('`').then(|| code_span(text)).flatten();
        let (text, is_code_span) = (span.unwrap_or(text), span.is_some());
        let (trimmed, has_hidden_time) = (text.trim_ascii_start(), stamp.is_some());
        let line = arena.alloc(Self {
            visible,
            text,
            trimmed,
            prefix,
            markers,
            has_hidden_time,
            is_code_span,
            is_noise: false,
        });
        line.is_noise = rules.is_some_and(|rules| line.readings().any(|text| rules.is_noise(text.trim_ascii_start())));
        line
    }

    /// The texts that a team's rule may have been written for: the tool's own, and that with more and more of its
    /// prefix. What looks like a container's name may be the tool's. A time is never in them, as it looks like a place.
    pub fn readings(&self) -> impl Iterator<Item = &'a str> {
        let visible = self.visible.trim_ascii_end();
        let is_time = |word: &str| word.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b':', b'0'..=b'9']));
        let words =
            self.visible[..self.prefix.end].split_inclusive([' ', '\t']).rev().take_while(move |word| !is_time(word));
        let starts = words.scan(self.prefix.end, |start, word| {
            *start -= word.len();
            Some(*start)
        });
        std::iter::once(self.text).chain(starts.filter_map(move |start| visible.get(start..)))
    }

    /// The text with the prefix before it that no rule knows, if it has one.
    pub fn with_learnt_prefix(&self) -> Option<&'a str> {
        Some(self.visible[self.prefix.learnt?..].trim_ascii())
    }

    /// All that a terminal would show, prefixes too.
    pub fn visible(&self) -> &'a str {
        self.visible
    }

    /// What a CI service put before the line: timestamps, job names, container names.
    pub fn prefix(&self) -> &'a str {
        &self.visible[..self.prefix.hidden]
    }

    /// The line without its CI prefix, as a reader wants it. Quote marks and a level such as `[ERROR]` stay.
    pub fn shown(&self) -> &'a str {
        self.visible[self.prefix.hidden..].trim_ascii_end()
    }

    /// How many `>` stood before the text. Some tools print one, so compare it with a neighbour's.
    pub fn quotes(&self) -> u8 {
        self.prefix.quotes
    }

    pub fn level(&self) -> Option<Level> {
        self.prefix.level
    }

    /// The outermost timestamp.
    pub fn time(&self) -> Option<Time> {
        self.prefix.time
    }

    /// Whether its time came in an escape sequence, as only Buildkite's does.
    pub fn has_hidden_time(&self) -> bool {
        self.has_hidden_time
    }

    /// Whether someone marked the whole line as code, with backticks that are no part of its text.
    pub fn is_code_span(&self) -> bool {
        self.is_code_span
    }

    /// Whether a team's rule says that it is never a cause.
    pub fn is_noise(&self) -> bool {
        self.is_noise
    }

    /// How many timestamps stood before the text.
    pub fn stamps(&self) -> u8 {
        self.prefix.stamps
    }

    /// Equal for lines of one job, container or build stage, where several interleave.
    pub fn stream(&self) -> u64 {
        self.prefix.stream
    }

    /// The section markers that the line carried out of sight.
    pub fn markers(&self) -> &'a [&'a str] {
        self.markers
    }
}

/// What stands inside the backticks that open a line, if they close at its end or on a later line.
fn code_span(text: &str) -> Option<&str> {
    let inside = text.trim_start_matches('`');
    let marks = &text[..text.len() - inside.len()];
    let closed = inside.strip_suffix(marks);
    let inside = closed.unwrap_or(inside);
    // A fence may name its language, and old tools quote a name `so'.
    let is_text = inside.trim().contains(' ') && (closed.is_some() || marks.len() > 1 || !inside.contains('\''));
    (is_text && !inside.contains(marks)).then(|| inside.trim_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_section_markers_out_of_sight() {
        let (screen, arena) = (&mut Screen::default(), &Bump::new());
        let line = Cleaned::new(b"section_end:1:a\r\x1b[0Ksection_start:2:b\r\x1b[0KBuild", None, None, screen, arena);
        assert_eq!((line.markers(), line.text), (&["section_end:1:a", "section_start:2:b"][..], "Build"));
        assert_eq!(Cleaned::new(b"travis_fold:end:install\r\x1b[0K", None, None, screen, arena).text, "");
    }
}
