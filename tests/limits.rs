//! The table in `docs/limits.md` is made from `src/limits.rs`. `UPDATE_DOCS=1 cargo test --test limits` rewrites it.

use std::fs;

const DOC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/limits.md");
const HEADER: &str = "| Limit | Value | What it bounds, and why |\n|---|--:|---|\n";

/// Limits are written as products of numbers and shifts.
fn evaluate(expression: &str) -> Option<f64> {
    let number = |text: &str| text.trim().replace('_', "").parse::<f64>().ok();
    let factor = |text: &str| match text.split_once("<<") {
        Some((base, shift)) => Some(number(base)? * number(shift)?.exp2()),
        None => number(text),
    };
    expression.split('*').map(factor).product()
}

fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

fn shown(name: &str, expression: &str) -> String {
    let Some(value) = evaluate(expression).filter(|value| value.fract() == 0.0).map(|value| value as u64) else {
        return format!("`{expression}`");
    };
    let units: &[(u64, &str)] = match name.rsplit('_').next() {
        Some("BYTES") => &[(1 << 30, " GiB"), (1 << 20, " MiB"), (1 << 10, " KiB"), (1, " B")],
        Some("MS") => &[(3_600_000, " h"), (1000, " s"), (1, " ms")],
        _ => &[(1, "")],
    };
    let (size, unit) = units.iter().find(|(size, _)| value % size == 0).unwrap();
    grouped(value / size) + unit
}

fn table() -> String {
    let (mut table, mut reason) = (HEADER.to_owned(), String::new());
    for line in include_str!("../src/limits.rs").lines() {
        if let Some(area) = line.strip_prefix("// ") {
            table += &format!("| **{area}** | | |\n");
        } else if let Some(words) = line.strip_prefix("///") {
            reason += words;
        } else if let Some((_, constant)) = line.split_once("const ") {
            let (name, expression) = (constant.split(':').next().unwrap(), constant.split(" = ").nth(1).unwrap());
            let value = shown(name, expression.trim_end_matches(';'));
            let reason = if reason.is_empty() { " As above.".to_owned() } else { std::mem::take(&mut reason) };
            table += &format!("| `{name}` | {value} |{} |\n", reason.replace('|', "\\|"));
        }
    }
    table
}

#[test]
fn the_manual_lists_every_limit_with_its_value() {
    let doc = fs::read_to_string(DOC).unwrap();
    let wanted = doc[..doc.find(HEADER).unwrap()].to_owned() + &table();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(DOC, wanted).unwrap();
    }
    let stale = wanted.lines().find(|line| !doc.contains(line)).unwrap_or("a limit has gone");
    assert!(doc == wanted, "run `UPDATE_DOCS=1 cargo test --test limits`, as docs/limits.md is stale: {stale}");
}

#[test]
fn values_are_shown_in_their_units() {
    assert_eq!(shown("LINE_BYTES", "16 * 1024"), "16 KiB");
    assert_eq!(shown("EXPANDED_BYTES", "64 << 30"), "64 GiB");
    assert_eq!(shown("KEPT_MS", "24.0 * 60.0 * 60.0 * 1000.0"), "24 h");
    assert_eq!(shown("MEMBERS", "50_000"), "50,000");
}
