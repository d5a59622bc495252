//! A fingerprint is the hash of a key that a person can read. `docs/causes.md` gives the recipes.

mod former;
mod incidental;
mod key;
mod mask;
mod wording;

pub(crate) use former::{former, former_origin};
pub use key::key;
pub use mask::mask;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::finding::TestId;
use crate::engine::pattern::pattern;
use crate::report::KeyPart;

/// Of how a key is hashed. Keys themselves may improve: one that stays the same keeps its fingerprint.
const SCHEME: u32 = 1;

/// The role of the part that keeps a failure which says nothing from joining any other.
pub(crate) const OWN_ENDING: &str = "this log's own ending";

/// The fingerprint of a key: the hash of the parts that count.
pub fn of(key: &[KeyPart]) -> String {
    // Lengths go in too, so that two ways of splitting one text differ.
    let counted = key.iter().filter(|part| part.ignored.is_none());
    let text: String = counted.map(|part| format!("{}:{}:{}", part.role, part.text.len(), part.text)).collect();
    format!("{SCHEME}-{:016x}", xxh3_64(text.as_bytes()))
}

/// Whether a key would fit any number of bugs: all it has is a type, or words such as "error" and "failed".
pub(crate) fn says_nothing(key: &[KeyPart]) -> bool {
    let empty_words =
        pattern!(r"(?i)^(?:\W|<\w+>|\b(?:error|err|fatal|fail(?:ed|ure)?|unknown|an|occurred|exception|crashed)\b)*$");
    let mut counted = key.iter().filter(|part| part.ignored.is_none());
    counted.all(|part| part.role == "type" || (part.role == "message" && empty_words.is_match(&part.text)))
}

/// A test's name without its file, packages and parameters.
pub(crate) fn test_identity(name: &str) -> String {
    TestId::new(name).qualified_name()
}

/// A path's last part, and its folder too where the name alone says nothing.
pub(crate) fn file_name(path: &str) -> String {
    let mut parts = path.rsplit(['/', '\\']);
    match (parts.next().unwrap_or(path), parts.next()) {
        (name @ ("mod.rs" | "__init__.py"), Some(folder)) => format!("{folder}/{name}"),
        (name, _) => name.to_owned(),
    }
}
