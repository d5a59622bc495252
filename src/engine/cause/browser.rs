//! An uncaught error in a browser's console, where the frames are not V8's usual ones, or are missing.
//!
//! ```text
//! cart.js:4 Uncaught (in promise) TypeError: item is undefined
//! priceOf @ cart.js:4
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Strength;
use crate::engine::general::frames::stack_below;
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Uncaught "], read };

fn read(at: At, out: &mut Events) {
    let uncaught = pattern!(
        r"^(?:\S+:\d+ )?Uncaught (?:\(in promise\) )?(\w*(?:Error|Exception)): (.*?)(?: +\S+\.\w+(?::\d+)+)?$"
    );
    if let Some([class, message]) = uncaught.groups(at.trimmed()) {
        out.cause(at, exception(at, "javascript", class, message, stack_below(at)).strength(Strength::Fatal));
    }
}
