//! Azure Pipelines. `##[section]Starting: …` and `##[section]Finishing: …` bracket each task, and the job.

use super::outcome_of;
use crate::engine::assemble::{Detector, Findings};
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["section]"], read };

fn read(at: At, out: &mut Findings) {
    if let Some(name) = at.text().strip_prefix("##[section]Starting: ") {
        out.step_started(at, name, None, Outcome::Passed);
        // A task introduces itself between two rules.
        let is_rule = |line: &At| line.text().starts_with("=====");
        if let Some(end) = at.next().filter(is_rule).and_then(|rule| rule.below().take(10).find(is_rule)) {
            let script = end.below().take(4).find(|line| line.text() == "Script contents:").and_then(At::next);
            out.step_runs(script.map(At::trimmed));
            // The echo of the temporary script's name tells a reader nothing.
            let output =
                script.and_then(|script| script.below().take(2).find(|line| line.text().starts_with("[command]")));
            out.skip(at, output.unwrap_or(end));
        }
    } else if let Some(name) = at.text().strip_prefix("##[section]Finishing: ") {
        if name == "Finalize Job" {
            let passed = !out.has_failed_step();
            out.job_ended(at, outcome_of(passed));
        } else if out.step_name().is_some() {
            out.step_ended(at, name, Outcome::Passed);
        }
    }
}
