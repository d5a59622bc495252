//! A failed case of a report file, as `test_report` writes it out. Its text is read as the framework's console would be.
//!
//! ```text
//! <testcase name="shop.CartTest.addsPrices" verdict="failed">
//! java.lang.AssertionError: expected:<350> but was:<351>
//! ```

use super::{catch2, dotnet_test, gtest, phpunit, pytest};
use crate::engine::cause::{javascript, jvm};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength, parse_location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["verdict=", "failure", "error "], read };

static HEADING: Pattern = Pattern::new(r#"^<testcase name="(.*)" verdict="(failed|flaky)">$"#);

fn read(at: At, out: &mut Events) {
    if !at.text().contains('<') {
        return;
    }
    let Some([name, verdict]) = HEADING.groups(at.text()) else {
        return printed(at).into_iter().for_each(|test| out.failed_test(test));
    };
    let body: Vec<At> = at.below().take_while(|line| !HEADING.is_match(line.text())).collect();
    let name = phpunit::test_name(name);
    out.failed_test(FailedTest::new(at, &name).output(body.iter().copied()).caused_by(cause(&body)));
    if verdict == "flaky" {
        out.passed_test(body.last().copied().unwrap_or(at), &name);
    }
}

/// A report that was printed into a log is not transcribed. Its text is read as it stands, escapes and all.
fn printed(at: At) -> Option<FailedTest> {
    let tag = pattern!(r"(<(?:failure\b|error )[^<>]*>)").group(at.text())?;
    let is_case = |line: &At| line.text().contains("<testcase ");
    let header = std::iter::once(at).chain(at.previous()).find(is_case)?;
    let case = pattern!(r".*(<testcase [^<>]*[^/]>)").group(header.text())?;
    let name = pattern!(r#" name="([^"]*)""#).group(case)?;
    let class = pattern!(r#" classname="([^"]+)""#).group(case).filter(|class| !name.starts_with(class));
    let name = class.map_or(name.to_owned(), |class| format!("{class}.{name}"));
    let message = pattern!(r#" message="([^"]*)""#).group(tag).unwrap_or_default();
    let message = quick_xml::escape::unescape(message).unwrap_or(message.into());
    let is_last = |line: &At| pattern!(r"</(?:failure|error|testcase)>").is_match(line.text());
    let last = std::iter::once(at).chain(at.below()).find(is_last).filter(|_| !tag.ends_with("/>")).unwrap_or(at);
    let said = Found::new(at, "", Kind::Test, message.lines().next().unwrap_or_default()).strength(Strength::Message);
    let said = Some(said.details(at.through(last))).filter(|_| !message.is_empty());
    Some(FailedTest::new(header, name).output([at, last]).caused_by(said))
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
