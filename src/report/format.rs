//! Numbers for people.

/// `12,345`.
pub fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 log`, `2 logs`.
pub fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// `812 B`, `4.2 MB`.
pub fn bytes(value: u64) -> String {
    match [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")].into_iter().find(|(unit, _)| value >= *unit) {
        Some((unit, name)) => format!("{}.{} {name}", value / unit, value % unit * 10 / unit),
        None => format!("{value} B"),
    }
}
