//! JUnit's XML: a suite for each log, and a failed case for each failure.

use std::collections::HashMap;

use quick_xml::escape::escape;

use super::defuse;
use super::findings::evidence;
use crate::report::format::input_name;
use crate::report::{Failure, LogReport, Outcome, Report};

pub(super) fn xml(report: &Report) -> String {
    let (cases, failed) = report.logs.iter().map(counts).fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
    let suites: String = report.logs.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"Faultline\" tests=\"{cases}\" failures=\"{failed}\" errors=\"0\">\n{suites}</testsuites>\n"
    )
}

/// Its cases, and how many of them failed. A log with no failure is one case, which fails if its job did.
fn counts(log: &LogReport) -> (usize, usize) {
    (log.failures.len().max(1), log.failures.len().max(usize::from(log.verdict.outcome == Outcome::Failed)))
}

fn suite(log: &LogReport) -> String {
    let (name, (all, failed)) = (text(input_name(&log.name)), counts(log));
    let case = |title: &str, inside: String| {
        format!("    <testcase classname=\"{name}\" name=\"{}\">{inside}</testcase>\n", text(title))
    };
    let failure = |kind: &str, message: &str, lines: &str| {
        let lines: Vec<_> = lines.lines().map(text).collect();
        format!("<failure type=\"{kind}\" message=\"{}\">{}</failure>", text(message), lines.join("&#10;"))
    };
    let mut ways = HashMap::<&String, usize>::new();
    log.failures.iter().filter_map(|it| it.tests.first()).for_each(|test| *ways.entry(test).or_default() += 1);
    let of_failure = |it: &Failure| {
        let lines = format!("{}\n\nLine {} of the log. Fingerprint {}", evidence(it), it.line, it.fingerprint);
        // Services keep one case of each name, and a test may fail in two ways.
        let name = it.tests.first().filter(|test| ways[test] == 1).unwrap_or(&it.headline);
        case(name, failure(it.kind.name(), &it.headline, &lines))
    };
    let cases: String = match (log.failures.is_empty(), failed) {
        (false, _) => log.failures.iter().map(of_failure).collect(),
        (true, 0) => case("the job", String::new()),
        (true, _) => {
            let ending: Vec<_> = log.ending.iter().map(|line| line.text.as_str()).collect();
            case("the job", failure("unknown", "The job failed, but no cause was found", &ending.join("\n")))
        }
    };
    format!("  <testsuite name=\"{name}\" tests=\"{all}\" failures=\"{failed}\" errors=\"0\">\n{cases}  </testsuite>\n")
}

/// XML has no spelling for control characters, nor for the last two of Unicode's first plane.
fn text(line: &str) -> String {
    escape(defuse(line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
