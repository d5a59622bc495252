//! PHP's fatal errors. An uncaught chain of exceptions is printed from its origin on.
//!
//! ```text
//! PHP Fatal error:  Uncaught JsonException: Syntax error in /src/Cart.php:29
//! Stack trace:
//! #0 /src/main.php(5): Shop\Cart->parse()
//! #1 {main}
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Location};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Fatal error", "Parse error"], read };

const MESSAGE_LINES: usize = 10;

fn read(at: At, out: &mut Events) {
    let Some([level, statement]) = pattern!(r"(?:^|PHP )(Fatal|Parse) error: +(.+)").groups(at.trimmed()) else {
        return;
    };
    let Some(mut found) = uncaught(at, statement).or_else(|| plain(at, level, statement)) else { return };
    // With errors both logged and displayed, each is printed twice, once without `PHP`.
    found.digest = 0;
    found.mix(statement);
    out.cause(at, found);
}

/// An exception with its stack. A file that does not parse is a fault of that file, whoever loaded it.
pub(crate) fn thrown(at: At, class: &str, message: &str, stack: Stack) -> Found {
    let message = pattern!(r", called in \S+ on line \d+.*").replace(message, "");
    if class == "ParseError" {
        let place = stack.frames.first().and_then(|(_, frame)| frame.location.clone());
        return Found::new(at, "php", Kind::Build, &message).location(place).reaching(stack.end);
    }
    exception(at, "php", class, &message, stack).strength(Strength::Fatal)
}

fn plain(at: At, level: &str, statement: &str) -> Option<Found> {
    let [message, file, line] = pattern!(r"^(.+) in (\S.*) on line (\d+)$").groups(statement)?;
    let kind = match message {
        _ if message.starts_with("Allowed memory size") || message.starts_with("Out of memory") => Kind::Infrastructure,
        _ if message.starts_with("Maximum execution time") => Kind::Timeout,
        _ if level == "Parse"
            || pattern!(r"^(?:Cannot (?:re)?declare|Declaration of|Cannot use) ").is_match(message) =>
        {
            Kind::Build
        }
        _ => Kind::Exception,
    };
    Some(Found::new(at, "php", kind, message).location(location(file, line, "")))
}

fn uncaught(at: At, statement: &str) -> Option<Found> {
    let [class, rest] = pattern!(r"^Uncaught (?:exception ')?([\w\\]+)'?(?::| with message)?(.*)").groups(statement)?;
    let heading = at.below().take(MESSAGE_LINES).find(|line| line.trimmed() == "Stack trace:")?;
    let thrown_in = pattern!(r" in (\S+):(\d+)$");
    let [file, line] = thrown_in.groups(heading.previous()?.text())?;
    let message = &rest[..thrown_in.find(rest).map_or(rest.len(), |place| place.start)];
    let stack = frames(heading, location(file, line, ""));
    let is_chain = pattern!(r"^(?:$|#\d+ |Next [\w\\]+|Stack trace:$|thrown in )");
    let chain = heading.until(|line| !is_chain.is_match(line.trimmed()));
    let wrappers = chain.clone().filter(|line| line.trimmed().starts_with("Next "));
    Some(
        thrown(at, class, message.trim(), stack)
            .details(wrappers)
            .reaching(chain.filter(|line| !line.is_blank()).last()),
    )
}

/// Each line names a function and where it was called from, which is a place in the next line's function.
fn frames(heading: At, mut place: Option<Location>) -> Stack {
    let call = pattern!(r"^#\d+ (?:(?:(.+?)\((\d+)\)|\[internal function\]): ([^(]+)\(|\{main\}$)");
    let mut stack = Stack::default();
    for line in heading.below() {
        let Some([file, number, function]) = call.groups(line.trimmed()) else { break };
        let called_from = location(file, number, "");
        // A built-in function has no place of its own.
        if place.is_some() && (place != called_from || function.contains(['>', ':'])) {
            stack.push(line, Stack::frame(function.replace("->", "::"), place));
        }
        stack.reach(line);
        place = called_from;
    }
    stack
}
