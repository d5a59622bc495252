//! The errors of Nim's compiler, and of Free Pascal's.
//!
//! ```text
//! till.nim(14, 1) Error: undeclared identifier: 'price'
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Error"], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(r"(\S+\.\w+)\((\d+), ?(\d+)\) Error: (.+)");
    let Some([file, line, column, message]) = error.groups(at.trimmed()) else { return };
    diagnostic::report(at, Found::new(at, "nim", Kind::Build, message).location(location(file, line, column)), out);
}
