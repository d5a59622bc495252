//! Stacks in a format that no parser knows: repeated lines of a function and a place, under a message.

use crate::engine::finding::{Stack, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Frame;

/// Lines that may stand between two frames, such as the source and a caret.
const BETWEEN_FRAMES: usize = 2;
/// Lines of a message, and a heading, before the first frame.
const BEFORE_FRAMES: usize = 4;

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let is_shaped = pattern!(r"\.[A-Za-z]\w*(?:\W? ?[:(]|\W{1,3}line )\d|0x[0-9a-fA-F]|^at ").is_match(text);
    let text = Some(text).filter(|_| is_shaped)?;
    let marker = pattern!(
        r"^(?:(?:#\d+|=>\d+|\[\d+\]|\d+[:.)]?|-|at|from|in|by|@|(?i:called (?:from|at)|raised (?:at|by)))\s+)+"
    );
    let start = marker.find(text).map_or(0, |marker| marker.end);
    let place = pattern!(
        r#"((?:[a-z]+://?|[A-Z]:)?[^\s:()\[\]@"'`]*\.[A-Za-z]\w*)(?:\W? ?[:(]|\W{1,3}line )(\d+)\b(?:[:,](\d+))?"#
    );
    let rest = &text[start..];
    let found = place.find(rest);
    // A compiler puts its message after the place.
    let after = found.clone().map_or("", |found| &rest[found.end..]);
    if start == 0
        && pattern!(r"^(?:[.-]\d+)*\)?: +\S").is_match(after)
        && !pattern!(r"^\)?: +(?:0x\w+ )?in ").is_match(after)
    {
        return None;
    }
    let noise = pattern!(
        r"\([^()]*\)|\[[^\[\]]*\]|\b0x\w+(?:/0x\w+)?|\b(?:at|in|from|file|function|line|characters [\d-]+)\b|\+ ?\d*|[@,()]"
    );
    let [file, line, column] = found.clone().and_then(|found| place.groups(&rest[found])).unwrap_or_default();
    let before = found.map_or(rest, |found| &rest[..found.start]);
    let beside = format!("{before} {}", place.replace(after, " "));
    let beside = noise.replace(&beside, " ");
    let words: Vec<&str> = beside.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).collect();
    let has_address = start > 0 && pattern!(r"^(?:\S+\s+)?0x[0-9a-fA-F]{4}").is_match(rest);
    let is_call = text.starts_with("at ") && pattern!(r"^[\w<][^ (]*[.:][^ (]+ ?\(").is_match(rest);
    let is_named = words.len() == 1 && (start > 0 || !words[0].ends_with(':'));
    let is_frame = has_address || is_call || (!file.is_empty() && (is_named || (start > 0 && words.len() <= 2)));
    let name =
        if is_call { words.first() } else { words.last() }.map_or("", |name| name.trim_matches(['\'', '`', '"', ':']));
    is_frame.then(|| Stack::frame(name, location(file, line, column)))
}

/// A line that only announces the frames.
pub(super) fn is_heading(text: &str) -> bool {
    pattern!(r"(?i)^\W*(?:error termination\. )?(?:(?:call |native |java )?stack ?(?:trace(?:back)?|backtrace)?|(?:call |back)trace|traceback)(?: \(.*\))?\W*$").is_match(text)
}

/// The frames under a message. One alone is no stack, unless a word marks it as a frame.
pub(crate) fn stack_below(message: At) -> Stack {
    let (mut stack, mut room) = (Stack::default(), BEFORE_FRAMES);
    for line in message.until(|_| false) {
        if let Some(frame) = frame(line.trimmed()) {
            stack.push(line, frame);
            room = BETWEEN_FRAMES;
        } else if room == 0
            || !(line.indent() > message.indent()
                || (stack.is_empty() && (line.is_blank() || is_heading(line.trimmed()))))
        {
            break;
        } else {
            room -= 1;
        }
    }
    let is_marked = |(line, _): &(At, Frame)| pattern!(r"^(?:at|#0|from) ").is_match(line.trimmed());
    if stack.frames.len() >= 2 || stack.frames.iter().any(is_marked) { stack } else { Stack::default() }
}

#[cfg(test)]
mod tests {
    use super::frame;

    #[test]
    fn reads_a_function_and_a_place_in_any_order() {
        for (text, function, file) in [
            ("Till.Open () (at Assets/Till.cs:47)", "Till.Open", "Assets/Till.cs"),
            ("priceOf@https://shop.example/cart.js:4:23", "priceOf", "https://shop.example/cart.js"),
            ("priceOf @ cart.js:4", "priceOf", "cart.js"),
            ("/src/till.zig:4:18: 0x113fc4f in priceAt (till)", "priceAt", "/src/till.zig"),
            (r#"Called from Till.total in file "till.ml", line 10, characters 12-29"#, "Till.total", "till.ml"),
            ("/src/cart.nim(12) total", "total", "/src/cart.nim"),
        ] {
            let frame = frame(text).unwrap_or_else(|| panic!("{text} is a frame"));
            assert_eq!((frame.function.as_str(), frame.location.unwrap().file.as_str()), (function, file));
        }
        for text in [
            "cart.go:9:2: undefined",
            "cart.y:2.4-8: error",
            "see cart.c:3 for the reason",
            "Error: cart.c:3",
            "3 shelves at 0x10",
            "/cart.html (19ms)",
        ] {
            assert_eq!(frame(text), None, "{text}");
        }
    }
}
