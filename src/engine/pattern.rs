//! Regular expressions that compile on first use. Their classes are ASCII, which keeps them small and quick.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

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
    is_list: bool,
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, is_list: false, regex: OnceLock::new() }
    }

    /// Matches where any line of `source` does. Blank lines and those that start with `# ` are comments.
    pub const fn list(source: &'static str) -> Self {
        Self { source, is_list: true, regex: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let source = if self.is_list {
                let entries = self.source.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
                entries.map(|entry| format!("(?:{entry})")).collect::<Vec<_>>().join("|")
            } else {
                self.source.to_owned()
            };
            RegexBuilder::new(&source).unicode(false).build().expect("a test compiles every pattern")
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.regex().find(text.as_bytes()).map(|found| found.range()).filter(|range| text.get(range.clone()).is_some())
    }

    /// The first `N` groups of the first match. One that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        // Most lines do not match, and saying so takes a quicker engine than capturing does.
        if !self.is_match(text) {
            return None;
        }
        let captures = self.regex().captures(text.as_bytes())?;
        let group = |index: usize| captures.get(index + 1).and_then(|group| text.get(group.range())).unwrap_or("");
        Some(std::array::from_fn(group))
    }

    /// The first group that took part in the first match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        if !self.is_match(text) {
            return None;
        }
        text.get(self.regex().captures(text.as_bytes())?.iter().skip(1).flatten().next()?.range())
    }

    /// Replaces every match; `$1` in `with` stands for a group.
    pub fn replace<'t>(&self, text: &'t str, with: &str) -> Cow<'t, str> {
        if !self.is_match(text) {
            return Cow::Borrowed(text);
        }
        Cow::Owned(String::from_utf8_lossy(&self.regex().replace_all(text.as_bytes(), with.as_bytes())).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pattern in a rare branch would otherwise first compile on a user's log.
    #[test]
    fn every_pattern_in_the_source_compiles() {
        let literal = regex::Regex::new(r##"(?s)(?:pattern!|Pattern::new)\(\s*r(?:#"(.*?)"#|"(.*?)")"##).unwrap();
        let mut compiled = 0;
        for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine")) {
            let path = entry.unwrap().into_path();
            let Ok(source) = std::fs::read_to_string(&path) else { continue };
            let source: &'static str = source.leak();
            if path.extension().is_some_and(|extension| extension == "patterns") {
                Pattern::list(source).regex();
            }
            for found in literal.captures_iter(source) {
                Pattern::new(found.get(1).or(found.get(2)).unwrap().as_str()).regex();
                compiled += 1;
            }
        }
        assert!(compiled > 50, "only {compiled} patterns were found");
    }
}
