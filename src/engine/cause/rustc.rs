//! The errors of rustc and clippy, in the long and the short form. Other tools have copied the long one.
//!
//! ```text
//! error[E0599]: no method named `size` found for struct `Cart` in the current scope
//!   --> src/cart.rs:21:10
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

fn read(at: At, out: &mut Events) {
    let error = pattern!(r"^(?:(\S+\.rs:\d+:\d+): )?error(?:\[([\w-]+)\])?: (.+)");
    let Some([short_place, code, message]) = error.groups(at.trimmed()) else { return };
    if !short_place.is_empty() {
        // The short form appends the label from under the source line.
        let labelled = pattern!(r"^((?:[^`:]|:[^ ]|`[^`]*`)+(?:: `[^`]*`(?:,? (?:and )?`[^`]*`)*)?): (.*)");
        let is_whole = pattern!(r"^[^:`]+: `[^`]*`$").is_match(message);
        let [message, label] = labelled.groups(message).filter(|_| !is_whole).unwrap_or([message, ""]);
        let is_lint = code.is_empty()
            && pattern!(r"^un(?:used|reachable|necessary) |never (?:used|read|constructed)").is_match(message);
        let found =
            Found::new(at, "rustc", if is_lint { Kind::Lint } else { Kind::Build }, &with_types(message, [label]));
        let found = found.class(code).location(parse_location(short_place));
        return diagnostic::report(at, found, out);
    }
    let place = at.next().and_then(|line| line.trimmed().strip_prefix("--> "));
    if place.is_none() && code.is_empty() {
        return;
    }
    let starts_another = pattern!(r"^(?:error|warning)(?:\[[\w-]+\])?:");
    let block = at.until(|line| line.is_blank() || starts_another.is_match(line.trimmed())).take(60);
    let is_lint = block.clone().any(|line| pattern!(r"implied by `-D|clippy::|#\[deny\(").is_match(line.text()));
    let message = with_types(message, block.clone().map(At::text));
    let found = Found::new(at, "rustc", if is_lint { Kind::Lint } else { Kind::Build }, &message).class(code);
    diagnostic::report(at, found.location(place.and_then(parse_location)).details(block), out);
}

/// The commonest error says which types it means only in its label.
fn with_types<'t>(message: &str, labels: impl IntoIterator<Item = &'t str>) -> String {
    let types = pattern!(r"(expected [^,]*(?:`[^`]*`)?, found (?:[^`,]*`[^`]*`|[\w -]+))");
    match labels.into_iter().filter(|_| message == "mismatched types").find_map(|label| types.group(label)) {
        Some(types) => format!("{message}: {types}"),
        None => message.to_owned(),
    }
}
