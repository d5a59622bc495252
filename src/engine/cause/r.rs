//! An R script that stopped on an error.
//!
//! ```text
//! Error in price_of(catalog, "rice") : no price for rice
//! Calls: total -> price_of
//! Execution halted
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Execution halted"], read };

/// A backtrace and warnings come between the error and the last words.
const BLOCK_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    if at.trimmed() != "Execution halted" {
        return;
    }
    let error = pattern!(r"^Error(?: in `?([\w.:]+).*?)? ?:(?: (.*))?$");
    let stated = at.above().take(BLOCK_LINES).find_map(|line| Some((line, error.groups(line.trimmed())?)));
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
    out.cause(at, found.details(first.through(at)));
    out.summary(at, Outcome::Failed);
}
