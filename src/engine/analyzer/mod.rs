//! Takes a log in chunks and keeps bounded state. The result never depends on where the chunks split.
//!
//! The work has two halves, which can run on two cores: a [`Scanner`] cuts the text into batches of lines, and a
//! [`Reader`] shows each batch to the detectors.

mod reader;
mod scanner;
mod thread;

use std::sync::Arc;

pub(crate) use reader::Reader;
pub(crate) use scanner::Scanner;
use thread::ThreadedReader;

use super::detect::Detectors;
use super::detectors;
use super::rules::ToolRules;
use crate::limits::FAILURES;
use crate::report::{LogReport, Outcome};

/// Ways to run the engine that serve to check it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    #[default]
    Normal,
    /// Shows every line to every detector. The result is the same, only slower.
    WithoutScan,
    /// Keeps the CI services and the general finder, to show how it does on tools that it does not know.
    WithoutParsers,
}

impl Mode {
    fn detectors(self) -> &'static Detectors {
        if self == Self::WithoutParsers { &detectors::GENERAL } else { &detectors::ALL }
    }
}

/// What an analysis may be told besides the log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub rules: Arc<ToolRules>,
    /// How the job really ended, if the caller knows.
    pub outcome: Outcome,
    /// How many failures of one log to list.
    pub most_failures: usize,
    #[doc(hidden)]
    pub mode: Mode,
}

impl Default for Options {
    fn default() -> Self {
        Self::with_rules(Arc::default())
    }
}

impl Options {
    pub fn with_rules(rules: Arc<ToolRules>) -> Self {
        Self { rules, outcome: Outcome::Unknown, most_failures: FAILURES, mode: Mode::Normal }
    }
}

/// Analyses one log's UTF-8 text as it arrives. [`crate::analyze`] also unpacks and decodes.
pub struct Analyzer {
    scanner: Scanner,
    reader: ThreadedReader,
}

impl Analyzer {
    pub fn new(name: impl Into<String>) -> Self {
        Self::with_mode(name, Mode::Normal)
    }

    #[doc(hidden)]
    pub fn with_mode(name: impl Into<String>, mode: Mode) -> Self {
        Self::with_options(name, &Options { mode, ..Options::default() })
    }

    pub fn with_options(name: impl Into<String>, options: &Options) -> Self {
        Self { scanner: Scanner::new(name.into(), options.mode), reader: ThreadedReader::new(Reader::new(options)) }
    }

    /// Takes the next bytes of the text.
    pub fn push(&mut self, chunk: &[u8]) {
        self.scanner.push(chunk, |batch| self.reader.read(batch));
    }

    /// What is known so far. Later lines can change it: a verdict comes last.
    pub fn snapshot(&self) -> LogReport {
        self.scanner.complete(self.reader.snapshot())
    }

    pub fn finish(mut self) -> LogReport {
        let last = self.scanner.close(|batch| self.reader.read(batch));
        self.scanner.complete(self.reader.finish(&last))
    }
}

/// Analyses UTF-8 text that is in memory whole. [`crate::analyze`] also unpacks and decodes.
pub fn analyze(name: impl Into<String>, text: &[u8]) -> LogReport {
    analyze_with(name, text, &Options::default())
}

pub(crate) fn analyze_with(name: impl Into<String>, text: &[u8], options: &Options) -> LogReport {
    let mut analyzer = Analyzer::with_options(name, options);
    analyzer.push(text);
    analyzer.finish()
}

/// A little of what most logs hold.
pub(crate) const SAMPLE: &[u8] = include_bytes!("sample.log");

/// Compiles the patterns that most logs need, so that a first paste does not wait for them.
pub fn warm_up() {
    let mut analyzer = Analyzer::with_mode("", Mode::WithoutScan);
    analyzer.push(SAMPLE);
    analyzer.finish();
}
