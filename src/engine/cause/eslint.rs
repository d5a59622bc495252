//! ESLint's and stylelint's default format, which lists problems under their file.
//!
//! ```text
//! /src/till.js
//!   2:55  error  'none' is not defined  no-undef
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["error", "Error:", "✖"], read };

fn read(at: At, out: &mut Events) {
    let problem = pattern!(r"^(\d+):(\d+) +(?:error|Error:|✖) +(.+?)(?:  +\(?([\w@/-]+)\)?)?$");
    let Some([line, column, message, rule]) = problem.groups(at.trimmed()) else { return };
    let heading = at.above().find(|line| !pattern!(r"^\d+:\d+ ").is_match(line.trimmed()));
    let Some(heading) = heading.filter(|line| pattern!(r"^\S.*\.\w+$").is_match(line.trimmed())) else { return };
    let found =
        Found::new(at, "linter", Kind::Lint, message).class(rule).location(location(heading.trimmed(), line, column));
    diagnostic::report(at, found.showing([heading], Role::Context), out);
}
