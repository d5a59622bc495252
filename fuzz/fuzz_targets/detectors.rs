//! Any text as a log: the report keeps its contract, whatever the chunks, and survives a link.
#![no_main]

use faultline::limits::HEADLINE_CHARS;
use faultline::report::Shared;
use faultline::{engine, link, triage};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let log = engine::analyze("input", data);
    let mut analyzer = engine::Analyzer::new("input");
    data.chunks(1 + data.len() % 61).for_each(|chunk| analyzer.push(chunk));
    assert_eq!(analyzer.finish(), log, "chunks change nothing");

    let is_line = |line: u64| (1..=log.lines).contains(&line);
    for failure in log.failures.iter().chain(&log.tolerated) {
        assert!(failure.headline.chars().count() <= HEADLINE_CHARS);
        assert!(is_line(failure.line) && failure.evidence.iter().all(|evidence| is_line(evidence.line)));
        assert!(!failure.occurrences.is_empty());
    }
    let shared = Shared { report: triage::group(vec![log]), ..Shared::default() };
    assert_eq!(link::decode(&link::encode(&shared, &link::Base::local())), Ok(shared));
});
