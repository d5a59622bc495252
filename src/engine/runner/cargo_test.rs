//! Rust's test harness, as `cargo test` runs it.
//!
//! ```text
//! test cart::tests::total ... FAILED
//! ---- cart::tests::total stdout ----
//! ```

use crate::engine::assemble::{Detector, Findings};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED", "stdout ----", "successes:"], read };

static HEADING: Pattern = Pattern::new(r"^---- (.+) stdout ----$");

fn read(at: At, out: &mut Findings) {
    let text = at.trimmed();
    if let Some(name) = HEADING.group(text) {
        let output = at.until(|line| HEADING.is_match(line.trimmed()) || line.trimmed() == "failures:");
        let command = (!name.contains(' ')).then(|| format!("cargo test {name}"));
        out.failed_test(FailedTest::new(at, name).output(output).command(command));
    } else if let Some(name) = pattern!(r"^test (.+?)(?: - should panic)? \.\.\. FAILED$").group(text) {
        out.failed_test(FailedTest::new(at, name));
    } else if text == "successes:" {
        // `--show-output` lists what the passing tests printed, under the same headings.
        let end = at.below().find(|line| {
            matches!(line.trimmed(), "successes:" | "failures:") || line.trimmed().starts_with("test result")
        });
        out.skip(at, end.and_then(At::previous).unwrap_or(at));
    }
}
