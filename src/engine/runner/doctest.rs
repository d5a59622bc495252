//! doctest, the C++ test framework.
//!
//! ```text
//! TEST CASE:  a cart adds prices
//!
//! tests/cart.cpp:5: ERROR: CHECK( cart.total() == 250 ) is NOT correct!
//!   values: CHECK( 251 == 250 )
//! ```

use super::catch2::{crash, thrown_with, wrong_value};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["ERROR: "], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(r"^(\S.*?)[:(](\d+)\)?: (?:FATAL )?ERROR: (?:[A-Z_]+\( (.*) \) |test case )(.+)");
    let Some([file, line, expression, result]) = error.groups(at.text()) else { return };
    let mut above = at.above().take_while(|line| !line.text().starts_with("======"));
    let Some((header, name)) = above.find_map(|line| Some((line, line.text().strip_prefix("TEST CASE:")?))) else {
        return;
    };
    let notes = at.until(|line| line.indent() == 0);
    let mut found = if let Some(message) = pattern!(r#"^THREW exception: "?(.*?)"?$"#).group(result) {
        thrown_with(at, message)
    } else if let Some(signal) = result.strip_prefix("CRASHED: ") {
        crash(at, signal)
    } else {
        let values = notes.clone().find_map(|line| pattern!(r"^values: [A-Z_]+\( (.*) \)$").group(line.trimmed()));
        wrong_value(at, expression, values.unwrap_or_default(), result).location(location(file, line, ""))
    };
    found.cause.tool = found.cause.tool.replace("catch2", "doctest");
    out.failed_test(FailedTest::new(header, name).caused_by(found.details(notes)));
}
