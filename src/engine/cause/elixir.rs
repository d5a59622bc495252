//! Elixir's exceptions and its compiler's errors.
//!
//! ```text
//! ** (KeyError) key "rice" not found in: %{}
//!     (shop 0.1.0) lib/cart.ex:5: Shop.Cart.price_of/2
//!
//! error: undefined variable "cents"
//! └─ lib/cart.ex:2:5: Shop.Cart.label/1
//! ```

use super::diagnostic;
use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::general::kind::outside_kind;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Error)", "Exception)", "exit)", "stop)", "Mix)", "error: "], read };

/// Between the message and the frames come the arguments and the clauses that were tried.
const MESSAGE_LINES: usize = 60;
const SNIPPET_LINES: usize = 10;

fn read(at: At, out: &mut Events) {
    if let Some(message) = at.trimmed().strip_prefix("error: ") {
        let snippet =
            at.until(|line| !line.trimmed().starts_with('└') && !line.text().contains('│')).take(SNIPPET_LINES);
        let place = pattern!(r"^└─ (\S+\.exs?):(\d+)(?::(\d+))?");
        if let Some([file, line, column]) = snippet.clone().find_map(|line| place.groups(line.trimmed())) {
            let found = Found::new(at, "elixir", Kind::Build, message).location(location(file, line, column));
            diagnostic::report(at, found.details(snippet), out);
        }
    } else if at.text().ends_with("(errors have been logged)") && at.text().contains("(CompileError)") {
        out.last_words(at, "elixir", Kind::Build);
    } else if pattern!(r"^\*\* \((?:\S*(?:Error|Exception)|exit|stop|Mix)\) ").is_match(at.trimmed())
        && let Some(found) = raised(at)
    {
        let is_logged = at.previous().is_some_and(|line| line.text().contains("[error]"));
        out.cause(at, found.strength(if is_logged { Strength::Logged } else { Strength::Fatal }));
    }
}

fn stated<'w>(at: At<'w>) -> Option<[&'w str; 2]> {
    pattern!(r"^\*\* \(([^)]+)\) (.*)").groups(at.trimmed())
}

/// The exception stated at `at`. An exit wraps the exception that caused it.
pub(crate) fn raised(at: At) -> Option<Found> {
    let body = at.until(|line| {
        let is_label = pattern!(r"^(?:code:|stacktrace:$|The following arguments|Attempted function clauses)")
            .is_match(line.trimmed());
        !line.is_blank() && line.indent() <= at.indent() && !(is_label && line.indent() == at.indent())
    });
    let head = body.clone().take(MESSAGE_LINES).take_while(|line| frame(line.trimmed()).is_none());
    let origin = head.clone().filter(|&line| stated(line).is_some()).last().unwrap_or(at);
    let [class, message] = stated(origin)?;
    if let Some([file, line, column, message]) = pattern!(r"^(\S+\.exs?):(\d+)(?::(\d+))?: (.+)").groups(message) {
        return Some(Found::new(origin, "elixir", Kind::Build, message).location(location(file, line, column)));
    } else if class == "Mix" {
        return Some(Found::new(origin, "mix", outside_kind(message).unwrap_or(Kind::Build), message));
    }
    let mut stack = Stack::default();
    for (line, frame) in body.skip(head.clone().count()).map_while(|line| Some((line, frame(line.trimmed())?))) {
        match frame {
            Some(frame) => stack.push(line, frame),
            None => stack.reach(line),
        }
    }
    let explanation = head.take_while(|_| stack.end.is_some()).collect::<Vec<_>>();
    let mut found = exception(origin, "elixir", class, message, stack).details([at]).details(explanation);
    if class == "ExUnit.TimeoutError" {
        found.cause.kind = Kind::Timeout;
    }
    Some(found.strength(Strength::Fatal))
}

/// The frame on a line; `Some(None)` for one of the runtime's.
fn frame(text: &str) -> Option<Option<Frame>> {
    let entry = pattern!(
        r"^(?:\((\w+)(?: [^)]+)?\) )?(?:(\S+):(\d+): (?:anonymous fn(?:/\d+|\(.*\)) in )?([^(]*?)(?:/\d+|\(.*\))|[:A-Z][\w.]*\.[^.(]+\(.*\))$"
    );
    let [application, file, line, function] = entry.groups(text)?;
    let is_runtime = matches!(application, "elixir" | "stdlib" | "kernel" | "erts" | "mix" | "ex_unit");
    Some((!is_runtime && !file.is_empty()).then(|| Stack::frame(function, location(file, line, ""))))
}
