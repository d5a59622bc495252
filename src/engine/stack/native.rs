//! Numbered native frames, as the sanitizers, LLVM, gdb and macOS print them.
//!
//! ```text
//! #1 0x55d1 in shop::total(int) /src/cart.cpp:21:3
//! #1 total src/cart.c:21 (shop+0x18a8)
//! #1  0x55d1 in total (cart=0x0) at src/cart.c:21
//! 1  shop  0x55d1 shop::total(int) + 49
//! ```

use super::symbol;
use crate::engine::finding::{Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::report::Frame;

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let Some(start) = pattern!(r"^#\d+ +(?:0x[0-9a-fA-F]+\b *(?:in )?)?").find(text) else {
        let [module, name] =
            pattern!(r"^\d+\s+(\S.*?)\s+0x[0-9a-f]{8,}(?: (.*?)(?: \+ \d+)?(?: \(\S+:\d+\))?)?$").groups(text)?;
        // Without symbols, the module's address stands in the name's place.
        let name = if name.starts_with("0x") { "" } else { name };
        return Some(Stack::frame(symbol::bare(name), parse_location(module)));
    };
    let mut rest = &text[start.end..];
    rest = rest.split_once(" (BuildId: ").map_or(rest, |(before, _)| before);
    let mut place = "";
    if let Some(module) = pattern!(r"\((?:[^()]+\+0x[0-9a-f]+|<unknown module>)\)$").find(rest) {
        place = rest[module.start + 1..].split("+0x").next().unwrap_or_default();
        rest = rest[..module.start].trim_end().trim_end_matches(" <null>");
    }
    if let Some((name, last)) = rest.rsplit_once(' ')
        && pattern!(r"^[^()<>]*(?:[/\\][^()<>]+|\.\w+:\d+(?::\d+)?)$").is_match(last)
    {
        place = last;
        rest = name.strip_suffix(" at").or_else(|| name.strip_suffix(" from")).unwrap_or(name);
    }
    // gdb's arguments may hold any text, brackets too.
    let name = pattern!(r" \((?:\)|\w+=)").find(rest).map_or(rest, |arguments| &rest[..arguments.start]);
    let name = match name {
        "<signal handler called>" => name.to_owned(),
        "??" | "<null>" => String::new(),
        _ => symbol::bare(name),
    };
    Some(Stack::frame(name, parse_location(place)))
}
