//! Errors in the form that gcc and clang print, which many other compilers and checkers have taken up.
//!
//! ```text
//! src/cart.c:21:10: error: 'count' undeclared (first use in this function)
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(
        r"^((?:[A-Za-z]:)?[^\s:]+\.[\w+]+):(\d+)(?::(\d+))?(?:-\d+)?: ?(?i:fatal |internal compiler )?(?i:error): *(.*)"
    );
    let Some([file, line, column, message]) = error.groups(at.trimmed()) else { return };
    let block = diagnostic::block(at);
    let message = if message.is_empty() { block.clone().next().map_or("", At::trimmed) } else { message };
    // clang-tidy, clang-format and SwiftLint.
    let names_a_check = pattern!(r",-warnings-as-errors\]$|-Wclang-format|Violation: .* \(\w+\)$").is_match(message);
    let is_checker = names_a_check || pattern!(r"\.(?:pyi?|sh|ya?ml|md|rst)$").is_match(file);
    let found = Found::new(at, "compiler", if is_checker { Kind::Lint } else { Kind::Build }, message);
    let leads_in = pattern!(r"^In file included from |^ +from |: (?:In|At) [\w ]+.*:$|: +required from ");
    let lead_in = at.above().take_while(|line| leads_in.is_match(line.text())).take(4);
    diagnostic::report(
        at,
        found.location(location(file, line, column)).details(block).showing(lead_in, Role::Context),
        out,
    );
}
