//! A CI service stopping a job from outside: a time limit, a cancellation, a lost runner, a full log.

use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "exceeded",
        "timed out",
        "cancel",
        "abort",
        "output has been",
        "took longer",
        "shutdown",
        "lost",
        "stopped hearing",
        "system failure",
        "Too long",
        "ran longer",
    ],
    read,
};

static TIME_LIMIT: Pattern = Pattern::list(
    r"^No output has been received in the last
^Too long with no output
^The job (?:exceeded the maximum time limit|running on .* (?:has exceeded the maximum execution time|ran longer than))
^The (?:action .*|task|step) has timed out
^ERROR: Job failed: execution took longer than
^Build timed out \(after|^Cancelling nested steps due to timeout
^command timed out: \d+ seconds
Task (?:aborted - max run time exceeded|timeout after)",
);

static LOST: Pattern = Pattern::list(
    r"^The (?:operation was canceled|runner has received a shutdown signal|Operation will be canceled)
^The (?:self-)?hosted runner.* lost communication|^We stopped hearing from agent
^ERROR: Job failed(?: \(system failure\)|: canceled)
^Aborted by \S+|^remoteFailed: .*Connection.* lost
^The job exceeded the maximum log length|^The log length has exceeded the limit",
);

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if pattern!(r"^Job's log exceeded limit of").is_match(text) {
        return out.push(Event::Note("The CI service cut this log at its size limit, so the failure may be missing."));
    }
    let kind = match (TIME_LIMIT.is_match(text), LOST.is_match(text)) {
        (true, _) => Kind::Timeout,
        (_, true) => Kind::Infrastructure,
        _ => return,
    };
    let advice = at.until(|line| !line.text().starts_with("Check the details"));
    let was_doing = at.above().filter(|line| !line.is_blank()).take(4);
    let found =
        Found::new(at, "CI", kind, text).strength(Strength::Effect).details(advice).showing(was_doing, Role::Context);
    // A cancellation is how a time limit or a shutdown is carried out.
    out.cause(at, found.follows_within(10));
}
