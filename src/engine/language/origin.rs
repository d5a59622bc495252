//! Tells the frames that identify a bug from those that every failure has.

use super::Language;
use crate::engine::pattern::{Pattern, pattern};
use crate::report::{Cause, Frame};

static HELPER: Pattern = Pattern::list(include_str!("helpers.patterns"));

/// Signal handlers are near the top. One further down belongs to an earlier event.
const HANDLER_DEPTH: usize = 20;

/// Whose code a frame is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The language's runtime, a signal handler or a test harness; or it has no name.
    Runtime,
    /// An installed package.
    Library,
    /// A test, or the program's entry point: where it was called from, not what broke.
    Entry,
    /// A helper that too many callers share to tell a bug.
    Utility,
    Own,
}

impl Language {
    pub fn origin(&self, frame: &Frame) -> Origin {
        let function = frame.function.as_str();
        let file = frame.location.as_ref().map_or("", |location| location.file.as_str());
        let has_line = frame.location.as_ref().is_some_and(|location| location.line.is_some());
        if (function.is_empty() && !has_line)
            || self.runtime_functions.is_match(function)
            || self.runtime_files.is_match(file)
        {
            Origin::Runtime
        } else if self.package_files.is_match(file) || self.package_functions.is_match(function) {
            Origin::Library
        } else if is_entry(function, file) {
            Origin::Entry
        } else if HELPER.is_match(function) {
            Origin::Utility
        } else {
            Origin::Own
        }
    }
}

fn is_entry(function: &str, file: &str) -> bool {
    pattern!(r"(?:^|[.:])(?:[Mm]ain|TestBody|test_\w*|Test[A-Z_]\w*(?:\.func[\d.]+)?)$|(?:Tests?|Spec|IT)(?:\$\w*)?\.[^.]+$").is_match(function)
        || pattern!(r"(?:^|[/\\])(?:(?:tests?|spec|__tests__)[/\\][^/\\]+|test_[^/\\]+|(?:self|unit|smoke)?tests?\.\w+|[^/\\]+(?:[._](?:tests?|spec|unittest)|[a-z]Tests?)\.\w+)$")
            .is_match(file)
}

/// The origin of each frame. All above the last signal, abort or panic are the runtime's.
pub(crate) fn origins(cause: &Cause) -> Vec<Origin> {
    let (frames, language) = (&cause.frames, Language::of(cause));
    let handler =
        frames.iter().take(HANDLER_DEPTH).rposition(|frame| language.reporting_functions.is_match(&frame.function));
    let is_handler = |index: usize| handler.is_some_and(|last| index <= last);
    let mut origins = Vec::with_capacity(frames.len());
    for (index, frame) in frames.iter().enumerate() {
        // What called the test is the harness.
        let is_harness = origins.last() == Some(&Origin::Runtime) && origins.contains(&Origin::Entry);
        origins.push(if is_handler(index) || is_harness { Origin::Runtime } else { language.origin(frame) });
    }
    // The runtime has bugs too. If nothing else is left, its named frames tell.
    if origins.iter().all(|origin| *origin == Origin::Runtime) {
        for (index, frame) in frames.iter().enumerate().filter(|(index, _)| !is_handler(*index)) {
            if frame.function.contains('.')
                && !frame.location.as_ref().is_some_and(|it| language.runtime_files.is_match(&it.file))
            {
                origins[index] = Origin::Library;
            }
        }
    }
    origins
}
