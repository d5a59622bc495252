//! Perl's Test::More, whose diagnostics go to standard error apart from their TAP lines, and `prove`.
//!
//! ```text
//! #   Failed test 'adds prices'
//! #   at t/cart.t line 5.
//! #          got: '351'
//! #     expected: '350'
//! ```

use super::prose::{compared, sentence};
use crate::engine::cause::perl;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Failed test", "TODO)", "test exited with", "Dubious", "Summary Report"], read };

const SUMMARY_LINES: usize = 500;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let ends = pattern!(r"^(?:[^#]|$|# +(?:Failed (?:\(TODO\) )?test|Looks like|Tests were run))");
    let comments = at.until(|line| ends.is_match(line.trimmed()));
    if pattern!(r"^# +Failed \(TODO\) test").is_match(text) {
        out.skip(at, comments.last().unwrap_or(at));
    } else if let Some(name) = pattern!(r"# {2,}Failed test(?: '(.*?)'?$|( at .*))").group(text) {
        let at_line = pattern!(r" at (\S+) line (\d+)\.$");
        let [file, line] =
            [at].into_iter().chain(comments.clone()).find_map(|line| at_line.groups(line.text())).unwrap_or_default();
        let said =
            comments.clone().map(|line| line.trimmed().trim_start_matches('#')).filter(|text| !at_line.is_match(text));
        let found = compared(Found::new(at, "Test::More", Kind::Test, &sentence(said.clone())), said);
        // A subtest's failure is reported again by the test around it.
        if at
            .previous_filled()
            .is_some_and(|above| above.indent() > at.indent() && above.trimmed().starts_with("# Looks like"))
        {
            return out.skip(at, comments.last().unwrap_or(at));
        }
        let name = if name.starts_with(" at ") { file } else { name };
        let test = FailedTest::new(at, name).command((!file.is_empty()).then(|| format!("prove -l {}", word(file))));
        out.failed_test(test.caused_by(found.location(location(file, line, "")).details(comments)));
    } else if text.starts_with("# Looks like your test exited with") {
        let last_said = at.above().take(6).find(|line| !line.trimmed().starts_with('#'));
        match last_said.filter(|&line| !perl::is_fatal(line)).and_then(perl::died) {
            Some(found) => out.cause(at, found.details([at])),
            None => out.last_words(at, "prove", Kind::Test),
        }
    } else if text == "Test Summary Report" {
        let totals = at.below().take(SUMMARY_LINES).find(|line| line.text().starts_with("Files="));
        // Its failed tests are numbers alone, but a test that says nothing else still needs them.
        if let Some(totals) = totals.filter(|_| at.above().any(|line| line.text().contains("  Failed test"))) {
            out.skip(at, totals);
        }
    } else if text.starts_with("Dubious, test returned") {
        out.last_words(at, "prove", Kind::Test);
    }
}
