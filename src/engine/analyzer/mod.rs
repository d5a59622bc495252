//! Takes a log in chunks and keeps bounded state. The result never depends on where the chunks split.
//!
//! The work has two halves, which can run on two cores: a [`Scanner`] cuts the text into batches of lines, and a
//! [`Reader`] shows each batch to the detectors.

mod reader;
mod scanner;
mod thread;

pub(crate) use reader::Reader;
pub(crate) use scanner::Scanner;
use thread::ThreadedReader;

use super::detect::Detectors;
use super::detectors;
use crate::report::LogReport;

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
        Self::listing_at_most(name, mode, crate::limits::FAILURES)
    }

    /// Lists up to `most` failures, in place of [`crate::limits::FAILURES`].
    #[doc(hidden)]
    pub fn listing_at_most(name: impl Into<String>, mode: Mode, most: usize) -> Self {
        let mut reader = Reader::new(mode);
        reader.folding.assembly.list_at_most(most);
        Self { scanner: Scanner::new(name.into(), mode), reader: ThreadedReader::new(reader) }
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
    let mut analyzer = Analyzer::new(name);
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
