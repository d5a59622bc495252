//! Finds secrets inside percent-encoding, as when one URL is a parameter of another.

use super::{Found, Scope, rules};

/// The codes of `=`, `:`, `/`, `\`, `@`, and of the `%` of a second encoding.
pub(super) const TRIGGERS: [&str; 6] = ["%3d", "%3a", "%2f", "%5c", "%40", "%25"];

pub(super) fn find(text: &str, scope: Scope, layers: usize, found: &mut Vec<Found>) {
    // For each byte of `decoded`, and for its end, the place in `text`.
    let (mut decoded, mut places, mut at) = (String::new(), Vec::new(), 0);
    while let Some(letter) = text[at..].chars().next() {
        let code = text.get(at + 1..at + 3).filter(|_| letter == '%').and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let escaped = code.filter(u8::is_ascii_graphic).map(char::from);
        decoded.push(escaped.unwrap_or(letter));
        places.resize(decoded.len(), at);
        at += if escaped.is_some() { 3 } else { letter.len_utf8() };
    }
    places.push(text.len());
    if decoded.len() < text.len() {
        let inner = rules::find_in_layers(&decoded, scope, layers - 1);
        found.extend(inner.into_iter().map(|it| Found { range: places[it.range.start]..places[it.range.end], ..it }));
    }
}
