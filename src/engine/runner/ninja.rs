//! Ninja. It names the output that failed and echoes the command; the tool's own words follow.
//!
//! ```text
//! FAILED: CMakeFiles/shop.dir/cart.cpp.o
//! /usr/bin/c++ -c cart.cpp
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::finding::{Found, clip};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::limits::EVIDENCE_CHARS;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAILED:", "ninja:"], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if text.starts_with("FAILED: ") && is_ninjas(at) {
        out.last_words(at, "ninja", Kind::Build);
        if let Some(command) = at.next() {
            out.skip(command, command);
            out.push(Event::Command { line: command.number, text: clip(command.trimmed(), EVIDENCE_CHARS) });
        }
    } else if let Some(message) = pattern!(r"^ninja: (?:error|fatal): (.+)").group(text) {
        out.cause(at, Found::new(at, "ninja", Kind::Build, message));
    }
}

/// Test harnesses print `FAILED: ` too, but not between Ninja's progress lines or before its last words.
fn is_ninjas(at: At) -> bool {
    let own = pattern!(r"^\[\d+/\d+\] |^ninja: ");
    at.text().contains(['/', '\\']) && at.text().contains(".o")
        || at.above().take(2).chain(at.below().take(300)).any(|line| own.is_match(line.text()))
}
