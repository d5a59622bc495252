//! Node's own test runner, with its `spec` reporter. Its other default, TAP, is in `tap.rs`.
//!
//! ```text
//! ▶ cart
//!   ✖ adds prices (1.503275ms)
//!     AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
//! ```

use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["✖"], read };

fn read(at: At, out: &mut Events) {
    let Some([name, directive]) = pattern!(r"^✖ (.+) \([\d.]+ms\)( # .*)?$").groups(at.trimmed()) else { return };
    let block: Vec<At> = at.indented_block().collect();
    // With no error under it, this is a suite, or a test whose error is in the list at the end.
    let found = javascript::failure(&block).filter(|found| directive.is_empty() && !is_passed_on(&found.cause.message));
    let Some(found) = found else { return out.skip(at, block.last().copied().unwrap_or(at)) };
    // That list leaves out the suites.
    let listed = at.above().find(|line| line.trimmed() == at.trimmed()).unwrap_or(at);
    out.failed_test(FailedTest::new(at, within_suites(listed, "▶ ", name)).caused_by(found));
}

/// Whether an error only says that a file's process or a subtest failed.
pub(super) fn is_passed_on(message: &str) -> bool {
    pattern!(r"^'?(?:test failed|\d+ subtests? failed)'?$").is_match(message)
}

/// A test's name after those of its suites, which are the less indented lines above that start with `mark`.
pub(super) fn within_suites(test: At, mark: &str, name: &str) -> String {
    let (mut names, mut depth) = (vec![name], test.indent());
    for line in test.above() {
        if depth == 0 {
            break;
        } else if let Some(suite) = line.trimmed().strip_prefix(mark).filter(|_| line.indent() < depth) {
            names.push(suite);
            depth = line.indent();
        }
    }
    names.reverse();
    names.join(" > ")
}
