//! Harnesses with no parser here, which put a word of failure before or after a test's name.
//!
//! ```text
//! FAIL: cart_total
//! cart_total ... FAILED
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::general::is_last_words;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAIL", "UNEXPECTED"], read };

const OUTPUT_LINES: usize = 200;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let name_last = pattern!(
        r"^(?:\[ *FAIL(?:ED)? *\]:?|(?:TEST )?FAIL(?:ED)?(?: TEST)?:) +([A-Za-z_][\w./:#-]*\w)(?: \([\d. ]+\w*\))?$"
    );
    let name_first = pattern!(r"^([A-Za-z_][\w./:#-]*\w) ?\.{3,} ?\[?FAIL(?:ED)?\]?(?: \([\d. ]+\w*\))?$");
    if let Some(name) = name_last.group(text) {
        let next_result = pattern!(r"^\W*(?:TEST )?(?:X?PASS|X?FAIL|SKIP|OK\b|ERROR: \S+$|={5})");
        let ends = |line: At| {
            line.is_blank()
                || next_result.is_match(line.trimmed())
                || (line.text().contains("***") && is_last_words(line.trimmed()))
        };
        out.failed_test(FailedTest::new(at, name).output(at.until(ends).take(OUTPUT_LINES)));
    } else if let Some(name) = name_first.group(text) {
        out.failed_test(FailedTest::new(at, name));
    } else if let Some([name, remark]) = pattern!(r"^TEST-UNEXPECTED-[A-Z]+ \| (.+?) \| (.*)").groups(text) {
        out.failed_test(FailedTest::new(at, name).remark(remark));
    }
}
