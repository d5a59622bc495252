//! Bazel: its errors, the actions that failed, and its tests.
//!
//! ```text
//! ERROR: /src/BUILD:2:8: Executing genrule //:labels failed: (Exit 127): bash failed: error executing command …
//! ==================== Test output for //:total_test:
//! //:total_test                                                            FAILED in 0.1s
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, location};
use crate::engine::general::kind::outside_kind;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "ERROR",
        "FAIL",
        "TIMEOUT",
        "FLAKY",
        "Test output for",
        "Build did NOT",
        "Build completed",
        "Critical Path",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.text();
    let result = pattern!(
        r"^(?:FAIL|TIMEOUT): (@*[\w.~+-]*//\S+) .*\(see |^(@*[\w.~+-]*//\S+) +(?:\(.*cached\) )?(?:FAILED|TIMEOUT|FLAKY),? (?:failed )?in "
    );
    let in_build_file = pattern!(r"^ERROR: (\S+(?:BUILD|WORKSPACE|\.bazel|\.bzl)):(\d+):(\d+): (.+)");
    if let Some(target) = pattern!(r"^={20} Test output for (\S+?)(?: \(.*\))?:$").group(text) {
        let output = at.until(|line| line.text().len() == 80 && line.text().bytes().all(|byte| byte == b'='));
        // With `--test_output=all`, passing tests have their output shown too.
        let passed = |line: At| line.text().starts_with("PASS: ") && line.text().ends_with(target);
        if at.above().take(3).any(passed) {
            out.skip(at, output.last().unwrap_or(at));
        } else if at.above().take(20).any(|line| result.group(line.text()) == Some(target)) {
            out.failed_test(test(at, target).output(output));
        }
    } else if let Some(target) = result.group(text) {
        out.failed_test(test(at, target).remark(if text.contains("TIMEOUT") { "timed out" } else { "" }));
        if text.contains(" FLAKY") {
            out.passed_test(at, target);
        }
    } else if let Some([file, line, column, message]) = in_build_file.groups(text) {
        // The tool that an action ran says why, in the lines that follow.
        if message.contains(" failed: (") || message.contains("error executing") {
            return out.last_words(at, "bazel", Kind::Build);
        }
        let found = Found::new(at, "bazel", outside_kind(message).unwrap_or(Kind::Build), message);
        out.cause(
            at,
            found.location(location(file, line, column)).details(at.until(|line| line.indent() == 0).take(12)),
        );
    } else if pattern!(r"^(?:FAILED|ERROR): (?:Build did NOT complete|Analysis of target .* failed; build aborted)")
        .is_match(text)
    {
        out.last_words(at, "bazel", Kind::Build);
    } else if pattern!(r"^INFO: Elapsed time: .*, Critical Path").is_match(text) {
        out.skip(at, at.next().filter(|line| line.text().contains(" processes")).unwrap_or(at));
    } else if let Some(rest) = text.strip_prefix("INFO: Build completed") {
        out.summary(at, if rest.contains("FAILED") { Outcome::Failed } else { Outcome::Passed });
        out.claim(at);
    }
}

fn test<'w>(at: At<'w>, target: &str) -> FailedTest<'w> {
    FailedTest::new(at, target).command(Some(format!("bazel test {} --test_output=errors", word(target))))
}
