//! A fingerprint is the hash of a key that a person can read. `docs/causes.md` gives the recipes.

mod frames;
mod key;
mod mask;
mod test_name;
mod wording;

pub(crate) use frames::{Origin, origin, origins};
pub use key::key;
pub use mask::mask;
pub(crate) use test_name::{test_identity, test_leaf};
use xxhash_rust::xxh3::xxh3_64;

use crate::report::KeyPart;

/// Changes when a released key would change.
const SCHEME: u32 = 1;

/// The fingerprint of a key: the hash of the parts that count.
pub fn of(key: &[KeyPart]) -> String {
    // Lengths go in too, so that two ways of splitting one text differ.
    let counted = key.iter().filter(|part| part.ignored.is_none());
    let text: String = counted.map(|part| format!("{}:{}:{}", part.role, part.text.len(), part.text)).collect();
    format!("{SCHEME}-{:016x}", xxh3_64(text.as_bytes()))
}

/// A path's last part, and its folder too where the name alone says nothing.
pub(crate) fn file_name(path: &str) -> String {
    let mut parts = path.rsplit(['/', '\\']);
    match (parts.next().unwrap_or(path), parts.next()) {
        (name @ ("mod.rs" | "__init__.py"), Some(folder)) => format!("{folder}/{name}"),
        (name, _) => name.to_owned(),
    }
}
