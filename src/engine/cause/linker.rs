//! Missing and duplicate symbols and missing libraries, from GNU ld, gold, lld and Apple's linker.
//!
//! ```text
//! cart.cpp:21: undefined reference to `shop::total(int)'
//! ld.lld: error: undefined symbol: shop::total(int)
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "undefined ref",
        "undefined symbol",
        "multiple def",
        "duplicate symbol",
        "find -l",
        "find library",
        "library not",
    ],
    read,
};

/// A failed link lists every symbol that it lacks. They are one failure.
const LINK_LINES: u64 = 12;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let about_symbol = pattern!(
        r"(?:: (undefined reference to|multiple definition of) |error: (undefined symbol:|duplicate symbol:) )[`']?([^']+)"
    );
    let message = if let Some([gnu, lld, name]) = about_symbol.groups(text) {
        format!("{gnu}{lld} {}", symbol::demangle(name))
    } else if text.starts_with("Undefined symbols for architecture") {
        let name = at.next().and_then(|line| pattern!(r#""_?(.+)", referenced from"#).group(line.text()));
        format!("undefined symbol: {}", name.unwrap_or_default())
    } else if let Some(library) =
        pattern!(r"\bl?ld\S*: (?:error: )?(?:cannot find|unable to find library|library not found for) (-l[^\s:]+)")
            .group(text)
    {
        format!("cannot find library {library}")
    } else {
        return;
    };
    let caller = at.previous().filter(|line| line.text().to_ascii_lowercase().contains(": in function "));
    let references = at.until(|line| !line.text().starts_with(">>>")).chain(at.indented_block()).take(12);
    let found = Found::new(at, "linker", Kind::Build, &message).details(references).showing(caller, Role::Detail);
    out.cause(at, found.follows_within(LINK_LINES));
}
