//! An R script that stopped on an error.
//!
//! ```text
//! Error in price_of(catalog, "rice") : no price for rice
//! Calls: total -> price_of
//! Execution halted
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Execution halted", "Error in "], read };

/// A backtrace and warnings come between the error and the last words.
const BLOCK_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    // In a session, nothing halts.
    let in_session = pattern!(r"^Error in (?:`|[\w.:]+ ?\().*:(?: |$)").is_match(at.trimmed())
        && !at.below().take(BLOCK_LINES).any(|line| line.trimmed() == "Execution halted");
    if at.trimmed() != "Execution halted" && !in_session {
        return;
    }
    let error = pattern!(r"^Error(?: in `?([\w.:]+).*?)? ?:(?: (.*))?$");
    let stated = std::iter::once(at)
        .chain(at.above())
        .take(BLOCK_LINES)
        .find_map(|line| Some((line, error.groups(line.trimmed())?)));
    let Some((first, [function, inline])) = stated else { return out.last_words(at, "R", Kind::Unknown) };
    // A long message starts on the next line.
    let message = first.next().filter(|_| inline.is_empty()).map_or(inline, At::trimmed).trim_start_matches("! ");
    if message.starts_with("Test failures") || message.starts_with("R CMD check found") {
        return out.last_words(first, "R", Kind::Test);
    }
    let found = if message.starts_with("there is no package called") {
        Found::new(first, "R", Kind::Dependency, message)
    } else {
        let mut stack = Stack::default();
        stack.push(first, Stack::frame(function, None));
        Found::new(first, "R", Kind::Exception, message).stack(stack)
    };
    if in_session {
        return out.cause(at, found.newly_parsed().strength(Strength::Logged));
    }
    out.cause(at, found.newly_parsed().details(first.through(at)));
    out.summary(at, Outcome::Failed);
}
