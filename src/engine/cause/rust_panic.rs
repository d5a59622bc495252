//! Rust panics, in today's form and in the quoted one of before 1.73.
//!
//! ```text
//! thread 'adds_up' panicked at src/cart.rs:21:5:
//! assertion `left == right` failed
//!   left: 3
//!  right: 4
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["panicked", "overflowed"], read };

/// How far below a panic its test may have its result.
const RESULT_LINES: usize = 300;
const JOIN_LINES: u64 = 6;

fn read(at: At, out: &mut Events) {
    if let Some(thread) = pattern!(r"thread '(.*)'(?: \(\d+\))? has overflowed its stack").group(at.text()) {
        let abort = at.next().filter(|line| line.text().contains("fatal runtime error"));
        return out.cause(
            at,
            Found::new(at, "signal", Kind::Crash, "").class("stack overflow").test(test_of(thread)).details(abort),
        );
    }
    let Some([thread, rest]) = pattern!(r"thread '(.*?)'(?: \(\d+\))? panicked at (.*)").groups(at.text()) else {
        return;
    };
    let is_end = |line: At| {
        line.is_blank()
            || pattern!(r"^(?:stack backtrace:|note: (?i:run with)|thread '|test \S+ \.\.\. |FAILED$|ok$|error: )")
                .is_match(line.trimmed())
    };
    // Build scripts start their message with a line break.
    let above_message =
        at.next().filter(|line| rest.ends_with(':') && line.is_blank() && line.next().is_some_and(|it| !is_end(it)));
    let lines: Vec<At> = above_message.unwrap_or(at).until(is_end).take(40).collect();
    let old_place = pattern!(r"', (\S+:\d+(?::\d+)?)$");
    let (message, place) = match rest.strip_prefix('\'') {
        Some(quoted) => (
            old_place.find(quoted).map_or(quoted, |place| &quoted[..place.start]),
            std::iter::once(&at).chain(&lines).find_map(|line| old_place.group(line.text())).unwrap_or_default(),
        ),
        None => (lines.first().map_or("", |line| line.trimmed()), rest.trim_end_matches(':')),
    };
    let starts_below = rest == "'" || above_message.is_some();
    let message = if rest == "'" { lines.first().map_or("", |line| line.trimmed()) } else { message };
    let place = parse_location(place);
    let test = test_of(thread);
    let is_check = message.starts_with("assertion ");
    let found = if is_check {
        let in_test = !test.is_empty() && place.as_ref().is_some_and(|place| is_in_test(&place.file, test));
        let value = |side| lines.iter().find_map(|line| line.trimmed().strip_prefix(side)).unwrap_or_default();
        let found = Found::new(at, "rust", if in_test { Kind::Test } else { Kind::Assertion }, message);
        let (expected, actual) = (value("right: "), value("left: "));
        let comparison =
            pattern!(r"^assertion (?:`left (..) right` failed|failed: `\(left (..) right\)`)$").group(message);
        match comparison {
            // With no message of its own, only what it expects tells a check from the next one.
            Some(operator) => found.message(&format!("{message}: left is {actual}, right is {expected}")).expression(
                &format!("left {operator} {}", pattern!(r"0x[0-9a-f]{6,}|/[\w./-]+/").replace(expected, "")),
            ),
            None => found.expression(
                message.strip_prefix("assertion failed: ").filter(|it| !it.starts_with('`')).unwrap_or_default(),
            ),
        }
        .values(expected, actual)
    } else {
        let mut found = Found::new(at, "rust", Kind::Crash, message).class("panic");
        found.formerly.message = starts_below.then(String::new);
        match origin(lines.last().copied().unwrap_or(at)) {
            Some(origin) => {
                let said = pattern!(r"^\d+: |', \S+:\d+$").replace(origin.trimmed(), "");
                found.formerly.message = Some(found.cause.message.clone());
                found.message(&format!("{message}: {said}")).details([origin])
            }
            None => found,
        }
    };
    let last = lines.last().copied().unwrap_or(at);
    let stack = last
        .next_filled()
        .filter(|line| line.trimmed() == "stack backtrace:")
        .map(stack::rust::read)
        .unwrap_or_default();
    let note = stack.end.unwrap_or(last).next().filter(|line| line.trimmed().starts_with("note: "));
    let mut found = found.location(place).test(test).details(lines).stack(stack).reaching(note);
    if passes(at, test) {
        found.is_warning = true;
        found.strength = Strength::Logged;
    }
    // Joining a thread that panicked only passes its panic on.
    let is_join = message.ends_with(": Any { .. }");
    out.cause(at, if is_join { found.follows_within(JOIN_LINES) } else { found });
}

/// The last of the causes that an unwrapped `anyhow` error lists under its message.
fn origin(message_end: At) -> Option<At> {
    let heading = message_end.next_filled().filter(|line| line.trimmed() == "Caused by:")?;
    heading.until(|line| line.indent() <= heading.indent()).last()
}

/// Whether the test goes on to pass, as one that should panic does. Its panic shows when output is not captured.
fn passes(at: At, test: &str) -> bool {
    let result = pattern!(r"^(?:test (\S+)(?: - should panic)? \.\.\. )?(ok|FAILED)$");
    let rest = at.until(|line| line.trimmed().starts_with("test result: ") || line.trimmed() == "failures:");
    let mut results = rest.take(RESULT_LINES).filter_map(|line| result.groups(line.trimmed()));
    // With one thread the name comes before the test's output, and the result alone after it.
    let has_begun =
        || at.above().take(RESULT_LINES).any(|line| line.text().starts_with("test ") && line.text().contains(" ..."));
    results
        .find(|[name, _]| name.is_empty() || *name == test)
        .is_some_and(|[name, result]| result == "ok" && (!name.is_empty() || has_begun()))
}

/// The test harness names each thread after its test.
fn test_of(thread: &str) -> &str {
    if thread == "main" || thread.contains(['<', '-', ' ']) { "" } else { thread }
}

/// Whether a file holds the test itself, as far as its path shows.
fn is_in_test(file: &str, test: &str) -> bool {
    let mut parts = file.trim_end_matches(".rs").rsplit(['/', '\\']).filter(|part| *part != "mod");
    let module = parts.next().unwrap_or_default();
    file.contains("test")
        || test.split("::").any(|part| part == module)
        || (test.starts_with("test") && matches!(module, "lib" | "main"))
}
