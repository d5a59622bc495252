//! .NET exceptions, followed through `--->` to the innermost, whose frames come first.
//!
//! ```text
//! Unhandled exception. System.ApplicationException: import failed
//!  ---> System.FormatException: The input string 'x' was not in a correct format.
//!    at Shop.Cart.Parse(String row) in /src/Cart.cs:line 21
//! ```

use super::exception::{exception, is_logged_as_warning};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack::dotnet;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Exception", "Unhandled exception", "Stack overflow", "Process terminated"], read };

/// A message and its inner exceptions may run over several lines before the frames start.
const MESSAGE_LINES: usize = 12;

fn read(at: At, out: &mut Events) {
    if let Some(found) = chain(at)
        && DETECTOR.triggers.iter().any(|trigger| at.text().contains(trigger))
    {
        out.cause(at, found);
    }
}

/// The class and the message of the innermost exception on a line.
fn statement(text: &str) -> Option<[&str; 2]> {
    let innermost = text.rsplit("---> ").next().unwrap_or(text);
    // After the runtime's own words or an arrow, a class can have any name.
    let any = pattern!(r"^([A-Z][\w.+`]*?)(?:`\d)?(?:\[.*?\])?(?: \(0x\w+\))?(?:$|: (.*))");
    let introduced =
        Some(innermost).filter(|_| innermost.len() < text.len()).or_else(|| text.strip_prefix("Unhandled exception. "));
    if let Some(stated) = introduced
        .and_then(|stated| any.groups(stated))
        .filter(|[class, _]| class.contains('.') || !text.contains("--->"))
    {
        return Some(stated);
    }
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
    let [class, mut message] = stated;
    // A failed `Debug.Assert` says so on the same line or the next, and gives its own message under that.
    let said = std::iter::once(message).chain(head.clone().map(At::trimmed)).filter(|text| !text.is_empty());
    let is_assertion = abort.is_some() && said.clone().next().is_some_and(|text| text.starts_with("Assertion "));
    if class == "Process terminated" {
        message = said.clone().nth(usize::from(is_assertion)).unwrap_or_default();
    }
    let class = if is_assertion { "Assertion failed" } else { class };
    let mut found = exception(origin, "dotnet", class, message, frames(top)).details([at]).details(head);
    found.is_warning = !is_fatal && is_logged_as_warning(at);
    if is_assertion {
        found.cause.kind = Kind::Assertion;
    } else if abort.is_some() || text.contains("Fatal error.") {
        // The runtime ends the process for these; no handler runs.
        found.cause.kind = Kind::Crash;
    }
    Some(found.strength(if is_fatal { Strength::Fatal } else { Strength::Logged }))
}

fn frames(top: Option<At>) -> Stack {
    let mut stack = Stack::default();
    let (mut repeated_from, mut cycle) = (None, None);
    for line in top.into_iter().chain(top.into_iter().flat_map(At::below)) {
        let text = line.trimmed();
        if let Some(frame) = dotnet::frame(text) {
            if line.previous().is_some_and(is_rule) {
                repeated_from.get_or_insert(stack.frames.len());
            }
            stack.push(line, frame);
        } else if pattern!(r"^(?:----- Inner Stack Trace|--\w+Exception$)").is_match(text) {
            // Test frameworks print the wrapper's frames first.
            stack.frames.clear();
            stack.reach(line);
        } else if is_rule(line) || text.starts_with("Repeat") || (text.starts_with("---") && text.contains("End of")) {
            // The runtime prints an overflow's cycle once, between rules. Where it starts is chance.
            if let Some(start) =
                repeated_from.filter(|&start| is_rule(line) && cycle.is_none() && start < stack.frames.len())
            {
                stack.frames.drain(..start);
                let first = (0..stack.frames.len()).min_by_key(|&index| &stack.frames[index].1.function);
                stack.frames.rotate_left(first.unwrap_or(0));
                cycle.get_or_insert(stack.frames.len());
            }
            stack.reach(line);
        } else {
            break;
        }
    }
    stack.frames.truncate(cycle.unwrap_or(usize::MAX));
    stack
}

fn is_rule(line: At) -> bool {
    line.trimmed().starts_with("----------")
}
