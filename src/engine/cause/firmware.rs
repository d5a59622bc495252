//! Panics on microcontrollers: ESP-IDF's and Zephyr's. Their stacks are bare addresses.
//!
//! ```text
//! Guru Meditation Error: Core  0 panic'ed (StoreProhibited). Exception was unhandled.
//!
//! <err> os: ***** USAGE FAULT *****
//! <err> os: >>> ZEPHYR FATAL ERROR 0: CPU exception on CPU 0
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["Guru Meditation", "called at PC", "overflow in task", "assert failed", "FAULT *", "ZEPHYR FATAL"],
    read,
};

const DUMP_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let crash = |class: &str, message: &str| Found::new(at, "firmware", Kind::Crash, message).class(class);
    let dump = at.until(|_| false).take(DUMP_LINES);
    let found = if let Some(cause) = pattern!(r"Guru Meditation Error: Core +\d+ panic'ed \(([^)]+)\)").group(text) {
        crash(&format!("Guru Meditation Error ({cause})"), "").strength(Strength::Effect)
    } else if text.contains("abort() was called at PC") {
        crash("abort() was called", "").strength(Strength::Effect)
    } else if let Some(task) = pattern!(r"A stack overflow in task (.+) has been detected").group(text) {
        crash("Stack overflow", &format!("in task {task}"))
    } else if let Some([function, check]) = pattern!(r"^assert failed: (.+?) \S+:\d+ \((.*)\)$").groups(text) {
        Found::new(at, "firmware", Kind::Assertion, &format!("{check} in {function}"))
            .class("Assertion failed")
            .expression(check)
    } else if let Some(fault) = pattern!(r"\*{5} ([A-Z]+ FAULT) \*{5}").group(text) {
        let reason =
            at.next_filled().and_then(|line| pattern!(r"^(?:.*os: |E: )? *([A-Z][A-Za-z ]+)").group(line.trimmed()));
        let verdict = dump.clone().find_map(|line| Some((line, fatal_error(line)?)));
        let said = [reason, verdict.map(|(_, said)| said)].into_iter().flatten().collect::<Vec<_>>().join("; ");
        crash(fault, &said).strength(Strength::Effect).details(at.next_filled()).details(verdict.map(|(line, _)| line))
    } else if let Some(said) = fatal_error(at) {
        crash("Zephyr fatal error", said).strength(Strength::Effect)
    } else {
        return;
    };
    let end = dump.clone().find(|line| pattern!(r"Rebooting|Halting system|Resetting system").is_match(line.text()));
    let found = found.details(dump.filter(|line| line.text().contains("Backtrace:")).take(1)).reaching(end);
    out.cause(at, found.with_lead_up(at));
}

fn fatal_error<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"ZEPHYR FATAL ERROR \d+: ([\w ]+?)(?: on(?: CPU.*)?)?(?:$|[^\w ])").group(line.text())
}
