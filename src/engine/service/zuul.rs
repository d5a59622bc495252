//! Zuul. Each Ansible task is a step. One that fails ends with `ERROR`, and then its result as JSON.

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["TASK [", "LOOP [", "ERROR", "RESULT_"], read };

fn task<'w>(at: At<'w>) -> Option<&'w str> {
    pattern!(r"^(?:TASK|LOOP) \[(.*)\]$").group(at.text())
}

fn read(at: At, out: &mut Events) {
    // A container's name ends in a bar too, but only Zuul puts microseconds before one.
    if !pattern!(r"\.\d{6} \|(?: \S+ \|)? ?$").is_match(at.prefix()) {
        return;
    }
    if let Some(name) = task(at) {
        out.step_began(at, name, None, Outcome::Passed);
        out.skip(at, at);
    } else if let Some(result) = pattern!(r"^(?:PRE-|POST-)?RUN END RESULT_(\w+): ").group(at.text()) {
        // Of a playbook that ran to its end, even a failed one, the result is `NORMAL`.
        if result != "NORMAL" {
            let kind = if result == "TIMED_OUT" { Kind::Timeout } else { Kind::Infrastructure };
            out.cause(at, Found::new(at, "CI", kind, at.text()).strength(Strength::Effect));
        }
        out.step_ended(at, None, super::outcome_of(result == "NORMAL"));
    } else if let Some(message) = at.text().strip_prefix("ERROR: ").or((at.text() == "ERROR").then_some("")) {
        task_failed(at, message, out);
    }
}

fn task_failed(at: At, message: &str, out: &mut Events) {
    let result =
        at.next().filter(|line| line.text() == "{").and_then(|open| open.below().find(|line| line.text() == "}"));
    let last = result.unwrap_or(at);
    let ignored = std::iter::once(at).chain(last.next()).find(|line| line.text() == "ERROR: Ignoring Errors");
    // The command's own output may start the same way, but more of the task follows that.
    if ignored.is_none() && last.all_below().next().is_some_and(|line| !line.is_blank()) {
        return;
    }
    let failures = |line: At| {
        pattern!(r"^ok: \d+ changed: \d+ unreachable: (\d+ failed: \d+)")
            .group(line.text())
            .map(|it| it != "0 failed: 0")
    };
    let is_rescued = at.below().find_map(failures) == Some(false);
    if ignored.is_some() || is_rescued {
        return out.skip(at, ignored.unwrap_or(last));
    }
    // A module that is no command says why it failed only here.
    let stated = at.through(last).find_map(|line| Some((line, pattern!(r#"^  "msg": "(.*)",?$"#).group(line.text())?)));
    let (line, message) = stated.unwrap_or((at, message));
    if !message.is_empty() && !pattern!(r"(?i)non-zero return code|^All items complete").is_match(message) {
        out.cause(at, Found::new(line, "Ansible", Kind::Unknown, message).strength(Strength::Message));
    } else {
        out.skip(at, last);
    }
    out.step_ended(at, Some("The task that failed"), Outcome::Failed);
}
