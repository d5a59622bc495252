//! Tells the kind of a failure from its wording. Above all: whether it is the code's fault.

use crate::engine::pattern::{Pattern, pattern};
use crate::report::Kind;

static INFRASTRUCTURE: Pattern = Pattern::list(include_str!("infrastructure.patterns"));
static DEPENDENCY: Pattern = Pattern::list(include_str!("dependency.patterns"));
static TIMEOUT: Pattern = Pattern::list(include_str!("timeout.patterns"));

/// The kind, if the text speaks of the machine, the network, a package or the clock.
pub(crate) fn outside_kind(text: &str) -> Option<Kind> {
    [(&INFRASTRUCTURE, Kind::Infrastructure), (&DEPENDENCY, Kind::Dependency), (&TIMEOUT, Kind::Timeout)]
        .into_iter()
        .find_map(|(phrases, kind)| phrases.is_match(text).then_some(kind))
}

pub(super) fn of(text: &str) -> Kind {
    let by_wording = || {
        [
            (pattern!(r"(?i)segmentation fault|core dumped|\bSIG(?:SEGV|ABRT|BUS|ILL)\b"), Kind::Crash),
            (pattern!(r"(?i)\bassert"), Kind::Assertion),
            (pattern!(r"\b[A-Z]\w+(?:Error|Exception)\b"), Kind::Exception),
            (pattern!(r"(?i)\b(?:\w*lint\w*|formatt\w+|code style)\b"), Kind::Lint),
            (pattern!(r"(?i)\b(?:compil\w+|syntax error|configure: error|No rule to make)"), Kind::Build),
        ]
        .into_iter()
        .find_map(|(words, kind)| words.is_match(text).then_some(kind))
    };
    outside_kind(text).or_else(by_wording).unwrap_or_default()
}
