//! Ruby exceptions, as the interpreter prints them (followed to their origin) and as rake and minitest do.
//!
//! ```text
//! lib/cart.rb:21:in `total': undefined method `sum' for nil (NoMethodError)
//!     from main.rb:5:in `<main>'
//!
//! NoMethodError: undefined method `sum' for nil
//! lib/cart.rb:21:in `total'
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::general;
use crate::engine::pattern::pattern;
use crate::engine::stack::ruby;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &CLASS_WORDS, read };

/// Nothing but its class marks the line of an exception.
const CLASS_WORDS: [&str; 8] = ["Error", "Exception", "Errno", "Invalid", "Found", "Timeout", "Fail", "aborted!"];
/// A message may run over several lines, and be followed by the source with a caret.
const MESSAGE_LINES: usize = 10;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if matches!(text, "rake aborted!" | "rails aborted!") {
        let Some(reason) = at.next() else { return };
        if reason.trimmed().starts_with("Command failed with status") {
            out.last_words(reason, "rake", Kind::Unknown);
        } else if let Some(found) = with_frames(reason, stated(reason).unwrap_or(["RuntimeError", reason.trimmed()])) {
            // A task that raises a bare message most often sums up what it printed before.
            let in_task = found.cause.frames.first().and_then(|frame| frame.location.as_ref());
            let in_task =
                in_task.is_some_and(|place| place.file.ends_with("Rakefile") || place.file.ends_with(".rake"));
            let strength = if in_task && stated(reason).is_none() { Strength::Message } else { Strength::Fatal };
            out.cause(at, found.strength(strength).showing([at], Role::Runner));
        } else if !reason.is_blank() && uncaught(reason).is_none() {
            let found = general::offered(general::guess(reason, Strength::Message), u64::MAX, None);
            out.cause(at, found.showing([at], Role::Runner));
        }
    } else if let Some(found) = chain(at).or_else(|| report(at))
        && CLASS_WORDS.iter().any(|word| text.contains(word))
    {
        out.cause(at, found);
    }
}

/// An exception with its stack. A file that does not parse is a fault of that file, whoever loaded it.
pub(crate) fn raised(at: At, class: &str, message: &str, stack: Stack) -> Found {
    if class == "SyntaxError"
        && let Some([file, line, message]) = pattern!(r"^(\S+):(\d+): (.*)").groups(message)
    {
        return Found::new(at, "ruby", Kind::Build, message).location(location(file, line, "")).reaching(stack.end);
    }
    // An object's inspection holds its address and all its state.
    let message = pattern!(r"#<([A-Z][\w:]*\w)(?::0x| ).*>").replace(message, "#<$1>");
    let mut found = exception(at, "ruby", class, &message, stack);
    if class == "LoadError" {
        found.cause.kind = Kind::Dependency;
    }
    found
}

fn stated<'w>(at: At<'w>) -> Option<[&'w str; 2]> {
    pattern!(r"^([A-Z]\w*(?:::[A-Z]\w*)*): (.*)").groups(at.trimmed())
}

/// `Class: message`, if Ruby's frames follow it.
pub(crate) fn report(at: At) -> Option<Found> {
    with_frames(at, stated(at)?)
}

fn with_frames(at: At, [class, message]: [&str; 2]) -> Option<Found> {
    let top = top_frame(at)?;
    let stack = ruby::without_builtins(ruby::frames(std::iter::once(top).chain(top.below())));
    Some(raised(at, class, message, stack).details(at.until(|line| line.number == top.number)))
}

fn top_frame(at: At) -> Option<At> {
    let message = at.until(|line| uncaught(line).is_some() || stated(line).is_some()).take(MESSAGE_LINES);
    message.filter(|line| line.text().contains(":in ")).find(|line| ruby::frame(line.trimmed()).is_some())
}

/// The top frame, the message and the class.
fn uncaught<'w>(at: At<'w>) -> Option<[&'w str; 3]> {
    pattern!(r"(\S+:\d+:in [`'][^']+'): (.*) \(([A-Z][\w:]*)\)$").groups(at.trimmed())
}

/// The interpreter prints an exception, then its cause, and so on.
fn chain(first: At) -> Option<Found> {
    let (mut at, mut wrappers) = (first, Vec::new());
    loop {
        let [place, message, class] = uncaught(at)?;
        // On a terminal, Ruby 2 prints the callers first, numbered.
        let above = at.above().take_while(|line| pattern!(r"^\d+: from ").is_match(line.trimmed()));
        let top = top_frame(at).filter(|line| line.trimmed().starts_with("from "));
        let callers = ruby::frames(above.chain(top).chain(top.into_iter().flat_map(At::below)));
        let stack = ruby::without_builtins(std::iter::once((at, ruby::frame(place)?)).chain(callers));
        match stack.end.and_then(At::next).filter(|&line| uncaught(line).is_some()) {
            Some(cause) => wrappers.push(std::mem::replace(&mut at, cause)),
            None => {
                let source = at.below().take_while(|line| top.is_some_and(|top| line.number < top.number));
                let in_thread = first.previous().is_some_and(|line| line.text().contains("report_on_exception"));
                let found = raised(at, class, message, stack).details(source).details(wrappers);
                return Some(found.strength(if in_thread { Strength::Logged } else { Strength::Fatal }));
            }
        }
    }
}
