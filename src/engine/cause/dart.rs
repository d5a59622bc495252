//! Dart's unhandled exceptions, those that Flutter catches, and the analyzer's errors.
//!
//! ```text
//! Unhandled exception:
//! Bad state: no price for rice
//! #0      priceOf (package:shop/cart.dart:3:46)
//!
//! ══╡ EXCEPTION CAUGHT BY WIDGETS LIBRARY ╞══
//! The following _TypeError was thrown building Till(dirty):
//!
//!   error - lib/cart.dart:5:8 - Undefined name 'rate'. - undefined_identifier
//! ```

use super::diagnostic;
use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["unhandled exception:", "was thrown", "error - ", "error •"], read };

const MESSAGE_LINES: usize = 12;
const BOX_LINES: usize = 300;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let dashed = pattern!(r"^error - (\S+\.dart:\d+:\d+) - (.+) - (\w+)$");
    let dotted = || {
        pattern!(r"^error • (.+) • (\S+\.dart:\d+:\d+) • (\w+)$")
            .groups(text)
            .map(|[message, place, rule]| [place, message, rule])
    };
    if let Some([place, message, rule]) = dashed.groups(text).or_else(dotted) {
        let message = message.split(" Try ").next().unwrap_or(message);
        diagnostic::report(
            at,
            Found::new(at, "linter", Kind::Lint, message).class(rule).location(parse_location(place)),
            out,
        );
    } else if let Some(found) = unhandled(at).or_else(|| caught_by_flutter(at)) {
        out.cause(at, found.strength(Strength::Fatal));
    }
}

fn unhandled(at: At) -> Option<Found> {
    let [inline] = pattern!(r"(?:^|\] |Dart Error: )Unhandled [Ee]xception:(?: (.*))?$").groups(at.trimmed())?;
    let stated = if inline.is_empty() { at.next()? } else { at };
    let stack = frames(at.until(|_| false).take(MESSAGE_LINES));
    (!stack.is_empty() || at.shown().contains("flutter")).then_some(())?;
    Some(thrown(stated, "", if inline.is_empty() { stated.trimmed() } else { inline }, stack).reaching(at))
}

fn caught_by_flutter(at: At) -> Option<Found> {
    let class = pattern!(r"^(?:flutter: )?The following (\w+)(?: object)? was thrown").group(at.trimmed())?;
    // The heading wraps, and ends with a colon.
    let stated =
        std::iter::once(at).chain(at.below()).take(4).find(|line| line.text().ends_with(':'))?.next_filled()?;
    let said = std::iter::once(stated)
        .chain(stated.until(|line| content(line).is_empty() || frame(content(line)).is_some()).take(2));
    let message = said.clone().map(content).collect::<Vec<_>>().join(" ");
    let rest = at.until(|line| content(line).starts_with(['═', '='])).take(BOX_LINES);
    let class = if class.starts_with(char::is_lowercase) { "" } else { class.trim_start_matches('_') };
    let found = thrown(stated, class, &message, frames(rest)).details([at]).details(said);
    Some(found.reaching(at.previous().filter(|line| content(*line).starts_with(['═', '=']))))
}

/// iOS's console names the engine before each line.
fn content<'w>(line: At<'w>) -> &'w str {
    line.trimmed().strip_prefix("flutter:").map_or(line.trimmed(), str::trim_start)
}

fn thrown(at: At, class: &str, said: &str, stack: Stack) -> Found {
    let named =
        pattern!(r"^(\w*(?:Error|Exception))(?:: (.*)|\((.*)\)$| ?\((.*))").groups(said).filter(|_| class.is_empty());
    let named = named.map(|[class, messages @ ..]: [&str; 4]| [class, messages.into_iter().max().unwrap_or_default()]);
    let [class, message] = named.unwrap_or([class, said]);
    exception(at, "dart", class, message, stack)
}

/// The stack that starts in one of `lines`.
fn frames<'w>(mut lines: impl Iterator<Item = At<'w>>) -> Stack<'w> {
    let top = lines.find(|&line| frame(content(line)).is_some());
    let mut stack = Stack::default();
    for line in top.into_iter().chain(top.into_iter().flat_map(At::below)) {
        match frame(content(line)) {
            Some(frame) => stack.push(line, frame),
            None if content(line).starts_with(['<', '(', '.']) => stack.reach(line),
            None => break,
        }
    }
    stack
}

fn frame(text: &str) -> Option<Frame> {
    let [name, file, line, column] = pattern!(r"^#\d+ +(.+) \((\S+\.dart)(?::(\d+))?(?::(\d+))?\)$").groups(text)?;
    Some(Stack::frame(name.replace(".<anonymous closure>", ""), location(file, line, column)))
}
