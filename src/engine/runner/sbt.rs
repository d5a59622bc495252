//! ScalaTest, MUnit and JUnit, as sbt shows them.
//!
//! ```text
//! [info] - adds prices *** FAILED ***
//! [info]   351 did not equal 350 (CartSpec.scala:12)
//! [error] Test shop.CartTest.addsPrices failed: java.lang.AssertionError: expected:<350> but was:<351>, took 0.01 sec
//! ```

use crate::engine::cause::jvm;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["FAILED ***", "ABORTED ***", "failed: ", "Exception", "Error"], read };

const MESSAGE_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(name) = pattern!(r"^(?:- )?([^*]+) \*\*\* (?:FAILED|ABORTED) \*\*\*").group(text) {
        let suite = at.above().take(200).find_map(|line| pattern!(r"^([A-Z]\w+):$").group(line.text()));
        let name = suite.map_or(name.to_owned(), |suite| format!("{suite} > {name}"));
        let first = at.next().filter(|line| line.indent() > at.indent());
        out.failed_test(
            FailedTest::new(at, name)
                .caused_by(first.and_then(|first| jvm::failure(first).or_else(|| check(at, first)))),
        );
    } else if let Some([name, remark]) =
        pattern!(r"^(?:Test |==> X )([\w$]+\.[\w$]+.*?)(?: failed:| +[\d.]+s) (.*?)(?:, took [\d.]+ sec)?$")
            .groups(text)
    {
        out.failed_test(FailedTest::new(at, name).remark(remark).caused_by(jvm::chain(at)));
    }
}

/// ScalaTest ends the message of a failed check with its place.
fn check(header: At, first: At) -> Option<Found> {
    let placed = pattern!(r" \((\S+\.scala:\d+)\)$");
    let message = header.until(|line| line.indent() <= header.indent()).take(MESSAGE_LINES);
    let place = message.clone().find_map(|line| placed.group(line.text()));
    let found = Found::new(first, "scalatest", Kind::Test, &placed.replace(first.trimmed(), ""));
    Some(found.location(parse_location(place?)).details(message.skip(1)))
}
