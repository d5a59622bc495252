//! Playwright Test. A test that passed on a retry is printed as a failure is, and listed as flaky at the end.
//!
//! ```text
//!   1) [chromium] › e2e/cart.spec.js:7:5 › cart › adds prices ──────────
//!
//!     Error: expect(received).toBe(expected)
//!
//!   1 flaky
//!     [chromium] › e2e/cart.spec.js:7:5 › cart › adds prices ───────────
//! ```

use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::finding::command::quoted;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["›", "tests found."], read };

fn read(at: At, out: &mut Events) {
    // Playwright says so too when a test file failed to load.
    if at.text() == "Error: No tests found."
        && at.previous_filled().is_some_and(|line| line.trimmed().starts_with("at "))
    {
        out.last_words(at, "playwright", Kind::Unknown);
        return out.skip(at, at.until(At::is_blank).take(2).last().unwrap_or(at));
    }
    let Some([number, place, name]) = title(at) else { return };
    if number.is_empty() {
        let count = at.above().find(|&line| title(line).is_none()).map_or("", At::trimmed);
        if count.ends_with(" flaky") {
            out.passed_test(at, name);
        }
        if count.ends_with(" flaky") || count.ends_with(" failed") {
            out.skip(at, at);
        }
        return;
    }
    let block = at.indented_block();
    let first_try = block
        .clone()
        .take_while(|line| !pattern!(r"^(?:Retry #\d+|attachment #\d+|Error Context:)").is_match(line.trimmed()));
    let first_try: Vec<At> = first_try.collect();
    let found =
        javascript::failure(&first_try).map(|found| found.reaching(block.filter(|line| !line.is_blank()).last()));
    out.failed_test(
        FailedTest::new(at, name).caused_by(found).command(Some(format!("playwright test {}", quoted(place)))),
    );
}

/// The number of the failure, the test's place and its name.
fn title<'w>(line: At<'w>) -> Option<[&'w str; 3]> {
    pattern!(r"^(\d+\) )?(?:\[[^\]]+\] › )?(\S+:\d+):\d+ › (.+?)(?: (?:─|=)*)?$").groups(line.trimmed())
}
