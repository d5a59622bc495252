//! Taskcluster. The worker frames the task's own output, then uploads artifacts, then gives its verdict.

use super::outcome_of;
use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["=== Task "], read };

fn passed(at: At) -> Option<bool> {
    let verdict =
        pattern!(r"^(?:(Unsuccessful|Successful) task run with exit code|\s*Result: (SUCCEEDED|FAILED|ABORTED)$)");
    verdict
        .group(at.text())
        .filter(|_| at.prefix().contains("[taskcluster"))
        .map(|word| matches!(word, "Successful" | "SUCCEEDED"))
}

fn read(at: At, out: &mut Events) {
    if at.text() == "=== Task Starting ===" {
        out.step_began(at, "The task", None, Outcome::Passed);
    } else if at.text() == "=== Task Finished ===" {
        // One worker gives its verdict before this line and another after.
        let verdict = at.all_above().take(12).chain(at.all_below()).find_map(|line| Some((line, passed(line)?)));
        if let Some((line, false)) = verdict {
            out.step_failing(line);
        }
        out.job_ended(at, Some(verdict.map_or(Outcome::Unknown, |(_, passed)| outcome_of(passed))));
    }
}
