//! Errors in MSBuild's form, which MSVC, its linker, the C# compiler and plain `tsc` all print.
//!
//! ```text
//! src\Cart.cs(21,10): error CS1061: 'List<int>' does not contain a definition for 'Size' [C:\src\Shop.csproj]
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

fn read(at: At, out: &mut Events) {
    // `tsc --pretty` has the same fields with other punctuation.
    let error = pattern!(
        r"^(\S.*?)(?:\((\d+)(?:,(\d+))?[,\d]*\) ?:|:(\d+):(\d+) -| :) (?:fatal )?error ([A-Z]+\d+)? ?: (.*?)(?: \[[^\[\]]+(?:proj|sln)[^\[\]]*\])?$"
    );
    let Some([file, line, column, pretty_line, pretty_column, code, message]) = error.groups(at.trimmed()) else {
        return;
    };
    let place =
        if pretty_line.is_empty() { location(file, line, column) } else { location(file, pretty_line, pretty_column) };
    let kind = if code.starts_with("NU") { Kind::Dependency } else { Kind::Build };
    let found = Found::new(at, "compiler", kind, message).class(code).location(place);
    // These only pass on the exit code of a tool that MSBuild ran, or count the errors above.
    if matches!(code, "MSB3073" | "MSB6006" | "MSB8066" | "LNK1120") {
        out.cause(at, found.strength(Strength::Verdict));
        return out.skip(at, at);
    }
    let source = at
        .next_filled()
        .filter(|_| !pretty_line.is_empty())
        .into_iter()
        .flat_map(|first| std::iter::once(first).chain(first.next()));
    diagnostic::report(at, found.details(diagnostic::block(at)).details(source), out);
}
