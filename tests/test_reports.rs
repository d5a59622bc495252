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
