//! Whose code each frame was in, as the first release told it.

use crate::engine::language::Origin;
use crate::engine::pattern::{Pattern, pattern};
use crate::report::{Cause, Frame};

const LISTS: &str = include_str!("frames.txt");
static SENTINEL: Pattern = Pattern::section(LISTS, "sentinel functions");
static RUNTIME_FUNCTION: Pattern = Pattern::section(LISTS, "runtime functions");
static RUNTIME_FILE: Pattern = Pattern::section(LISTS, "runtime files");
static UTILITY: Pattern = Pattern::section(LISTS, "utility functions");

fn file(frame: &Frame) -> &str {
    frame.location.as_ref().map_or("", |location| &location.file)
}

pub(crate) fn origin(frame: &Frame) -> Origin {
    let (function, file) = (frame.function.as_str(), file(frame));
    let has_line = frame.location.as_ref().is_some_and(|location| location.line.is_some());
    let package = pattern!(
        r"(?:site|dist)-packages[/\\]|node_modules[/\\]|[/\\](?:gems|\.cargo|pkg[/\\]mod)[/\\]|(?:^|/)vendor/"
    );
    let test_function = pattern!(
        r"(?:^|[.:])(?:[Mm]ain|TestBody|test_\w*|Test[A-Z_]\w*(?:\.func[\d.]+)?)$|(?:Tests?|Spec|IT)(?:\$\w*)?\.[^.]+$"
    );
    let test_file = pattern!(
        r"(?:^|[/\\])(?:(?:tests?|spec|__tests__)[/\\][^/\\]+|test_[^/\\]+|(?:self|unit|smoke)?tests?\.\w+|[^/\\]+(?:[._](?:tests?|spec|unittest)|[a-z]Tests?)\.\w+)$"
    );
    match () {
        () if function.is_empty() && !has_line => Origin::Runtime,
        () if RUNTIME_FUNCTION.is_match(function) || RUNTIME_FILE.is_match(file) => Origin::Runtime,
        () if package.is_match(file) => Origin::Library,
        () if test_function.is_match(function) || test_file.is_match(file) => Origin::Entry,
        () if UTILITY.is_match(function) => Origin::Utility,
        () => Origin::Own,
    }
}

pub(super) fn origins(frames: &[Frame]) -> Vec<Origin> {
    let handler = frames.iter().take(20).rposition(|frame| SENTINEL.is_match(&frame.function));
    let mut origins = vec![Origin::Runtime; handler.map_or(0, |last| last + 1)];
    let below = origins.len();
    for frame in &frames[below..] {
        let is_harness = origins.last() == Some(&Origin::Runtime) && origins.contains(&Origin::Entry);
        origins.push(if is_harness { Origin::Runtime } else { origin(frame) });
    }
    if origins.iter().all(|origin| *origin == Origin::Runtime) {
        let is_named = |frame: &Frame| frame.function.contains('.') && !RUNTIME_FILE.is_match(file(frame));
        let named = origins.iter_mut().zip(frames).skip(below).filter(|(_, frame)| is_named(frame));
        named.for_each(|(origin, _)| *origin = Origin::Library);
    }
    origins
}

/// The cause at the place that the first release took from its frames, if that was another.
pub(super) fn relocated(cause: &Cause) -> Option<Cause> {
    let in_source = |frame: &Frame| frame.location.as_ref().is_some_and(|place| place.line.is_some());
    let frames = cause.frames.iter().zip(origins(&cause.frames)).filter(|(frame, _)| in_source(frame));
    let first = |wanted: &[Origin]| frames.clone().find(|(_, origin)| wanted.contains(origin));
    let own = first(&[Origin::Own, Origin::Entry]).or_else(|| first(&[Origin::Utility]));
    let location = own.and_then(|(frame, _)| frame.location.clone());
    (!cause.frames.is_empty() && location != cause.location).then(|| Cause { location, ..cause.clone() })
}
