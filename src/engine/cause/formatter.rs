//! Formatters that were asked to check: black, Ruff, isort, Prettier, rustfmt and Spotless. All their files are one failure.
//!
//! ```text
//! would reformat /src/shop/cart.py
//! Diff in /src/cart.rs:12:
//! [warn] Code style issues found in 2 files. Run Prettier with --write to fix.
//! ```

use super::diff;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::fingerprint::file_name;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["would reformat", "Diff in ", "Code style issues", "format violations", "incorrectly sorted"],
    read,
};

/// Another file's diff may lie between two complaints.
const RUN_LINES: u64 = 400;

fn read(at: At, out: &mut Events) {
    if let Some(found) = complaint(at) {
        out.cause(at, found.follows_within(RUN_LINES));
    }
}

fn complaint(at: At) -> Option<Found> {
    let text = at.trimmed();
    if let Some(file) = text.strip_prefix("would reformat ") {
        let heading = at.above().take_while(|&line| diff::is_part(line)).last();
        let shown = heading.into_iter().flat_map(|first| first.through(at));
        Some(unformatted(at, "black", file, "").details(shown))
    } else if let Some(file) = text.strip_prefix("Would reformat: ") {
        Some(unformatted(at, "ruff format", file, ""))
    } else if let Some(file) = pattern!(r"^ERROR: (\S+) Imports are incorrectly sorted").group(text) {
        Some(unformatted(at, "isort", file, "").details(diff::body(at)))
    } else if let Some([file, line]) = pattern!(r"^Diff in (.+\.rs)(?::| at line )(\d+):$").groups(text) {
        Some(unformatted(at, "rustfmt", file, line).details(diff::body(at)))
    } else if text.starts_with("Code style issues found") {
        let files = at.above().take_while(|line| line.text().contains('.') && !line.trimmed().contains(' '));
        let first = files.last()?;
        Some(unformatted(first, "Prettier", first.trimmed(), "").details(first.through(at)))
    } else if text.ends_with("The following files had format violations:") {
        let file = at.next()?;
        Some(unformatted(at, "Spotless", file.trimmed(), "").details(at.indented_block()))
    } else {
        None
    }
}

fn unformatted(at: At, tool: &str, file: &str, line: &str) -> Found {
    let message = format!("{tool} would reformat {}", file_name(file));
    Found::new(at, tool, Kind::Lint, &message).location(location(file, line, ""))
}
