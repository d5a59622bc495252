//! Python's tracebacks, followed to the first of a chain; its syntax errors; and `faulthandler`'s crash dump.

use super::exception::{exception, is_logged_as_warning};
use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::fingerprint::former_origin;
use crate::engine::language::{Origin, PYTHON};
use crate::engine::pattern::pattern;
use crate::engine::stack::python::{self, Entry};
use crate::engine::text::At;
use crate::limits::{FRAMES, LINES_AHEAD};
use crate::report::{Frame, Kind, Role};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Traceback", "Fatal Python", "fatal exception", "Error", "Exception"], read };

const HEADER: &str = "Traceback (most recent call last):";

fn read(at: At, out: &mut Events) {
    let found = if at.text().ends_with(HEADER) {
        let found = chain(at);
        let is_inside = |line: &At| line.indent() > at.indent();
        if found.is_none() && at.below().take_while(is_inside).count() == LINES_AHEAD {
            out.push(Event::TooLong { line: at.number });
        }
        found
    } else if at.trimmed().starts_with("RecursionError: ") {
        end_of_deep_traceback(at)
    } else if let Some(what) = pattern!(r"(?:Fatal Python error|Windows fatal exception): (.+)").group(at.text()) {
        Some(crash(at, what))
    } else {
        without_header(at)
    };
    if let Some(found) = found {
        out.cause(at, found);
    }
}

/// The exception stated at `at` as `Type: message`, raised in the last of `entries`.
pub(crate) fn raised(at: At, statement: &str, entries: &[Entry]) -> Found {
    let [class, message] = pattern!(r"^([A-Za-z_][\w.<>]*)(?:$|: ?(.*))").groups(statement).unwrap_or(["", statement]);
    // pytest leaves the type out of a plain `assert`.
    let class = if class.is_empty() && statement.starts_with("assert ") { "AssertionError" } else { class };
    let mut found = exception(at, "python", class, message, python::innermost_first(entries));
    let source = own_source(entries, |frame| PYTHON.origin(frame));
    if found.cause.kind != Kind::Exception {
        found.formerly.expression = Some(own_source(entries, former_origin).map_or("", At::trimmed).to_owned());
        let [actual, expected] = pattern!(r"^assert (.+) == (.+)$").groups(message).unwrap_or_default();
        found = found.expression(source.map_or("", At::trimmed)).values(expected, actual);
    } else if class.ends_with("SyntaxError") || class == "IndentationError" {
        found.cause.kind = Kind::Build;
    }
    found.details(source)
}

/// The line that was running in the project's innermost frame.
fn own_source<'w>(entries: &[Entry<'w>], origin: impl Fn(&Frame) -> Origin) -> Option<At<'w>> {
    entries.iter().rev().find(|(_, frame, _)| matches!(origin(frame), Origin::Own | Origin::Entry))?.2
}

/// Functions that call each other print a thousand frames, so that the header is too far up to read down from.
fn end_of_deep_traceback(at: At) -> Option<Found> {
    let body = at.above().take_while(|line| line.indent() > at.indent()).take(8 * FRAMES);
    chain(body.filter(|line| python::frame(line.trimmed()).is_some()).last()?.previous()?)
}

/// One traceback: its entries, and the line that states the exception.
fn traceback(header: At) -> Option<(Vec<Entry>, At)> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut indent = None;
    for line in header.below() {
        // An exception group's tracebacks are drawn inside a frame.
        let text = line.trimmed().strip_prefix("| ").map_or(line.trimmed(), str::trim_start);
        let depth = line.text().len() - text.len();
        if let Some(frame) = python::frame(text) {
            indent = Some(depth);
            entries.push((line, frame, None));
        } else if depth > indent? || text.starts_with("[Previous line") || text.is_empty() {
            entries.last_mut()?.2.get_or_insert(line);
        } else if pattern!(r"^[A-Za-z_][\w.<>]*(?:$|:)").is_match(text) {
            return Some((entries, line));
        } else if entries.last_mut()?.2.replace(line).is_some() {
            // Pasted text can lose its indentation, but each frame has one line of source.
            return None;
        }
    }
    None
}

