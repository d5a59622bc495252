//! Regular expressions that compile on first use. Their classes are ASCII, which keeps them small and quick.

mod guard;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use guard::Guard;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;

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
    guard: OnceLock<Box<Guard>>,
    regex: OnceLock<Box<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, is_list: false, guard: OnceLock::new(), regex: OnceLock::new() }
    }

    /// Matches where any line of `source` does. Blank lines and those that start with `# ` are comments.
    pub const fn list(source: &'static str) -> Self {
        Self { source, is_list: true, guard: OnceLock::new(), regex: OnceLock::new() }
    }

    fn expression(&self) -> Cow<'static, str> {
        if !self.is_list {
            return self.source.into();
        }
        let entries = self.source.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
        entries.map(|entry| format!("(?:{entry})")).collect::<Vec<_>>().join("|").into()
    }

    fn guard(&self) -> &Guard {
        self.guard.get_or_init(|| {
            let parsed = ParserBuilder::new().unicode(false).utf8(false).build().parse(&self.expression());
            Box::new(Guard::new(&parsed.expect("a test compiles every pattern")))
        })
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            Box::new(
                RegexBuilder::new(&self.expression()).unicode(false).build().expect("a test compiles every pattern"),
            )
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.guard().admits(text.as_bytes()) && self.regex().is_match(text.as_bytes())
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let found = self.guard().admits(text.as_bytes()).then(|| self.regex().find(text.as_bytes()))??;
        text.get(found.range()).map(|_| found.range())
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

    fn read(folder: &str) -> impl Iterator<Item = (std::path::PathBuf, &'static str)> {
        let entries = walkdir::WalkDir::new(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        paths.filter_map(|path| Some((path.clone(), &*std::fs::read_to_string(path).ok()?.leak())))
    }

    /// A pattern in a rare branch would otherwise first compile on a user's log.
    #[test]
    fn every_pattern_in_the_source_compiles_and_its_guard_admits_what_it_matches() {
        let literal =
            regex::Regex::new(r##"(?s)(?:pattern!|Pattern::(new|list))\(\s*r(?:#"(.*?)"#|"(.*?)")"##).unwrap();
        let mut patterns = Vec::new();
        for (path, source) in read("src/engine") {
            patterns.extend(path.extension().filter(|it| *it == "patterns").map(|_| Pattern::list(source)));
            for found in literal.captures_iter(source) {
                let make =
                    if found.get(1).is_some_and(|name| name.as_str() == "list") { Pattern::list } else { Pattern::new };
                patterns.push(make(found.get(2).or(found.get(3)).unwrap().as_str()));
            }
        }
        assert!(patterns.len() > 300, "only {} patterns were found", patterns.len());
        let lines: Vec<&str> =
            read("tests/fixtures/logs").flat_map(|(_, log)| log.lines()).step_by(9).map(str::trim).collect();
        for pattern in &patterns {
            let (regex, guard) = (pattern.regex(), pattern.guard());
            let refused = lines.iter().find(|line| !guard.admits(line.as_bytes()) && regex.is_match(line.as_bytes()));
            assert_eq!(refused, None, "{}", pattern.source);
        }
    }
}
