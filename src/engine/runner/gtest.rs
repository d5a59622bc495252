//! GoogleTest.
//!
//! ```text
//! [ RUN      ] Cart.Total
//! cart_test.cpp:21: Failure
//! Expected equality of these values:
//! [  FAILED  ] Cart.Total (0 ms)
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED", "Failure", "error"], read };

/// On Windows a check's failure is laid out as a compiler's error.
static CHECK: Pattern =
    Pattern::new(r"^(\S.*?)(?::(\d+))?: Failure$|^(\S.*)\((\d+)\): error: ((?:Expected|Value of).*)");
static STATUS: Pattern = Pattern::new(r"^\[(?: +(?:RUN|OK|FAILED|PASSED|SKIPPED) +|=+|-+)\]");

fn read(at: At, out: &mut Events) {
    if let Some([name, time]) =
        pattern!(r"^\[  FAILED  \] ([A-Za-z_][^ ,]*\.[^ ,]+)(?:, where .*?)?( \(\d+ ms\))?$").groups(at.trimmed())
    {
        let test = FailedTest::new(at, name);
        // The list at the end has no times, and `--gtest_brief` has no `RUN` lines.
        let output = at.above().take_while(|line| !STATUS.is_match(line.trimmed()) && !line.is_fence());
        let has_run =
            output.clone().last().unwrap_or(at).previous().is_some_and(|line| line.trimmed().starts_with("[ RUN "));
        let first = output.filter(|line| has_run || (!time.is_empty() && CHECK.is_match(line.trimmed()))).last();
        out.failed_test(test.output(first.into_iter().chain(first.and(at.previous()))));
    } else if pattern!(r"^\d+ FAILED TESTS?$").is_match(at.trimmed()) {
        out.summary(at, Outcome::Failed);
    } else if let Some([file, line, windows_file, windows_line, inline]) = CHECK.groups(at.trimmed()) {
        let place =
            location(file, line, "").filter(|_| !line.is_empty()).or_else(|| location(windows_file, windows_line, ""));
        if place.is_some() || file == "unknown file" {
            out.cause(at, check(at, inline).location(place));
        }
    }
}

pub(super) fn check(at: At, inline: &str) -> Found {
    let ends = |line: At| line.is_blank() || line.trimmed().starts_with("[ ") || CHECK.is_match(line.trimmed());
    let block = at.until(ends).take(30);
    let lines: Vec<&str> =
        Some(inline).filter(|text| !text.is_empty()).into_iter().chain(block.clone().map(At::trimmed)).collect();
    let value = |label: &str| lines.iter().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
    let found = |message: &str| Found::new(at, "gtest", Kind::Test, message);
    let found = match lines.as_slice() {
        ["Expected equality of these values:", rest @ ..] => {
            // Each side is its source text, then its value unless that reads the same.
            let mut sides: Vec<[&str; 2]> = Vec::new();
            for line in rest {
                match (line.strip_prefix("Which is: "), sides.last_mut()) {
                    (Some(value), Some(side)) => side[1] = value,
                    _ => sides.push([line, line]),
                }
            }
            let [one @ [left, _], other @ [right, _]] = [0, 1].map(|side| sides.get(side).copied().unwrap_or_default());
            // Older code puts the expected literal first.
            let ([checked, actual], [_, expected]) = if one[0] == one[1] { (other, one) } else { (one, other) };
            found(&format!("{checked} is {actual}, not {expected}{}", note(&sides)))
                .expression(&format!("{left} == {right}"))
                .values(expected, actual)
        }
        [first, ..] if first.starts_with("Value of: ") => {
            let (expression, actual, expected) = (value("Value of: "), value("Actual: "), value("Expected: "));
            found(&format!("{expression} is {actual}, expected {expected}"))
                .expression(expression)
                .values(expected, actual)
        }
        [first, ..] if first.starts_with("C++ exception with description ") => {
            let what = pattern!(r#" description "(.*?)(?:" thrown in .*)?$"#).group(first).unwrap_or_default();
            Found::new(at, "c++", Kind::Exception, what).class("C++ exception")
        }
        ["Failed", reason, ..] | [reason, ..] => found(reason).expression(
            pattern!(r"^Expected: (.+), actual: |^The difference between (.+) is \S+, which")
                .group(reason)
                .unwrap_or_default(),
        ),
        [] => found(""),
    };
    let run = at.above().take(200).find_map(|line| pattern!(r"^\[ RUN +\] (\S+)").group(line.trimmed()));
    found.test(run.unwrap_or_default()).details(block)
}

/// What the test streamed into the check, which follows its two sides.
fn note(sides: &[[&str; 2]]) -> String {
    let note = sides.get(2).map(|[text, _]| text).filter(|text| !text.ends_with(':'));
    note.map(|text| format!(" ({text})")).unwrap_or_default()
}
