//! How findings become failures: what is the title, what joins, what is a copy, and what is tolerated.

use faultline::engine::{analyze, choose_cause, fingerprint};
use faultline::limits;
use faultline::report::{Confidence, Failure, Kind, LogReport, Outcome, Tolerance};

fn read(text: &str) -> LogReport {
    analyze("", text.as_bytes())
}

fn only_failure(text: &str) -> Failure {
    let mut failures = read(text).failures;
    assert_eq!(failures.len(), 1, "{:#?}", failures.iter().map(|it| (it.line, &it.headline)).collect::<Vec<_>>());
    failures.remove(0)
}

fn counts(failure: &Failure) -> Vec<(u64, Vec<u64>)> {
    failure.occurrences.iter().map(|occurrence| (occurrence.line, occurrence.copies.clone())).collect()
}

/// A GitHub job whose one step prints `output`.
fn job(output: &str, exit_code: u8) -> String {
    let verdict = if exit_code == 0 {
        String::new()
    } else {
        format!("##[error]Process completed with exit code {exit_code}.\n")
    };
    format!(
        "##[group]Run ./check\n./check\nshell: /bin/bash\n##[endgroup]\n{output}{verdict}Post job cleanup.\nerror: no cache to save\nCleaning up orphan processes\n"
    )
}

const CRASH: &str = "  Starting:    Kiln.Tests (parallel test collections = on)
Fatal error. System.AccessViolationException: Attempted to read or write protected memory.
   at Kiln.Glaze.<Blend>g__BlendWide|12_3[[System.Single, System.Private.CoreLib, Version=8.0.0.0]](Single ByRef)
   at Kiln.Glaze.Blend(Single[])
";

#[test]
fn a_quoted_reply_is_a_copy() {
    let quoted: String = CRASH.lines().map(|line| format!("> {line}\n")).collect();
    let failure = only_failure(&format!(
        "It crashed:\n\n{CRASH}\nOn Monday you wrote:\n{quoted}\nSame error here, no idea why.\n"
    ));
    assert_eq!(counts(&failure), [(4, vec![10])]);
    assert_eq!(failure.tests, ["Kiln.Tests"]);
    assert!(failure.headline.starts_with("AccessViolationException") && failure.headline.ends_with("BlendWide"));
}

#[test]
fn generated_names_and_versions_are_no_part_of_the_key() {
    let rebuilt = CRASH.replace("12_3", "40_1").replace("8.0.0.0", "9.0.0.0");
    assert_eq!(only_failure(CRASH).fingerprint, only_failure(&rebuilt).fingerprint);
    assert_ne!(only_failure(CRASH).fingerprint, only_failure(&CRASH.replace("Wide", "Narrow")).fingerprint);
}

fn dump(base: &str, sanitizer_frame: &str) -> String {
    let frames =
        ["llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)", "abort", "__sanitizer::Die()", sanitizer_frame];
    let frames =
        frames.into_iter().chain(["kiln::Size::operator int() const", "kiln::layOut(kiln::Shelf&)", "kiln::fire()"]);
    let frames: String = frames
        .enumerate()
        .map(|(index, name)| format!("#{index} 0x{base}{index} {name} /src/kiln.cpp:9:1\n"))
        .collect();
    format!("Stack dump:\n0.\\tProgram arguments: kiln-opt shelf.ll\n{frames}")
}

#[test]
fn an_assertion_and_its_stack_in_separate_fences_are_one_failure() {
    let assertion = "Assertion: (Top < Height && \"shelf is full\")\nFunction: place\nFile: Shelf.cpp:12";
    let failure =
        only_failure(&format!("```\n{assertion}\n```\nThe stack:\n```\n{}```\n", dump("aa0", "__assert_fail")));
    assert_eq!(failure.headline, "Assertion failed: Top < Height && \"shelf is full\", in place");
    assert_eq!((failure.line, failure.command.as_deref()), (2, Some("kiln-opt shelf.ll")));
}

