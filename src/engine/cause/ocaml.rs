//! The OCaml compiler's errors, also as opam quotes them.
//!
//! ```text
//! File "till.ml", line 1, characters 35-40:
//! Error: This expression has type int but an expression was expected of type
//!          string
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["characters ", "ERROR while compiling", "compilation of"], read };

const SOURCE_LINES: usize = 14;

fn content<'w>(line: At<'w>) -> &'w str {
    line.text().strip_prefix("# ").unwrap_or(line.text())
}

fn read(at: At, out: &mut Events) {
    if pattern!(r"^(?:#=+ ERROR while compiling |The compilation of \S+ failed at )").is_match(at.text()) {
        return out.last_words(at, "opam", Kind::Build);
    }
    let place = pattern!(r#"^File "([^"]+)", lines? (\d+)[-\d]*, characters (\d+)-\d+:$"#);
    let Some([file, line, column]) = place.groups(content(at)) else { return };
    let mut source = at.until(|line| content(line).starts_with("File ")).take(SOURCE_LINES);
    let error = pattern!(r"^Error(?: \(.*?\))?: (.*)");
    let Some((stated, said)) = source.find_map(|line| Some((line, error.group(content(line))?))) else { return };
    let more = stated.until(|line| !content(line).starts_with("  ")).take(4);
    let message = more.clone().fold(said.to_owned(), |message, line| format!("{message} {}", content(line).trim()));
    let found = Found::new(stated, "ocaml", Kind::Build, &message).location(location(file, line, column));
    diagnostic::report(at, found.details(at.through(stated)).details(more), out);
}
