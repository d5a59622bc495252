//! Catch2's console and compact reporters.
//!
//! ```text
//! -------------------------------------------------------------------------------
//! a cart adds prices
//! -------------------------------------------------------------------------------
//! tests/cart.cpp:11: FAILED:
//!   REQUIRE( cart.total() == 250 )
//! with expansion:
//!   251 == 250
//! ```

use super::prose::sentence;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED:", "failed: "], read };

const BLOCK_LINES: usize = 100;

fn read(at: At, out: &mut Events) {
    let checked = pattern!(r"^(\S.*?\.[ch]\w*)[:(](\d+)\)?: (?:FAILED:$|failed: (.+))");
    let Some([file, line, compact]) = checked.groups(at.text()) else { return };
    let mut found = if compact.is_empty() { console(at) } else { one_line(at, compact) };
    if found.cause.kind == Kind::Test {
        found = found.location(location(file, line, ""));
    }
    match title(at).filter(|_| compact.is_empty()) {
        // A crash may be explained by what the test printed before it.
        Some((_, name)) if found.cause.kind == Kind::Crash => out.cause(at, found.test(&name)),
        Some((header, name)) => {
            // Each check of a test stands under one heading, and the first is the cause.
            let is_later = header.through(at).any(|line| line.number < at.number && checked.is_match(line.text()));
            if is_later {
                out.skip(at, at.until(At::is_blank).take(BLOCK_LINES).last().unwrap_or(at));
            } else {
                out.failed_test(FailedTest::new(header, name).caused_by(found));
            }
        }
        None => out.cause(at, found),
    }
}

/// The first line of the heading above, and the test case with its sections, as the JUnit reporter names it.
fn title(at: At) -> Option<(At, String)> {
    let is_rule = |line: &At| line.text().starts_with("------------");
    let under = at.above().find(|line| line.text().starts_with("............"))?.above().take(3).find(is_rule)?;
    let mut names: Vec<At> = under.above().take(12).take_while(|line| !is_rule(line)).collect();
    names.reverse();
    Some((*names.first()?, names.iter().map(|line| line.trimmed()).collect::<Vec<_>>().join("/")))
}

/// The failure under a `FAILED:` line: the check, then parts that each have a heading.
pub(super) fn console(at: At) -> Found {
    let block = at.until(At::is_blank).take(BLOCK_LINES);
    let part = |heading: &str| {
        let heading = block.clone().find(|line| line.indent() == 0 && line.text().contains(heading))?;
        Some(sentence(heading.until(|line| line.indent() == 0).map(At::trimmed)))
    };
    let check = sentence(block.clone().take_while(|line| line.indent() > 0).map(At::trimmed));
    let expression = pattern!(r"^[A-Z_]+\( (.*) \)$").group(&check).unwrap_or(&check);
    let thrown = part("unexpected exception");
    let found = match (thrown, part("fatal error condition")) {
        (Some(message), _) => thrown_with(at, &message),
        (_, Some(signal)) => crash(at, &signal),
        _ => wrong_value(at, expression, &part("expansion").unwrap_or_default(), &part("message").unwrap_or_default()),
    };
    found.details(block)
}

fn one_line(at: At, said: &str) -> Found {
    if let Some(message) = pattern!(r"^unexpected exception with message: '(.*?)'(?:;|$)").group(said) {
        thrown_with(at, message)
    } else if let Some(signal) = pattern!(r"^fatal error condition with message: '(.*?)'").group(said) {
        crash(at, signal)
    } else {
        let parts = pattern!(r"^(.*?)(?: for: (.*?))?(?: with \d+ messages?: (.*))?$").groups(said);
        let [expression, expansion, message] = parts.unwrap_or_default();
        wrong_value(at, expression, expansion, message)
    }
}

pub(super) fn thrown_with(at: At, what: &str) -> Found {
    Found::new(at, "c++", Kind::Exception, what).class("C++ exception")
}

/// `signal` reads as `SIGSEGV - Segmentation violation signal`.
pub(super) fn crash(at: At, signal: &str) -> Found {
    let (class, meaning) = signal.split_once(" - ").unwrap_or((signal, ""));
    Found::new(at, "catch2", Kind::Crash, meaning).class(class).strength(Strength::Effect)
}

pub(super) fn wrong_value(at: At, expression: &str, expansion: &str, note: &str) -> Found {
    let message = match (expression, expansion) {
        ("", _) => note.to_owned(),
        (_, "") => format!("{expression} failed"),
        _ => format!("{expression} failed as {expansion}"),
    };
    let (actual, expected) = expansion.split_once(" == ").unwrap_or_default();
    Found::new(at, "catch2", Kind::Test, &message).expression(expression).values(expected, actual)
}
