//! JVM frames: `at com.example.Cart.total(Cart.java:21)`. JUnit's console leaves out the `at`.

use crate::engine::finding::{Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::report::Frame;

pub(crate) fn is_frame(text: &str) -> bool {
    // Logs hold frames by the hundred thousand, so the usual one is told from its end alone.
    if let [b'a', b't', b' ', call @ .., b')'] = text.as_bytes() {
        let mut file = call;
        while let [rest @ .., b'0'..=b'9'] = file {
            file = rest;
        }
        if (file.ends_with(b".java:") || file.ends_with(b".scala:")) && memchr::memrchr(b'(', file).is_some() {
            return true;
        }
    }
    pattern!(r"^(?:at )?[\w.$/@<>-]+\.[^()]+\((?:[\w$ .-]+\.\w+(?::-?\d+)?|Native Method|Unknown Source(?::\d+)?)\)(?: ~?\[.*\])?$").is_match(text)
}

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let (name, place) = text.strip_prefix("at ").unwrap_or(text).split_once('(').filter(|_| is_frame(text))?;
    // A module or class loader comes before a slash. Lambdas are numbered by their order in the file.
    let name = memchr::memrchr(b'/', name.as_bytes()).map_or(name, |slash| &name[slash + 1..]).trim_end();
    let is_numbered = |dollar: usize| {
        let part = &name[dollar + 1..];
        part.starts_with(|c: char| c.is_ascii_digit()) || part.starts_with("lambda")
    };
    let name = if memchr::memchr_iter(b'$', name.as_bytes()).any(is_numbered) {
        pattern!(r"(?:lambda|\$anonfun)\$(\w+?)\$\d+|\$(?:lambda[$-])?\d+").replace(name, "$1")
    } else {
        name.into()
    };
    let place = place.split(')').next().filter(|place| place.contains('.'));
    Some(Stack::frame(name, place.and_then(parse_location)))
}
