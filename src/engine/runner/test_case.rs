//! A failed case of a report file, as `test_report` writes it out. Its text is read as the framework's console would be.
//!
//! ```text
//! <testcase name="shop.CartTest.addsPrices" verdict="failed">
//! java.lang.AssertionError: expected:<350> but was:<351>
//! ```

use super::{catch2, dotnet_test, gtest, phpunit, pytest};
use crate::engine::assemble::{Detector, Findings};
use crate::engine::cause::{javascript, jvm};
use crate::engine::finding::{FailedTest, Found, parse_location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::stack;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["verdict="], read };

static HEADING: Pattern = Pattern::new(r#"^<testcase name="(.*)" verdict="(failed|flaky)">$"#);

fn read(at: At, out: &mut Findings) {
    let Some([name, verdict]) = HEADING.groups(at.text()) else { return };
    let body: Vec<At> = at.below().take_while(|line| !HEADING.is_match(line.text())).collect();
    let name = phpunit::test_name(name);
    out.failed_test(FailedTest::new(at, &name).output(body.iter().copied()).caused_by(cause(&body)));
    if verdict == "flaky" {
        out.passed_test(body.last().copied().unwrap_or(at), &name);
    }
}

/// The cause, where a framework's own detector would need the console's headings to find it.
fn cause(body: &[At]) -> Option<Found> {
    let first = *body.first()?;
    let find = |is_wanted: &dyn Fn(&str) -> bool| body.iter().position(|line| is_wanted(line.trimmed()));
    if find(&|text| text.starts_with("E ")).is_some() {
        pytest::first_exception(body.iter().copied())
    } else if pattern!(r"^(?:\S+\.[ch]\w*:\d+|unknown file)$").is_match(first.text()) {
        Some(gtest::check(first, "").location(parse_location(first.text()).filter(|place| place.line.is_some())))
    } else if let Some(index) = find(&|text| text == "FAILED:") {
        Some(catch2::console(body[index]))
    } else if find(&|text| pattern!(r"^\S+\.phpt?:\d+$").is_match(text)).is_some() {
        phpunit::cause(&body[usize::from(pattern!(r"^[\w\\]+::\w").is_match(first.text()))..])
    } else if find(&|text| pattern!(r"^(?:at|❯) .*:\d+:\d+\)?$").is_match(text)).is_some() {
        // Mocha repeats the message above the error.
        javascript::failure(&body[find(&|text| javascript::statement(text).is_some()).unwrap_or(0)..])
    } else if find(&stack::jvm::is_frame).is_some() {
        body.iter().take(4).find_map(|&line| jvm::failure(line))
    } else if find(&|text| stack::dotnet::frame(text).is_some()).is_some() {
        Some(dotnet_test::failure(first))
    } else {
        None
    }
}
