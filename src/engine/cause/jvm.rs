//! Exceptions on the JVM, followed through `Caused by:` to their origin.
//!
//! ```text
//! Exception in thread "main" java.lang.IllegalStateException: import failed
//!     at com.example.Shop.load(Shop.java:12)
//! Caused by: java.lang.NumberFormatException: For input string: "x"
//! ```

use super::exception::{exception, is_logged_as_warning};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack::jvm;
use crate::engine::text::At;
use crate::limits::FRAMES;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Exception", "Error", "Throwable", "Failure"], read };

/// A message may run over several lines before the frames start.
const MESSAGE_LINES: usize = 16;

fn read(at: At, out: &mut Events) {
    if let Some(found) = chain(at) {
        out.cause(at, found);
    }
}

/// The class and the message.
fn statement(text: &str) -> Option<[&str; 2]> {
    let named = pattern!(r"\b([a-z]\w*\.[\w.$]*(?:Exception|Error|Throwable|Failure)[\w$]*)(?:$|: ?(.*))");
    if text.starts_with("at ") {
        return None;
    }
    text.starts_with("Exception in thread").then(|| any_statement(text)).flatten().or_else(|| named.groups(text))
}

/// Where the place shows that an exception is stated, its class can have any name.
fn any_statement(text: &str) -> Option<[&str; 2]> {
    pattern!(r#"^(?:=> |Exception in thread ".*?" )?((?:[a-z]\w*\.)*[A-Z][\w$]*)(?:$|: ?(.*))"#).groups(text)
}

/// The exception under a failed test's heading. A trimmed stack may have no frames left.
pub(crate) fn failure(at: At) -> Option<Found> {
    let [class, message] = any_statement(at.trimmed()).or_else(|| statement(at.trimmed()))?;
    let bare = || class.contains('.').then(|| exception(at, "jvm", class, message, Stack::default()));
    let mut found = with_frames(at, [class, message]).or_else(bare)?.strength(Strength::Fatal);
    found.is_warning = false;
    if found.cause.class.as_deref().is_some_and(|class| class.ends_with("TestTimedOutException"))
        || pattern!(r"^\w+\(.*\) timed out after ").is_match(&found.cause.message)
    {
        found.cause.kind = Kind::Timeout;
    }
    Some(found)
}

/// The exception stated at `at`, if frames follow it.
pub(crate) fn chain(at: At) -> Option<Found> {
    with_frames(at, statement(at.trimmed())?)
}

fn with_frames<'w>(at: At<'w>, mut stated: [&'w str; 2]) -> Option<Found> {
    let mut message = at.until(|line| {
        statement(line.trimmed()).is_some() && line.indent() <= at.indent() && !line.trimmed().starts_with("Caused by")
    });
    message.by_ref().take(MESSAGE_LINES).find(|line| jvm::is_frame(line.trimmed()))?;

    // Frames are parsed only once the origin is known, since most belong to wrappers.
    let (mut origin, mut last) = (at, at);
    let (mut wrappers, mut frames, mut outer_frames, mut message_lines) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut suppressed: Option<usize> = None;
    for line in at.below() {
        let text = line.trimmed();
        if jvm::is_frame(text) {
            frames.extend((suppressed.is_none() && frames.len() < FRAMES).then_some(line));
        } else if let Some(cause) = text.strip_prefix("Caused by: ") {
            if suppressed.is_none_or(|indent| line.indent() < indent) {
                wrappers.push(std::mem::replace(&mut origin, line));
                stated = any_statement(cause).or_else(|| statement(cause)).unwrap_or([cause, ""]);
                (outer_frames, suppressed) = (std::mem::take(&mut frames), None);
                message_lines.clear();
            }
        } else if text.starts_with("Suppressed: ") {
            suppressed = Some(line.indent());
        } else if frames.is_empty() && message_lines.len() < MESSAGE_LINES && !text.starts_with("...") {
            message_lines.push(line);
            continue;
        } else if !text.starts_with("...") && !text.starts_with("at ") && text != "[...]" {
            break;
        }
        last = line;
    }
    message_lines.retain(|line| line.number < last.number);
    // The origin leaves out the frames that it shares with its wrapper.
    let mut stack = Stack::default();
    for line in frames.into_iter().chain(outer_frames).take(FRAMES) {
        stack.push(line, jvm::frame(line.trimmed())?);
    }
    let [class, message] = stated;
    let more = message_lines.iter().map(|line| line.trimmed()).filter(|text| !text.is_empty()).take(4);
    let is_heading = message.is_empty() || message.ends_with(':');
    let message = std::iter::once(message).chain(more.filter(|_| is_heading)).collect::<Vec<_>>().join(" ");
    let mut found =
        exception(origin, "jvm", class, &message, stack).details(message_lines).showing(wrappers, Role::Detail);
    found.is_warning = is_logged_as_warning(at);
    let is_uncaught = at.text().contains("Exception in thread \"main\"");
    Some(found.reaching(last).strength(if is_uncaught { Strength::Fatal } else { Strength::Logged }))
}
