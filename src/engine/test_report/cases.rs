//! Finds a report's failed cases and writes each out as plain lines, for `runner::test_case` to read.
//!
//! A failure outside any case, such as a suite's set-up or a crashed test host, is written as a case named after its suite.

use super::lines::Lines;
use super::markup::{Handler, Tag};
use crate::engine::pattern::pattern;
use crate::limits::TEST_REPORT_LINES;
use crate::report::Span;

/// The elements that hold one test's result. The last five are TRX's.
const CASES: [&str; 8] = [
    "testcase",
    "test-case",
    "test",
    "UnitTestResult",
    "TestResultAggregation",
    "GenericTestResult",
    "WebTestResult",
    "LoadTestResult",
];

/// The elements that hold cases, or other suites.
const SUITES: [&str; 7] = ["testsuites", "testsuite", "test-run", "test-results", "test-suite", "assembly", "TestRun"];

/// The name of a suite that has none of use.
const WHOLE_RUN: &str = "Test run";

#[derive(Default)]
struct Case {
    name: String,
    line: u64,
    /// `failed` or `flaky`.
    result: Option<&'static str>,
    /// JUnit's `message` attribute, which the text most often repeats.
    message: Lines,
    account: Lines,
    output: Lines,
    subject: Subject,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Test,
    /// A failure of the suite itself.
    Suite,
    /// All that a failed suite has to show so far. It gives way to any case that follows.
    SuiteOutput,
    /// A test or a suite that only repeats the failure of a suite around it.
    Repeat,
}

struct Suite {
    name: String,
    line: u64,
    /// Whether its own attributes say that something in it failed.
    has_failed: bool,
    /// Whether a failure of its own has been written out.
    is_written: bool,
    /// Whether it only repeats that of a suite around it.
    is_repeat: bool,
    failed_before: usize,
}

#[derive(Clone, Copy)]
enum Field {
    Account,
    Output,
}

#[derive(Default)]
pub(crate) struct Cases {
    case: Option<Case>,
    field: Option<Field>,
    /// The open suites, outermost first.
    suites: Vec<Suite>,
    /// Cases that failed, if only at first.
    failed: usize,
    depth: usize,
    count: usize,
    transcript: Vec<u8>,
    /// The line in the file of each line of the transcript.
    source_lines: Vec<u64>,
    left_out: usize,
    is_closed: bool,
}

impl Handler for Cases {
    fn start(&mut self, tag: &Tag) {
        self.depth += 1;
        match tag.name {
            name if SUITES.contains(&name) => self.start_suite(tag),
            name if CASES.contains(&name) => self.start_case(tag),
            "ResultSummary" => self.suites.iter_mut().for_each(|run| run.has_failed |= states_failure(tag)),
            "RunInfo" if states_failure(tag) => self.failure(tag, "failed"),
            "failure" | "error" => self.failure(tag, "failed"),
            "flakyFailure" | "flakyError" => self.failure(tag, "flaky"),
            // NUnit's, for an assembly that it could not load.
            "reason" if self.case.is_none() && self.is_unexplained() => self.failure(tag, "failed"),
            "system-out" | "system-err" if self.case.is_none() && self.is_unexplained() => {
                self.case = self.suite_output();
                self.open(Field::Output);
            }
            "message" | "stack-trace" | "Message" | "StackTrace" | "Text" => self.open(Field::Account),
            "system-out" | "system-err" | "output" | "StdOut" | "StdErr" => self.open(Field::Output),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        self.depth = self.depth.saturating_sub(1);
        self.field = None;
        if CASES.contains(&name) || name == "RunInfo" {
            self.write_case();
        } else if SUITES.contains(&name) {
            self.end_suite();
        }
    }

    fn wants_text(&self) -> bool {
        self.field.is_some()
    }

    fn text(&mut self, line: u64, text: &str) {
        match (&mut self.case, self.field) {
            (Some(case), Some(Field::Account)) => case.account.push(line, text),
            (Some(case), Some(Field::Output)) => case.output.push(line, text),
            _ => {}
        }
    }
}

impl Cases {
    fn start_suite(&mut self, tag: &Tag) {
        self.write_suite_failure();
        // The others are named by a path, or by a user and a time.
        let is_named = matches!(tag.name, "testsuite" | "test-suite");
        let name = Some(test_name(tag)).filter(|name| is_named && !name.is_empty());
        let is_repeat = self.is_under_failed_set_up(tag);
        if self.suites.len() < TEST_REPORT_LINES {
            self.suites.push(Suite {
                name: name.unwrap_or_else(|| WHOLE_RUN.to_owned()),
                line: tag.line,
                has_failed: !is_repeat && (states_failure(tag) || counts_failures(tag)),
                is_written: false,
                is_repeat,
                failed_before: self.failed,
            });
        }
    }

