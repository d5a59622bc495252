//! A unified diff, as `git diff --exit-code` and `gofmt -d` print it when a formatter or a generator changed files.
//!
//! ```text
//! diff --git a/cart.go b/cart.go
//! @@ -2,3 +2,4 @@
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength, location};
use crate::engine::fingerprint::file_name;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["diff --git", "orig "], read };

fn read(at: At, out: &mut Events) {
    let heading = pattern!(r"^diff (?:--git a/.+ b/(.+)|(?:-u )?\S+\.go\.orig (\S+))$");
    let Some(file) = heading.group(at.text()) else { return };
    // Jobs also show diffs that fail nothing.
    let asks = pattern!(r"git .*diff.* --exit-code|\bgo(?:fmt|fumpt|imports) ");
    let is_check = at.above().take(8).any(|line| asks.is_match(line.text()));
    let name = file_name(file);
    let is_git = at.text().starts_with("diff --git");
    let message =
        if is_git { format!("{name} differs from what is committed") } else { format!("gofmt would reformat {name}") };
    let found = Found::new(at, "diff", Kind::Lint, &message);
    let found = found.location(location(file, "", "")).details(body(at));
    let found = found.strength(if is_check { Strength::Logged } else { Strength::Mention });
    out.cause(at, found.follows_within(2));
}

/// Whether a line can belong to a diff.
pub(super) fn is_part(line: At) -> bool {
    let part = pattern!(r"^(?:$|[ +\\-]|@@ |index \w+\.\.|(?:new|deleted|old) (?:file )?mode |rename |similarity )");
    part.is_match(line.text()) && !is_traced_command(line)
}

/// A shell's `+ make` looks like an added line, but code is seldom indented by one space.
fn is_traced_command(line: At) -> bool {
    pattern!(r"^\++ [a-z.]").is_match(line.text()) && !line.text().starts_with("+++ ")
}

/// The diff under a heading.
pub(super) fn body(heading: At) -> impl Iterator<Item = At> + Clone {
    heading.until(|line| !is_part(line))
}
