//! What exceptions have in common, in whichever language.

use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::fingerprint::former_origin;
use crate::engine::general::frames;
use crate::engine::language::{Language, Origin};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

/// How far under an exception the rest of its message is looked for.
const CONTINUED_LINES: usize = 16;

/// An exception that a program may have caught and logged.
///
/// One that an assertion library threw is a wrong value if a test made the check, and else a failed assertion.
pub(crate) fn exception(at: At, tool: &str, class: &str, message: &str, stack: Stack) -> Found {
    let mut found = Found::new(at, tool, Kind::Exception, message).class(class).strength(Strength::Logged).stack(stack);
    if pattern!(r"Assert|ComparisonFailure|TestFailed|ExpectationFailed|ExpectationNotMet|^Xunit\.Sdk\.|^Failed$")
        .is_match(class)
    {
        let (language, frames) = (Language::of(&found.cause), &found.cause.frames);
        found.formerly.kind_of_check = Some(kind_of_check(frames, former_origin));
        found.cause.kind = kind_of_check(frames, |frame| language.origin(frame));
        let compared = pattern!(r"(?i)expected:? ?<(.*)> but was:? ?<(.*)>").groups(message);
        if let Some([expected, actual]) = compared {
            found = found.values(expected, actual);
        }
    } else if pattern!(r"(?:^|[.:])Timeout(?:Error|Exception)$").is_match(class) {
        found.cause.kind = Kind::Timeout;
    }
    if let Some(whole) = continued(at, message) {
        found.formerly.message = Some(std::mem::take(&mut found.cause.message));
        found = found.message(&whole);
    }
    found.is_warning = is_logged_as_warning(at);
    found
}

fn kind_of_check(frames: &[Frame], origin: impl Fn(&Frame) -> Origin) -> Kind {
    let mut frames = frames.iter().map(|frame| (frame, origin(frame)));
    let checker = frames.find(|(_, origin)| matches!(origin, Origin::Own | Origin::Entry));
    let is_main = |function: &str| function.to_ascii_lowercase().ends_with("main") || function == "<module>";
    let in_test = checker.is_none_or(|(frame, origin)| origin == Origin::Entry && !is_main(&frame.function));
    if in_test { Kind::Test } else { Kind::Assertion }
}

/// What the lines below say, if the message's first line only announces it, opens a list, counts errors or is empty.
fn continued(at: At, message: &str) -> Option<String> {
    let below = at.below().take(CONTINUED_LINES).map(|line| line.trimmed().trim_start_matches("E ").trim_start());
    let mut below = below.take_while(|text| !text.is_empty() && !text.starts_with("at "));
    if matches!(message, "[" | "{") {
        below.find_map(|text| pattern!(r#"^"?message"?: ["'](.+)["'],?$"#).group(text)).map(str::to_owned)
    } else if pattern!(r"^\d+ (?:\w+ )?errors? (?:for|in) \S+$").is_match(message) {
        let (subject, said) = (below.next()?, below.next()?);
        Some(format!("{message}: {subject}: {}", said.split(" [").next()?))
    } else if message.is_empty() && at.text().ends_with("AssertionError:") {
        below.next().filter(|text| pattern!(r"^[A-Z][a-z]+ [a-z]").is_match(text)).map(str::to_owned)
    } else if message.ends_with(':') && at.text().ends_with(message) {
        let next = at.next_filled().filter(|line| !line.is_fence() && frames::frame(line.trimmed()).is_none())?;
        Some(format!("{message} {}", next.trimmed().trim_start_matches("E ").trim_start()))
    } else {
        None
    }
}

/// Loggers put their level before an exception, or on the line above it.
pub(crate) fn is_logged_as_warning(at: At) -> bool {
    let is_warning = |line: At| {
        pattern!(r"^\W*(?:warn|info)\b|\b(?:WARN(?:ING)?|INFO|DEBUG)\b|^Exception ignored").is_match(line.text())
    };
    is_warning(at) || at.previous().is_some_and(is_warning)
}
