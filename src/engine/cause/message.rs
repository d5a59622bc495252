//! Error messages of tools that have no parser here, wherever in a step they stand.

use crate::engine::assemble::{Detector, Findings};
use crate::engine::finding::Strength;
use crate::engine::general::{Reading, reading};
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["error", "fail", "fatal", "Exception", "not ok", "✗", "✘", "✖", "✕", "❌", "Expected"],
    read,
};

fn read(at: At, out: &mut Findings) {
    let is_loud = pattern!(
        r"(?:\b(?i:error|fatal)|[a-z](?:Error|Exception))[:\]]|\b(?:ERROR|FAIL|FATAL)|^\W*(?:Fail|Error|not ok)|failed (?:on|at) line|[.:] ?[Ff]ailed$|✗|✘|✖|✕|❌|\bExpected"
    );
    if !is_loud.is_match(at.shown()) {
        return;
    }
    // Some marks hold no word to wake on, but the reason under them does.
    let marked =
        at.previous().filter(|&line| line.trimmed().starts_with(['[', '!']) && reading(line) == Reading::Marker);
    match (marked, reading(at)) {
        (Some(line), _) => out.message(line, Strength::Marker),
        (_, Reading::Marker) => out.message(at, Strength::Marker),
        (_, Reading::Message) => out.message(at, Strength::Message),
        _ => {}
    }
}