    fn end_suite(&mut self) {
        self.write_case();
        if self.is_unexplained() {
            self.case = self.suite_output();
            self.write_case();
        }
        self.suites.pop();
    }

    fn suite_output(&self) -> Option<Case> {
        let Suite { name, line, .. } = self.suites.last()?;
        Some(Case {
            name: name.clone(),
            line: *line,
            result: Some("failed"),
            subject: Subject::SuiteOutput,
            ..Case::default()
        })
    }

    /// Whether the open suite says that it failed, and no failure in it has been met.
    fn is_unexplained(&self) -> bool {
        self.suites.last().is_some_and(|suite| suite.has_failed && suite.failed_before == self.failed)
    }

    /// A case that holds others, as TRX has for data rows, gives way to them.
    fn start_case(&mut self, tag: &Tag) {
        self.write_suite_failure();
        self.count += 1;
        let subject = if self.is_under_failed_set_up(tag) { Subject::Repeat } else { Subject::Test };
        let result = states_failure(tag).then_some("failed");
        self.case = Some(Case { name: test_name(tag), line: tag.line, result, subject, ..Case::default() });
    }

    /// NUnit fails all that is in a suite whose set-up failed, with that message and no stack.
    fn is_under_failed_set_up(&self, tag: &Tag) -> bool {
        self.suites.iter().any(|suite| suite.is_written) && tag.attribute("site") == "Parent"
    }

    fn failure(&mut self, tag: &Tag, result: &'static str) {
        if tag.name == "error" {
            self.write_suite_failure();
        }
        if self.case.is_none() {
            // xUnit.net names what it was cleaning up.
            let own = Some(test_name(tag)).filter(|name| !name.is_empty());
            let name = own.or(self.suites.last().map(|suite| suite.name.clone())).unwrap_or(WHOLE_RUN.to_owned());
            let is_repeat = self.suites.last().is_some_and(|suite| suite.is_repeat);
            let subject = if is_repeat { Subject::Repeat } else { Subject::Suite };
            self.case = Some(Case { name, line: tag.line, subject, ..Case::default() });
        }
        let Some(case) = &mut self.case else { return };
        if case.result.is_none() {
            case.message.push(tag.line, &tag.attribute("message"));
        }
        case.result = case.result.filter(|known| *known == "failed").or(Some(result));
        self.open(Field::Account);
    }

    fn open(&mut self, field: Field) {
        if let Some(case) = self.case.as_mut().filter(|case| case.result.is_some()) {
            case.account.end_line();
            case.output.end_line();
            self.field = Some(field);
        }
    }

    pub fn close(&mut self) {
        self.write_case();
        self.is_closed = true;
    }

    fn write_suite_failure(&mut self) {
        self.case.take_if(|case| case.subject == Subject::SuiteOutput);
        if self.case.as_ref().is_some_and(|case| case.subject == Subject::Suite) {
            self.write_case();
        }
    }

