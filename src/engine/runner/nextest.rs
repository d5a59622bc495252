//! cargo-nextest. A test's output follows its result, and the summary lists the failures again.
//!
//! ```text
//!         FAIL [   0.004s] (2/9) shop cart::tests::total
//!   TRY 2 PASS [   0.004s] (2/9) shop cart::tests::total
//! ```

use super::cargo_test::unpanicked;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::pattern::Pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["FAIL", "TRY ", "FLAKY", "TIMEOUT", "SIG", "ABORT", "PASS"], read };

static RESULT: Pattern =
    Pattern::new(r"^(?:TRY \d+ )?([A-Z]+)(?: \d+/\d+)? \[[ >]*[\d.]+s\] (?:\([^()]+\) )?\S+ +(\S.*)$");

fn read(at: At, out: &mut Events) {
    if !at.text().contains("s] ") {
        return;
    }
    let Some([result, name]) = RESULT.groups(at.trimmed()) else { return };
    let is_end = |line: At| {
        RESULT.is_match(line.trimmed())
            || line.trimmed().starts_with(['─', '-']) && !line.text().contains(char::is_alphabetic)
    };
    let has_output = at
        .next_filled()
        .is_some_and(|line| line.text().contains('─') && !is_end(line) || line.trimmed().starts_with("--- STD"));
    let output = at.until(is_end).take_while(|_| has_output);
    let test = FailedTest::new(at, name).command(Some(format!("cargo nextest run {}", word(name))));
    match result {
        "PASS" | "FLAKY" | "LEAK" => {
            out.passed_test(at, name);
            if let Some(last) = output.last() {
                out.skip(at, last);
            }
        }
        "TIMEOUT" => out.failed_test(
            test.caused_by(Found::new(at, "nextest", Kind::Timeout, "timed out").strength(Strength::Effect)),
        ),
        "FAIL" | "ABORT" => {
            let output: Vec<At> = if has_output { output.collect() } else { uncaptured(at, name).collect() };
            out.failed_test(test.caused_by(unpanicked(output.iter().copied())).output(output));
        }
        _ if result.starts_with("SIG") => {
            out.failed_test(test.output(output).remark(if has_output { "" } else { result }))
        }
        _ => {}
    }
}

/// With `--no-capture`, the output stands between a test's start and its result.
fn uncaptured<'w>(result: At<'w>, name: &str) -> impl Iterator<Item = At<'w>> {
    let is_start = |line: &At| line.trimmed().starts_with("START [");
    let last_status = result.above().find(|line| is_start(line) || RESULT.is_match(line.trimmed()));
    let start = last_status.filter(|line| is_start(line) && line.text().ends_with(name));
    start.into_iter().flat_map(At::below).take_while(move |line| line.number < result.number)
}
