//! What test frameworks' accounts of a failed check have in common.

use crate::engine::finding::Found;
use crate::engine::finding::command::quoted;
use crate::engine::pattern::pattern;

/// The start of a message says what was wrong; the rest is a dump of the values.
const SENTENCE_LINES: usize = 4;

/// The first lines of a message as one.
pub(super) fn sentence<'t>(lines: impl IntoIterator<Item = &'t str>) -> String {
    lines.into_iter().map(str::trim).filter(|text| !text.is_empty()).take(SENTENCE_LINES).collect::<Vec<_>>().join(" ")
}

/// Adds the values from a pair of lines such as `expected: 3` and `got: 4`.
pub(super) fn compared<'t>(found: Found, lines: impl IntoIterator<Item = &'t str> + Clone) -> Found {
    let expected =
        lines.clone().into_iter().find_map(|text| pattern!(r"(?i)^ *(?:expected|right) ?: +(.+)").group(text));
    let actual = lines
        .into_iter()
        .find_map(|text| pattern!(r"(?i)^ *(?:actual|(?:but )?got|but was|left) ?: +(.+)").group(text));
    match expected.zip(actual) {
        Some((expected, actual)) => found.values(expected, actual),
        None => found,
    }
}

/// A regular expression that matches a test's name.
pub(super) fn name_pattern(name: &str) -> String {
    pattern!(r"[\\.+*?()|\[\]{}^$]").replace(name, r"\$0").into_owned()
}

/// The same, quoted for a shell.
pub(super) fn name_filter(name: &str) -> String {
    quoted(&name_pattern(name))
}
