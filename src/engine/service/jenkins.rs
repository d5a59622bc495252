//! Jenkins. A freestyle job names the step that failed; a pipeline shows it only by what it skips afterwards.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Pipeline]", "Finished:", "marked build", "Failed in branch"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    if let Some(result) = pattern!(r"^Finished: (SUCCESS|FAILURE|UNSTABLE|ABORTED)$").group(text) {
        out.job_ended(at, Some(super::outcome_of(result == "SUCCESS")));
    } else if let Some(name) = pattern!(r"^Build step '(.*)' marked build as (?:failure|unstable)").group(text) {
        out.step_ended(at, Some(name), Outcome::Failed);
    } else if text.starts_with("Failed in branch ") {
        // The other branches run on, or are interrupted, so the cause is here and not at the job's end.
        out.job_failing(at, at);
        out.step_began(at, "", None, Outcome::Unknown);
    } else if text.starts_with("[Pipeline] { (Branch: ") {
        // Branches run side by side, within one stage.
    } else if let Some(name) = pattern!(r"^\[Pipeline\] \{ \((.*)\)$").group(text) {
        if let Some(verdict) = failure_before(at, name) {
            out.job_failing(at, verdict);
        }
        out.step_began(at, name, None, Outcome::Unknown);
    }
}

/// The line that shows that the stage before this one failed.
fn failure_before<'w>(at: At<'w>, stage: &str) -> Option<At<'w>> {
    let skipped = at.below().take(2).find(|line| line.text().contains("skipped due to earlier failure"));
    if skipped.is_none() && stage != "Declarative: Post Actions" {
        return None;
    }
    let verdict = pattern!(r"^(?:ERROR: script returned exit code|Finished: )");
    at.all_below()
        .find(|line| verdict.is_match(line.text()))
        .filter(|line| line.text().contains("exit code"))
        .or(skipped)
}
