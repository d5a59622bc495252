//! Julia's errors.
//!
//! ```text
//! ERROR: LoadError: KeyError: key "rice" not found
//! Stacktrace:
//!  [1] price_of(name::String)
//!    @ Main /src/till.jl:3
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Stack, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Stacktrace:"], read };

/// The closest methods are listed between a message and its frames.
const MESSAGE_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    if at.trimmed() != "Stacktrace:" {
        return;
    }
    let error =
        pattern!(r"^(?:ERROR|caused by): (?:(?:Load|Init)Error: )*(?:(\w+(?:Error|Exception|Mismatch))(?:: |$))?(.*)");
    let stated = at.above().take(MESSAGE_LINES).find_map(|line| Some((line, error.groups(line.trimmed())?)));
    let Some((stated, [class, message])) = stated else { return };
    let mut stack = Stack::default();
    for line in at.until(|line| line.is_blank() || (line.indent() == 0 && !line.text().starts_with(['[', '@']))) {
        let Some([name, inline]) =
            pattern!(r"^\[\d+\] (.+?)(?:\(.*\).*?)?(?: at (\S+:\d+).*)?$").groups(line.trimmed())
        else {
            stack.reach(line);
            continue;
        };
        let below = line.next().and_then(|next| pattern!(r"^@ (?:\S+ )?(\S+:\d+)").group(next.trimmed()));
        stack.push(
            line,
            Stack::frame(if name == "top-level scope" { "" } else { name }, parse_location(below.unwrap_or(inline))),
        );
    }
    if !stack.is_empty() {
        let mut found = exception(stated, "julia", class, message, stack).strength(Strength::Fatal);
        found.worded_kind = (class == "ParseError" || message.starts_with("syntax: ")).then_some(Kind::Build);
        out.cause(at, found);
    }
}
