//! Terraform's and OpenTofu's errors.
//!
//! ```text
//! ╷
//! │ Error: Invalid index
//! │
//! │   on main.tf line 6, in output "rice_price":
//! │
//! │ The given key does not identify an element in this collection value.
//! ╵
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Error: "], read };

const BLOCK_LINES: usize = 40;
/// A summary this short needs the detail under it.
const TERSE_CHARS: usize = 40;

fn read(at: At, out: &mut Events) {
    let Some(summary) = at.text().strip_prefix("Error: ") else { return };
    let is_boxed = is_in_box(at);
    let place = pattern!(r#"^on (\S+\.tf\S*) line (\d+)(?:, in (?:resource|data) "([\w-]+)")?"#);
    if !is_boxed && !at.below().take(3).any(|line| place.is_match(line.trimmed())) {
        return;
    }
    let block = at.until(|line| line.text().starts_with("Error: ") || (is_boxed && !is_in_box(line)));
    let block = block.take(if is_boxed { BLOCK_LINES } else { 6 });
    let [file, line, declared] = block.clone().find_map(|line| place.groups(line.trimmed())).unwrap_or_default();
    // People name a resource as they like, so its type is what two reports share.
    let applied = pattern!(r"^(?:with|When applying changes to) (?:module\.\S+?\.)*(?:data\.)?(\w+)\.");
    let applied = block.clone().find_map(|line| applied.group(line.trimmed()));
    let detail =
        block.clone().find(|line| line.indent() == 0 && !line.is_blank()).filter(|_| summary.len() < TERSE_CHARS);
    let resource = Some(applied.unwrap_or(declared)).filter(|resource| !resource.is_empty());
    let message =
        [resource, Some(summary), detail.map(At::trimmed)].into_iter().flatten().collect::<Vec<_>>().join(": ");
    // An error with a place and no resource at work is in the configuration's text.
    let kind = if applied.is_none() && !file.is_empty() { Kind::Build } else { Kind::Unknown };
    out.cause(at, Found::new(at, "terraform", kind, &message).location(location(file, line, "")).details(block));
}

fn is_in_box(line: At) -> bool {
    line.shown().trim_start_matches(['>', ' ']).starts_with('│')
}
