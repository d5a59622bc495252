//! Valgrind's reports. Each bug gets the sanitizers' name for it, so that both tools give it one fingerprint.
//!
//! ```text
//! ==4711== Invalid read of size 4
//! ==4711==    at 0x109302: item_discard (stock.c:27)
//! ==4711==  Address 0x4a410a8 is 8 bytes inside a block of size 16 free'd
//! ```

use super::sanitizer::split_off_callers;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::{Frame, Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "Invalid ",
        "uninitialised",
        "unaddressable",
        "definitely lost",
        "Mismatched",
        "overlap",
        "data race",
        "terminating",
        "ERROR SUMMARY",
    ],
    read,
};

const REPORT_LINES: usize = 200;

/// The line without its process id.
fn content<'w>(line: At<'w>) -> Option<&'w str> {
    let (_, rest) = line.trimmed().strip_prefix("==")?.split_once("==")?;
    Some(rest.trim_start())
}

fn read(at: At, out: &mut Events) {
    let Some(said) = content(at) else { return };
    if let Some(errors) = pattern!(r"^ERROR SUMMARY: (\d+) errors").group(said) {
        // With no error found, the program may still have failed.
        if errors != "0" {
            out.summary(at, Outcome::Failed);
        }
        return out.skip(at, at);
    }
    let block = at.until(|line| content(line).is_none_or(str::is_empty)).take(REPORT_LINES);
    let Some(top) = block.clone().take(3).find(|line| frame(line.trimmed()).is_some()) else { return };
    let mut stack = Stack::read(std::iter::once(top).chain(top.below()), frame);
    let notes = block.clone().filter(|line| frame(line.trimmed()).is_none());
    let address = notes.clone().filter_map(content).find(|text| text.starts_with("Address ")).unwrap_or_default();
    let mut found = match pattern!(r"^Process terminating with default action of signal \d+ \((\w+)\)").group(said) {
        Some(signal) => Found::new(at, "valgrind", Kind::Crash, "").class(signal).strength(Strength::Effect),
        None => {
            let Some(class) = class(said, address) else { return };
            let message = pattern!(r" in loss record .*| at 0x\w+ by thread.*").replace(said, "");
            Found::new(at, "valgrind", Kind::Crash, &message).class(class)
        }
    };
    let freed = notes.clone().find(|line| line.text().ends_with(" free'd") && !said.starts_with("Invalid free"));
    let callers = split_off_callers(&mut stack, &Stack::read(freed.into_iter().flat_map(At::below), frame));
    // The same error from another caller is no copy.
    callers.iter().for_each(|line| found.mix(line.text()));
    // Of the other stacks, such as where the memory was freed, the top two frames are enough.
    let others = notes
        .take(4)
        .flat_map(|note| std::iter::once(note).chain(note.until(|line| frame(line.trimmed()).is_none()).take(2)));
    let end = stack.end.map_or(0, |end| end.number);
    out.cause(
        at,
        found.stack(stack).details(callers).details(others.filter(|line| line.number > end)).reaching(block.last()),
    );
}

fn class(said: &str, address: &str) -> Option<&'static str> {
    let classes: [(&Pattern, &str, &str); 11] = [
        (pattern!(r"^Invalid free"), "size", "double-free"),
        (pattern!(r"^Invalid free"), "", "bad-free"),
        (pattern!(r"^Invalid (?:read|write)"), "not stack'd", "SIGSEGV"),
        (pattern!(r"^Invalid (?:read|write)|unaddressable"), "free'd", "heap-use-after-free"),
        (pattern!(r"^Invalid (?:read|write)|unaddressable"), " a block of size", "heap-buffer-overflow"),
        (pattern!(r"^Invalid |unaddressable"), "", "invalid access"),
        (pattern!(r"uninitialised"), "", "use-of-uninitialized-value"),
        (pattern!(r"definitely lost in"), "", "memory leak"),
        (pattern!(r"^Mismatched "), "", "alloc-dealloc-mismatch"),
        (pattern!(r"^Source and destination overlap"), "", "memcpy-param-overlap"),
        (pattern!(r"^Possible data race"), "", "data race"),
    ];
    classes
        .into_iter()
        .find(|(report, place, _)| report.is_match(said) && address.contains(place))
        .map(|(_, _, class)| class)
}

fn frame(text: &str) -> Option<Frame> {
    let [name, place] = pattern!(r"^==[\d:. ]+== +(?:at|by) 0x\w+: (.+?)(?: \((?:in )?([^()]+)\))?$").groups(text)?;
    let name = name.split('@').next().filter(|name| !matches!(*name, "???" | "(below main)")).unwrap_or_default();
    Some(Stack::frame(symbol::bare(name), parse_location(place)))
}
