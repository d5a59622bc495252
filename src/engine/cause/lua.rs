//! Lua's errors with their traceback.
//!
//! ```text
//! lua: ./cart.lua:4: attempt to index a nil value (field '?')
//! stack traceback:
//!     ./cart.lua:4: in function 'cart.price_of'
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Stack, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Frame;

pub(super) const DETECTOR: Detector = Detector { triggers: &["stack traceback:"], read };

fn read(at: At, out: &mut Events) {
    if at.trimmed() != "stack traceback:" {
        return;
    }
    // A module that is not found is followed by every path that was tried.
    let mut above = at.above().take(40).filter(|line| !line.trimmed().starts_with("no fi") && !line.is_fence());
    // A terminal may have wrapped the message.
    let placed = above.clone().take(3).find(|line| pattern!(r"\S:\d+: ").is_match(line.trimmed()));
    let Some(stated) = placed.or_else(|| above.next()) else { return };
    let statement = pattern!(r"^(\S*lua\S*: |.*Error .*?: )?(?:(\S+):(\d+): )?(.+)");
    let Some([interpreter, file, line, message]) = statement.groups(stated.trimmed()) else { return };
    let stack = Stack::read(at.below(), frame);
    let mut found = exception(stated, "lua", "", message, stack).location(location(file, line, ""));
    if interpreter.contains("Error ") {
        found.formerly.message = Some(stated.trimmed().to_owned());
    }
    out.cause(at, found.strength(if interpreter.is_empty() { Strength::Logged } else { Strength::Fatal }));
}

fn frame(text: &str) -> Option<Frame> {
    let entry =
        pattern!(r"^(?:(?:\[C\]|(\S+|\[.*\]):(\d+)): (?:in \w+(?: '(?:.*[.:])?(.+)')?|in \?|\?)|\(\.\.\.tail calls)");
    let [file, line, function] = entry.groups(text)?;
    Some(Stack::frame(if file.is_empty() { "" } else { function }, location(file, line, "")))
}
