//! The `##[error]` with which GitHub Actions and Azure Pipelines fail a step.
//!
//! Problem matchers put it on any line that looks like an error, so it ends a step only if the step ends there.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::limits::LINES_BEHIND;
use crate::report::Outcome;

/// Lines of an action's own tidying up between its error and its end.
const TRAILING_LINES: usize = 12;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error]", "Process completed"], read };

fn is_error(line: At) -> bool {
    line.shown().starts_with("##[error]")
}

fn read(at: At, out: &mut Events) {
    // Copied from the web page, the mark reads "Error: ".
    let is_exit = pattern!(
        r"^(?:Error: )?(?:Process completed with exit code \d+|\S+ (?:exited|failed) with (?:exit )?code '?\d+'?)\.?$"
    );
    let is_copied = at.text().starts_with("Error: Process completed with exit code");
    if is_copied || (is_error(at) && (is_exit.is_match(at.text()) || ends_step(at))) {
        // Text that was copied from the page has the step's title, but not its mark.
        let title = at
            .all_above()
            .take(if is_copied { LINES_BEHIND } else { 0 })
            .find_map(|line| line.text().strip_prefix("Run "));
        out.step_ended(at, Some(title.unwrap_or_default()), Outcome::Failed);
    }
}

fn ends_step(at: At) -> bool {
    let next_step = pattern!(
        r"^(?:##\[(?:group\]Run |section\]|end-action|start-action)|Post job cleanup|Cleaning up orphan|Stop and remove container|Print service container|```)"
    );
    // Only the first line of a long message has a timestamp.
    let messages = at.below().filter(|line| line.stamps() >= at.stamps() && !line.is_blank());
    for (count, line) in messages.enumerate() {
        if next_step.is_match(line.text()) {
            return true;
        }
        if is_error(line) || count == TRAILING_LINES {
            return false;
        }
    }
    true
}
