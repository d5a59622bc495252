//! Go's panics, fatal errors such as deadlocks, test time-outs and data races.
//!
//! ```text
//! panic: runtime error: index out of range [3] with length 3
//!
//! goroutine 1 [running]:
//!
//! WARNING: DATA RACE
//! Read at 0x00c000016400 by goroutine 12:
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack};
use crate::engine::language::{GO, Origin};
use crate::engine::pattern::pattern;
use crate::engine::stack::go;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["panic: ", "fatal error: ", "DATA RACE"], read };

/// Between a panic and its goroutine come the rest of its message, and for a fatal error the runtime's own stack.
const PREAMBLE_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    let stopped = pattern!(r"^(panic|fatal error): (.*?)(?: \[recovered[^\]]*\])?$");
    let found = match stopped.groups(at.trimmed()) {
        Some([class, message]) => panic(at, class, message),
        None => (at.trimmed() == "WARNING: DATA RACE").then(|| race(at)),
    };
    if let Some(found) = found {
        out.cause(at, found);
    }
}

fn is_goroutine(line: &At) -> bool {
    line.trimmed().starts_with("goroutine ") && line.text().ends_with("]:")
}

/// The test that a `--- FAIL` line names.
pub(crate) fn failed_test<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"--- FAIL: (\S+) \(").group(line.text())
}

fn panic(at: At, class: &str, message: &str) -> Option<Found> {
    let first = at.below().take(PREAMBLE_LINES).find(is_goroutine)?;
    let in_dump = |line: At| {
        let is_call = line.next().and_then(go::place).is_some();
        line.is_blank()
            || is_goroutine(&line)
            || is_call
            || go::place(line).is_some()
            || line.trimmed().starts_with("...")
    };
    let dump = std::iter::once(first).chain(first.until(move |line| !in_dump(line)));
    let more = at.until(|line| line.is_blank() || is_goroutine(&line)).take(8);
    let found = if message.starts_with("test timed out") {
        // The goroutine that panics is the alarm. The one that hangs is inside a test.
        let stacks = dump.clone().filter(is_goroutine).map(go::below);
        let hung = stacks.into_iter().find(|stack| test_in(stack).is_some()).unwrap_or_default();
        let running = more.clone().filter_map(|line| pattern!(r"^(Test\S*) \(").group(line.trimmed())).last();
        let test = running.or(test_in(&hung)).unwrap_or_default().to_owned();
        Found::new(at, "go", Kind::Timeout, message).test(&test).stack(hung)
    } else {
        let found = Found::new(at, "go", Kind::Crash, message).class(class).stack(go::below(first));
        let results =
            at.above().take(PREAMBLE_LINES).take_while(|&line| line.indent() > 0 || failed_test(line).is_some());
        match results.into_iter().find_map(|line| Some((line, failed_test(line)?))) {
            Some((result, test)) => found.test(test).showing([result], Role::Runner),
            None => found,
        }
    };
    Some(found.details(more).reaching(dump.filter(|line| !line.is_blank()).last()))
}

fn test_in<'s>(stack: &'s Stack) -> Option<&'s str> {
    stack.frames.iter().rev().find_map(|(_, frame)| {
        pattern!(r"\.(Test[A-Z_]\w*)$").group(&frame.function).filter(|name| *name != "TestMain")
    })
}

fn race(at: At) -> Found {
    let report = at.until(|line| line.trimmed().starts_with("=========="));
    let accesses = report
        .clone()
        .filter(|line| pattern!(r"(?i)^(?:previous )?(?:atomic )?(?:read|write) (?:at|by) ").is_match(line.trimmed()));
    let telling = |stack: &Stack| {
        stack.frames.iter().map(|(_, frame)| frame).find(|frame| GO.origin(frame) != Origin::Runtime).cloned()
    };
    // Which of the two accesses is reported first is chance, and one write races with many reads.
    let ranked =
        accesses.clone().map(|access| (!access.text().to_ascii_lowercase().contains("write"), go::below(access)));
    let stack = ranked.min_by_key(|(is_read, stack)| {
        (telling(stack).is_none(), *is_read, telling(stack).map(|frame| frame.function))
    });
    let tops = accesses.flat_map(|access| std::iter::once(access).chain(access.below().take(2)));
    let found =
        Found::new(at, "go", Kind::Crash, "").class("DATA RACE").stack(stack.unwrap_or_default().1).details(tops);
    // The test is named once it ends, unless it is the next one to end that passes.
    let result = at.below().find(|line| line.trimmed().starts_with("--- ")).filter(|&line| failed_test(line).is_some());
    let innermost = result.map(|first| {
        first.until(|line| line.indent() == 0).filter(|&line| failed_test(line).is_some()).last().unwrap_or(first)
    });
    found
        .test(innermost.and_then(failed_test).unwrap_or_default())
        .showing(innermost, Role::Runner)
        .reaching(report.last())
}
