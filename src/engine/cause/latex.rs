//! TeX's errors. Those after the first follow from it.
//!
//! ```text
//! ! Undefined control sequence.
//! l.12 The total is \totl
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["error", "Undefined control", "inserted.", "Emergency stop", "Misplaced", "ended ", "loadable"],
    read,
};

/// Help and the macros being expanded come between a message and its place.
const BLOCK_LINES: usize = 24;
const FOLLOW_ON_LINES: u64 = 60;

fn read(at: At, out: &mut Events) {
    let text = at.text();
    // The second form is that of `-file-line-error`.
    let Some([file, message]) = pattern!(r"^(?:!|(\S+\.tex):\d+:) (.+)").groups(text) else { return };
    let is_own = pattern!(
        r"^(?:LaTeX|pdfTeX|Package \S+|Class \S+) [Ee]rror|^(?:Undefined control|Emergency stop)|inserted\.$|^Misplaced |^(?:File|Paragraph) ended |not loadable"
    );
    if !is_own.is_match(message) {
        return;
    }
    let mut lines = at.below().take(BLOCK_LINES);
    let read_to = lines.find_map(|line| Some((line, pattern!(r"^l\.(\d+) ?(.*)").groups::<2>(line.text())?)));
    let (last, [line, source]) = read_to.unwrap_or((at, ["", ""]));
    // TeX breaks the source line right after the token that it stopped at.
    let name = pattern!(r"(\\[A-Za-z@]+)$").group(at.next().map_or(source, At::text));
    let message = match name.filter(|_| message.starts_with("Undefined control")) {
        Some(name) => format!("Undefined control sequence {name}"),
        None => message.to_owned(),
    };
    let kind = if pattern!(r"\.(?:sty|cls)' not found").is_match(&message) { Kind::Dependency } else { Kind::Build };
    let found = Found::new(at, "tex", kind, &message).location(location(file, line, ""));
    out.cause(at, found.details(at.through(last)).follows_within(FOLLOW_ON_LINES));
}
