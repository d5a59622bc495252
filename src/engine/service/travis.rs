//! Travis CI. Each command is a step. A failed one in `script` lets the rest run; in any other phase it ends the job.

use super::outcome_of;
use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["travis_time", "The command", "Your build", "failed to deploy", "Script failed"], read };

fn read(at: At, out: &mut Events) {
    for marker in at.markers() {
        if let Some(nanoseconds) =
            marker.split_once("duration=").and_then(|(_, rest)| rest.split(',').next()?.parse::<u64>().ok())
        {
            out.push(Event::StepTook { ms: nanoseconds / 1_000_000 });
        } else if marker.starts_with("travis_time:start")
            && let Some(command) = at.text().strip_prefix("$ ")
        {
            out.push(Event::VerdictExpected);
            out.step_began(at, command, Some(command), Outcome::Passed);
        }
    }
    let text = at.text();
    if let Some([command, status]) =
        pattern!(r#"^The command "(.*)" (?:failed and )?exited with (\d+)(?: during .*)?\.$"#).groups(text)
    {
        out.step_ended(at, Some(command), outcome_of(status == "0"));
    } else if let Some(status) = pattern!(r"^Done\. Your build exited with (\d+)\.$").group(text) {
        out.job_ended(at, Some(outcome_of(status == "0")));
    } else if text == "Your build has been stopped." {
        out.job_ended(at, Some(Outcome::Failed));
    } else if pattern!(r"^(?:failed to deploy|Script failed with status \d+)$").is_match(text) {
        out.step_ended(at, Some("Deploy"), Outcome::Failed);
    } else if text.starts_with("The command \"") {
        // A command of several lines is quoted whole.
        let status = pattern!(r#"" (?:failed and )?exited with (\d+)(?: during .*)?\.$"#);
        if let Some((last, status)) = at.below().take(60).find_map(|line| Some((line, status.group(line.text())?))) {
            out.skip(at, last);
            out.step_ended(last, Some(text), outcome_of(status == "0"));
        }
    }
}
