//! CMake's errors at configure time.
//!
//! ```text
//! CMake Error at CMakeLists.txt:7 (find_package):
//!   Could not find a package configuration file provided by "Boost"
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Make Error"], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(r"^CMake Error(?: (?:at|in) (.+?)(?::(\d+))?(?: \(\w+\))?)?:(?: (.*))?$");
    let Some([file, line, inline]) = error.groups(at.trimmed()) else { return };
    let block = at
        .until(|line| !line.is_blank() && line.indent() <= at.indent() && !line.text().contains("Call Stack"))
        .take(40);
    // CMake wraps its messages.
    let paragraph = block.clone().take_while(|line| line.indent() > at.indent()).take(3).map(At::trimmed);
    let message = std::iter::once(inline).chain(paragraph).collect::<Vec<_>>().join(" ");
    let subject = block.clone().skip_while(|line| !line.is_blank()).find(|line| !line.is_blank());
    let subject = subject.filter(|_| message.ends_with(':')).map_or("", At::trimmed);
    let message = format!("{message} {subject}");
    let is_missing = pattern!(r"(?i)could not find|required package|by not providing").is_match(&message);
    let found = Found::new(at, "cmake", if is_missing { Kind::Dependency } else { Kind::Build }, &message);
    out.cause(at, found.location(location(file, line, "")).details(block).follows_within(6));
}
