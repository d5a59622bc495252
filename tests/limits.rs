//! `docs/limits.md` states the limits as they are.

use faultline::limits::*;

#[test]
fn the_manual_gives_each_limit_its_value() {
    let limits = [
        LINE_BYTES as u64,
        LINES_AHEAD as u64,
        FAILURES as u64,
        EXPANSION_FREE_BYTES,
        ARCHIVE_MEMBERS as u64,
        NESTED_ZIP_BYTES,
        JOBS_PER_ADDRESS as u64,
        LINK_CHARS as u64,
        LINK_WHOLE_CHARS as u64,
        SHARED_WHOLE_BYTES,
        COPY_BYTES,
        TRIAGE_FILE_BYTES as u64,
        TOOL_RULE_BYTES as u64,
        HISTORY_LOGS as u64,
    ];
    let value = |row: &str| {
        let cell = row.split('|').nth(2)?.trim().replace(',', "");
        let (number, unit) = cell.split_once(' ').unwrap_or((&cell, ""));
        let units = [("", 1), ("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("MB", 1_000_000)];
        Some(number.parse::<u64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1)
    };
    let stated: Vec<_> = include_str!("../docs/limits.md").lines().filter_map(value).collect();
    assert_eq!(stated, limits, "one for each row, in order");
}
