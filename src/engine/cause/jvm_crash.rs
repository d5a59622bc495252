//! The JVM's own crash, on the console and at the top of an `hs_err` file.
//!
//! ```text
//! #  SIGSEGV (0xb) at pc=0x00007f3a1c2d94e7, pid=18233, tid=18301
//! # Problematic frame:
//! # C  [libtill.so+0x294e7]  drawer_open+0x37
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["pid="], read };

fn read(at: At, out: &mut Events) {
    let stated = pattern!(r"^#? *(?:((?:SIG|EXCEPTION_)\w+) \(0x\w+\) at pc=\w+|Internal Error \((.*)\)), pid=\d");
    let Some([signal, place]) = stated.groups(at.trimmed()) else { return };
    let is_banner = |line: &At| line.trimmed().starts_with('#');
    let banner = at.below().take_while(is_banner);
    let check = at.next().filter(|_| signal.is_empty());
    let message = check.map_or("", |line| line.trimmed().trim_start_matches(['#', ' ']));
    // The file has the whole stack, but the console only this frame, and both must give one key.
    let top = at.below().take(12).find(|line| line.text().ends_with("Problematic frame:")).and_then(At::next);
    let entry = pattern!(r"^#? ?[CVJjv] +(?:\d+%? +(?:[cC]\d )?)?(?:\[(\S+?)\+0x\w+\] *)?([^(]*?)(?:\+0x\w+|\(.*)?$");
    let mut stack = Stack::default();
    if let Some((line, [module, name])) = top.and_then(|line| Some((line, entry.groups(line.trimmed())?))) {
        stack.push(line, Stack::frame(if name.is_empty() { module.to_owned() } else { symbol::bare(name) }, None));
    }
    let class = format!("JVM crash: {}", if signal.is_empty() { "internal error" } else { signal });
    let found = Found::new(at, "hs_err", Kind::Crash, message).class(&class).location(parse_location(place));
    out.cause(
        at,
        found.details(check).stack(stack).reaching(at.above().take_while(is_banner).last()).reaching(banner.last()),
    );
}
