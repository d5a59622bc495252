//! Tells ordinary words, error messages and generated values apart.

use std::collections::HashSet;
use std::sync::LazyLock;

static ORDINARY: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("ordinary-words.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// With one of these, a few words are a complaint about a password and no passphrase.
const COMPLAINTS: &str = "must should cannot can't cant not no isn't doesn't don't didn't too least required requires \
    invalid missing blank empty expected incorrect wrong expired unbound unset failed denied needs mismatch unknown \
    unable please rejected undefined deprecated";

/// Whether logs hold `word` for other reasons than that it is someone's name or password.
pub(crate) fn is_ordinary(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let stems = ["", "s", "es", "d", "ed", "ing", "ly"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().any(|stem| (stem.len() > 3 || stem == word) && ORDINARY.contains(stem))
        || word.strip_suffix("ing").is_some_and(|stem| ORDINARY.contains(format!("{stem}e").as_str()))
}

/// Whether `text` says what is wrong with a value, as in `must be at least 8 characters`.
pub(super) fn is_complaint(text: &str) -> bool {
    let words = || text.split(' ').map(|word| word.trim_matches(|edge: char| !edge.is_alphanumeric()));
    words().count() > 1
        && words().any(|word| has(COMPLAINTS, &word.to_ascii_lowercase()))
        && words().next().is_some_and(|first| is_ordinary(first) || has(COMPLAINTS, first))
        && !words().any(|word| looks_made_up(word, 8))
}

/// Whether `value` is at least `length` long, and more like a generated secret than a word or a number.
pub(super) fn looks_made_up(value: &str, length: usize) -> bool {
    let count = |is: fn(&u8) -> bool| value.bytes().filter(is).count();
    let (digits, upper, lower) =
        (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let is_mixed = digits > 0 && upper + lower > 0 || value.len() >= 16 && upper.min(lower) * 3 >= value.len();
    value.len() >= length && is_mixed && !value.contains(' ') && !value.contains("://")
}

/// Whether `word` is one of those in `list`.
pub(super) fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}
