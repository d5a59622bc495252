//! Error messages of tools that have no parser here, wherever in a step they stand.

use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["error", "fail", "fatal", "Exception", "not ok", "✗", "✘", "✖", "✕", "❌", "Expected"],
    read,
};

fn read(at: At, out: &mut Events) {
    let is_loud = pattern!(
        r"(?:\b(?i:error|fatal)|[a-z](?:Error|Exception))[:\]]|\b(?:ERROR|FAIL|FATAL)|^\W*(?:Fail|Error|not ok)|failed (?:on|at) line|[.:] ?[Ff]ailed$|✗|✘|✖|✕|❌|\bExpected"
    );
    if is_loud.is_match(at.shown()) {
        out.push(Event::Suspect { line: at.number });
    }
}