    /// Whether a suite's failure says more than that a test in it failed. Drops the lines that do not.
    fn is_its_own(&mut self, case: &mut Case) -> bool {
        let of_tests =
            pattern!(r"^\s*(?:One or more child tests (?:had errors|failed)|Child test failed|--TearDown)\.?\s*$");
        case.account.remove(|text| of_tests.is_match(text));
        let echo = pattern!(r"^\s*(?:\[xUnit\.net .*\[FAIL\]\s*$|Exit code indicates failure)");
        let first = case.account.filled().first().or(case.message.filled().first());
        let is_own = first.is_some_and(|(_, text)| self.failed == 0 || !echo.is_match(text));
        self.suites.last_mut().into_iter().for_each(|suite| suite.is_written |= is_own);
        is_own
    }

    fn write_case(&mut self) {
        let Some(mut case @ Case { result: Some(result), .. }) = self.case.take() else { return };
        if case.subject == Subject::Repeat || (case.subject == Subject::Suite && !self.is_its_own(&mut case)) {
            return;
        }
        self.failed += 1;
        if self.source_lines.len() >= TEST_REPORT_LINES {
            self.left_out += 1;
            return;
        }
        let (message, account) = (case.message.filled(), case.account.filled());
        let is_repeated = |(_, first): &(u64, String)| account.iter().any(|(_, text)| text.contains(first.trim()));
        let message = if message.first().is_some_and(is_repeated) { &[] } else { message };
        // Runners of whole programs, such as CTest, say only "Failed" and attach the output.
        let is_terse = account.len() + message.len() <= 1;
        let output = if is_terse { case.output.filled() } else { &[] };
        let message = if output.is_empty() { message } else { &[] };
        let heading =
            (case.line, format!("<testcase name=\"{}\" verdict=\"{result}\">", case.name.replace(['\r', '\n'], " ")));
        for (line, text) in [&heading].into_iter().chain(message).chain(account).chain(output) {
            self.transcript.extend_from_slice(text.as_bytes());
            self.transcript.push(b'\n');
            self.source_lines.push(*line);
        }
    }

    pub fn take_transcript(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.transcript)
    }

    pub fn source_line(&self, line: u64) -> u64 {
        self.source_lines.get(line.saturating_sub(1) as usize).copied().unwrap_or(1)
    }

    /// The transcript has a case's output last, wherever the file has it, so its ends need not be the file's.
    pub fn source_span(&self, span: Span) -> Span {
        let lines = (span.first..=span.last).map(|line| self.source_line(line));
        Span { first: lines.clone().min().unwrap_or(1), last: lines.max().unwrap_or(1) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_whole(&self) -> bool {
        self.depth == 0
    }

    /// What the user should know of the cases that are missing.
    pub fn note(&self) -> Option<String> {
        if self.left_out > 0 {
            Some(format!("The report has {} more failed tests, which were not read.", self.left_out))
        } else {
            let note = "The report is cut short, so only the tests before the cut were read.";
            (self.is_closed && !self.is_whole()).then(|| note.to_owned())
        }
    }
}

fn states_failure(tag: &Tag) -> bool {
    let stated = tag.attribute("result") + &tag.attribute("outcome");
    matches!(&*stated, "Fail" | "Failed" | "Failure" | "Error" | "Timeout" | "Aborted" | "NotRunnable")
}

fn counts_failures(suite: &Tag) -> bool {
    ["failures", "errors", "failed"].iter().any(|name| suite.attribute(name).parse().is_ok_and(|count: u64| count > 0))
}

/// The name as the framework's console would give it.
fn test_name(tag: &Tag) -> String {
    let attribute = |names: &[&str]| {
        let value = names.iter().map(|name| tag.attribute(name)).find(|value| !value.is_empty());
        value.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let name = attribute(&["fullname", "testName", "name"]);
    let class = attribute(&["class", "classname"]);
    let is_python_module = pattern!(r"(?:^|\.)(?:test_\w*|\w+_test)$").is_match(&class);
    if class.is_empty() || name.starts_with(&class) || is_python_module {
        name
    } else if class.contains('\\') {
        format!("{class}::{name}")
    } else if class.contains([' ', '/']) || pattern!(r"^[^(\[]* ").is_match(&name) {
        format!("{class} > {name}")
    } else {
        format!("{class}.{name}")
    }
}
