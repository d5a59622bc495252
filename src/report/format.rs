//! Numbers and texts for people.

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

/// A duration in its two largest units.
pub fn duration(ms: u64) -> String {
    match ms / 1000 {
        0 => format!("{ms}ms"),
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {}m", seconds / 3600, seconds / 60 % 60),
    }
}

/// `text` cut to at most `chars` characters, with an ellipsis where it was cut.
pub fn clip(text: &str, chars: usize) -> String {
    if text.len() <= chars || text.chars().nth(chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(chars.saturating_sub(1)).chain(['…']).collect()
}

/// What to call a log or an input of this name.
pub fn input_name(name: &str) -> &str {
    if name == "-" { "standard input" } else { name }
}

/// The host of a web address, with its port.
pub fn host(address: &str) -> &str {
    let authority = address.split(['/', '?', '#']).nth(2).unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_with_commas_and_plurals() {
        assert_eq!([0, 1, 1_002_030].map(|logs| count(logs, "log")), ["0 logs", "1 log", "1,002,030 logs"]);
    }

    #[test]
    fn clips_by_characters() {
        assert_eq!([3, 4].map(|chars| clip("éééé", chars)), ["éé…", "éééé"]);
    }

    #[test]
    fn durations_are_short() {
        assert_eq!([250, 59_999, 61_000, 7_380_000].map(duration), ["250ms", "59s", "1m 1s", "2h 3m"]);
    }
}
