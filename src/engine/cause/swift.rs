//! Swift's traps, with the runtime's backtrace. The compiler's errors have gcc's form.
//!
//! ```text
//! Shop/Cart.swift:14: Fatal error: Unexpectedly found nil while unwrapping an Optional value
//! *** Program crashed: Illegal instruction at 0x00007f3b1c8a41d8 ***
//! 1 [ra] 0x000055d0c41b7e52 Cart.price(of:) + 210 in till at /src/Cart.swift:14:28
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Fatal error", "Precondition failed", "Assertion failed", "Program crashed"], read };

/// The platform and the thread's name come between a crash and its frames.
const PREAMBLE_LINES: usize = 8;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let trap = pattern!(r"(\S+\.swift):(\d+): (Fatal error|Precondition failed|Assertion failed)(?:: (.*))?$");
    let before_swift_5_4 =
        pattern!(r"^(Fatal error|Precondition failed|Assertion failed): (?:(.*): )?file (\S+\.swift), line (\d+)$");
    let older = || before_swift_5_4.groups(text).map(|[class, message, file, line]| [file, line, class, message]);
    if let Some([file, line, class, message]) = trap.groups(text).or_else(older) {
        let kind = if class == "Fatal error" { Kind::Crash } else { Kind::Assertion };
        out.cause(at, Found::new(at, "swift", kind, message).class(class).location(location(file, line, "")));
    } else if let Some(what) = pattern!(r"^\*\*\* Program crashed: (.+?)(?: at 0x\w+)? \*\*\*$").group(text) {
        let lines = at.below().take_while(|line| !line.is_fence());
        let preamble = lines.clone().take(PREAMBLE_LINES).take_while(|line| frame(line.trimmed()).is_none()).count();
        let found = Found::new(at, "swift backtrace", Kind::Crash, "").class(what).strength(Strength::Effect);
        out.cause(at, found.stack(Stack::read(lines.skip(preamble), frame)));
    }
}

fn frame(text: &str) -> Option<Frame> {
    let entry = pattern!(r"^\d+ (?: *\[\w+\])* *0x[0-9a-f]+ (.+?)(?: \+ \d+)?(?: in ([^ (]+))?(?: at (\S+))?$");
    let [name, module, place] = entry.groups(text)?;
    let name = pattern!(r"([\w.]+)(?:<.*>)?(?:\([^()]*\))?$").group(name).unwrap_or_default();
    Some(Stack::frame(name, parse_location(if place.is_empty() { module } else { place })))
}
