//! Karma, which names the browser before each failed test.
//!
//! ```text
//! Chrome Headless 120.0.6099 (Linux x86_64) cart adds prices FAILED
//!     Expected 351 to be 350.
//!         at UserContext.apply (src/cart.spec.ts:12:28)
//! ```

use super::mocha::expectation;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED", "Executed"], read };

fn read(at: At, out: &mut Events) {
    let result = pattern!(r"^[A-Z][\w ]* \d[\d.]* \([^()]+\)(?: (.+) FAILED$|: Executed \d+ of \d+)");
    let Some([name]) = result.groups(at.text()) else { return };
    if name.is_empty() {
        // The count is printed again after each test.
        return out.skip(at, at);
    }
    let block: Vec<At> = at.indented_block().collect();
    out.failed_test(FailedTest::new(at, name).caused_by(expectation(&block)));
}
