//! Finds long random values that nothing names. Most are ids, so they are pointed out to the sender and not masked.

const RANDOM_CHARS: usize = 20;
const HEX_CHARS: usize = 32;
/// On a line with one of these, a random value is a hash or an id.
const HASH_WORDS: [&str; 12] = [
    "sha",
    "md5",
    "hash",
    "digest",
    "checksum",
    "commit",
    "head is",
    "revision",
    "integrity",
    "buildid",
    "build id",
    "git ",
];

pub(crate) fn suspects(text: &str) -> impl Iterator<Item = &str> {
    let is_in_value = |letter: char| letter.is_ascii_alphanumeric() || "+/_-.".contains(letter);
    let values = text.split(move |letter| !is_in_value(letter)).map(|value| value.trim_matches(['.', '-']));
    values.filter(|value| is_random(value)).filter(|_| {
        let text = text.to_ascii_lowercase();
        !HASH_WORDS
            .iter()
            .any(|word| text.match_indices(word).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric)))
    })
}

fn is_random(value: &str) -> bool {
    if value.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return value.len() >= HEX_CHARS && value.contains(char::is_alphabetic) && value.contains(char::is_numeric);
    }
    let letters: Vec<u8> = value.bytes().filter(u8::is_ascii_alphanumeric).collect();
    // Paths, versions and UUIDs have more punctuation, and `_Z` starts a mangled name.
    let is_structured = letters.len() * 8 < value.len() * 7 || value.starts_with(['/', '_']) || value.starts_with("0x");
    if letters.len() < RANDOM_CHARS || is_structured || letters.iter().all(u8::is_ascii_hexdigit) {
        return false;
    }
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let runs = || letters.chunk_by(|one, next| class(one) == class(next));
    let in_words: usize = runs().filter(|run| run.len() >= 3 && run[0].is_ascii_lowercase()).map(<[u8]>::len).sum();
    let has_both_cases = letters.iter().any(u8::is_ascii_uppercase) && letters.iter().any(u8::is_ascii_lowercase);
    if has_both_cases {
        runs().count() * 5 >= letters.len() * 2 && in_words * 5 < letters.len() * 2
    } else {
        runs().count() * 10 >= letters.len() * 3 && letters.len() == value.len()
    }
}
