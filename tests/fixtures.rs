//! The logs in `fixtures/logs`: a snapshot of each, laid out to be read as a report, and what must hold across them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::sync::LazyLock;

use faultline::engine::analyze;
use faultline::engine::text::Decoder;
use faultline::report::{Failure, LogReport};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// Each fixture's report, by its file name without `.log`.
static REPORTS: LazyLock<BTreeMap<String, LogReport>> = LazyLock::new(|| {
    let files = fs::read_dir(format!("{FIXTURES}/logs")).unwrap().map(Result::unwrap);
    let reports = files.map(|file| {
        let mut text = fs::read(file.path()).unwrap();
        Decoder::default().decode(&mut text, true).unwrap();
        // A paste has no name, so the engine is given none.
        (file.file_name().to_str().unwrap().trim_end_matches(".log").to_owned(), analyze("", &text))
    });
    reports.collect()
});

fn describe(failure: &Failure, text: &mut String) -> std::fmt::Result {
    let tolerance = failure.tolerance.map(|why| format!(" (tolerated, {})", why.describe())).unwrap_or_default();
    writeln!(text, "\n{} at line {}{tolerance}: {}", failure.kind.name(), failure.line, failure.headline)?;
    let counted = failure.key.iter().filter(|part| part.ignored.is_none());
    let key: Vec<_> = counted.map(|part| format!("{} {}", part.role, part.text)).collect();
    writeln!(text, "  {}: {}", failure.fingerprint, key.join(" | "))?;
    for occurrence in &failure.occurrences {
        let test = occurrence.test.as_ref().map(|test| format!(" in {test}")).unwrap_or_default();
        let copies =
            if occurrence.copies.is_empty() { String::new() } else { format!(", copied at {:?}", occurrence.copies) };
        writeln!(text, "  lines {}-{}{test}{copies}", occurrence.span.first, occurrence.span.last)?;
    }
    let cause = &failure.cause;
    let place = cause.location.as_ref().map(ToString::to_string);
    for (label, value) in
        [("place", &place), ("expected", &cause.expected), ("actual", &cause.actual), ("command", &failure.command)]
    {
        value.iter().try_for_each(|value| writeln!(text, "  {label}: {value}"))?;
    }
    Ok(())
}

#[test]
fn each_log_gives_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("fixtures/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    // Under `glob!`, one run shows every snapshot that changed.
    settings.bind(|| {
        insta::glob!("fixtures/logs/*", |path| {
            let name = path.file_name().unwrap().to_str().unwrap().trim_end_matches(".log");
            let report = &REPORTS[name];
            let mut text = format!("verdict: {:?}\n", report.verdict.outcome);
            report.failures.iter().chain(&report.tolerated).for_each(|failure| describe(failure, &mut text).unwrap());
            insta::with_settings!({ snapshot_suffix => "" }, { insta::assert_snapshot!(name, text) });
        });
    });
}

#[test]
fn only_the_logs_of_passing_runs_are_quiet() {
    for (name, report) in REPORTS.iter() {
        let passed = name.contains("-passing") || name.contains("-flaky");
        assert_eq!(report.failures.is_empty(), passed, "{name}");
        assert!(!name.contains("-flaky") || !report.tolerated.is_empty(), "{name} lists no flaky test");
    }
}

/// Each row is one planted bug: a word of its headline, and the fixtures that show it.
const BUGS: &[(&str, &[&str])] = &[
    ("amount", &["gcc", "clang", "ninja", "docker-build"]),
    ("item_value", &["ld", "lld", "ld-apple"]),
    ("count > 0", &["c-assert", "ctest", "ctest-verbose", "meson", "gdb-abort", "lldb-abort", "buildbot-annotated"]),
    ("item_discard", &["asan", "asan-gcc", "valgrind"]),
    ("item_sell", &["asan-segv", "gdb", "lldb", "valgrind-segv"]),
    (
        "tax",
        &[
            "gcc-werror",
            "github-actions",
            "azure",
            "jenkins",
            "buildkite",
            "buildbot",
            "travis",
            "circleci",
            "forgejo",
            "zuul",
        ],
    ),
    (
        "KeyError",
        &[
            "python",
            "pytest",
            "pytest-short",
            "pytest-native",
            "unittest",
            "gitlab",
            "gitlab-timestamps",
            "docker-compose",
        ],
    ),
    ("unwrap", &["rust-panic", "cargo-test", "cargo-test-backtrace", "nextest"]),
    ("left is 351", &["cargo-test-nocapture", "nextest-no-capture"]),
    ("E0308", &["rustc-mismatch", "rustc-short"]),
    ("map::at", &["cpp-terminate", "gdb-terminate", "gtest-brief", "catch2", "doctest"]),
    ("signed integer overflow", &["ubsan", "ubsan-gcc"]),
    ("ParseDirectDeclarator", &["llvm-crash", "lit-crash"]),
    ("NoMethodError", &["ruby", "ruby-rake", "rspec", "minitest", "test-unit"]),
    ("badmatch", &["erlang", "erlang-boot", "erlang-process", "eunit"]),
    ("not found in", &["elixir", "exunit"]),
    ("no price for rice", &["r", "testthat"]),
    ("F401", &["ruff", "ruff-concise"]),
    ("nil pointer", &["go-panic", "go-test-panic"]),
    ("want 350", &["go-test", "go-test-verbose", "go-test-json"]),
    ("NullPointerException", &["java", "junit4", "junit5", "testng", "gradle-test-full"]),
    ("but was", &["junit4", "junit5", "maven-surefire", "gradle-test-full"]),
    ("lookup", &["maven-compile", "gradle-compile"]),
    ("unresolved reference", &["kotlinc", "gradle-kotlin"]),
    ("KeyNotFoundException", &["dotnet", "dotnet-test", "xunit"]),
    ("FormatException", &["dotnet-chain", "dotnet-test-inner"]),
    (
        "reading 'cents'",
        &["node", "jest", "vitest", "mocha", "jasmine", "playwright", "node-test", "node-test-tap", "tap-mocha"],
    ),
    ("too heavy", &["node-assert", "vitest-assert"]),
    ("barcodes", &["node-module", "jest-suite", "mocha-load"]),
    ("TS2339", &["tsc", "tsc-pretty"]),
];