/// Whether it is the sentence that leads from one traceback of a chain to the next.
pub(super) fn is_link(line: &At) -> bool {
    pattern!(r"^(?:The above exception was the direct cause|During handling of the above exception)")
        .is_match(line.trimmed())
}

fn chain(header: At) -> Option<Found> {
    let (entries, at) = traceback(header)?;
    if let Some(found) = first_of_group(at, &entries) {
        return Some(found.reaching(header));
    }
    let message_lines = |at: At<'_>| at.until(|line| line.is_blank() || line.text().ends_with(HEADER)).take(12).count();
    let mut found = raised(at, at.trimmed().trim_start_matches("| "), &entries).reaching(header);
    found.is_warning = is_logged_as_warning(header);
    let (mut outermost, mut last) = (entries.first()?.1.function.clone(), at);
    loop {
        let after = last.below().nth(message_lines(last)).and_then(At::next).filter(is_link);
        let Some((entries, wrapper)) = after.and_then(At::next_filled).and_then(traceback) else { break };
        found = found.showing([wrapper], Role::Detail);
        (outermost, last) = (entries.first()?.1.function.clone(), wrapper);
    }
    let more = at.until(|line| {
        line.is_blank() || line.indent() <= at.indent() && !pattern!(r"^[-+?] ").is_match(line.trimmed())
    });
    // A traceback that reaches the top of the program was not caught.
    let is_uncaught = matches!(outermost.as_str(), "<module>" | "_run_module_as_main");
    Some(found.details(more.take(12)).strength(if is_uncaught { Strength::Fatal } else { Strength::Logged }))
}

/// An exception group only gathers what went wrong, so its first member stands for it.
fn first_of_group(group: At, entries: &[Entry]) -> Option<Found> {
    let first = group.next().filter(|line| line.trimmed().starts_with("+-+---"))?.next()?;
    let (own_entries, at) = if first.text().ends_with(HEADER) { traceback(first)? } else { (Vec::new(), first) };
    let entries = if own_entries.is_empty() { entries } else { &own_entries };
    let found =
        first_of_group(at, entries).unwrap_or_else(|| raised(at, at.trimmed().trim_start_matches("| "), entries));
    let rest = group.until(|line| !line.trimmed().starts_with(['|', '+']) || line.indent() < group.indent());
    Some(found.details([group]).reaching(rest.last()))
}

/// A script that does not parse has a place but no header, and a paste may start below the header.
fn without_header(at: At) -> Option<Found> {
    pattern!(r"^(?:[\w.]+Error|[\w.]*Exception): ").find(at.trimmed())?;
    let (mut entries, mut source) = (Vec::<Entry>::new(), Vec::new());
    for line in at.above().take(4 * FRAMES) {
        match python::frame(line.trimmed()) {
            Some(frame) => entries.push((line, frame, std::mem::take(&mut source).pop())),
            None if source.len() < 2 && (line.indent() > at.indent() || source.is_empty()) => source.push(line),
            None => break,
        }
    }
    entries.reverse();
    let is_syntax = pattern!(r"^(?:Syntax|Indentation)Error").is_match(at.trimmed());
    let strength = if is_syntax { Strength::Fatal } else { Strength::Logged };
    (!entries.is_empty()).then(|| raised(at, at.trimmed(), &entries).strength(strength).newly_parsed())
}

fn crash(at: At, what: &str) -> Found {
    let is_dump = pattern!(
        r"^(?:$|File |(?:Current t|T)hread 0x|Python runtime state|Extension modules|<no Python frame>|Garbage-collecting|\.\.\.$)"
    );
    let dump = at.until(|line| !is_dump.is_match(line.trimmed()));
    let current = dump.clone().find(|line| line.trimmed().starts_with("Current thread"));
    let stack = current.map(|current| Stack::read(current.below(), python::frame)).unwrap_or_default();
    Found::new(at, "python", Kind::Crash, "").class(what).stack(stack).reaching(dump.last())
}
