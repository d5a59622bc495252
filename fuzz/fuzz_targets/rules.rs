//! Any text as an issue that holds known-issue rules, and its first line as a .NET pattern.
#![no_main]

use std::sync::Arc;

use faultline::report::KnownIssue;
use faultline::triage::known::{self, Rules, Scan};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let mut issues = read(&text);
    let written = known::as_list(&issues);
    assert_eq!(read(&written).len(), issues.len(), "what is exported can be imported: {written}");

    let pattern = text.lines().next().unwrap_or_default().chars().take(80).collect();
    issues.push(KnownIssue { patterns: vec![pattern], ..KnownIssue::default() });
    let mut scan = Scan::new(Arc::new(Rules::new(&issues).0));
    data.chunks(13).for_each(|chunk| scan.push(chunk));
    scan.finish();
});

fn read(text: &str) -> Vec<KnownIssue> {
    known::read_usable(text).unwrap_or_default().0
}
