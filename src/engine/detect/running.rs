//! Names the test that was running when its process died, since no runner is left to say so.

use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;

/// How much a test may print before it dies and still be named.
const LINES: usize = 40;

/// GoogleTest, xUnit (which names only the assembly), go test, XCTest, and verbose pytest, unittest and cargo test.
static STARTED: Pattern = Pattern::list(
    r"^\[ RUN +\] (\S+)
^(?:\[xUnit\.net [\d:.]+\] +)?Starting: +([\w.]+)(?: \(.*\))?$
^=== RUN +(\S+)
^Test Case '(.+)' started
^(\S+\.py::\S+) Fatal Python error
^(\w+ \([\w.]+\)) \.\.\. Fatal Python error
^test (\S+) \.\.\.$",
);

pub(super) fn running_test<'w>(at: At<'w>) -> Option<(At<'w>, &'w str)> {
    let ended = pattern!(
        r"^(?:\[ +(?:OK|FAILED|SKIPPED) +\]|(?:\[xUnit\S+ \S+ +)?Finished: |--- (?:PASS|FAIL|SKIP)|Test Case '.*' (?:pass|fail)ed|```)"
    );
    let lines = std::iter::once(at).chain(at.above()).take(LINES);
    lines
        .take_while(|line| !ended.is_match(line.trimmed()))
        .find_map(|line| Some((line, STARTED.group(line.trimmed())?)))
}
