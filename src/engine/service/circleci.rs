//! CircleCI. A step has a log of its own, which starts with its shell and its command and ends with its exit code.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["pipefail", "Exited with code", "CircleCI received"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    if pattern!(r"^#!/bin/(?:ba)?sh (?:--login )?-eo pipefail$").is_match(text)
        && let Some(command) = at.next()
    {
        out.step_began(at, command.text(), Some(command.text()), Outcome::Unknown);
        out.skip(at, command);
    } else if pattern!(r"^Exited with code (?:exit status )?\d+$").is_match(text) {
        out.step_ended(at, Some("The step that failed"), Outcome::Failed);
    } else if let Some(status) = pattern!(r"^CircleCI received exit code (\d+)$").group(text) {
        out.skip(at, at);
        out.step_ended(at, None, super::outcome_of(status == "0"));
    }
}
