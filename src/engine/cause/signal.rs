//! A shell's or a runner's word that a process died of a signal.
//!
//! ```text
//! ci.sh: line 2:  4711 Segmentation fault      (core dumped) ./shop
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength};
use crate::engine::fingerprint::file_name;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "Segmentation",
        "Abort",
        "Killed",
        "Illegal inst",
        "Bus error",
        "Floating point",
        "breakpoint trap",
        "SIG",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let shell = pattern!(
        r"^(?:.*: line \d+: +\d+ |\S*make(?:\[\d+\])?: \*\*\* \[.*\] )?(Segmentation fault|Aborted|Abort trap|Killed|Illegal instruction|Bus error|Floating point exception|Trace/breakpoint trap)(?:: \d+)?(?: *\(core dumped\))?(?:  +(.*)| ?(\S*/.*))?$"
    );
    let named = pattern!(
        r"(?:\(signal: \d+, |(?:terminated|killed|died) (?:by|with) (?:signal )?)(SIG(?:SEGV|ABRT|ILL|BUS|FPE|KILL))\b"
    );
    let Some([signal, command, path]) = shell.groups(at.trimmed()).or_else(|| named.groups(at.trimmed())) else {
        return;
    };
    let mut found = if matches!(signal, "Killed" | "SIGKILL") {
        Found::new(at, "signal", Kind::Infrastructure, "the process was killed, most often for want of memory")
    } else {
        Found::new(at, "signal", Kind::Crash, "")
    };
    out.summary(at, Outcome::Failed);
    let command = if command.is_empty() { path } else { command };
    // With no stack, the program is all that tells one crash from another.
    let program = command.split(' ').find(|word| !word.contains('=')).filter(|word| !word.contains(['$', '"', '(']));
    if let Some(name) = program.map(file_name).filter(|name| !name.is_empty() && found.cause.message.is_empty()) {
        found.cause.message = format!("{name} crashed");
    }
    out.cause(at, found.class(signal).command(command).strength(Strength::Effect).with_lead_up(at));
}
