//! Buildbot: a step's raw log, the annotator's marks, old whole-build logs, and the excerpts that its bots post.

use super::outcome_of;
use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Step ", "========= ", "program finished", "@@@BUILD_STEP", "@@@STEP_"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    if let Some(name) = pattern!(r"^Step \d+ \((.+?)\) failure: ").group(text) {
        out.step_began(at, name, None, Outcome::Unknown);
        out.step_failing(at);
        out.skip(at, at);
    } else if let Some([edge, name, result]) =
        pattern!(r"^========= (Started|Finished) (.*) \(results: (\d)").groups(text)
    {
        // 0 is success, 1 warnings and 3 skipped.
        let outcome = outcome_of(matches!(result, "0" | "1" | "3"));
        if edge == "Started" {
            out.step_began(at, name, None, Outcome::Unknown);
        } else {
            out.step_ended(at, None, outcome);
        }
    } else if let Some(name) = pattern!(r"^@@@BUILD_STEP (.*)@@@$").group(text) {
        out.step_began(at, name, None, Outcome::Passed);
    } else if pattern!(r"^@@@STEP_(?:FAILURE|EXCEPTION)@@@$").is_match(text) {
        out.step_ended(at, Some(""), Outcome::Failed);
    } else if let Some(code) = pattern!(r"^program finished with exit code (-?\d+)$").group(text) {
        // In a whole-build log the step's result follows, and may forgive the exit code.
        let result_follows = at.below().take(30).any(|line| line.text().starts_with("========= Finished"));
        if !result_follows {
            out.step_ended(at, Some(""), outcome_of(code == "0"));
        }
    }
}
