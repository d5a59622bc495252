//! Buildkite. `~~~ ` opens one of the agent's own groups, and `--- ` or `+++ ` one of the job's.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["~~~ ", "--- ", "+++ ", "exited with status"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    if pattern!(r"^(?:🚨 )?Error: The (?:command|.* hook) exited with status \d+").is_match(text) {
        out.step_ended(at, Some(""), Outcome::Failed);
    } else if pattern!(r"^~~~ (?:Running|Preparing|Uploading) ").is_match(text) {
        out.step_began(at, &text[4..], None, Outcome::Passed);
    } else if at.has_hidden_time() && pattern!(r"^(?:---|\+\+\+|~~~) ").is_match(text) {
        // Diffs, Go's test results and the seams of .NET's stacks start the same way.
        if !pattern!(r"^... (?:FAIL|PASS|SKIP|[ab]/|/|End of )").is_match(text) {
            out.step_began(at, &text[4..], None, Outcome::Unknown);
        }
    }
}
