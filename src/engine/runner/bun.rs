//! Bun's test runner, which prints a test's error and then its result.
//!
//! ```text
//! error: expect(received).toBe(expected)
//!       at <anonymous> (/src/cart.test.ts:9:36)
//! (fail) cart > adds prices [4.18ms]
//! ```

use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["fail) ", "✗"], read };

const OUTPUT_LINES: usize = 300;

fn read(at: At, out: &mut Events) {
    let failed = pattern!(r"^(?:\(fail\) (.+?)(?: \[[\d.]+m?s\])?|✗ (.+?) \[[\d.]+m?s\])$");
    let Some(name) = failed.group(at.text()) else { return };
    let is_result =
        pattern!(r"^(?:\((?:pass|fail|skip|todo)\) |✓ |✗ |(?:##\[group\])?\S+\.[cm]?[jt]sx?:$|\d+ tests? failed:|```)");
    let mut output: Vec<At> =
        at.above().take(OUTPUT_LINES).take_while(|line| !is_result.is_match(line.text())).collect();
    output.reverse();
    // The error stands under a caret. On GitHub it is then printed again, as an annotation.
    let is_caret = |line: &At| line.trimmed() == "^";
    let stated = output.iter().rposition(is_caret).map_or(&[][..], |caret| &output[caret + 1..]);
    let stated = &stated[..stated.iter().position(|line| line.shown().starts_with("##[")).unwrap_or(stated.len())];
    let found = stated.first().and_then(|first| match first.text().strip_prefix("error: ") {
        Some(message) => {
            let frames = stack::javascript::read(stated, stack::javascript::frame);
            Some(javascript::error(stated, "Error", message, frames).strength(Strength::Fatal))
        }
        None => javascript::failure(stated),
    });
    let timed_out = at.next().filter(|line| line.trimmed().starts_with("^ this test timed out"));
    let test = FailedTest::new(at, name).remark(timed_out.map_or("", |line| &line.trimmed()[2..]));
    out.failed_test(if found.is_some() { test.output(output).caused_by(found) } else { test });
}
