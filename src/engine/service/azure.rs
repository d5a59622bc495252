//! Azure Pipelines. `##[section]Starting: …` and `##[section]Finishing: …` bracket each task, and the job.

use crate::engine::detect::{Detector, Events};
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["section]"], read };

fn read(at: At, out: &mut Events) {
    if let Some(name) = at.text().strip_prefix("##[section]Starting: ") {
        // A task introduces itself between two rules.
        let is_rule = |line: &At| line.text().starts_with("=====");
        let end = at.next().filter(is_rule).and_then(|rule| rule.below().take(10).find(is_rule));
        let script = end.and_then(|end| end.below().take(4).find(|line| line.text() == "Script contents:")?.next());
        out.step_began(at, name, script.map(At::trimmed), Outcome::Passed);
        // The echo of the temporary script's name tells a reader nothing.
        let echo = script.and_then(|script| script.below().take(2).find(|line| line.text().starts_with("[command]")));
        if let Some(last) = echo.or(end) {
            out.skip(at, last);
        }
    } else if let Some(name) = at.text().strip_prefix("##[section]Finishing: ") {
        if name == "Finalize Job" {
            out.job_ended(at, None);
        } else {
            out.step_ended(at, None, Outcome::Passed);
        }
    }
}
