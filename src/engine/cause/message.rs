//! Error messages of tools that have no parser here, wherever in a step they stand.

use crate::engine::assemble::{Detector, Findings};
use crate::engine::general::{Reading, reading};
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error", "fail", "fatal"], read };

fn read(at: At, out: &mut Findings) {
    let is_loud = pattern!(r"(?:\b(?i:error|fatal)|[a-z]Error)[:\]]|\b(?:ERROR|FAIL|FATAL)|^\W*(?:Fail|Error)");
    if is_loud.is_match(at.shown()) && reading(at) == Reading::Message {
        out.message(at);
    }
}
