//! The Linux kernel's oopses, warnings, panics and sanitizer reports.
//!
//! ```text
//! BUG: kernel NULL pointer dereference, address: 0000000000000048
//! RIP: 0010:till_flush+0x3c/0x120 [till]
//! Call Trace:
//!  till_disconnect+0x61/0xd0 [till]
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["BUG", "CPU: ", "Kernel panic", "handle kernel", "protection fault", "Oops", "blocked for more"],
    read,
};

/// Registers and the list of modules come before the trace.
const REPORT_LINES: usize = 150;
/// One fault often ends in a second, or in a panic.
const FOLLOW_ON_LINES: u64 = 60;

fn read(at: At, out: &mut Events) {
    let Some(found) = statement(at) else { return };
    let is_end = |line: At| {
        line.text().starts_with("---[ end ")
            || line.text().starts_with("=========")
            || line.text().contains("[ cut here ]")
    };
    let report = at.until(is_end).take(REPORT_LINES);
    let counter = pattern!(r"^(?:[RE]?IP:|pc :|PC is at) +(?:\w{4}:)?(?:\[<\w+>\] +)*([\w.]+)\+0x");
    let mut stack = Stack::default();
    if let Some((line, function)) = report.clone().find_map(|line| Some((line, counter.group(line.trimmed())?))) {
        stack.push(line, Stack::frame(bare(function), None));
    }
    let heading = report.clone().find(|line| pattern!(r"(?i)^(?:call trace|backtrace):").is_match(line.trimmed()));
    // A question mark means that the address only happened to be on the stack.
    for line in heading.into_iter().flat_map(At::below) {
        match frame(line.trimmed()) {
            Some(frame) => stack.push(line, frame),
            None if pattern!(r"^(?:(?:\[<\w+>\] +)?\? |</?[A-Z]+>)").is_match(line.trimmed()) => stack.reach(line),
            None => break,
        }
    }
    let is_dump = pattern!(
        r"^(?:#PF|PGD|Oops|CPU:|Hardware name|Tainted|Modules linked|Code:|[A-Z][A-Z\d]{1,2}: +\w|Kernel Offset)"
    );
    let end = report.clone().last().and_then(At::next).filter(|&line| is_end(line));
    let end = end.or_else(|| report.clone().filter(|line| is_dump.is_match(line.trimmed())).last());
    let found = found.details(report.take(2)).stack(stack).reaching(end);
    out.cause(
        at,
        if at.text().starts_with("WARNING") {
            found.strength(Strength::Logged)
        } else {
            found.follows_within(FOLLOW_ON_LINES)
        },
    );
}

fn statement(at: At) -> Option<Found> {
    let text = at.trimmed();
    let crash = |class: &str, message: &str| Found::new(at, "kernel", Kind::Crash, message).class(class);
    let fault = pattern!(
        r"^(?:(?:watchdog: )?BUG: ((?:kernel NULL|unable to handle|soft lockup|scheduling while|sleeping function|spinlock|Bad page|stack guard|workqueue).*?)|(Unable to handle kernel .*?)|(?:Oops: )?(general protection fault).*?|(?:Internal error: )?(Oops)(?::| -) .*\[#\d+\].*?)(?:(?:,| at| for| -|:) .*)?$"
    );
    Some(if let Some(bug) = pattern!(r"^BUG: (K[A-Z]+: [\w -]+?) (?:in|on) ").group(text) {
        crash(bug, "")
    } else if let Some([place, function]) = pattern!(r"^WARNING: CPU: \d+ PID: \d+ at (\S+) ?([\w.]*)").groups(text) {
        let mut stack = Stack::default();
        stack.push(at, Stack::frame(bare(function), parse_location(place)));
        crash("Kernel WARNING", "").stack(stack)
    } else if let Some(place) = pattern!(r"^kernel BUG at (\S+?)!?$").group(text) {
        crash("kernel BUG", "").location(parse_location(place))
    } else if let Some(message) = text.strip_prefix("Kernel panic - not syncing: ") {
        crash("Kernel panic", message)
    } else if pattern!(r"^INFO: task \S+ blocked for more than").is_match(text) {
        crash("Kernel task hung", "")
    } else {
        crash(&format!("Kernel oops: {}", fault.group(text)?), "")
    })
}

fn frame(text: &str) -> Option<Frame> {
    let entry = pattern!(r"^(?:\[<\w+>\] +)?\(?([\w.]+)(?:\+0x\w+/0x\w+\)?(?: (\S+:\d+))?| (\S+:\d+) \[inline\])");
    let [function, place, inlined] = entry.groups(text)?;
    Some(Stack::frame(bare(function), parse_location(if place.is_empty() { inlined } else { place })))
}

/// Without the compiler's `.cold` or `.isra.0`.
fn bare(function: &str) -> &str {
    function.split('.').next().unwrap_or(function)
}
