//! Regular expressions that compile on first use. Their classes are ASCII, which keeps them small and quick.

mod guard;
pub(crate) mod list;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use guard::Guard;
use regex::bytes::{Captures, Match, Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

const MATCHES_NOTHING: &str = r"^[^\s\S]";

/// A `&'static Pattern` from one regular expression.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: $crate::engine::pattern::Pattern = $crate::engine::pattern::Pattern::new($source);
        &PATTERN
    }};
}
pub(crate) use pattern;

pub(crate) struct Pattern {
    source: &'static str,
    /// The part of a list that it is made of. `None` if the source is one expression.
    section: Option<&'static str>,
    guard: OnceLock<Guard>,
    /// Compiled only once a text has passed the guard, which in a short log few do.
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, section: None, guard: OnceLock::new(), regex: OnceLock::new() }
    }

    /// Matches where any rule of the list does. [`list`] gives its form.
    pub const fn list(source: &'static str) -> Self {
        Self::section(source, "")
    }

    /// The same, for the rules under one heading.
    pub const fn section(source: &'static str, heading: &'static str) -> Self {
        Self { source, section: Some(heading), guard: OnceLock::new(), regex: OnceLock::new() }
    }

    fn expression(&self) -> Cow<'static, str> {
        let Some(section) = self.section else { return self.source.into() };
        let rules = list::rules(self.source).into_iter().filter(|rule| rule.section == section);
        let rules: Vec<_> = rules.map(|rule| format!("(?:{})", rule.expression)).collect();
        if rules.is_empty() { MATCHES_NOTHING.into() } else { rules.join("|").into() }
    }

    fn parse(&self) -> Hir {
        let parsed = ParserBuilder::new().unicode(false).utf8(false).build().parse(&self.expression());
        parsed.expect("a test compiles every pattern")
    }

    fn compile(&self) -> Regex {
        RegexBuilder::new(&self.expression()).unicode(false).build().expect("a test compiles every pattern")
    }

    /// `None` if the text cannot match.
    fn regex_for(&self, text: &str) -> Option<&Regex> {
        let guard = self.guard.get_or_init(|| Guard::new(&self.parse()));
        guard.admits(text.as_bytes()).then(|| self.regex.get_or_init(|| self.compile()))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex_for(text).is_some_and(|regex| regex.is_match(text.as_bytes()))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let found = self.regex_for(text)?.find(text.as_bytes())?.range();
        text.get(found.clone()).map(|_| found)
    }

    fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.regex_for(text)?.captures(text.as_bytes())
    }

    /// The first `N` groups of the first match. One that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        let groups = self.captures(text)?;
        Some(std::array::from_fn(|index| groups.get(index + 1).and_then(|group| part(text, group)).unwrap_or("")))
    }

    /// The first group that took part in the first match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        part(text, self.captures(text)?.iter().skip(1).flatten().next()?)
    }

    /// Replaces every match; `$1` in `with` stands for a group.
    pub fn replace<'t>(&self, text: &'t str, with: &str) -> Cow<'t, str> {
        match self.regex_for(text).map(|regex| regex.replace_all(text.as_bytes(), with.as_bytes())) {
            Some(Cow::Owned(replaced)) => String::from_utf8_lossy(&replaced).into_owned().into(),
            _ => text.into(),
        }
    }
}

/// `None` if the group starts or ends inside a character.
fn part<'t>(text: &'t str, group: Match) -> Option<&'t str> {
    text.get(group.range())
}
