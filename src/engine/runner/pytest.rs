//! pytest, in its long, short and native traceback styles.
//!
//! ```text
//! ______________________________ test_total ______________________________
//! >       assert total([1, 2]) == 4
//! E       assert 3 == 4
//! tests/test_cart.py:21: AssertionError
//! FAILED tests/test_cart.py::test_total - assert 3 == 4
//! ```

use crate::engine::cause::python::raised;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::quoted;
use crate::engine::finding::{FailedTest, Found, Stack, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::stack::python::{self, Entry};
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

/// How far the source and the place are sought around an error whose section has no title.
const FRAGMENT_LINES: usize = 40;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["___", "FAIL", "ERROR", "RERUN", "Error", "assert "], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let summary = pattern!(r"^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - (.*))?$");
    let progress = pattern!(
        r"^(\S+\.py::.+?) (FAILED|ERROR|RERUN)(?: +\[ *\d+%\])?$|^\[gw\d+\] (?:\[ *\d+%\] )?(FAILED|ERROR|RERUN) (\S+\.py::.+)"
    );
    if title(at).is_some() {
        section(at, out);
    } else if pattern!(r"^E {3,}(?:assert |[\w.]+Error\b)").is_match(text) {
        let is_inside = |line: &At| !line.is_fence() && !line.text().starts_with("====") && title(*line).is_none();
        let above =
            at.above().take(FRAGMENT_LINES).take_while(|line| is_inside(line) && !line.trimmed().starts_with("E "));
        let first = above.last().unwrap_or(at);
        let lines = std::iter::once(first).chain(first.below().take_while(is_inside)).take(2 * FRAGMENT_LINES);
        first_exception(lines).into_iter().for_each(|found| out.cause(at, found));
    } else if let Some([name, remark]) = summary.groups(text) {
        out.failed_test(FailedTest::new(at, name).remark(remark).command(Some(format!("pytest {}", quoted(name)))));
    } else if let Some([name, result, parallel_result, parallel_name]) = progress.groups(text) {
        let name = if name.is_empty() { parallel_name } else { name };
        out.failed_test(FailedTest::new(at, name));
        let passed = |line: &At| line.text().contains(name) && line.text().contains("PASSED");
        if let Some(pass) = at.below().take(40).find(passed).filter(|_| [result, parallel_result].contains(&"RERUN")) {
            out.passed_test(pass, name);
        }
    } else if pattern!(r"^=+ (?:FAILURES|ERRORS) =+$").is_match(text) {
        out.summary(at, Outcome::Failed);
        // `--tb=line` names no tests here. The short summary has the same messages with their tests.
        let lines = at.until(|line| line.text().starts_with("====") || title(line).is_some());
        match lines.last().filter(|last| last.next().is_some_and(|end| end.text().contains(" short test summary "))) {
            Some(last) => out.skip(at, last),
            None => sections_with_long_titles(at.next(), out),
        }
    }
}

fn title<'w>(line: At<'w>) -> Option<&'w str> {
    let text = line.text();
    let title = text.starts_with('_').then(|| pattern!(r"^_+ ([^_ ].*|_[^ ].*) _+$").group(text))??;
    Some(title).filter(|title| !matches!(*title, "summary") && !title.starts_with("coverage:"))
}

/// A title that fills its line has too few underscores to wake the detector.
fn sections_with_long_titles(mut next: Option<At>, out: &mut Events) {
    while let Some(line) = next.filter(|&line| title(line).is_some() && !line.text().contains("___")) {
        next = report(line, out);
    }
}

fn section(at: At, out: &mut Events) {
    // Passing tests get sections too when their output is asked for.
    let banner = at.above().take(200).find(|line| line.text().starts_with("====") || title(*line).is_some());
    if banner.is_some_and(|line| pattern!(r"^=+ (?:PASSES|XFAILURES|XPASSES) =").is_match(line.text())) {
        let rest = at.until(|line| line.text().starts_with("===="));
        return out.skip(at, rest.last().unwrap_or(at));
    }
    let next = report(at, out);
    sections_with_long_titles(next, out);
}

