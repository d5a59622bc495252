//! Ruff's full output. No word marks a violation, so they are found from the count under them.
//!
//! ```text
//! F821 Undefined name `offset`
//!   --> shop/cart.py:25:18
//!
//! Found 2 errors.
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

fn read(at: At, out: &mut Events) {
    let count = pattern!(r"^Found (\d+) errors?(?:\.| \(\d+ fixed, [1-9]\d* remaining\)\.)$");
    let Some(count) = at.text().starts_with("Found ").then(|| count.group(at.text())?.parse().ok()).flatten() else {
        return;
    };
    let mut violations: Vec<Found> = at.above().filter_map(violation).take(count).collect();
    if !violations.is_empty() {
        while let Some(found) = violations.pop() {
            diagnostic::report(at, found, out);
        }
        out.summary(at, Outcome::Failed);
        out.claim(at);
    }
}

fn violation(arrow: At) -> Option<Found> {
    let place = arrow.trimmed().strip_prefix("--> ")?;
    let at = arrow.previous()?;
    let [rule, message] = pattern!(r"^([A-Z]+\d+|invalid-syntax):? (?:\[\*\] )?(.+)").groups(at.text())?;
    let found = Found::new(at, "linter", Kind::Lint, message).class(rule).location(parse_location(place));
    Some(found.details(at.until(At::is_blank)))
}
