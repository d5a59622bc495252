//! Across logs: groups, baselines, known issues and history.

// The command uses a part of this module; the worker uses all of it.
#![cfg_attr(not(feature = "worker"), allow(dead_code, unused_imports))]

pub(crate) mod baseline;
mod blocks;
pub(crate) mod compare;
mod group;
pub(crate) mod history;
pub(crate) mod known;
mod near;
#[cfg(test)]
mod samples;
mod traits;

pub use group::{group, group_with};

/// The first `limit` characters of `text`, with an ellipsis if there were more.
fn clip(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The text of a small file, such as a list of known issues. PowerShell saves those as UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
