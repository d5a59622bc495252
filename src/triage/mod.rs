//! Across logs: groups, baselines, known issues and history.

// The command uses a part of this module; the worker uses all of it.
#![cfg_attr(not(feature = "worker"), allow(dead_code, unused_imports))]

pub(crate) mod baseline;
mod blocks;
pub(crate) mod compare;
mod group;
pub(crate) mod history;
/// Public only for the fuzz targets; no part of the API.
#[doc(hidden)]
pub mod known;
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
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|pair| unit(*pair)).collect::<Vec<_>>())
}

/// A stable sort that is compiled once. Each use of the standard one adds kilobytes to the worker's download.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    fn order(len: usize, compare: &dyn Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
        let mut order: Vec<usize> = (0..len).collect();
        order.sort_by(|one, other| compare(*one, *other));
        order
    }
    let keys: Vec<K> = items.iter().map(key).collect();
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    let order = order(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

/// The different items, in order.
fn distinct<T: Ord + Clone>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    sort_by_key(&mut items, T::clone);
    items.dedup();
    items
}
