//! .NET exceptions, followed through `--->` to the innermost, whose frames come first.
//!
//! ```text
//! Unhandled exception. System.ApplicationException: import failed
//!  ---> System.FormatException: The input string 'x' was not in a correct format.
//!    at Shop.Cart.Parse(String row) in /src/Cart.cs:line 21
//! ```

use super::exception::{exception, is_logged_as_warning};
use crate::engine::assemble::{Detector, Findings};
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack::dotnet;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Exception", "Stack overflow", "Process terminated"], read };

/// A message and its inner exceptions may run over several lines before the frames start.
const MESSAGE_LINES: usize = 12;

fn read(at: At, out: &mut Findings) {
    if let Some(found) = chain(at) {
        out.cause(at, found);
    }
}

/// The class and the message of the innermost exception on a line.
fn statement(text: &str) -> Option<[&str; 2]> {
    let innermost = text.rsplit("---> ").next()?;
    pattern!(r"((?:[A-Z]\w*[.+])+\w*Exception)(?:`\d)?(?: \(0x\w+\))?(?:$| ?: ?(.*))").groups(innermost)
}

/// The exception stated at `at`, if frames follow it or the runtime says that it was unhandled.
pub(crate) fn chain(at: At) -> Option<Found> {
    let text = at.trimmed();
    let abort = pattern!(r"^(Stack overflow|Process terminated)\. ?(.*)").groups(text);
    let mut stated = abort.or_else(|| statement(text)).filter(|_| !text.starts_with("at "))?;
    let is_fatal = abort.is_some() || pattern!(r"(?i)\b(?:unhandled exception|fatal error)[.:]").is_match(text);
    let top = at.until(At::is_blank).take(MESSAGE_LINES).find(|line| dotnet::frame(line.trimmed()).is_some());
    if top.is_none() && !is_fatal {
        return None;
    }
    let head = at.below().take_while(|line| top.is_some_and(|top| line.number < top.number));
    let mut origin = at;
    for line in head.clone().filter(|line| line.trimmed().starts_with("---")) {
        if let Some(inner) = statement(line.trimmed()) {
            (origin, stated) = (line, inner);
        }
    }
    let mut stack = Stack::default();
    for line in top.into_iter().chain(top.into_iter().flat_map(At::below)) {
        match dotnet::frame(line.trimmed()) {
            Some(frame) => stack.push(line, frame),
            None if line.trimmed().starts_with("---") && line.text().contains("End of") => stack.reach(line),
            None => break,
        }
    }
    let [class, message] = stated;
    let mut found = exception(origin, "dotnet", class, message, stack).details([at]).details(head);
    found.is_warning = !is_fatal && is_logged_as_warning(at);
    // The runtime ends the process for these; no handler runs.
    if abort.is_some() || text.contains("Fatal error.") {
        found.cause.kind = Kind::Crash;
    }
    Some(found.strength(if is_fatal { Strength::Fatal } else { Strength::Logged }))
}
