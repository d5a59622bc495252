//! The line in which any test runner or build tool sums up its run: `3 passed, 1 failed`, `BUILD SUCCESS`.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::Pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["passed", "passing", "fail", "succe"], read };

/// A summary with no number in it is a few words.
const WORDED_BYTES: usize = 60;
/// Summaries are short.
const LINE_BYTES: usize = 200;

static FAILED: Pattern = Pattern::list(
    r"(?i)(?:^|[\s(\[|])[1-9]\d* +(?:(?:tests?|specs?|examples?|checks?|cases?)(?:\(s\))? )?(?:failed|failures?|failing)(?:$|[,;.)|]| +(?:in|out|of|\(|\||\]|\d|=))
(?i)(?:^\W*|[,;(.-] *|\d +)(?:fail(?:ed|ures?)?) *[:=] *[1-9]\d*(?:$|[,;.) ])
(?i)fail\w*[:=] *0, +errors?[:=] *[1-9]|\b0 failures, [1-9]\d* errors?|passed.*, [1-9]\d* errors? in
^(?:# |ℹ )fail +[1-9]
(?i)^\W*(?:build|test run|tests?) fail(?:ed|ure)\b
^(?:FAILED \((?:fail|err)|FAILURES!|Result: FAIL)",
);

static PASSED: Pattern = Pattern::list(
    r"(?i)(?:^|[\s(\[])0 +(?:tests? )?fail(?:ed|ures?)\b
(?i)\bfail(?:ed|ures?)? *[:=] *0\b
(?i)(?:^|[\s(\[])\d+%? +(?:tests? )?(?:passed|passing)(?:$|[,;.)]| +(?:in|\(|\|))
^ *Passed *: +\d|^\[ +PASSED +\] \d+ test|^(?:# |ℹ )fail +0
(?i)^\W*(?:build succe|all (?:\d+ )?tests (?:passed|successful)|test run successful)",
);

/// Whether a number stands alone in it, as a count does.
fn has_count(text: &str) -> bool {
    text.as_bytes().windows(3).any(|bytes| bytes[1].is_ascii_digit() && b" =:(".contains(&bytes[0]) && bytes[2] != b'.')
        || text.starts_with(|c: char| c.is_ascii_digit())
}

/// Not in quotes, as when a test of a test runner says what it expects.
fn has_passed(summary: &str) -> bool {
    PASSED.find(summary).is_some_and(|found| summary[..found.start].matches('"').count().is_multiple_of(2))
}

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    // Most lines that hold these words are the names of tests.
    if text.len() > LINE_BYTES || (text.len() > WORDED_BYTES && !has_count(text)) {
        return;
    }
    if FAILED.is_match(text) {
        out.summary(at, Outcome::Failed);
    } else if has_passed(text) && !text.contains(" 0 succeeded") {
        out.summary(at, Outcome::Passed);
    }
}
