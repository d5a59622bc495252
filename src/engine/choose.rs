//! Makes a failure of the lines that a user picked as the cause.

use bumpalo::Bump;

use super::assemble::lone_failure;
use super::finding::Strength;
use super::general;
use super::text::Window;
use super::{Options, analyze_with};
use crate::limits::LINES_AHEAD;
use crate::report::{Confidence, Failure, Span};

/// The failure that these raw lines state, each given with its number. `None` if they are all blank.
pub fn choose_cause(lines: &[(u64, &[u8])]) -> Option<Failure> {
    choose_cause_with(lines, &Options::default())
}

pub(crate) fn choose_cause_with(lines: &[(u64, &[u8])], options: &Options) -> Option<Failure> {
    let lines = &lines[..lines.len().min(LINES_AHEAD)];
    let (mut text, mut starts) = (Vec::new(), vec![0]);
    for (_, raw) in lines {
        text.extend(raw.iter().filter(|&&byte| byte != b'\n'));
        text.push(b'\n');
        starts.push(u32::try_from(text.len()).ok()?);
    }
    // A known format keeps the fingerprint that it has anywhere else.
    let mut report = analyze_with("", &text, options);
    let parsed = report
        .failures
        .drain(..)
        .chain(report.tolerated)
        .find(|it| it.confidence != Confidence::Guessed && !it.cause.tool.is_empty());
    let mut failure = match parsed {
        Some(failure) => failure,
        None => {
            let arena = Bump::new();
            let window = Window::new(&text, &starts, 1, &arena);
            let last = window.focus(lines.len().checked_sub(1)? as u64 + 1);
            let first = window.focus(1);
            let filled = || first.through(last).find(|line| !line.is_blank());
            let found = general::guess_in(first, last)
                .or_else(|| Some(general::offered(general::guess(filled()?, Strength::Message), last.number, None)))?;
            lone_failure(found.details(first.through(last)))
        }
    };
    let renumber = |line: u64| lines[line as usize - 1].0;
    failure.line = renumber(failure.line);
    failure.evidence.iter_mut().for_each(|evidence| evidence.line = renumber(evidence.line));
    for occurrence in &mut failure.occurrences {
        occurrence.line = renumber(occurrence.line);
        occurrence.span = Span { first: renumber(occurrence.span.first), last: renumber(occurrence.span.last) };
        occurrence.copies.iter_mut().for_each(|copy| *copy = renumber(*copy));
    }
    Some(Failure { confidence: Confidence::Chosen, reasons: Vec::new(), tolerance: None, step: None, ..failure })
}
