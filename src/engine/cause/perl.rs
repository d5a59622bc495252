//! A Perl program that died. Warnings have the same form, so only the interpreter's own fatal messages count.
//!
//! ```text
//! Can't call method "cents" on an undefined value at lib/Cart.pm line 5.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "Can't ",
        "Died at",
        "Undefined subroutine",
        "syntax error at",
        "Global symbol",
        "Illegal division",
        "reference at",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    if let Some(found) = is_fatal(at).then(|| died(at)).flatten() {
        out.cause(at, found);
    }
}

/// Whether the line is one of the interpreter's own fatal messages.
pub(crate) fn is_fatal(line: At) -> bool {
    let fatal = pattern!(
        r"(?:^|\.\. )(?:Can't [a-z]|Died at|Undefined subroutine|syntax error at|Global symbol|Illegal division|Not an? \w+ reference at)"
    );
    fatal.is_match(line.trimmed())
}

/// The message of a `die`, which ends with its place.
pub(crate) fn died(at: At) -> Option<Found> {
    let [message, file, line] =
        pattern!(r"^(?:\S+\.t \.+ )?(.+) at (\S+|\(eval \d+\)) line (\d+)(?:\.|, .*)$").groups(at.trimmed())?;
    let follow_on = pattern!(
        r"^(?:BEGIN failed|Compilation failed|Execution of .* aborted|Global symbol|syntax error at)|^\t.* called at "
    );
    let found = match pattern!(r"^Can't locate \S+ in @INC").find(message) {
        // The search path differs from machine to machine, and so does who asks first.
        Some(missing) => Found::new(at, "perl", Kind::Dependency, &message[missing]),
        None => {
            let is_syntax = message.starts_with("syntax error") || message.starts_with("Global symbol");
            Found::new(at, "perl", if is_syntax { Kind::Build } else { Kind::Exception }, message)
                .location(location(file, line, ""))
        }
    };
    Some(found.details(at.until(|line| !follow_on.is_match(line.text()))))
}
