//! Regular expressions that compile on first use. Their classes are ASCII, which keeps them small and quick.

mod backtrack;
mod bytes;
mod guard;
mod landmark;
pub(crate) mod list;
mod matcher;
mod program;
mod sieve;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use backtrack::UNSET;
use matcher::Matcher;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

/// The most groups that a pattern has, counting the match itself.
const GROUPS: usize = 10;
const MATCHES_NOTHING: &str = r"^[^\s\S]";
type Slots = [u32; 2 * GROUPS];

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
    matcher: OnceLock<Box<Matcher>>,
    /// Takes over where the matcher gives up, since its time is linear on any text.
    regex: OnceLock<Box<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, section: None, matcher: OnceLock::new(), regex: OnceLock::new() }
    }

    /// Matches where any rule of the list does. [`list`] gives its form.
    pub const fn list(source: &'static str) -> Self {
        Self::section(source, "")
    }

    /// The same, for the rules under one heading.
    pub const fn section(source: &'static str, heading: &'static str) -> Self {
        Self { source, section: Some(heading), matcher: OnceLock::new(), regex: OnceLock::new() }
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

    #[cold]
    fn compile(&self) -> &Matcher {
        self.matcher.get_or_init(|| Box::new(Matcher::new(&self.parse())))
    }

    #[cold]
    fn search_with_regex(&self, text: &str, from: usize, slots: &mut [u32]) -> bool {
        let compile = || RegexBuilder::new(&self.expression()).unicode(false).build();
        let regex = self.regex.get_or_init(|| Box::new(compile().expect("a test compiles every pattern")));
        let Some(groups) = regex.captures_at(text.as_bytes(), from) else { return false };
        for (index, slot) in slots.iter_mut().enumerate() {
            *slot = groups.get(index / 2).map_or(UNSET, |group| [group.start(), group.end()][index % 2] as u32);
        }
        true
    }

    /// Looks for the first match from `from` on. `slots` get its start and end, then those of each group.
    #[inline(never)]
    fn search(&self, text: &str, from: usize, slots: &mut [u32]) -> bool {
        let matcher = if let Some(matcher) = self.matcher.get() { matcher } else { self.compile() };
        matcher.guard.admits(text.as_bytes())
            && match matcher.search(text.as_bytes(), from, slots) {
                Some(is_match) => is_match,
                None => self.search_with_regex(text, from, slots),
            }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.search(text, 0, &mut [])
    }

    #[inline(always)]
    fn capture(&self, text: &str, from: usize) -> Option<Slots> {
        let mut slots = [0; _];
        if self.search(text, from, &mut slots) { Some(slots) } else { None }
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let found = span(&self.capture(text, 0)?, 0);
        text.get(found.clone()).map(|_| found)
    }

    /// The first `N` groups of the first match. One that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        let slots = self.capture(text, 0)?;
        Some(std::array::from_fn(|index| text.get(span(&slots, index + 1)).unwrap_or("")))
    }

    /// The first group that took part in the first match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        let slots = self.capture(text, 0)?;
        text.get(span(&slots, (1..GROUPS).find(|group| slots[2 * group] != UNSET)?))
    }

    /// Replaces every match; `$1` in `with` stands for a group.
    pub fn replace<'t>(&self, text: &'t str, with: &str) -> Cow<'t, str> {
        let (bytes, mut replaced, mut copied, mut from) = (text.as_bytes(), Vec::new(), 0, 0);
        while let Some(slots) = (from <= text.len()).then(|| self.capture(text, from)).flatten() {
            let found = span(&slots, 0);
            // No empty match touches the match before it.
            if from == 0 || found.end > copied {
                replaced.extend_from_slice(&bytes[copied..found.start]);
                expand(with, |group| bytes.get(span(&slots, group)).unwrap_or_default(), &mut replaced);
                copied = found.end;
            }
            from = found.end + usize::from(found.is_empty());
        }
        if from == 0 {
            return Cow::Borrowed(text);
        }
        replaced.extend_from_slice(&bytes[copied..]);
        Cow::Owned(String::from_utf8(replaced).unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into()))
    }
}

/// Where a group stands. For one that took no part, that is outside any text.
fn span(slots: &Slots, group: usize) -> Range<usize> {
    slots[2 * group] as usize..slots[2 * group + 1] as usize
}

fn expand<'t>(template: &str, group: impl Fn(usize) -> &'t [u8], out: &mut Vec<u8>) {
    let mut rest = template.as_bytes();
    loop {
        rest = match rest {
            [b'$', digit @ b'0'..=b'9', rest @ ..] => {
                out.extend_from_slice(group(usize::from(digit - b'0')));
                rest
            }
            [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
            [] => return,
        }
    }
}
