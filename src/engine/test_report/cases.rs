//! Finds a report's failed cases and writes each out as plain lines, for `runner::test_case` to read.

use super::markup::Tag;
use crate::engine::pattern::pattern;
use crate::limits::{LINE_BYTES, LINES_AHEAD, TEST_REPORT_LINES};
use crate::report::Span;

/// Lines of text, each with its line in the file. An escaped line break leaves two with one number.
#[derive(Default)]
struct Lines {
    lines: Vec<(u64, String)>,
    is_open: bool,
}

impl Lines {
    fn push(&mut self, number: u64, text: &str) {
        for part in text.split_inclusive('\n') {
            let content = part.trim_end_matches(['\n', '\r']);
            let has_room = self.lines.len() < LINES_AHEAD / 2;
            match self.lines.last_mut().filter(|_| self.is_open) {
                Some((_, line)) if has_room && line.len() < LINE_BYTES => line.push_str(content),
                None if has_room => self.lines.push((number, content.to_owned())),
                _ => {}
            }
            self.is_open = !part.ends_with('\n');
        }
    }

    fn filled(&self) -> &[(u64, String)] {
        let is_filled = |(_, text): &(u64, String)| !text.trim().is_empty();
        let ends = self.lines.iter().position(is_filled).zip(self.lines.iter().rposition(is_filled));
        ends.map_or(&[], |(first, last)| &self.lines[first..=last])
    }
}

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
    suite: String,
    depth: usize,
    count: usize,
    transcript: Vec<u8>,
    /// The line in the file of each line of the transcript.
    source_lines: Vec<u64>,
    left_out: usize,
    is_closed: bool,
}

impl Cases {
    pub fn start(&mut self, tag: &Tag) {
        self.depth += 1;
        match tag.name {
            "testsuite" => self.suite = tag.attribute("name"),
            // A case that holds others, as TRX has for data rows, gives way to them.
            "testcase" | "test-case" | "test" | "UnitTestResult" => {
                let stated = tag.attribute(if tag.name == "UnitTestResult" { "outcome" } else { "result" });
                let failed = matches!(&*stated, "Fail" | "Failed" | "Failure" | "Error" | "Timeout" | "Aborted");
                let result = failed.then_some("failed");
                self.case = Some(Case { name: test_name(tag), line: tag.line, result, ..Case::default() });
                self.count += 1;
            }
            "failure" | "error" => self.failure(tag, "failed"),
            "flakyFailure" | "flakyError" => self.failure(tag, "flaky"),
            "message" | "stack-trace" | "Message" | "StackTrace" => self.open(Field::Account),
            "system-out" | "system-err" | "output" | "StdOut" | "StdErr" => self.open(Field::Output),
            _ => {}
        }
    }

    fn failure(&mut self, tag: &Tag, result: &'static str) {
        // A JUnit suite that could not start has a failure of its own.
        if self.case.is_none() && !self.suite.is_empty() {
            self.case = Some(Case { name: self.suite.clone(), line: tag.line, ..Case::default() });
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
            (case.account.is_open, case.output.is_open) = (false, false);
            self.field = Some(field);
        }
    }

    pub fn wants_text(&self) -> bool {
        self.field.is_some()
    }

    pub fn text(&mut self, line: u64, text: &str) {
        match (&mut self.case, self.field) {
            (Some(case), Some(Field::Account)) => case.account.push(line, text),
            (Some(case), Some(Field::Output)) => case.output.push(line, text),
            _ => {}
        }
    }

    pub fn end(&mut self, name: &str) {
        self.depth = self.depth.saturating_sub(1);
        self.field = None;
        if matches!(name, "testcase" | "test-case" | "test" | "UnitTestResult" | "testsuite") {
            self.write_case();
        }
    }

    pub fn close(&mut self) {
        self.write_case();
        self.is_closed = true;
    }

    fn write_case(&mut self) {
        let Some(case @ Case { result: Some(result), .. }) = self.case.take() else { return };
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