/// Reports one section, and returns the line after it.
fn report<'w>(at: At<'w>, out: &mut Events) -> Option<At<'w>> {
    let body = at.until(|line| title(line).is_some() || pattern!(r"^=+ .* =+$").is_match(line.text()));
    let name = pattern!(r"^(?:ERROR (?:at \w+ of|collecting) )?(.+)").group(title(at)?)?;
    let traceback = body.clone().take_while(|line| !line.text().starts_with("-----"));
    let last = body.clone().last().unwrap_or(at);
    let is_pytests = pattern!(r"^(?:E |Traceback|\[gw\d|\[XPASS|\S+\.py:\d+)|[Tt]est");
    match first_exception(traceback) {
        Some(found) => out.failed_test(FailedTest::new(at, name).caused_by(found.reaching(last))),
        None if is_pytests.is_match(name) || body.clone().take(3).any(|line| is_pytests.is_match(line.text())) => {
            out.failed_test(FailedTest::new(at, name).output(body));
        }
        None => {}
    }
    last.next()
}

/// The first exception of a chain is its origin.
pub(super) fn first_exception<'w>(lines: impl Iterator<Item = At<'w>> + Clone) -> Option<Found> {
    let is_error = |line: &At| line.trimmed() == "E" || line.trimmed().starts_with("E ");
    // Only a reformatted report indents them, and source may start with an `E` too.
    let first = lines.clone().filter(is_error).min_by_key(|line| line.indent())?;
    let errors = lines.clone().skip_while(|line| line.number < first.number).take_while(is_error);
    let mut entries: Vec<Entry> = Vec::new();
    let (mut function, mut running) = (None, None);
    for line in
        lines.clone().take_while(|line| !pattern!(r"^(?:The above exception|During handling of)").is_match(line.text()))
    {
        if let Some([file, number, short_style]) =
            pattern!(r"^((?:[A-Za-z]:)?[^\s:]+|<.+>):(\d+):(?: in (\S+)| \w*)?$").groups(line.text())
        {
            // The short style names the place before the source; the long one after it.
            let (name, source) = if short_style.is_empty() {
                let lambda = running.is_some_and(|line: At| line.text().contains("lambda")).then_some("<lambda>");
                (function.or(lambda), running)
            } else {
                (Some(short_style), line.next())
            };
            entries.push((line, Stack::frame(name.unwrap_or("<module>"), location(file, number, "")), source));
            (function, running) = (None, None);
        } else if line.quotes() > first.quotes() {
            running = Some(line);
        } else if function.is_none() {
            // A comprehension has no `def`, but one argument, `.0`.
            let comprehension = line.text().starts_with(".0 = ").then_some("<listcomp>");
            function = pattern!(r"^ *(?:async )?def (\w+)").group(line.text()).or(comprehension);
        }
    }
    // A syntax error shows its place first.
    let text = |line: At<'w>| line.trimmed()[1..].trim_start();
    let stated = errors
        .clone()
        .find(|&line| pattern!(r"^(?:assert |[\w.]+(?::|$))").is_match(text(line)))
        .filter(|_| text(first).starts_with("File "));
    entries.extend(stated.and(python::frame(text(first))).map(|frame| (first, frame, None)));
    let at = stated.unwrap_or(first);
    let mut found = raised(at, text(at), &entries).strength(Strength::Fatal);
    found.is_warning = false;
    if text(at).starts_with("Failed: Timeout") {
        found.cause.kind = Kind::Timeout;
    }
    // The first line has both values shortened, often to the same text.
    let differing = errors.clone().skip_while(|&line| text(line) != "Differing items:").nth(1);
    if let Some((actual, expected)) = differing.and_then(|line| text(line).split_once(" != ")) {
        found = found.values(expected, actual);
        if found.cause.message.contains("...") && actual != expected {
            found = found.message(&format!("{actual} != {expected}"));
        }
    }
    let last = errors.clone().last().unwrap_or(first);
    let wrappers = lines.skip_while(|line| line.number <= last.number).filter(is_error).take(3);
    Some(found.details(errors.clone().take(16)).details(wrappers))
}
