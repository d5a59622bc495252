//! Tells the kind of a failure from its wording. Above all: whether it is the code's fault.

use crate::engine::pattern::{Pattern, pattern};
use crate::report::{Cause, Fault, Kind};

const FAULTS: &str = include_str!("faults.patterns");
const KINDS: &str = include_str!("kinds.patterns");

static OUTSIDE: [(Fault, Pattern); 5] = [
    (Fault::Memory, Pattern::section(FAULTS, "memory")),
    (Fault::Disk, Pattern::section(FAULTS, "disk")),
    (Fault::Network, Pattern::section(FAULTS, "network")),
    (Fault::Permission, Pattern::section(FAULTS, "permission")),
    (Fault::Configuration, Pattern::section(FAULTS, "configuration")),
];
static MAYBE_CONFIGURATION: Pattern = Pattern::section(FAULTS, "configuration, unless the code says so");
static DEPENDENCY: Pattern = Pattern::section(KINDS, "dependency");
static TIMEOUT: Pattern = Pattern::section(KINDS, "timeout");
static BY_WORDING: [(Kind, Pattern); 7] = [
    (Kind::Crash, Pattern::section(KINDS, "crash")),
    (Kind::Assertion, Pattern::section(KINDS, "assertion")),
    (Kind::Lint, Pattern::section(KINDS, "lint")),
    (Kind::Build, Pattern::section(KINDS, "build")),
    (Kind::Exception, Pattern::section(KINDS, "exception")),
    (Kind::Test, Pattern::section(KINDS, "test")),
    (Kind::Timeout, Pattern::section(KINDS, "timeout, if nothing else is said")),
];
static BY_WORK: [(Kind, Pattern); 4] = [
    (Kind::Lint, Pattern::section(KINDS, "the work of a linter")),
    (Kind::Test, Pattern::section(KINDS, "the work of a test run")),
    (Kind::Dependency, Pattern::section(KINDS, "the work of a package manager")),
    (Kind::Build, Pattern::section(KINDS, "the work of a build")),
];

fn first_match<T: Copy>(lists: &[(T, Pattern)], text: &str) -> Option<T> {
    lists.iter().find(|(_, phrases)| phrases.is_match(text)).map(|(it, _)| *it)
}

/// The cause's type and message as one text.
pub(crate) fn stated(cause: &Cause) -> String {
    cause.class.as_ref().map_or_else(|| cause.message.clone(), |class| format!("{class}: {}", cause.message))
}

/// The kind, if the text speaks of the machine, the network, a package or the clock.
pub(crate) fn outside_kind(text: &str) -> Option<Kind> {
    let fault = first_match(&OUTSIDE, text).map(|_| Kind::Infrastructure);
    fault
        .or_else(|| DEPENDENCY.is_match(text).then_some(Kind::Dependency))
        .or_else(|| TIMEOUT.is_match(text).then_some(Kind::Timeout))
}

/// What is at fault in a failure of this kind, if that is not the code and the text says so.
pub(crate) fn fault(kind: Kind, text: &str) -> Option<Fault> {
    let unsure =
        || (kind == Kind::Infrastructure && MAYBE_CONFIGURATION.is_match(text)).then_some(Fault::Configuration);
    matches!(kind, Kind::Infrastructure | Kind::Dependency | Kind::Timeout)
        .then(|| first_match(&OUTSIDE, text).or_else(unsure))?
}

/// The kind of a cause whose format does not give one.
pub(crate) fn of_guess(cause: &Cause, work: Option<Kind>) -> Kind {
    let text = stated(cause);
    let has_stack = || (!cause.frames.is_empty()).then_some(Kind::Exception);
    let is_set_up_wrong = || MAYBE_CONFIGURATION.is_match(&text).then_some(Kind::Infrastructure);
    let stated = outside_kind(&text).or_else(|| first_match(&BY_WORDING, &text));
    stated.or_else(has_stack).or(work).or_else(is_set_up_wrong).unwrap_or_default()
}

/// The kind of failure that this command, or the tool with these last words, would have.
pub(crate) fn of_work(text: &str) -> Option<Kind> {
    // A folder's name says nothing of the work.
    first_match(&BY_WORK, &pattern!(r"\S*/").replace(text, ""))
}
