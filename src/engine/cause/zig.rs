//! Zig's panics. Its compiler's errors have gcc's form.
//!
//! ```text
//! thread 23770 panic: index out of bounds: index 3, len 3
//! /src/till.zig:4:18: 0x113fc4f in priceAt (till.zig)
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::general::frames::stack_below;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["panic: "], read };

fn read(at: At, out: &mut Events) {
    if let Some(message) = pattern!(r"^(?:thread \d+ )?panic: (.+)").group(at.trimmed())
        && at.next().is_some_and(|top| pattern!(r"(?:\.zig:\d+:\d+|\?): 0x").is_match(top.text()))
    {
        out.cause(at, Found::new(at, "zig", Kind::Crash, message).class("panic").stack(stack_below(at)));
    }
}
