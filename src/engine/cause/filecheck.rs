//! FileCheck's unmet directives.
//!
//! ```text
//! test/add.c:4:11: error: CHECK: expected string not found in input
//! // CHECK: add i32
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

fn read(at: At, out: &mut Events) {
    let unmet =
        pattern!(r"^(.+):(\d+):(\d+): error: ([\w-]+): ((?:expected|excluded) string .*|is (?:not )?on the .*)");
    let Some([file, line, column, prefix, problem]) = unmet.groups(at.trimmed()) else { return };
    let source = at.next().map_or("", At::trimmed);
    let directive = source.find(prefix).map_or(source, |start| &source[start..]);
    let notes = at.until(At::is_blank).take(12);
    let nearest = notes.clone().find(|line| line.text().ends_with("possible intended match here")).and_then(At::next);
    // The input is dumped whole, and may hold any text.
    let dump_end = at.below().take(1000).find(|line| line.shown().ends_with(">>>>>>"));
    let found = Found::new(at, "FileCheck", Kind::Assertion, &format!("{problem}: {directive}")).expression(directive);
    let found =
        found.values(directive.split_once(": ").map_or("", |(_, wanted)| wanted), nearest.map_or("", At::trimmed));
    out.cause(at, found.location(location(file, line, column)).details(notes).reaching(dump_end));
}
