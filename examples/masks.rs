//! Lists what sharing would mask in whole logs, to judge a change to the rules.
//!
//! `cargo run --release --example masks FOLDER...` prints each thing once: its kind, itself, and a line that holds it.

use std::collections::BTreeMap;
use std::error::Error;

use faultline::engine::redact::Redactor;
use faultline::engine::text::Line;
use faultline::report::Masking;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut found, mut logs, mut lines) = (BTreeMap::new(), 0, 0);
    for entry in std::env::args().skip(1).flat_map(walkdir::WalkDir::new) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        logs += 1;
        for raw in std::fs::read(entry.path())?.split(|&byte| byte == b'\n') {
            lines += 1;
            let (line, mut redactor) = (Line::new(raw), Redactor::new(&Masking::default()));
            redactor.redact(line.shown());
            for mask in redactor.take_masks() {
                found.entry((mask.kind.describe(), mask.text)).or_insert_with(|| line.shown().to_owned());
            }
        }
    }
    for ((kind, text), line) in &found {
        println!("{kind}\t{text}\t{line}");
    }
    eprintln!("{} different things masked in {lines} lines of {logs} logs", found.len());
    Ok(())
}
