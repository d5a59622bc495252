//! One bug, run in different ways, keeps one fingerprint.

use faultline::engine::analyze;

fn fingerprints(fixture: &str) -> Vec<String> {
    let log = std::fs::read(format!("{}/tests/fixtures/logs/{fixture}.log", env!("CARGO_MANIFEST_DIR"))).unwrap();
    analyze("", &log).failures.into_iter().map(|failure| failure.fingerprint).collect()
}

#[test]
fn the_tool_and_its_options_do_not_matter() {
    for ways in [
        &["asan", "asan-gcc", "valgrind"][..],
        &["asan-segv", "gdb", "lldb", "valgrind-segv"],
        &["c-assert", "ctest", "ctest-verbose", "gdb-abort", "lldb-abort", "meson"],
        &["cpp-terminate", "gdb-terminate", "gtest-brief", "catch2", "doctest"],
        &["ubsan", "ubsan-gcc"],
        &["gcc", "clang", "ninja"],
        &["ld", "lld", "ld-apple"],
        &["llvm-crash", "lit-crash"],
        &["rustc-mismatch", "rustc-short"],
        &["rust-panic", "cargo-test", "cargo-test-backtrace", "nextest"],
        &["cargo-test-nocapture", "nextest-no-capture"],
        &["python", "pytest", "pytest-short", "pytest-native", "unittest"],
        &["ruby", "ruby-rake", "rspec", "minitest", "test-unit"],
        &["erlang", "erlang-boot", "erlang-process", "eunit"],
        &["elixir", "exunit"],
        &["ruff", "ruff-concise"],
    ] {
        let first = &fingerprints(ways[0])[0];
        for way in ways {
            assert!(fingerprints(way).contains(first), "{way} differs from {}", ways[0]);
        }
    }
}

#[test]
fn a_panic_that_its_test_expects_is_no_failure() {
    assert_eq!(fingerprints("cargo-test-nocapture").len(), 1);
    assert_eq!(fingerprints("nextest-no-capture").len(), 1);
}
