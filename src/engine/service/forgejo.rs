//! Forgejo and Gitea Actions, whose runner is `act`. `⭐ Run Main …` opens a step, and `❌  Failure - Main …` ends it.

use super::outcome_of;
use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "Run Main",
        "Run Pre",
        "Run Post",
        "Success -",
        "Failure -",
        "exitcode '",
        "Job succeeded",
        "Job failed",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(name) = pattern!(r"^⭐ +Run (?:Main (.+)|((?:Pre|Post) .+))").group(text) {
        out.step_began(at, name, None, Outcome::Unknown);
    } else if let Some([result, name]) =
        pattern!(r"^(?:✅|❌) +(Success|Failure) - (?:Main )?(.+?)(?: \[[\d.]+\S*s\])?$").groups(text)
    {
        // The exit code follows, and may tell of a signal.
        let status = at.next().filter(|line| is_exit_code(*line));
        out.skip(at, status.unwrap_or(at));
        out.step_ended(status.unwrap_or(at), Some(name), outcome_of(result == "Success"));
    } else if is_exit_code(at) {
        out.step_ended(at, Some("The step that failed"), Outcome::Failed);
    } else if let Some(result) = pattern!(r"^🏁 +Job (succeeded|failed)$").group(text) {
        let repeated = at.next().filter(|line| pattern!(r"^Job '.*' failed$").is_match(line.text()));
        out.job_ended(at, Some(outcome_of(result == "succeeded")));
        out.skip(at, repeated.unwrap_or(at));
    }
}

/// Forgejo's own runner marks no steps, and says only this.
fn is_exit_code(at: At) -> bool {
    pattern!(r"^(?:\S+ \[runner\]: )?exitcode '\d+': failure$").is_match(at.trimmed())
}