#[test]
fn a_missing_sanitizer_report_is_inferred_and_a_second_build_is_a_new_occurrence() {
    let step = |number, dump: String| {
        format!("Step {number} (check) failure: check (failure)\nFAIL: Kiln :: shelf.ll (1 of 9)\n{dump}")
    };
    let steps = [
        step(2, dump("aa0", "__msan_warning")),
        step(5, dump("aa0", "__msan_warning")),
        step(8, dump("bb0", "__msan_init")),
    ];
    let failure = only_failure(&steps.concat());
    assert_eq!(failure.headline, "MemorySanitizer: abort in kiln::layOut (inferred from the stack)");
    assert_eq!(failure.confidence, Confidence::Inferred);
    assert_eq!(counts(&failure), [(3, vec![14]), (25, vec![])]);
}

#[test]
fn two_spellings_of_a_test_join_only_where_the_log_ties_them() {
    let under_make = "FAILED TEST: cooling\n7 * 3 -> 22 != 21\n";
    let under_ctest = "\n1/1 Test #1: unit_cooling ....***Failed    0.1 sec\n9 * 2 -> 19 != 18\n";
    assert_eq!(read(&format!("{under_make}{under_ctest}")).failures.len(), 2);

    let failure = only_failure(&format!("{under_make}make: *** [Makefile:9: run_unit_cooling] Error 1\n{under_ctest}"));
    assert_eq!(failure.headline, "cooling gave wrong results: 7 * 3 -> 22 != 21");
    assert_eq!(failure.occurrences.len(), 2);
    assert_eq!(failure.aliases[0].fingerprint, only_failure(under_ctest).fingerprint);
}

#[test]
fn a_sanitizers_own_crash_is_the_same_failure_in_any_test() {
    let log = |test, pid| {
        format!(
            "1/1 Test #1: {test}.test ....***Failed    2.0 sec\nFAIL: Kiln :: {test} (1 of 1)\nTracer caught signal 11: addr=0x{pid}\n=={pid}==LeakSanitizer has encountered a fatal error.\n"
        )
    };
    let failure = only_failure(&log("shelf.mlir", 41));
    assert_eq!(failure.tests, ["shelf.mlir"]);
    assert_eq!(failure.fingerprint, only_failure(&log("door.mlir", 977)).fingerprint);
}

fn python_test(name: &str, function: &str) -> String {
    format!(
        "{}\nERROR: {name} (test_kiln.KilnTest)\n{}\nTraceback (most recent call last):\n  File \"test_kiln.py\", line 3, in {name}\n    run()\n  \
         File \"kiln.py\", line 8, in {function}\n    return 1 / cones\nZeroDivisionError: division by zero\n\n",
        "=".repeat(70),
        "-".repeat(70)
    )
}

#[test]
fn one_cause_in_many_tests_is_one_failure_and_a_look_alike_is_another() {
    let log: String = (0..200).map(|number| python_test(&format!("test_{number}"), "heat")).collect();
    let failures = read(&(log + &python_test("test_cool", "cool"))).failures;
    assert_eq!(failures.iter().map(|failure| failure.tests.len()).collect::<Vec<_>>(), [200, 1]);
}

#[test]
fn a_stored_cause_keys_again_to_its_fingerprint() {
    for log in [CRASH.to_owned(), dump("aa0", "__msan_init"), python_test("test_a", "heat")] {
        let failure = only_failure(&log);
        assert_eq!(fingerprint::of(&fingerprint::key(&failure.cause)), failure.fingerprint);
    }
}

#[test]
fn the_general_finder_takes_the_first_error_of_the_step_that_failed() {
    let output = "warning: the kiln is old\nchecking for error.h... no\nglaze: error: no such colour 'puce'\nglaze: error: giving up\n";
    let report = read(&job(output, 2));
    let first = &report.failures[0];
    assert_eq!((first.line, first.confidence, first.command.as_deref()), (7, Confidence::Guessed, Some("./check")));
    assert!(first.reasons.iter().any(|reason| reason.signal == "in a step that failed"));
    assert!(report.failures.iter().all(|failure| !failure.headline.contains("cache")));
}

#[test]
fn a_cause_needs_no_error_word_and_may_be_far_from_the_end() {
    assert_eq!(only_failure(&job("\nshelf.md has trailing spaces\n", 1)).line, 6);
    let far = format!(
        "✗ fires at cone six\n  Expected 1222 but got 900\n{}3 passed, 1 failed\n",
        "✓ cools down\n".repeat(5000)
    );
    assert_eq!(read(&job(&far, 1)).failures[0].headline, "fires at cone six: Expected 1222 but got 900");
}

