//! Rust's backtrace: a numbered function, then its place on a line of its own.

use super::symbol;
use crate::engine::finding::{Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;

/// Reads the frames below `stack backtrace:`.
pub(crate) fn read(header: At) -> Stack {
    let mut stack = Stack::default();
    stack.reach(header);
    for line in header.below() {
        if let Some(name) = pattern!(r"^\d+: +(?:0x[0-9a-f]+ - )?(.+)$").group(line.trimmed()) {
            let place = line.next().and_then(|next| next.trimmed().strip_prefix("at ")).and_then(parse_location);
            // A full backtrace opens with twenty frames of the panic machinery, which would use up the room.
            if name.ends_with("rust_begin_unwind") {
                stack.frames.clear();
            }
            stack.push(line, Stack::frame(if name == "<unknown>" { String::new() } else { symbol::bare(name) }, place));
        } else if line.trimmed().starts_with("at ") {
            stack.reach(line);
        } else {
            break;
        }
    }
    stack
}
