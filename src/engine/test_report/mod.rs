//! Test report files: JUnit's XML, NUnit's, xUnit.net's and TRX.
//!
//! A report can be one enormous line, with its messages escaped. So the detectors are given a transcript of its failed
//! cases instead, and what they find is then numbered by the file's own lines.

mod cases;
mod lines;
mod markup;

use std::borrow::Cow;

use self::cases::Cases;
use self::markup::Markup;
use super::pattern::pattern;
use crate::report::{LogReport, Outcome, Verdict};

/// A licence in a comment may come before the root element.
const HEAD_BYTES: usize = 4096;

/// Stands between a log's bytes and the detectors. All but reports pass unchanged.
pub(super) enum Intake {
    Undecided(Vec<u8>),
    Log,
    Report(Box<(Markup, Cases)>),
}

impl Intake {
    pub fn new() -> Self {
        Self::Undecided(Vec::new())
    }

    /// The text to read for the next chunk.
    pub fn pass<'c>(&mut self, chunk: &'c [u8]) -> Cow<'c, [u8]> {
        match self {
            Self::Log => chunk.into(),
            Self::Report(report) => {
                let (markup, cases) = &mut **report;
                markup.read(chunk, cases);
                cases.take_transcript().into()
            }
            Self::Undecided(head) => {
                head.extend_from_slice(chunk);
                let may_be_report = head.trim_ascii_start().first().is_none_or(|&first| first == b'<');
                if may_be_report && head.len() < HEAD_BYTES { Cow::default() } else { self.decide().into() }
            }
        }
    }

    fn decide(&mut self) -> Vec<u8> {
        let Self::Undecided(head) = self else { return Vec::new() };
        let head = std::mem::take(head);
        let start = String::from_utf8_lossy(&head[..head.len().min(HEAD_BYTES)]);
        let root = pattern!(
            r"(?s)^(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>)*<(?:testsuites?|test-run|test-results|TestRun|assemblies)[\s>/]"
        );
        let is_report = start.trim_start().starts_with('<') && root.is_match(&start);
        *self = if is_report { Self::Report(Box::default()) } else { Self::Log };
        self.pass(&head).into_owned()
    }

    /// The text that was still held back when the log ended.
    pub fn close(&mut self) -> Vec<u8> {
        let mut rest = self.decide();
        if let Self::Report(report) = self {
            let (markup, cases) = &mut **report;
            markup.close(cases);
            cases.close();
            rest.extend(cases.take_transcript());
        }
        rest
    }

    /// The line in the file of a line that was passed on.
    pub fn source_line(&self, line: u64) -> u64 {
        if let Self::Report(report) = self { report.1.source_line(line) } else { line }
    }

    /// Turns what was found in a transcript into what the file says.
    pub fn restore(&self, mut log: LogReport) -> LogReport {
        let Self::Report(report) = self else { return log };
        let (markup, cases) = &**report;
        let renumber = |line: &mut u64| *line = cases.source_line(*line);
        for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
            renumber(&mut failure.line);
            for occurrence in &mut failure.occurrences {
                occurrence.span = cases.source_span(occurrence.span);
                [&mut occurrence.line].into_iter().chain(&mut occurrence.copies).for_each(renumber);
            }
            failure.evidence.iter_mut().for_each(|evidence| renumber(&mut evidence.line));
            failure.evidence.sort_by_key(|evidence| (evidence.line, evidence.role));
            failure.evidence.dedup_by_key(|evidence| evidence.line);
        }
        let outcome = match log.failures.is_empty() {
            false => Outcome::Failed,
            true if cases.is_whole() && cases.count() > 0 => Outcome::Passed,
            true => Outcome::Unknown,
        };
        log.notes.extend(cases.note());
        let verdict = Verdict { outcome, evidence: None };
        LogReport { lines: markup.lines(), verdict, steps: Vec::new(), ending: Vec::new(), ..log }
    }
}