#[test]
fn a_bare_exit_code_is_a_title_but_joins_no_logs() {
    let [one, other] = ["./check", "./deploy"].map(|script| only_failure(&job("", 1).replace("./check", script)));
    assert!(one.headline.contains("exit code 1"));
    assert_ne!(one.fingerprint, other.fingerprint);
    assert_eq!(only_failure(&job("", 137)).kind, Kind::Infrastructure);
}

#[test]
fn errors_in_a_passing_job_are_tolerated() {
    let report = read(&job(&python_test("test_a", "heat"), 0));
    assert_eq!((report.verdict.outcome, report.failures.len()), (Outcome::Passed, 0));
    assert_eq!(report.tolerated[0].tolerance, Some(Tolerance::PassingJob));
}

#[test]
fn a_pass_on_retry_is_flaky() {
    let report = read(
        "Test #1: door ....***Failed    0.1 sec\nerror: stuck\n    Start 1: door\n1/1 Test #1: door ....   Passed    0.1 sec\n",
    );
    assert_eq!((report.failures.len(), report.tolerated[0].tolerance), (0, Some(Tolerance::Flaky)));
}

#[test]
fn with_nothing_found_the_end_is_kept() {
    let report = read("heating\ncooling\n\n");
    assert_eq!((report.failures.len(), report.verdict.outcome), (0, Outcome::Unknown));
    assert_eq!(report.ending.last().unwrap().text, "cooling");
}

#[test]
fn chosen_lines_become_a_failure_at_their_own_numbers() {
    let plain = choose_cause(&[(70, b""), (71, b"03:04:05 the door is 12 mm open")]).unwrap();
    assert_eq!(
        (plain.line, plain.headline.as_str(), plain.confidence),
        (71, "the door is 12 mm open", Confidence::Chosen)
    );
    assert_eq!(plain.fingerprint, choose_cause(&[(1, b"the door is 3 mm open")]).unwrap().fingerprint);

    let lines: Vec<_> = (500..).zip(CRASH.lines().map(str::as_bytes)).collect();
    let parsed = choose_cause(&lines).unwrap();
    assert_eq!((parsed.line, parsed.fingerprint), (501, only_failure(CRASH).fingerprint));
    assert!(choose_cause(&[(1, b"  ")]).is_none());
}

#[test]
fn past_the_limit_on_failures_the_user_is_told() {
    let name = |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let log: String = (0..limits::FAILURES + 5).map(|number| format!("{}.c:1:1: error: bad\n", name(number))).collect();
    let report = read(&log);
    assert_eq!(report.failures.len(), limits::FAILURES);
    assert!(report.notes[0].contains("5 further occurrences were left out"), "{:?}", report.notes);
}

#[test]
fn past_the_limit_on_a_lines_length_the_user_is_told() {
    let long = "x".repeat(5 * limits::LINE_BYTES);
    let notes = |log: String| read(&log).notes;
    assert_eq!(notes(format!("a\n{long}\n")), ["Line 2 is very long; only its first 8 KiB were analysed."]);
    assert_eq!(
        notes(format!("{long}\nb\n{long}")),
        ["Line 1 and 1 more are very long; only their first 8 KiB were analysed."]
    );
    // Nothing is lost of a line that fits, nor of a progress bar, which is read at its end.
    assert!(notes(format!("{}\n{long}\r100%\n", &long[..limits::LINE_BYTES])).is_empty());
}

#[test]
fn past_the_limit_on_a_stacks_depth_the_user_is_told() {
    for (head, frame, end) in [
        ("java.lang.IllegalStateException: bad", "\tat a.B.f#(B.java:#)", ""),
        ("TypeError: bad", "    at f# (/a/b.js:#:1)", ""),
        ("Traceback (most recent call last):", "  File \"a.py\", line #, in f#\n    g()", "ValueError: bad"),
    ] {
        let notes = |depth: usize| {
            let frames: String = (1..=depth).map(|number| frame.replace('#', &number.to_string()) + "\n").collect();
            read(&format!("{head}\n{frames}{end}\n")).notes
        };
        assert!(notes(900).is_empty(), "{head}");
        let expected = "The stack or report at line 1 is very long; at most 2000 of its lines were analysed.";
        assert_eq!(notes(limits::LINES_AHEAD + 1), [expected], "{head}");
    }
}

