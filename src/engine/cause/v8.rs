//! V8's fatal errors, in Node and in Chromium. Running out of heap is in `javascript.rs`.
//!
//! ```text
//! # Fatal error in , line 0
//! # Check failed: result.second.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Fatal error in", "Fatal JavaScript", "Fatal process"], read };

fn read(at: At, out: &mut Events) {
    let stated = match pattern!(r"^# Fatal (?:(error in .*, line \d+$)|JavaScript|process)").groups(at.trimmed()) {
        Some([""]) => at,
        Some(_) => at.next().unwrap_or(at),
        None => return,
    };
    let is_dump = pattern!(r"^(?:$|#|-----|=====|\d+: +0x)");
    let dump = at.all_below().take_while(|line| is_dump.is_match(line.trimmed()));
    let message = stated.trimmed().trim_start_matches(['#', ' ']);
    let kind = if pattern!(r"out of memory|OOM").is_match(message) { Kind::Infrastructure } else { Kind::Crash };
    out.cause(at, Found::new(stated, "v8", kind, message).class("V8 fatal error").details([at]).reaching(dump.last()));
}
