//! Reports of AddressSanitizer, LeakSanitizer, MemorySanitizer, ThreadSanitizer and UndefinedBehaviorSanitizer.
//!
//! ```text
//! ==4711==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc …
//! READ of size 4 at 0x602000000010 thread T0
//!     #0 0x55d1 in total src/cart.c:21
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, location};
use crate::engine::language::{NATIVE, Origin};
use crate::engine::pattern::pattern;
use crate::engine::stack::native;
use crate::engine::text::At;
use crate::report::{Kind, Outcome, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Sanitizer", "runtime error", "libFuzzer"], read };

/// A report's length at most: several stacks, then a map of shadow memory.
const REPORT_LINES: usize = 600;
const SHOWN_CALLERS: usize = 4;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let own_failure = pattern!(r"(\w+Sanitizer)(?::? )(has encountered a fatal error|CHECK failed: .*|failed to .*)");
    if let Some([tool, what]) = pattern!(r"(?:ERROR|WARNING): (\w+Sanitizer|libFuzzer): (.+)").groups(text) {
        out.cause(at, report(at, tool, what));
    } else if let Some([file, line, column, what]) =
        pattern!(r"(\S+?):(\d+)(?::(\d+))?: runtime error: (.+)").groups(text)
    {
        let (class, message) = what.split_once(": ").unwrap_or(("undefined behaviour", what));
        let found = Found::new(at, "UndefinedBehaviorSanitizer", Kind::Crash, message).class(class);
        let stack = stack_below(at, 5).unwrap_or_default();
        let summary = stack.end.unwrap_or(at).next_filled().filter(|line| line.trimmed().starts_with("SUMMARY: "));
        out.cause(at, found.location(location(file, line, column)).stack(stack).reaching(summary));
    } else if let Some([tool, what]) = own_failure.groups(text) {
        // The sanitizer itself broke, so the program's test and stack are beside the point.
        let tracer =
            at.previous().and_then(|line| Some((line, pattern!(r"Tracer caught (signal \d+)").group(line.text())?)));
        let detail = tracer.map(|(_, signal)| format!(" (tracer caught {signal})")).unwrap_or_default();
        let found = Found::new(at, tool, Kind::Crash, &format!("{tool} {what}{detail}"));
        let hints = at.until(|line| !line.text().contains("==HINT: "));
        out.cause(at, found.showing(tracer.map(|(line, _)| line), Role::Cause).details(hints));
    } else if pattern!(r"^ThreadSanitizer: reported \d").is_match(text) {
        out.summary(at, Outcome::Failed);
        out.claim(at);
    }
}

fn stack_below(at: At, within: usize) -> Option<Stack> {
    let top = at
        .until(|line| line.text().contains("runtime error: "))
        .take(within)
        .find(|line| line.trimmed().starts_with("#0 "))?;
    Some(Stack::read(std::iter::once(top).chain(top.below()), native::frame))
}

fn report(at: At, tool: &str, what: &str) -> Found {
    let class = pattern!(r"^(?:attempting )?(.+?)(?: on | at | \(|:|$)").group(what).unwrap_or(what);
    let class = match class {
        "detected memory leaks" => "memory leak",
        "SEGV" => "SIGSEGV",
        "ABRT" => "SIGABRT",
        "FPE" => "SIGFPE",
        _ if class.starts_with("requested allocation size") => "allocation-size-too-big",
        _ => class,
    };
    let is_summary = |line: &At| line.trimmed().starts_with("SUMMARY: ");
    let next_report = pattern!(r"(?:ERROR|WARNING): \w+Sanitizer");
    let body = at.until(|line| next_report.is_match(line.text())).take(REPORT_LINES);
    let summary = body.clone().find(is_summary);
    let aborting =
        summary.and_then(|summary| summary.below().take(60).find(|line| line.text().ends_with("==ABORTING")));

    let mut stack = stack_below(at, 10).unwrap_or_default();
    // With no symbols, only the offset tells one report from another, and only within one build.
    if telling(&stack).is_none()
        && let Some((line, frame)) = stack.frames.first_mut()
        && let Some(offset) = pattern!(r"([^/(]+\+0x[0-9a-f]+)\)").group(line.text())
    {
        frame.function = if frame.function.is_empty() { offset } else { &frame.function }.to_owned();
    }
    let first_frame = stack.frames.first().map_or(at.number + 3, |(line, _)| line.number);
    let access = body.clone().take_while(|line| line.number < first_frame);
    // Which of two racing accesses is reported first is chance.
    if class == "data race"
        && let Some(other) = stack.end.and_then(|end| stack_below(end, 4))
        && telling(&other).is_some_and(|(_, other)| telling(&stack).is_some_and(|(_, first)| other < first))
    {
        stack = other;
    }
    // Of the other stacks, such as where the memory was freed, the heading and first telling frame are enough.
    let rest = body
        .skip_while(|line| line.number <= first_frame)
        .take_while(|line| summary.is_some_and(|end| line.number < end.number));
    let others = rest.filter(|line| line.text().ends_with(':') || line.text().contains(" is located ")).take(4);
    let others = others
        .flat_map(|heading| [Some(heading), stack_below(heading, 1).and_then(|stack| Some(telling(&stack)?.0))])
        .flatten();
    let signal_banner = at.above().take(2).filter(|line| line.text().ends_with(":DEADLYSIGNAL")).last();
    let freed_by = stack.end.and_then(|end| stack_below(end, 4)).filter(|_| class == "heap-use-after-free");
    let callers = split_off_callers(&mut stack, &freed_by.unwrap_or_default());
    let found = Found::new(at, tool, Kind::Crash, "").class(class).details(access).stack(stack);
    found.details(callers).details(others).details(summary).reaching(aborting).reaching(signal_banner)
}

/// A function that frees memory and then uses it is at fault whoever called it, so its callers leave the stack.
/// Returns the lines of the nearest, which are still worth showing.
pub(super) fn split_off_callers<'w>(used_by: &mut Stack<'w>, freed_by: &Stack) -> Vec<At<'w>> {
    let top = used_by.frames.iter().position(|(_, frame)| NATIVE.origin(frame) != Origin::Runtime);
    let frees =
        |&top: &usize| freed_by.frames.iter().any(|(_, frame)| frame.function == used_by.frames[top].1.function);
    let Some(top) = top.filter(frees) else { return Vec::new() };
    let callers = used_by.frames.drain(top + 1..).filter(|(_, frame)| NATIVE.origin(frame) != Origin::Runtime);
    callers.map(|(line, _)| line).take(SHOWN_CALLERS).collect()
}

fn telling<'w>(stack: &Stack<'w>) -> Option<(At<'w>, String)> {
    stack
        .frames
        .iter()
        .find(|(_, frame)| NATIVE.origin(frame) != Origin::Runtime)
        .map(|(line, frame)| (*line, frame.function.clone()))
}