#[test]
fn a_python_recursion_is_read_from_its_end_however_deep() {
    let fingerprint = |depth: usize| {
        let pair = "  File \"a.py\", line 2, in ping\n    pong()\n  File \"a.py\", line 4, in pong\n    ping()\n";
        let end = "RecursionError: maximum recursion depth exceeded";
        only_failure(&format!("Traceback (most recent call last):\n{}{end}\n", pair.repeat(depth))).fingerprint
    };
    assert_eq!(fingerprint(600), fingerprint(40));
}

#[test]
fn a_cause_that_says_nothing_is_named_after_its_test() {
    let failure = only_failure("── Error ('test-kiln.R:6'): the kiln cools ──\nBacktrace:\n 1. kiln::cool()\n");
    assert_eq!(failure.headline, "the kiln cools failed");
}

#[test]
fn an_error_of_a_script_is_not_taken_for_yarns_own() {
    let failure = only_failure(
        "yarn run v1.22.22\n$ kiln fire\nerror the shelf is full\nerror Command failed with exit code 1.\n\
         info Visit https://yarnpkg.com/en/docs/cli/run for documentation about this command.\n",
    );
    assert_eq!((failure.line, failure.confidence), (3, Confidence::Guessed));
}

#[test]
fn namesakes_in_other_files_or_packages_are_other_tests() {
    let failures = read("FAILED tests/a.py::test_init\nFAILED tests/b.py::test_init\n2 failed in 0.1s\n").failures;
    assert_eq!(
        failures.iter().map(|it| &*it.tests[0]).collect::<Vec<_>>(),
        ["tests/a.py::test_init", "tests/b.py::test_init"]
    );

    let run = |package: &str| {
        format!(
            "=== RUN   TestOpen\n    door_test.go:7: got 2, want 3\n--- FAIL: TestOpen (0.01s)\nFAIL\nFAIL\tkiln/door\t0.1s\n\
             === RUN   TestOpen\n--- PASS: TestOpen (0.00s)\nPASS\nok  \tkiln/{package}\t0.1s\n"
        )
    };
    assert_eq!(only_failure(&run("vent")).line, 2);
    assert_eq!(read(&run("door")).tolerated[0].tolerance, Some(Tolerance::Flaky));
}

#[test]
fn one_languages_runtime_is_not_anothers() {
    let python = "Traceback (most recent call last):\n  File \"kiln.py\", line 8, in __init__\n    1 / 0\nZeroDivisionError: no\n";
    assert!(only_failure(python).headline.ends_with("in __init__"));
    let java =
        "java.lang.IllegalStateException: no\n\tat net.kiln.Door.open(Door.java:3)\n\tat org.kiln.Run.go(Run.java:9)\n";
    assert!(only_failure(java).key.iter().any(|part| part.ignored.is_none() && part.text == "net.kiln.Door.open"));
}

#[test]
fn a_flood_of_errors_changes_neither_the_first_failure_nor_the_count() {
    let name = |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let flood: String = (0..25_000).map(|number| format!("{}.c:1:1: error: bad\n", name(number))).collect();
    let report =
        read(&format!("##[group]Run ./probe\n##[endgroup]\n{flood}{}", job("glaze: error: no such colour\n", 1)));
    assert_eq!(report.failures.iter().map(|it| &it.headline).collect::<Vec<_>>(), ["glaze: error: no such colour"]);
    assert!(report.notes.iter().any(|note| note.contains("tolerated")));
    assert_eq!(read(&job(&flood, 1)).failures[0].line, 5);

    let each = |line: &dyn Fn(usize) -> String| (0..9000).map(line).collect::<String>();
    let results = each(&|number| format!("test t{number} ... FAILED\n"));
    let panics = each(&|number| {
        format!("---- t{number} stdout ----\nthread 't{number}' panicked at src/kiln.rs:3:5:\ncold\n\n")
    });
    assert_eq!(only_failure(&format!("{results}\nfailures:\n\n{panics}failures:\n")).tests.len(), 9000);
}

#[test]
fn a_go_tests_message_may_be_far_above_its_result() {
    let noise = "heating\n".repeat(3000);
    let log =
        format!("=== RUN   TestOpen\n    door_test.go:7: got 2, want 3\n{noise}--- FAIL: TestOpen (0.01s)\nFAIL\n");
    assert_eq!(only_failure(&log).headline, "TestOpen: got 2, want 3");
}
