//! JVM frames: `at com.example.Cart.total(Cart.java:21)`. JUnit's console leaves out the `at`.

use crate::engine::finding::{Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::report::Frame;

pub(crate) fn is_frame(text: &str) -> bool {
    // Logs hold frames by the hundred thousand, so the usual one is told from its end alone.
    let file = text.strip_suffix(')').map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
    if text.starts_with("at ")
        && file.is_some_and(|file| file.ends_with(".java:") || file.ends_with(".scala:"))
        && text.contains('(')
    {
        return true;
    }
    pattern!(r"^(?:at )?[\w.$/@<>-]+\.[^()]+\((?:[\w$ .-]+\.\w+(?::-?\d+)?|Native Method|Unknown Source(?::\d+)?)\)(?: ~?\[.*\])?$").is_match(text)
}

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let (name, place) = text.strip_prefix("at ").unwrap_or(text).split_once('(').filter(|_| is_frame(text))?;
    // A module or class loader comes before a slash. Lambdas are numbered by their order in the file.
    let name = name.rsplit('/').next().unwrap_or(name).trim_end();
    let name = if name
        .split('$')
        .skip(1)
        .any(|part| part.starts_with(|c: char| c.is_ascii_digit()) || part.starts_with("lambda"))
    {
        pattern!(r"(?:lambda|\$anonfun)\$(\w+?)\$\d+|\$(?:lambda[$-])?\d+").replace(name, "$1")
    } else {
        name.into()
    };
    let place = place.split(')').next().filter(|place| place.contains('.'));
    Some(Stack::frame(name, place.and_then(parse_location)))
}
