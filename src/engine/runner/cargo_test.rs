//! Rust's test harness, as `cargo test` runs it.
//!
//! ```text
//! test cart::tests::total ... FAILED
//! ---- cart::tests::total stdout ----
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, Strength, parse_location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED", "stdout ----", "successes:"], read };

static HEADING: Pattern = Pattern::new(r"^---- (.+) stdout ----$");

const OUTPUT_LINES: usize = 500;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(name) = HEADING.group(text) {
        let output = at.until(|line| HEADING.is_match(line.trimmed()) || line.trimmed() == "failures:");
        let command = (!name.contains(' ')).then(|| format!("cargo test {}", word(name)));
        out.failed_test(
            FailedTest::new(at, name).output(output.clone()).caused_by(unpanicked(output)).command(command),
        );
    } else if let Some(name) = pattern!(r"^test (.+?)(?: - should panic)? \.\.\. FAILED$").group(text) {
        out.failed_test(FailedTest::new(at, name));
    } else if text == "FAILED" {
        // With one thread and no capture, the output stands between a test's name and its result.
        let begun = pattern!(r"^test (\S+)(?: - should panic)? \.\.\.");
        if let Some((header, name)) =
            at.above().take(OUTPUT_LINES).find_map(|line| Some((line, begun.group(line.text())?)))
        {
            let output = header.through(at).filter(|line| line.number < at.number);
            out.failed_test(FailedTest::new(header, name).output(output.clone()).caused_by(unpanicked(output)));
        }
    } else if text == "successes:" {
        // `--show-output` lists what the passing tests printed, under the same headings.
        let end = at.below().find(|line| {
            matches!(line.trimmed(), "successes:" | "failures:") || line.trimmed().starts_with("test result")
        });
        out.skip(at, end.and_then(At::previous).unwrap_or(at));
    }
}

/// Why a test failed if it did not panic: it should have, or it returned an error.
pub(super) fn unpanicked<'w>(mut output: impl Iterator<Item = At<'w>>) -> Option<Found> {
    let said = pattern!(r"^note: (test did not panic as expected)(?: at (\S+))?|(?:^|\.\.\. )(Error: .+)");
    let (at, [note, place, error]) = output.find_map(|line| Some((line, said.groups(line.trimmed())?)))?;
    let found = Found::new(at, "rust", Kind::Test, if note.is_empty() { error } else { note });
    Some(
        found
            .location(parse_location(place))
            .details(at.until(At::is_blank).filter(|line| line.indent() > at.indent()).take(8))
            .strength(Strength::Message),
    )
}
