//! Regular expressions that compile on first use. Their classes are ASCII, which keeps them small and quick.

mod compiled;
mod guard;
pub(crate) mod list;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::OnceLock;

use compiled::Compiled;
use guard::Guard;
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
    /// Set only once a text has passed the guard, which in a short log few do.
    compiled: OnceLock<Compiled>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, section: None, guard: OnceLock::new(), compiled: OnceLock::new() }
    }

    /// Matches where any rule of the list does. [`list`] gives its form.
    pub const fn list(source: &'static str) -> Self {
        Self::section(source, "")
    }

    /// The same, for the rules under one heading.
    pub const fn section(source: &'static str, heading: &'static str) -> Self {
        Self { source, section: Some(heading), guard: OnceLock::new(), compiled: OnceLock::new() }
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

    /// `None` if the text cannot match.
    fn compiled_for(&self, text: &str) -> Option<&Compiled> {
        // Not kept, as all of them would take 8 MB. The long lists pass their first text, and so are parsed once.
        let parsed = LazyCell::new(|| self.parse());
        let guard = self.guard.get_or_init(|| Guard::new(&parsed));
        guard.admits(text.as_bytes()).then(|| self.compiled.get_or_init(|| Compiled::new(&parsed)))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled_for(text).is_some_and(|compiled| compiled.is_match(text))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let found = self.compiled_for(text)?.find(text)?.range();
        text.get(found.clone()).map(|_| found)
    }

    /// The first `N` groups of the first match. One that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        self.compiled_for(text)?.capture(text, |groups| {
            let group = |index| text.get(groups.get_group(index + 1)?.range());
            Some(std::array::from_fn(|index| group(index).unwrap_or("")))
        })
    }

    /// The first group that took part in the first match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.compiled_for(text)?.capture(text, |groups| text.get(groups.iter().skip(1).flatten().next()?.range()))
    }

    /// Replaces every match; `$1` in `with` stands for a group.
    pub fn replace<'t>(&self, text: &'t str, with: &str) -> Cow<'t, str> {
        let replaced = self.compiled_for(text).and_then(|compiled| compiled.replace(text, with));
        replaced.map_or(text.into(), |replaced| String::from_utf8_lossy(&replaced).into_owned().into())
    }
}
