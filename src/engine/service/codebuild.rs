//! AWS CodeBuild. Each command is a step, and the agent's own lines start with `[Container]`.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Container] "], read };

fn read(at: At, out: &mut Events) {
    if !at.prefix().contains("[Container] ") {
        return;
    }
    if let Some(command) = at.text().strip_prefix("Running command ") {
        out.step_began(at, command, Some(command), Outcome::Passed);
    } else if let Some([command]) =
        pattern!(r"^Command did not exit successfully (.*?)(?: exit status \d+)?$").groups(at.text())
    {
        out.step_ended(at, Some(command), Outcome::Failed);
    }
    // A phase can also fail with no command, as when the source cannot be fetched.
    if !pattern!(r"^Phase context status code: (?:CLIENT|SINGLE|YAML)").is_match(at.text()) {
        out.skip(at, at);
    }
}
