//! XML test reports: what their shape adds to reading a log. The snapshots cover each framework's dialect.

use faultline::engine::{Analyzer, analyze};
use faultline::report::{LogReport, Outcome, Span, Tolerance};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/logs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn report(xml: &str) -> LogReport {
    analyze("", xml.as_bytes())
}

fn failed_case(name: &str) -> String {
    format!(r#"<testcase classname="Cart" name="{name}"><failure message="{name} &lt;is&gt; off"/></testcase>"#)
}

#[test]
fn a_report_and_its_console_give_one_fingerprint() {
    for (file, console) in [
        ("junit-gtest.xml", "gtest.log"),
        ("junit-pytest.xml", "pytest.log"),
        ("junit-phpunit.xml", "phpunit.log"),
        ("junit-surefire.xml", "maven-surefire.log"),
    ] {
        let printed: Vec<_> = analyze("", &fixture(console)).failures.into_iter().map(|it| it.fingerprint).collect();
        let failures = analyze("", &fixture(file)).failures;
        assert!(!failures.is_empty(), "{file}");
        for failure in failures {
            assert!(printed.contains(&failure.fingerprint), "{file}: {:?}", failure.key);
        }
    }
}

#[test]
fn lines_are_the_files_own() {
    let xml = "<?xml version='1.0'?>\n<!-- <testcase> -->\n<testsuite name='s'>\n<testcase\n name='total'>\n\
        <error><![CDATA[\nTraceback (most recent call last):\n  File \"cart.py\", line 2, in total\n\
        KeyError: '<rice>'\n]]></error>\n</testcase>\n</testsuite>\n";
    let log = report(xml);
    assert_eq!(log.lines, 12);
    assert_eq!((log.failures[0].line, log.failures[0].headline.as_str()), (9, "KeyError: '<rice>', in total"));
    assert_eq!(log.failures[0].evidence[0].line, 4);
}

#[test]
fn a_report_on_one_long_line_is_read_whole() {
    let passing = r#"<testcase classname="Cart" name="fine"/>"#.repeat(5000);
    let log = report(&format!("<testsuite>{passing}{}{passing}{}</testsuite>", failed_case("a"), failed_case("b")));
    let found: Vec<_> = log.failures.iter().map(|it| (it.line, it.headline.as_str())).collect();
    assert_eq!(found, [(1, "Cart.a: a <is> off"), (1, "Cart.b: b <is> off")]);
}

#[test]
fn a_cut_report_gives_its_early_cases_and_says_so() {
    let log = report(&format!("<testsuite>\n{}\n<testcase name=\"b", failed_case("a")));
    assert_eq!(log.failures[0].tests, ["Cart.a"]);
    assert!(log.notes[0].contains("cut short"));
    assert_eq!(report("<testsuite>\n<testcase name='a'/>\n").verdict.outcome, Outcome::Unknown);
}

#[test]
fn output_of_passing_tests_and_retried_failures_fail_nothing() {
    let log = report(
        "<testsuite><testcase name='a'><system-err>a.c:1:2: error: scary</system-err></testcase>\
         <testcase name='b'><flakyFailure message='too slow'/></testcase></testsuite>",
    );
    assert_eq!((log.verdict.outcome, log.failures.len()), (Outcome::Passed, 0));
    assert_eq!(log.tolerated.iter().map(|it| it.tolerance).collect::<Vec<_>>(), [Some(Tolerance::Flaky)]);
}

#[test]
fn chunks_may_split_anywhere() {
    for name in ["junit-pytest.xml", "junit-surefire.xml", "nunit.xml", "vstest.trx"] {
        let bytes = fixture(name);
        let mut analyzer = Analyzer::new("");
        bytes.chunks(1).for_each(|byte| analyzer.push(byte));
        assert_eq!(analyzer.finish(), analyze("", &bytes), "{name}");
    }
}

#[test]
fn a_report_printed_into_a_log_names_its_failed_tests() {
    let log = report(&format!("+ cat report.xml\n<testsuite>\n{}\n</testsuite>\n", failed_case("a")));
    assert_eq!((log.failures[0].line, log.failures[0].headline.as_str()), (3, "Cart.a: a <is> off"));
}

#[test]
fn a_line_break_in_a_name_moves_no_line() {
    let log = report(&format!("<testsuite>\n{}\n{}\n</testsuite>", failed_case("a&#10;b"), failed_case("c")));
    let mut places: Vec<_> =
        log.failures.iter().flat_map(|it| &it.occurrences).map(|it| (it.line, it.test.clone())).collect();
    places.sort();
    assert_eq!(places, [(2, Some("Cart > a b".to_owned())), (3, Some("Cart.c".to_owned()))]);
}

#[test]
fn output_that_stands_above_the_message_keeps_a_span_in_order() {
    let log = report(
        r#"<TestRun><Results>
<UnitTestResult testName="Cart.Adds" outcome="Failed">
<StdOut>   at Shop.Cart.Add() in /src/Cart.cs:line 9</StdOut>
<Message>System.InvalidOperationException: the cart is closed</Message>
</UnitTestResult>
</Results></TestRun>"#,
    );
    let occurrence = &log.failures[0].occurrences[0];
    assert_eq!((occurrence.line, occurrence.span), (4, Span { first: 3, last: 4 }));
}

/// Each failure's headline, and the tests or suites that it is put down to.
fn failures(xml: &str) -> Vec<(String, String)> {
    let log = report(xml);
    assert_eq!(log.verdict.outcome, Outcome::Failed);
    log.failures.into_iter().map(|it| (it.headline, it.tests.join(", "))).collect()
}

fn assert_only(xml: &str, words: &str, place: &str) {
    let found = failures(xml);
    assert!(matches!(&found[..], [(headline, tests)] if headline.contains(words) && tests == place), "{found:?}");
}

/// As microsoft/vstest's `TrxLogger.cs` writes a run: each message that is logged as an error becomes a `RunInfo`.
fn trx(outcome: &str, summary: &str, infos: &[(&str, &str)]) -> String {
    let info = |(outcome, text): &(&str, &str)| format!("<RunInfo outcome='{outcome}'><Text>{text}</Text></RunInfo>\n");
    format!(
        "<TestRun name='@runner 2026-03-02'><Results><UnitTestResult testName='Cart.Adds' outcome='{outcome}'/></Results>\n\
         <ResultSummary outcome='{summary}'><RunInfos>\n{}</RunInfos></ResultSummary></TestRun>",
        infos.iter().map(info).collect::<String>()
    )
}

#[test]
fn a_crashed_test_host_fails_a_run_whose_tests_passed() {
    let crash = "The active test run was aborted. Reason: Test host process crashed";
    let infos = [("Warning", "Data collector is slow"), ("Error", crash)];
    assert_only(&trx("Passed", "Failed", &infos), "Test host process crashed", "Test run");
    assert_eq!(report(&trx("Passed", "Completed", &infos[..1])).verdict.outcome, Outcome::Passed);
    assert_eq!(failures(&trx("Passed", "Aborted", &[])).len(), 1);
}

#[test]
fn a_run_error_that_only_repeats_a_failed_test_adds_nothing() {
    for echo in ["[xUnit.net 00:00:00.74]     Cart.Adds [FAIL]", "Exit code indicates failure: '2'."] {
        assert_only(&trx("Failed", "Failed", &[("Error", echo)]), "", "Cart.Adds");
    }
}

/// As nunit/nunit's `TestResult.cs` writes a suite: its own failure first, and one for its children in each suite above.
fn nunit(attributes: &str, inside: &str) -> String {
    format!(
        "<test-run result='Failed'><test-suite fullname='Shop' result='Failed' site='Child'>\n\
         <failure><message>One or more child tests had errors</message></failure>\n\
         <test-suite fullname='Shop.CartTests' result='Failed' {attributes}>\n{inside}\n</test-suite></test-suite></test-run>"
    )
}

const CLOSED: &str = "System.InvalidOperationException : the till is closed";
const FRAME: &str = "   at Shop.Till.Open() in /src/Till.cs:line 9";

#[test]
fn a_failed_set_up_is_one_failure_with_its_stack() {
    let inherited =
        format!("result='Failed' site='Parent'><failure><message>OneTimeSetUp: {CLOSED}</message></failure>");
    let inside = format!(
        "<failure><message>{CLOSED}</message>\n<stack-trace>{FRAME}</stack-trace></failure>\n\
         <test-case fullname='Shop.CartTests.Adds' {inherited}</test-case>\n\
         <test-suite fullname='Shop.CartTests.Rows' {inherited}<test-case name='Rows(1)' {inherited}</test-case></test-suite>"
    );
    assert_only(&nunit("site='SetUp'", &inside), "the till is closed, in Till.Open", "Shop.CartTests");
}

#[test]
fn a_failed_tear_down_fails_a_suite_whatever_its_tests_did() {
    let suite = |before: &str, case: &str| {
        let failure =
            format!("<message>{before}TearDown : {CLOSED}</message><stack-trace>--TearDown\n{FRAME}</stack-trace>");
        nunit(
            "site='TearDown'",
            &format!("<failure>{failure}</failure>\n<test-case fullname='Shop.CartTests.Adds' {case}/>"),
        )
    };
    assert_only(&suite("", "result='Passed'"), "the till is closed", "Shop.CartTests");
    let both = failures(&suite("One or more child tests had errors\n", "result='Failed'"));
    assert!(both.len() == 2 && both.iter().any(|(headline, _)| headline.contains("the till is closed")), "{both:?}");
}

#[test]
fn an_assembly_that_does_not_load_fails() {
    let reason = "<reason><message>File type is not supported</message></reason>";
    assert_only(&nunit("label='Invalid'", reason), "File type is not supported", "Shop.CartTests");
}

#[test]
fn each_clean_up_error_of_xunit_is_a_failure() {
    let error = |name| {
        format!(
            "<error type='test-class-cleanup' name='{name}'><failure><message>{name} leaks</message></failure></error>"
        )
    };
    let xml = format!(
        "<assemblies><assembly errors='2'><errors>\n{}\n{}\n</errors>\n\
         <collection><test name='Cart.Adds' result='Pass'/></collection></assembly></assemblies>",
        error("Cart"),
        error("Till")
    );
    let mut places: Vec<_> = failures(&xml).into_iter().map(|(_, tests)| tests).collect();
    places.sort();
    assert_eq!(places, ["Cart", "Till"]);
}

#[test]
fn a_junit_suite_may_fail_outside_its_cases() {
    let (passed, error) = ("<testcase name='adds'/>", "<error message='the till is closed'/>");
    for inside in [format!("{error}\n{passed}"), format!("{passed}\n{error}")] {
        assert_only(&format!("<testsuite name='Cart'>{inside}</testsuite>"), "the till is closed", "Cart");
    }
    assert_only(&format!("<testsuites>{error}</testsuites>"), "the till is closed", "Test run");
    let died = "<system-out/>\n<system-err>ImportError: No module named till</system-err>";
    assert_only(&format!("<testsuite name='Cart' errors='1'>{died}</testsuite>"), "No module named till", "Cart");
    assert_only(
        &format!("<testsuite name='Cart' errors='1'>{died}{}</testsuite>", failed_case("a")),
        "is> off",
        "Cart.a",
    );
    assert_only("<testsuites errors='1'><testsuite name='Cart' errors='1'/></testsuites>", "", "Cart");
}
