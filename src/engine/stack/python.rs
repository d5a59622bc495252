//! Python frames: `File "shop/cart.py", line 21, in total`.

use crate::engine::finding::{Stack, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::limits::FRAMES;
use crate::report::Frame;

/// A frame with the line that names it, and the source text that was running.
pub(crate) type Entry<'w> = (At<'w>, Frame, Option<At<'w>>);

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let (file, rest) = text.strip_prefix("File \"")?.split_once("\", line ")?;
    let (line, function) = rest.split_once(" in ").unwrap_or((rest, ""));
    Some(Stack::frame(function, location(file, line.trim_end_matches(','), "")))
}

/// Makes a stack of entries in the order that Python prints them, the outermost first.
pub(crate) fn innermost_first<'w>(entries: &[Entry<'w>]) -> Stack<'w> {
    let mut stack = Stack::default();
    // Newer versions give a comprehension no frame.
    let real =
        entries.iter().rev().filter(|(_, frame, _)| !pattern!(r"^<(?:\w+comp|genexpr)>$").is_match(&frame.function));
    real.take(FRAMES).for_each(|(line, frame, _)| stack.push(*line, frame.clone()));
    stack
}
