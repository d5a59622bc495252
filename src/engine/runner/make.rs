//! make: a target that failed, and its own errors.
//!
//! ```text
//! make[1]: *** [Makefile:12: check] Error 1
//! make: *** No rule to make target 'cart.o', needed by 'shop'.  Stop.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["*** "], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(target) = pattern!(r"^\S*make(?:\.exe)?(?:\[\d+\])?: \*\*\* \[(?:.*: )?(.+)\] Error \d+$").group(text) {
        out.push(Event::TargetFailed { line: at.number, name: target.to_owned() });
        out.last_words(at, "make", Kind::Build);
    } else if let Some([file, line, message]) =
        pattern!(r"^(?:\S*make(?:\.exe)?(?:\[\d+\])?|(\S+):(\d+)): \*\*\* (.+?)\. +Stop\.$").groups(text)
    {
        out.cause(at, Found::new(at, "make", Kind::Build, message).location(location(file, line, "")));
    }
}
