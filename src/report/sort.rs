//! A stable sort that is compiled once. Each use of the standard one adds kilobytes to the site's download.

use std::cmp::Ordering;

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(key).collect();
    if keys.is_sorted() {
        return;
    }
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    let order = order(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_by(|one, other| compare(*one, *other));
    order
}
