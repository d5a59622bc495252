//! .NET frames: `at Shop.Cart.Total(Int32 id) in /src/Cart.cs:line 21`.

use crate::engine::finding::{Stack, location};
use crate::engine::pattern::pattern;
use crate::report::Frame;

pub(crate) fn frame(text: &str) -> Option<Frame> {
    // xUnit's console puts the place first.
    if let Some((place, call)) = text.split_once("): at ")
        && let Some([file, line]) = pattern!(r"^(.+)\((\d+),\d+$").groups(place)
    {
        return Some(Frame { location: location(file, line, ""), ..frame(&format!("at {call}"))? });
    }
    let rest = text.strip_prefix("at ")?;
    if !pattern!(r"^[\w<][^ (]*[.\[].*\(.*\)(?: in .+| \[0x.+|\+0x\w+)?$").is_match(rest) {
        return None;
    }
    // The runtime's own dumps give a generic type its arguments.
    let rest = pattern!(r"(`\d+)\[[^()]*?\]([.+][<A-Za-z_.])").replace(rest, "$1$2");
    let rest = rest.as_ref();
    let name = &rest[..rest.find(['(', '[', ' '])?];
    // The compiler's names for local functions, lambdas and state machines hold numbers that any edit shifts.
    let name = pattern!(r"`\d+|[.+]<>c(?:__DisplayClass[\d_]+)?").replace(name, "");
    let name = pattern!(r"[.+]<+(\w+)>g__(\w+)\|[\d_]+(?:>d\.MoveNext)?").replace(&name, ".$1.$2");
    let name = pattern!(r"[.+]<+(\w+)>(?:\$|[bd]__[\d_]+)?(?:>d(?:__\d+)?)?(?:\.MoveNext)?").replace(&name, ".$1");
    let [file, line] = pattern!(r"\) in (.+):line (\d+)$").groups(rest).unwrap_or_default();
    Some(Stack::frame(name, location(file, line, "")))
}
