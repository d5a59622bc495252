//! XCTest on Apple's systems and on Linux, also as xcpretty and xcbeautify show it; and Swift Testing.
//!
//! ```text
//! CartTests.swift:12: error: -[ShopTests.CartTests testTotal] : XCTAssertEqual failed: ("351") is not equal to ("350")
//! Test Case '-[ShopTests.CartTests testTotal]' failed (0.052 seconds).
//! ✘ Test addsPrices() recorded an issue at CartTests.swift:11:5: Expectation failed: (cart.total() → 351) == 350
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, location, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["error: ", "Test Case '", "Test case '", "recorded an issue", "✗", "✖", "unexpected)"],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let check = pattern!(r"^(.+?):(\d+): error: (-\[\S+ .+?\]|\w+\.\w+) : (.*?)(?: -)?$");
    let issue =
        pattern!(r"^\S+ +Test (.+?) recorded an issue(?: with \d+ arguments? .*?)? at (\S+?):(\d+):(\d+): (.*)");
    if let Some([file, line, test, message]) = check.groups(text) {
        // Later checks of the same test fail with the first.
        let rest = at.until(|line| line.trimmed().starts_with("Test "));
        let more = rest.take_while(|line| line.text().contains(test) || line.indent() > at.indent());
        let place = location(file, line, "").filter(|_| line != "0");
        out.failed_test(
            FailedTest::new(at, test_name(test)).caused_by(failure(at, message).location(place).details(more)),
        );
    } else if let Some([test, result]) = pattern!(r"^Test [Cc]ase '(.+?)' (failed|passed) ").groups(text) {
        if result == "failed" {
            out.failed_test(FailedTest::new(at, test_name(test)));
        } else {
            out.passed_test(at, &test_name(test));
        }
    } else if let Some([test, file, line, column, message]) = issue.groups(text) {
        let source = message.strip_prefix("Expectation failed: ").unwrap_or_default();
        let found = failure(at, message).expression(&pattern!(r" → .*?\)").replace(source, ")"));
        let notes = at.until(|line| !line.trimmed().starts_with('↳'));
        let found = found.location(location(file, line, column)).details(notes);
        out.failed_test(FailedTest::new(at, test.trim_matches('"')).caused_by(found));
    } else if let Some([test, message]) = pattern!(r"^(?:✗|✖) (test\w+|\w+_\w+), (.+)").groups(text) {
        let suite = at.above().find(|line| line.indent() < at.indent()).map(At::trimmed);
        let suite = suite.filter(|suite| pattern!(r"^\w+$").is_match(suite));
        let name = suite.map_or(test.to_owned(), |suite| format!("{suite}.{test}"));
        out.failed_test(FailedTest::new(at, name).remark(message));
    } else if pattern!(r"^Executed \d+ tests?, with [1-9].*unexpected\)").is_match(text) {
        recap(at, out);
    }
}

/// Above its totals, xcpretty lists each suite's failures again, with their places.
fn recap(totals: At, out: &mut Events) {
    let is_progress = pattern!(r"^(?:✓|✗|Executed \d|Test Suite )");
    let lines: Vec<At> = totals.above().take_while(|line| !is_progress.is_match(line.trimmed())).collect();
    let (mut suite, mut last_test) = ("", "");
    for &line in lines.iter().rev() {
        suite = pattern!(r"^(?:\w+\.)?(\w+)$").group(line.text()).unwrap_or(suite);
        let Some([test, message]) = pattern!(r"^  (\w+), (.+)").groups(line.text()) else { continue };
        let Some(place) = line.next_filled().filter(|next| pattern!(r"^/.+:\d+$").is_match(next.trimmed())) else {
            continue;
        };
        // Later checks of the same test fail with the first.
        if std::mem::replace(&mut last_test, test) != test {
            let found = failure(line, message).location(parse_location(place.trimmed())).details([place]);
            out.failed_test(FailedTest::new(line, format!("{suite}.{test}")).caused_by(found));
        }
    }
}

/// `Class.method`, from any of XCTest's spellings.
pub(super) fn test_name(name: &str) -> String {
    pattern!(r"^-\[(?:\w+\.)?(\S+) (.+)\]$").replace(name, "$1.$2").trim_end_matches("()").to_owned()
}

fn failure(at: At, message: &str) -> Found {
    if let Some(error) =
        pattern!(r#"^(?:threw error "(.*)"|(?:failed: caught|Caught) error: "?(.*?)"?)$"#).group(message)
    {
        return Found::new(at, "xctest", Kind::Exception, error);
    }
    let is_timeout = message.contains("Exceeded timeout of") || message.starts_with("Time limit was exceeded");
    let [actual, expected] = pattern!(r#"\("(.*)"\) is not equal to \("(.*?)"\)"#).groups(message).unwrap_or_default();
    Found::new(at, "xctest", if is_timeout { Kind::Timeout } else { Kind::Test }, message).values(expected, actual)
}
