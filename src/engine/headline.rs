//! A cause as one line, fit to be an issue's title.

use super::finding::{clip, shorten};
use super::fingerprint::file_name;
use super::language::{Origin, origins};
use super::pattern::pattern;
use crate::limits::HEADLINE_CHARS;
use crate::report::{Cause, Confidence, Kind};

const TEST_CHARS: usize = 90;
const TELLING_WORDS: usize = 4;
const PLACE_CHARS: usize = 60;

pub(crate) fn headline(cause: &Cause, confidence: Confidence) -> String {
    let statement = statement(cause);
    let text = match (cause.kind, &cause.test) {
        (Kind::Test | Kind::Timeout, Some(test)) => {
            let test = short_test(test);
            match statement.as_str() {
                "" => format!("{test} failed"),
                _ if cause.tool.is_empty() && statement.contains(" != ") => {
                    format!("{test} gave wrong results: {statement}")
                }
                _ => format!("{test}: {statement}"),
            }
        }
        _ => match place(cause) {
            Some(place) => {
                let place = format!(" in {}", clip(&place, PLACE_CHARS));
                let statement =
                    shorten(statement.trim_end_matches(['.', ':']), HEADLINE_CHARS - place.chars().count() - 1);
                // After a sentence of the log's own, a bare "in" would read as part of it.
                if cause.message.is_empty() { statement + &place } else { format!("{statement},{place}") }
            }
            None => statement,
        },
    };
    // A log that broke off can leave a cause that says nothing.
    let text = if text.trim().is_empty() {
        format!("{} failed", cause.test.as_deref().map_or("Something".into(), short_test))
    } else {
        text
    };
    let mark = if confidence == Confidence::Inferred { " (inferred from the stack)" } else { "" };
    shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), HEADLINE_CHARS - mark.len()) + mark
}

fn statement(cause: &Cause) -> String {
    // A script that a CI service wrote for one step has no name to speak of.
    let message = pattern!(r"^\S*/(?:_temp|tmp|store)/[^/\s]+: line \d+: ").replace(&cause.message, "");
    let message = with_short_paths(&message);
    let class = cause.class.as_deref().unwrap_or_default();
    let class = if class.contains(' ') { class } else { class.rsplit('.').next().unwrap_or(class) };
    let class = if cause.tool.ends_with("Sanitizer") && !class.is_empty() {
        format!("{}: {class}", cause.tool)
    } else {
        class.to_owned()
    };
    match (class.is_empty(), message.is_empty()) {
        (false, false) => format!("{class}: {message}"),
        (false, true) => spelt_out(&class).map_or(class.clone(), |words| format!("{words} ({class})")),
        (true, _) => message,
    }
}

/// A path keeps only its last part, unless it is a short one that is the same on every machine.
fn with_short_paths(message: &str) -> String {
    let long = pattern!(r#"(^|[\s'"(\[=]|File:)(?:file://)?(?:/?[A-Za-z]:)?(?:[/\\][\w.@+-]+){3,}[/\\]([\w.@+-]+)"#);
    let common = pattern!(r#"^\W*/(?:etc|var|dev|run|proc|sys)/[^\s'"]{0,40}(?:\W+|$)$"#);
    let short =
        |word: &str| if common.is_match(word) { word.to_owned() } else { long.replace(word, "$1…/$2").into_owned() };
    message.split(' ').map(short).collect::<Vec<_>>().join(" ")
}

fn spelt_out(signal: &str) -> Option<&'static str> {
    match signal {
        "SIGSEGV" => Some("Segmentation fault"),
        "SIGABRT" => Some("Aborted"),
        "SIGBUS" => Some("Bus error"),
        "SIGILL" => Some("Illegal instruction"),
        "SIGFPE" => Some("Arithmetic exception"),
        _ => None,
    }
}

/// The first telling function, or else the file.
fn place(cause: &Cause) -> Option<String> {
    let origins = origins(cause);
    let first = |wanted: &[Origin]| {
        let mut frames = cause.frames.iter().zip(&origins);
        frames.find(|(frame, origin)| wanted.contains(origin) && !frame.function.is_empty()).map(|(frame, _)| frame)
    };
    // The function that an assertion names is the place, however common its name.
    let own: &[Origin] = if cause.kind == Kind::Assertion {
        &[Origin::Own, Origin::Utility, Origin::Entry]
    } else {
        &[Origin::Own, Origin::Entry]
    };
    // Beside a sentence that says what is wrong, a function deep in someone else's package adds nothing.
    let is_told = cause.kind == Kind::Exception && cause.message.split(' ').count() >= TELLING_WORDS;
    let others: &[Origin] = if is_told { &[Origin::Utility] } else { &[Origin::Utility, Origin::Library] };
    let function = first(own).or_else(|| first(others)).map(|frame| short_function(&frame.function));
    let file =
        || cause.location.as_ref().map(|place| file_name(&place.file)).filter(|file| !cause.message.contains(file));
    function.filter(|name| !name.starts_with('<')).or_else(file)
}

/// The function and its type, if that is short.
fn short_function(name: &str) -> String {
    if name.starts_with(['-', '+']) {
        return name.to_owned();
    }
    let tail =
        pattern!(r"(?:\w+(?:::|\.))?[\w~$<>]+(?:\.func\d+|\+0x\w+)?$").find(name).map_or(name, |range| &name[range]);
    if tail.len() <= PLACE_CHARS { tail } else { tail.rsplit([':', '.']).next().unwrap_or(tail) }.to_owned()
}

/// The end of a test's name, which says the most.
fn short_test(name: &str) -> String {
    let name = pattern!(r"^\S+\.(?:py::|[cm]?[jt]sx? (?:>|›) )|^(?:[a-z]\w*\.){2,}").replace(name, "");
    let surplus = name.chars().count().saturating_sub(TEST_CHARS);
    // A sentence reads from its start.
    if surplus == 0 || name.matches(' ').count() > 8 {
        return clip(&name, TEST_CHARS);
    }
    std::iter::once('…').chain(name.chars().skip(surplus + 1)).collect()
}
