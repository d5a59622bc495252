//! Across logs: groups, baselines, known issues and history.

// The command uses a part of this module; the worker uses all of it.
#![cfg_attr(not(feature = "worker"), allow(dead_code, unused_imports))]

pub(crate) mod baseline;
mod blocks;
pub(crate) mod chosen;
pub(crate) mod compare;
mod group;
pub(crate) mod history;
pub(crate) mod issues;
/// Public only for the fuzz targets; no part of the API.
#[doc(hidden)]
pub mod known;
mod near;
#[cfg(test)]
mod samples;
mod stored;
mod traits;
mod trend;

pub use group::{group, group_with};
pub use trend::trends;

/// The text of a small file, such as a list of known issues. PowerShell saves those as UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|pair| unit(*pair)).collect::<Vec<_>>())
}

/// The different items, in order.
fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
