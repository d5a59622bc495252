//! The timestamps that CI services and loggers put before a line.

const DAY_MS: i64 = 86_400_000;
const MONTHS: [&[u8]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Since 1970 if `dated`, else since midnight.
    pub ms: i64,
    pub dated: bool,
}

impl Time {
    /// The time from `self` to `later`, allowing for a midnight between two times of day.
    pub fn until(self, later: Self) -> Option<u64> {
        let gap = later.ms - self.ms;
        let gap = if self.dated || gap >= 0 { gap } else { gap + DAY_MS };
        u64::try_from(gap).ok().filter(|_| self.dated == later.dated)
    }
}

/// Reads a timestamp at the start of `text`, and returns its length.
pub(super) fn read(text: &[u8]) -> Option<(usize, Time)> {
    if let Some(days) = date(text) {
        let (length, ms) = clock(text.get(11..)?).filter(|_| matches!(text[10], b'T' | b' '))?;
        let (zone_length, offset) = zone(&text[11 + length..]);
        return Some((11 + length + zone_length, Time { ms: days * DAY_MS + ms - offset, dated: true }));
    }
    // `ts` and syslog give a month and day, but no year.
    let has_day = text.len() > 7 && text[3] == b' ' && text[6] == b' ' && MONTHS.contains(&&text[..3]);
    let start = if has_day { 7 } else { 0 };
    clock(&text[start..]).map(|(length, ms)| (start + length, Time { ms, dated: false }))
}

fn number(text: &[u8], at: usize, digits: usize) -> Option<i64> {
    let digits = text.get(at..at + digits)?;
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
}

/// Days since 1970 of a leading `YYYY-MM-DD`, by the civil-from-days algorithm.
fn date(text: &[u8]) -> Option<i64> {
    if text.len() < 10 || !matches!(text[4], b'-' | b'/') || text[7] != text[4] {
        return None;
    }
    let (year, month, day) = (number(text, 0, 4)?, number(text, 5, 2)?, number(text, 8, 2)?);
    let year = if month <= 2 { year - 1 } else { year };
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    Some(year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 719_468)
}

fn clock(text: &[u8]) -> Option<(usize, i64)> {
    if text.len() < 8 || text[2] != b':' || text[5] != b':' {
        return None;
    }
    let seconds = number(text, 0, 2)? * 3600 + number(text, 3, 2)? * 60 + number(text, 6, 2)?;
    let fraction = match text.get(8) {
        Some(b'.' | b',') => text[9..].iter().take_while(|byte| byte.is_ascii_digit()).count(),
        _ => 0,
    };
    if fraction == 0 {
        return Some((8, seconds * 1000));
    }
    let digits = fraction.min(3);
    Some((9 + fraction, seconds * 1000 + number(text, 9, digits)? * [100, 10, 1][digits - 1]))
}

fn zone(text: &[u8]) -> (usize, i64) {
    let sign = match text.first() {
        Some(b'Z') => return (1, 0),
        Some(b'+') => 1,
        Some(b'-') => -1,
        _ => return (0, 0),
    };
    let minutes_at = if text.get(3) == Some(&b':') { 4 } else { 3 };
    match (number(text, 1, 2), number(text, minutes_at, 2)) {
        (Some(hours), Some(minutes)) => (minutes_at + 2, sign * (hours * 60 + minutes) * 60_000),
        _ => (0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_dates_zones_and_fractions() {
        let ms = |text: &str| read(text.as_bytes()).map(|(length, time)| (length, time.ms));
        assert_eq!(ms("1970-01-02T00:00:01.5Z x"), Some((22, DAY_MS + 1500)));
        assert_eq!(ms("2024-02-29 12:00:00+02:00"), Some((25, 1_709_200_800_000)));
        assert_eq!(ms("Mar 07 00:01:00 x"), Some((15, 60_000)));
        assert_eq!(ms("12:34 x"), None);
    }

    #[test]
    fn a_duration_crosses_midnight() {
        let time = |ms| Time { ms, dated: false };
        assert_eq!(time(DAY_MS - 1000).until(time(1000)), Some(2000));
    }
}
