//! GitHub Actions. A step opens with `##[group]Run …`, which echoes its script. The job states no verdict.

use crate::engine::detect::{Detector, Events};
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["group]Run ", "Post job", "orphan", "Current runner"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    if let Some(name) = text.strip_prefix("##[group]Run ") {
        let ends = |line: &At| line.text().starts_with("##[");
        let end = at.below().take(400).find(ends).filter(|line| line.text() == "##[endgroup]");
        let script: Vec<At> = at.below().take_while(|line| end.is_some_and(|end| line.number < end.number)).collect();
        let shell = script.iter().position(|line| line.text().starts_with("shell: "));
        let command = shell.map(|shell| script[..shell].iter().map(|line| line.text()).collect::<Vec<_>>().join("\n"));
        out.step_began(at, name, command.as_deref(), Outcome::Passed);
        out.skip(at, end.unwrap_or(at));
    } else if text == "Post job cleanup." {
        out.step_began(at, "Post job cleanup", None, Outcome::Passed);
    } else if text.starts_with("Current runner version") {
        out.step_began(at, "Set up job", None, Outcome::Unknown);
    } else if text == "Cleaning up orphan processes" {
        out.job_ended(at, None);
    }
}
