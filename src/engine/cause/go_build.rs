//! The Go compiler's commonest errors, wherever they stand. The rest are found in the close reading of a step's end.
//!
//! ```text
//! cart/cart.go:15:2: declared and not used: tax
//! cart/cart.go:15:9: undefined: rate
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength};
use crate::engine::general::refine;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &PHRASES, read };

const PHRASES: [&str; 8] = [
    "undefined",
    "not used",
    "cannot use",
    "syntax error",
    "mismatch",
    "redeclared",
    "required module",
    "missing go.sum",
];
/// The compiler stops at ten errors, some of several lines.
const BLOCK_LINES: usize = 40;

fn read(at: At, out: &mut Events) {
    if !is_error(at) || !PHRASES.iter().any(|phrase| at.text().contains(phrase)) {
        return;
    }
    let in_block = |line: &At| is_error(*line) || line.text().starts_with('\t');
    let first = at.above().take(BLOCK_LINES).take_while(in_block).last().unwrap_or(at);
    let block = std::iter::once(first).chain(first.below().take_while(in_block)).take(BLOCK_LINES);
    // Errors are sorted by place, and a broken line leaves the variables above it unused.
    let cause = block.clone().find(|&line| is_error(line) && !line.text().contains("not used")).unwrap_or(at);
    let mut found =
        refine(Found::guess(cause, Strength::Message)).details(block.filter(|line| line.number != cause.number));
    if let Some(missing) =
        pattern!(r"^(?:no required module provides|missing go\.sum entry)[^;]*").find(&found.cause.message)
    {
        found.cause.message.truncate(missing.end);
        (found.cause.kind, found.cause.location) = (Kind::Dependency, None);
    }
    out.cause(at, found.reaching(at.below().take_while(in_block).last()));
}

/// With a linter's name at its end, the line is that linter's.
fn is_error(line: At) -> bool {
    pattern!(r"^(?:vet: )?[\w./\\-]+\.go:\d+:\d+: ").is_match(line.text())
        && !pattern!(r" \([a-z]\w+\)$").is_match(line.text())
}
