//! Clojure's errors, whose message stands under their phase and place.
//!
//! ```text
//! Execution error (ArithmeticException) at shop.till/share (till.clj:4).
//! Divide by zero
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Execution error", "Syntax error"], read };

fn read(at: At, out: &mut Events) {
    let heading = pattern!(
        r"^(Execution|Syntax) error (?:\((\w+)\) )?(?:(?:compiling|macroexpanding|reading)\b.*?)?at (?:(\S+) )?\((\S+:\d+)\)\.$"
    );
    let Some(([phase, class, function, place], said)) = heading.groups(at.trimmed()).zip(at.next()) else { return };
    // Leiningen runs a program by compiling a file of its own that calls it.
    let found = if phase == "Syntax" && !place.contains("form-init") {
        Found::new(said, "clojure", Kind::Build, said.trimmed()).class(class).location(parse_location(place))
    } else {
        let mut stack = Stack::default();
        if !function.is_empty() {
            stack.push(at, Stack::frame(function, parse_location(place)));
        }
        exception(said, "clojure", class, said.trimmed(), stack)
    };
    out.cause(at, found.details([at]).strength(Strength::Fatal));
}
