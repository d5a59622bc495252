//! LLVM's lit.
//!
//! ```text
//! FAIL: Shop :: cart/total.c (2 of 9)
//! ******************** TEST 'Shop :: cart/total.c' FAILED ********************
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["FAIL", "XFAIL:", "XPASS:", "UNRESOLVED:", "TIMEOUT:", "FLAKYPASS:", "Failed Tests ("],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if pattern!(r"^Failed Tests \(\d+\):$").is_match(text) {
        let entries = at.below().map_while(|line| Some((line, line.trimmed().split_once(" :: ")?.1)));
        return entries.for_each(|(line, name)| out.failed_test(FailedTest::new(line, name)));
    }
    let result = pattern!(r"^(X?FAIL|XPASS|UNRESOLVED|TIMEOUT|FLAKYPASS): \S.*? :: (.+) \(\d+ of \d+.*\)$");
    let banner = pattern!(r"^\*+ TEST '.*? :: (.+)' FAILED \*+$");
    let Some([result, name]) = result.groups(text).or_else(|| Some(["FAIL", banner.group(text)?])) else { return };
    let start = at.next().filter(|line| banner.is_match(line.trimmed())).unwrap_or(at);
    let next = pattern!(r"^(?:\*{20}$|[A-Z]+: \S.* :: .* \(\d+ of \d+|Step \d+ \(|Testing Time|Failed Tests)");
    let output = start.until(|line| next.is_match(line.trimmed()));
    if result == "XFAIL" {
        return out.skip(at, output.last().unwrap_or(start));
    }
    let ran = pattern!(r"^(?:: '?RUN: at line \d+'?; +|RUN: at line \d+: )(.+)|^(.+) # RUN: at line \d+$");
    let command = output.clone().filter_map(|line| match line.text().starts_with("# RUN: at line") {
        true => line.next().map(At::trimmed),
        false => ran.group(line.trimmed()),
    });
    let test = FailedTest::new(at, name).command(command.last()).output(output.filter(|line| !line.is_blank()));
    out.failed_test(match result {
        "TIMEOUT" => test.caused_by(Found::new(at, "lit", Kind::Timeout, "timed out").strength(Strength::Effect)),
        "XPASS" => test.caused_by(Found::new(at, "lit", Kind::Test, "passed, but is marked as expected to fail")),
        _ => test,
    });
    out.claim(start);
    if result == "FLAKYPASS" {
        out.passed_test(start.below().take(1000).find(|line| next.is_match(line.trimmed())).unwrap_or(start), name);
    }
}
