//! JVM frames: `at com.example.Cart.total(Cart.java:21)`. JUnit's console leaves out the `at`.

use crate::engine::finding::{Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::report::Frame;

pub(crate) fn is_frame(text: &str) -> bool {
    pattern!(r"^(?:at )?[\w.$/@<>-]+\.[^()]+\((?:[\w$ .-]+\.\w+(?::-?\d+)?|Native Method|Unknown Source(?::\d+)?)\)(?: ~?\[.*\])?$").is_match(text)
}

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let (name, place) = text.strip_prefix("at ").unwrap_or(text).split_once('(').filter(|_| is_frame(text))?;
    // A module or class loader comes before a slash. Lambdas are numbered by their order in the file.
    let name = name.rsplit('/').next().unwrap_or(name).trim_end();
    let name = if name.contains('$') {
        pattern!(r"(?:lambda|\$anonfun)\$(\w+?)\$\d+|\$(?:lambda[$-])?\d+").replace(name, "$1")
    } else {
        name.into()
    };
    let place = place.split(')').next().filter(|place| place.contains('.'));
    Some(Stack::frame(name, place.and_then(parse_location)))
}