#[test]
fn one_bug_has_one_fingerprint_under_every_harness() {
    let mut owners = BTreeMap::new();
    for (word, fixtures) in BUGS {
        let fingerprint = |name: &str| {
            let failure = REPORTS[name].failures.iter().find(|failure| failure.headline.contains(word));
            &failure.unwrap_or_else(|| panic!("no headline in {name} holds {word}")).fingerprint
        };
        for name in *fixtures {
            assert_eq!(fingerprint(name), fingerprint(fixtures[0]), "{word} in {name} and in {}", fixtures[0]);
        }
        assert_eq!(owners.insert(fingerprint(fixtures[0]), word), None, "{word} is joined to another bug");
    }
}

/// `release-1.txt` has a fixture and a fingerprint a line, as the first release printed them.
#[test]
fn a_fingerprint_of_the_first_release_still_finds_its_failure() {
    let stored = fs::read_to_string(format!("{FIXTURES}/release-1.txt")).unwrap();
    let is_lost = |line: &&str| {
        let (name, fingerprint) = line.split_once(' ').unwrap();
        !REPORTS[name].failures.iter().any(|failure| failure.answers_to(fingerprint))
    };
    assert!(stored.lines().count() > 300);
    assert_eq!(stored.lines().filter(is_lost).collect::<Vec<_>>(), [""; 0]);
}

/// The fingerprints are those that the first release printed.
#[test]
fn a_cause_that_is_now_read_otherwise_keeps_its_first_fingerprint() {
    for (fingerprint, log) in [
        (
            "1-049d154aaa051f24",
            "2026-01-02T03:04:05.0000000Z ##[group]Run ./ship\n\
             2026-01-02T03:04:05.0000000Z ##[endgroup]\n\
             2026-01-02T03:04:06.0000000Z ##[error]Process completed with exit code 1.",
        ),
        (
            "1-1be20c187dd7cfbb",
            "<kiln +0:03> Exception in thread \"main\" java.lang.IllegalStateException: no shelf\n\
             <kiln +0:03> \tat shop.Till.open(Till.java:4)\n\
             <kiln +0:04> \tat shop.Main.main(Main.java:9)",
        ),
        (
            "1-4102bf37a634c9cc",
            "till.go:5:2: example.org/prices@v1.2.0: Get \"https://example.org/prices.zip\": read tcp 10.0.0.1:5->10.0.0.2:443: read: connection reset by peer",
        ),
        (
            "1-34c2b19dd3388b8a",
            "Exception in thread \"main\" java.lang.AssertionError: empty cart\n\
             \tat io.shop.Cart.total(Main.java:2)\n\
             \tat io.shop.CartTest.totals(Main.java:3)\n\
             \tat io.shop.Main.main(Main.java:4)",
        ),
        ("1-4cfef92776eabadd", "Error: Firing failed:\nError (41): Source \"glaze.kiln\" not found: File not found."),
        (
            "1-8ae7276e1aa864be",
            "$ ./fire\n\
             kiln.go:12: starting the oven caused \"exec: glaze: executable file not found in $PATH\"\n\
             kiln: Error response from daemon: runtime error: kiln.go:12: starting the oven caused \"exec: glaze: executable file not found in $PATH\".\n\
             The command \"./fire\" exited with 127.",
        ),
    ] {
        assert!(faultline::engine::analyze("log", log.as_bytes()).failures[0].answers_to(fingerprint), "{log}");
    }
}

#[test]
fn the_table_says_where_each_fixture_came_from() {
    let table = fs::read_to_string(format!("{FIXTURES}/README.md")).unwrap();
    let unlisted: Vec<_> = REPORTS.keys().filter(|name| !table.contains(&format!("`{name}`"))).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
