//! A regular expression that a team wrote, in JavaScript's dialect. The time that it may take on a line is bounded.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use fancy_regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use super::{GaveUp, RuleError};
use crate::limits::{EXPRESSION_BYTES, EXPRESSION_OVERRUNS, EXPRESSION_STEPS};
use crate::report::format::clip;

#[derive(Debug)]
pub(super) struct Expression {
    regex: Regex,
    place: String,
    /// The lines on which it ran out of steps.
    overruns: AtomicU32,
}

impl Expression {
    /// `value` stands at `place` in `file`.
    pub fn new(value: &Value, place: &str, file: &str) -> Result<Self, RuleError> {
        let source = value.as_str().filter(|source| !source.is_empty());
        let source = source.ok_or_else(|| RuleError::new(place, "give a regular expression, as a string"))?;
        let line = file.find(&value.to_string()).map(|at| file[..at].matches('\n').count() + 1);
        let place = line.map_or_else(|| place.to_owned(), |line| format!("line {line}, {place}"));
        let mut builder = RegexBuilder::new(&translate(source));
        builder.backtrack_limit(EXPRESSION_STEPS).delegate_size_limit(EXPRESSION_BYTES);
        match builder.build() {
            Ok(regex) => Ok(Self { regex, place, overruns: AtomicU32::new(0) }),
            Err(error) => {
                Err(RuleError::new(place, format!("`{}` cannot be used: {}", clip(source, 120), reason(&error))))
            }
        }
    }

    /// How many groups it has, with the whole match as group 0.
    pub fn groups(&self) -> usize {
        self.regex.captures_len()
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t, str>> {
        // Most lines do not match, which is quicker to tell than where.
        let found = || if self.regex.is_match(text)? { self.regex.captures(text) } else { Ok(None) };
        self.bounded(found).ok()?
    }

    /// Each match's first group, or the whole match if there is no group.
    pub fn ranges(&self, text: &str) -> Result<Vec<Range<usize>>, GaveUp> {
        let all: Vec<_> = self.bounded(|| self.regex.captures_iter(text).collect())?;
        let group = usize::from(self.groups() > 1);
        Ok(all.iter().filter_map(|found| Some(found.get(group)?.range())).filter(|range| !range.is_empty()).collect())
    }

    fn bounded<T>(&self, search: impl FnOnce() -> fancy_regex::Result<T>) -> Result<T, GaveUp> {
        if self.overruns.load(Ordering::Relaxed) >= EXPRESSION_OVERRUNS {
            return Err(GaveUp);
        }
        search().map_err(|_| {
            self.overruns.fetch_add(1, Ordering::Relaxed);
            GaveUp
        })
    }

    pub fn note(&self) -> Option<String> {
        let fate = match self.overruns.load(Ordering::Relaxed) {
            0 => return None,
            1..EXPRESSION_OVERRUNS => "gave up on some lines",
            _ => "was switched off",
        };
        Some(format!(
            "The rule at {} took too long and {fate}. Write it without a lookaround or a backreference.",
            self.place
        ))
    }
}

/// A position in the library's message would be one in the translation, which the user never wrote.
fn reason(error: &fancy_regex::Error) -> String {
    use fancy_regex::{CompileError, Error};
    match error {
        Error::ParseError(_, error) => error.to_string().to_lowercase(),
        Error::CompileError(error) => match &**error {
            CompileError::InnerError(error) if error.size_limit().is_some() => {
                "it is too large; use `+` or `*` for a long count".to_owned()
            }
            CompileError::InnerError(error) => {
                let whole = error.syntax_error().map_or_else(|| error.to_string(), ToString::to_string);
                whole.rsplit("error: ").next().unwrap_or_default().to_owned()
            }
            error => error.to_string(),
        },
        error => error.to_string(),
    }
}

/// Respells what JavaScript reads otherwise: its classes are ASCII, and any mark may be escaped or stand in a class.
fn translate(source: &str) -> String {
    let (mut out, mut in_class, mut letters) = (String::new(), false, source.chars().peekable());
    let mut follows_set = false;
    while let Some(letter) = letters.next() {
        let was_set = std::mem::take(&mut follows_set);
        match letter {
            '\\' => match letters.next() {
                Some(set @ ('w' | 'd' | 'W' | 'D' | 's' | 'S')) => {
                    follows_set = true;
                    out += match set {
                        'w' => "[0-9A-Za-z_]",
                        'W' => "[^0-9A-Za-z_]",
                        'd' => "[0-9]",
                        'D' => "[^0-9]",
                        's' => r"\s",
                        _ => r"\S",
                    };
                }
                Some(mark @ ('<' | '>')) => out.push(mark),
                Some(other) if !other.is_ascii() => out.push(other),
                other => out.extend(['\\'].into_iter().chain(other)),
            },
            '[' if !in_class && letters.clone().take(2).eq(['^', ']']) => {
                letters.nth(1);
                out += "(?s:.)";
            }
            '[' if !in_class => {
                in_class = true;
                out.push(letter);
            }
            // A hyphen beside a set makes no range.
            '-' if in_class && (was_set || is_set(letters.clone())) => out += r"\-",
            '[' | '&' | '~' if in_class => out.extend(['\\', letter]),
            _ => {
                in_class &= letter != ']';
                out.push(letter);
            }
        }
    }
    out
}

fn is_set(mut rest: impl Iterator<Item = char>) -> bool {
    rest.next() == Some('\\') && rest.next().is_some_and(|letter| "wdsWDS".contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(source: &str, text: &str) -> Option<String> {
        let expression = Expression::new(&source.into(), "here", "").unwrap();
        expression.captures(text).map(|found| found[0].to_owned())
    }

    #[test]
    fn reads_javascripts_dialect() {
        for (source, text, found) in [
            (r"\d+\>", "12> a", "12>"),
            (r"\<\w+", "a <b", "<b"),
            (r"[\w-.]+", "é a-b.c", "a-b.c"),
            (r"[.-\d]+", "x1-2.", "1-2."),
            (r"[[\]&~]+", "a[&]", "[&]"),
            (r#"\"(.*)\"\,\ \/\'"#, r#""a", /'"#, r#""a", /'"#),
            (r"a{b}", "a{b}", "a{b}"),
            (r"a[^]b", "a-b", "a-b"),
            (r"\u001b\[\d+m", "\x1b[31m", "\x1b[31m"),
            (r"^(?!note)(\w+): \1", "bad: bad", "bad: bad"),
            (r"(?<file>\S+)\b:", "a.c:", "a.c:"),
        ] {
            assert_eq!(finds(source, text).as_deref(), Some(found), "{source}");
        }
        assert_eq!(finds(r"^(?!note)\w+: ", "note: fine"), None);
    }

    #[test]
    fn one_that_takes_too_long_gives_up_and_then_is_switched_off() {
        let expression = Expression::new(&r"^(a|a|aa)+(?=b)\1c".into(), "noise[0]", "").unwrap();
        assert!(expression.captures(&"a".repeat(80)).is_none());
        assert!(expression.note().unwrap().contains("noise[0] took too long and gave up"));
        (0..EXPRESSION_OVERRUNS).for_each(|_| drop(expression.captures(&"a".repeat(80))));
        assert!(expression.note().unwrap().contains("switched off"));
    }
}
