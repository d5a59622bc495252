//! A stack that was packed into one line: in a field of a log record, or flattened by a paste.
//!
//! ```text
//! {"level":50,"err":{"stack":"TypeError: no price\n    at priceOf (/src/cart.js:4:23)"}}
//! TypeError: no price     at priceOf (/src/cart.js:4:23)     at total (/src/cart.js:8:16)
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::general::record::Record;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::engine::text::Level;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Error", "Exception", "panicked", "main}"], read };

/// A message and two frames take more room than this.
const SHORTEST_BYTES: usize = 100;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if text.len() < SHORTEST_BYTES || !DETECTOR.triggers.iter().any(|trigger| text.contains(trigger)) {
        return;
    }
    if let Some(Record { level, trace: Some(trace), .. }) = text.contains(r"\n").then(|| Record::of(at)).flatten() {
        out.packed(at, trace, level.is_some_and(|level| level != Level::Error));
    } else if pattern!(r#"(?:\s|\\n|\\t)at [^ ]+ ?\(.*\)(?:\s|\\[rnt])+at | #0 .* #1 |Traceback .* File ""#)
        .is_match(text)
    {
        let starts = pattern!(r#"(?:\s|\\[rnt])+(at [^ ]+(?: ?\(|:\d)|at (?:async|new) |#\d+ |File ")"#);
        let broken = starts.replace(text, "\n  $1");
        let broken = pattern!(r"(?:\s|\\n)+(Caused by: |Stack trace:)").replace(&broken, "\n$1");
        // Python states its exception last, after a line of source.
        let broken =
            pattern!(r#"(File "[^"]*", line \d+, in \S+)(?:.*?(?:\s|\\n)([\w.]+(?:Error|Exception): .*)$|.*)"#)
                .replace(&broken, "$1\n$2");
        out.packed(at, broken.replace("\n\n", "\n"), false);
    }
}
