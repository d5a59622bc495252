//! `meson test`, which prints a failed test's output between scissors.
//!
//! ```text
//! 2/2 sell FAIL            0.01s   killed by signal 6 SIGABRT
//! >>> /src/build/stock_test sell
//! ――――――――――――――――――― ✀  ―――――――――――――――――――
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAIL", "ERROR", "TIMEOUT"], read };

fn read(at: At, out: &mut Events) {
    let result = pattern!(r"^\d+/\d+ (\S.*?) +(FAIL|ERROR|TIMEOUT) +\d+\.\d+ ?s(?: +(.*))?$");
    let Some([name, result, remark]) = result.groups(at.trimmed()) else { return };
    let echo = at.next().filter(|line| line.text().starts_with(">>> "));
    let scissors =
        echo.and_then(At::next_filled).filter(|line| line.text().contains('✀') || line.text().contains(" 8< "));
    let is_rule = |line: At| line.text().starts_with("――――") || line.text().starts_with("----------");
    let output = scissors.into_iter().flat_map(|scissors| scissors.until(is_rule));
    let test = FailedTest::new(at, name).remark(if result == "TIMEOUT" { "timed out" } else { remark });
    out.failed_test(test.output(output).command(echo.map(|line| &line.text()[">>> ".len()..])));
}
