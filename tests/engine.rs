//! What holds of the engine for every log: neither chunks, the scan nor a log's framing change the answer.

use std::path::Path;
use std::sync::LazyLock;

use faultline::engine::{Analyzer, Mode, analyze};
use faultline::report::LogReport;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Each fixture's name and text.
static FIXTURES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/logs");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        (path.file_name().unwrap().to_str().unwrap().to_owned(), text)
    };
    let mut fixtures: Vec<_> = paths.map(read).collect();
    fixtures.sort();
    assert!(fixtures.len() > 100);
    fixtures
});

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn fingerprints(text: &str) -> Vec<String> {
    analyze("", text.as_bytes()).failures.into_iter().map(|failure| failure.fingerprint).collect()
}

fn in_chunks(text: &[u8], sizes: &[usize], mode: Mode) -> LogReport {
    let mut analyzer = Analyzer::with_mode("", mode);
    let (mut rest, mut sizes) = (text, sizes.iter().cycle());
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.len().min(*sizes.next().unwrap()));
        analyzer.push(chunk);
        rest = after;
    }
    analyzer.finish()
}

#[test]
fn the_scan_changes_no_result() {
    let differs =
        |text: &str| analyze("", text.as_bytes()) != in_chunks(text.as_bytes(), &[usize::MAX], Mode::WithoutScan);
    let wrong: Vec<_> = FIXTURES.iter().filter(|(_, text)| differs(text)).map(|(name, _)| name).collect();
    assert!(wrong.is_empty(), "a detector reports on a line that holds none of its triggers, in {wrong:?}");
}

const PREFIXES: [&str; 12] = [
    "2026-01-02T03:04:05.1234567Z ",
    "test (linux)\tRun tests\t2026-01-02T03:04:05.1234567Z ",
    "2026-01-02T03:04:05.123456Z 01O ",
    "[2026-01-02T03:04:05.123Z] ",
    "03:04:05 ",
    "Jan 02 03:04:05 ",
    "[task 2026-01-02T03:04:05.123Z] ",
    "\x1b_bk;t=1767323045123\x07",
    "#12 3.456 ",
    "tests-1  | ",
    "> ",
    "",
];

#[derive(Clone, Debug)]
struct Framing {
    prefixes: [&'static str; 2],
    coloured: bool,
    crlf: bool,
    in_prose: bool,
}

impl Framing {
    fn around(&self, text: &str) -> String {
        let (on, off) = if self.coloured { ("\x1b[1;31m", "\x1b[0m") } else { ("", "") };
        let [outer, inner] = self.prefixes;
        let log: String = text.split_terminator('\n').map(|line| format!("{outer}{inner}{on}{line}{off}\n")).collect();
        let log = match self.in_prose {
            true => format!(
                "The build failed again:\n\n```text\n{log}```\n\nError: I cannot tell why it fails. Any idea?\n"
            ),
            false => log,
        };
        if self.crlf { log.replace('\n', "\r\n") } else { log }
    }
}

/// The fixtures whose fingerprints a framing changes.
fn changed_by(framing: &Framing, fixtures: &[(String, String)]) -> Vec<String> {
    // A report file is no job's output.
    let logs = fixtures.iter().filter(|(name, _)| name.ends_with(".log"));
    logs.filter(|(_, text)| fingerprints(text) != fingerprints(&framing.around(text)))
        .map(|(name, _)| name.clone())
        .collect()
}

#[test]
fn every_fixture_keeps_its_fingerprints_in_every_framing() {
    let plain = Framing { prefixes: ["", ""], coloured: false, crlf: false, in_prose: false };
    let prefixed = PREFIXES.map(|prefix| Framing { prefixes: [prefix, ""], ..plain.clone() });
    let others = [Framing { coloured: true, crlf: true, ..plain.clone() }, Framing { in_prose: true, ..plain }];
    let changed = prefixed.into_iter().chain(others).map(|framing| (changed_by(&framing, &FIXTURES), framing));
    let changed: Vec<_> = changed.filter(|(names, _)| !names.is_empty()).map(|found| format!("{found:?}")).collect();
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn every_fixture_keeps_its_fingerprints_when_it_is_quoted_by_indentation() {
    let is_changed = |(name, text): &&(String, String)| {
        let quoted: String = text.split_terminator('\n').map(|line| format!("    {line}\n")).collect();
        // Where a key would say nothing, the lines above the failure count, whoever wrote them.
        let failures = analyze("", text.as_bytes()).failures;
        let counts_lead_up = failures.iter().flat_map(|it| &it.key).any(|part| part.role == "this log's own ending");
        let remark = if counts_lead_up { "" } else { "It broke again, see the log:\n\n" };
        let texts = [format!("{remark}{quoted}"), quoted];
        name.ends_with(".log") && texts.iter().any(|quoted| fingerprints(quoted) != fingerprints(text))
    };
    assert_eq!(FIXTURES.iter().filter(is_changed).map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn framings_stack(
        fixture in any::<prop::sample::Index>(),
        prefixes in prop::array::uniform2(prop::sample::select(&PREFIXES[..])),
        (coloured, crlf, in_prose) in any::<(bool, bool, bool)>(),
    ) {
        let framing = Framing { prefixes, coloured, crlf, in_prose };
        prop_assert_eq!(changed_by(&framing, std::slice::from_ref(fixture.get(&FIXTURES))), Vec::<String>::new());
    }

    /// Damage takes the parsers down their rare branches.
    #[test]
    fn a_damaged_log_gives_a_sound_report(
        fixture in any::<prop::sample::Index>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..200usize, prop::collection::vec(any::<u8>(), 0..4)), 1..8),
    ) {
        let mut text = fixture.get(&FIXTURES).1.clone().into_bytes();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + removed), inserted);
        }
        let report = analyze("", &text);
        for failure in report.failures.iter().chain(&report.tolerated) {
            prop_assert!((1..=report.lines).contains(&failure.line));
            prop_assert!((1..=200).contains(&failure.headline.chars().count()), "{:?}", failure.headline);
            prop_assert!(failure.evidence.iter().any(|evidence| evidence.line == failure.line));
        }
    }
}

proptest! {
    #![proptest_config(config(4))]

    /// Long enough for the window to move on several times, and with a line too long to keep.
    #[test]
    fn chunks_change_no_result(sizes in prop::collection::vec(prop_oneof![1..40usize, 1..70_000usize], 1..6), step in 5..9usize) {
        let padding = "x\n".repeat(997);
        let mut text: String = FIXTURES.iter().step_by(step).flat_map(|(_, text)| [text.as_str(), &padding]).collect();
        text.insert_str(0, &format!("{}\rerror: at the end of a long line\n", "10%\r".repeat(20_000)));
        prop_assert_eq!(in_chunks(text.as_bytes(), &sizes, Mode::Normal), analyze("", text.as_bytes()));
    }
}
