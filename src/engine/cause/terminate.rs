//! A C++ exception that nothing caught, and glibc's own aborts on a damaged heap or stack.
//!
//! ```text
//! terminate called after throwing an instance of 'std::out_of_range'
//!   what():  map::at
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "terminate called",
        "terminating",
        "free()",
        "double free",
        "malloc()",
        "smashing",
        "overflow detected",
    ],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let found = if let Some(class) = pattern!(r"terminate called after throwing an instance of '(.+)'$").group(text) {
        let what = at.next().filter(|line| line.trimmed().starts_with("what():"));
        let message = what.map_or("", |line| &line.trimmed()["what():".len()..]);
        Found::new(at, "c++", Kind::Exception, message).class(class).details(what)
    } else if let Some([class, message]) =
        pattern!(r"terminating (?:due to|with) uncaught exception of type (.+?)(?:: (.*))?$").groups(text)
    {
        Found::new(at, "c++", Kind::Exception, message).class(class)
    } else if pattern!(
        r"^(?:(?:free|malloc)\(\): \w|double free or corruption|\*\*\* .* detected \*\*\*|terminate called without)"
    )
    .is_match(text)
    {
        Found::new(at, "glibc", Kind::Crash, text)
    } else {
        return;
    };
    out.cause(at, found);
}
