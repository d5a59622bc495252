//! Rust panics, in today's form and in the quoted one of before 1.73.
//!
//! ```text
//! thread 'adds_up' panicked at src/cart.rs:21:5:
//! assertion `left == right` failed
//!   left: 3
//!  right: 4
//! ```

use crate::engine::assemble::{Detector, Findings};
use crate::engine::finding::{Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["panicked", "overflowed"], read };

fn read(at: At, out: &mut Findings) {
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
    let lines: Vec<At> = at.until(is_end).take(40).collect();
    let old_place = pattern!(r"', (\S+:\d+(?::\d+)?)$");
    let (message, place) = match rest.strip_prefix('\'') {
        Some(quoted) => (
            old_place.find(quoted).map_or(quoted, |place| &quoted[..place.start]),
            std::iter::once(&at).chain(&lines).find_map(|line| old_place.group(line.text())).unwrap_or_default(),
        ),
        None => (lines.first().map_or("", |line| line.trimmed()), rest.trim_end_matches(':')),
    };
    let place = parse_location(place);
    let test = test_of(thread);
    let is_check = message.starts_with("assertion ");
    let found = if is_check {
        let in_test = !test.is_empty() && place.as_ref().is_some_and(|place| is_in_test(&place.file, test));
        let value = |side| lines.iter().find_map(|line| line.trimmed().strip_prefix(side)).unwrap_or_default();
        let found = Found::new(at, "rust", if in_test { Kind::Test } else { Kind::Assertion }, message);
        found
            .expression(message.strip_prefix("assertion failed: ").unwrap_or_default())
            .values(value("right: "), value("left: "))
    } else {
        Found::new(at, "rust", Kind::Crash, message).class("panic")
    };
    let last = lines.last().copied().unwrap_or(at);
    let stack = last
        .next_filled()
        .filter(|line| line.trimmed() == "stack backtrace:")
        .map(stack::rust::read)
        .unwrap_or_default();
    let note = stack.end.unwrap_or(last).next().filter(|line| line.trimmed().starts_with("note: "));
    out.cause(at, found.location(place).test(test).details(lines).stack(stack).reaching(note));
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
