//! What detectors report, before it is assembled into failures.

pub(crate) mod command;
mod formerly;
mod found;
mod shorten;
mod stack;
mod test;
mod test_id;

use formerly::Formerly;
pub(crate) use found::{Clues, Found, Strength};
pub(crate) use shorten::{clip, shorten};
pub(crate) use stack::Stack;
pub(crate) use test::FailedTest;
pub(crate) use test_id::TestId;

use crate::engine::text::At;
use crate::limits::EVIDENCE_CHARS;
use crate::report::{Evidence, Location, Role};

/// A line as evidence. `quotes` is how many `>` belong to a mail or thread, not to the tool.
pub(crate) fn evidence(line: At, quotes: u8, role: Role) -> Evidence {
    let mut text = line.shown();
    for _ in 0..quotes {
        text = text.strip_prefix('>').map_or(text, |rest| rest.strip_prefix(' ').unwrap_or(rest));
    }
    Evidence { line: line.number, text: clip(text, EVIDENCE_CHARS), role }
}

/// A location from a pattern's groups. An empty group is an unknown part.
pub(crate) fn location(file: &str, line: &str, column: &str) -> Option<Location> {
    (!file.is_empty()).then(|| Location { file: file.to_owned(), line: line.parse().ok(), column: column.parse().ok() })
}

/// Reads `file`, `file:line` or `file:line:column`.
pub(crate) fn parse_location(text: &str) -> Option<Location> {
    let split = |text| str::rsplit_once(text, ':').filter(|(_, number)| number.parse::<u32>().is_ok());
    match split(text) {
        Some((rest, last)) => match split(rest) {
            Some((file, line)) => location(file, line, last),
            None => location(rest, last, ""),
        },
        None => location(text, "", ""),
    }
}
