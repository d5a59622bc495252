//! The one way from bytes to a report: unpack, decode, analyse.

mod stream;

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
pub(crate) use stream::Supply;
pub(crate) use stream::{Decoded, Stream};

use crate::engine::{Analyzer, Options};
use crate::report::{LogReport, Report};
use crate::source::unpack::{Input, Member, Unpacker, Unreadable};
use crate::triage;

/// What came of one input.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The failures of each log in it, and their groups.
    #[serde(flatten)]
    pub report: Report,
    /// What the report does not cover.
    #[serde(flatten)]
    pub omissions: Omissions,
}

/// The parts of an input that a report does not cover.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Omissions {
    /// Files in folders and archives that are no logs.
    pub skipped: Vec<Omission>,
    /// What could not be read, or not to its end.
    pub errors: Vec<Omission>,
}

/// A file that was left out, whole or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Omission {
    /// The input's name, then the file's path in each archive.
    pub name: String,
    /// Why, in words for the user.
    pub cause: String,
}

/// Finds the failures in `bytes`: a log in any common encoding, a compressed log, or an archive of logs.
///
/// What cannot be read is listed in [`Analysis::omissions`], and the report covers the rest.
pub fn analyze(name: impl Into<String>, bytes: impl Read + 'static) -> Analysis {
    analyze_with(name, bytes, Options::default())
}

/// As [`analyze`], with a team's own rules or the job's real outcome.
pub fn analyze_with(name: impl Into<String>, bytes: impl Read + 'static, options: Options) -> Analysis {
    LogsOfInput::new(name.into(), Input::Stream(Box::new(bytes)), options).analyze()
}

/// As [`analyze`], for a file. A zip archive is then not held in memory.
///
/// # Errors
///
/// If the file cannot be opened.
pub fn analyze_file(path: impl AsRef<Path>) -> io::Result<Analysis> {
    let input = Input::File(Box::new(File::open(&path)?));
    Ok(LogsOfInput::new(path.as_ref().to_string_lossy().into_owned(), input, Options::default()).analyze())
}

/// The logs of one input, read in turn.
pub(crate) struct LogsOfInput {
    members: Unpacker,
    options: Options,
    /// Whether the input was found in a folder, where a file that is no log is no error.
    pub found: bool,
    pub omissions: Omissions,
}

/// A log whose text has all been read. What is left to do may be done on another thread.
pub(crate) struct Unfinished {
    analyzer: Analyzer,
    pub notes: Vec<String>,
    /// The address that it came from.
    pub source: Option<String>,
}

impl LogsOfInput {
    pub fn new(name: String, input: Input, options: Options) -> Self {
        Self { members: Unpacker::new(name, input), options, found: false, omissions: Omissions::default() }
    }

    /// Reads the next log, and shows `watch` all of its text.
    pub fn next(&mut self, mut watch: impl FnMut(&[u8])) -> Option<Unfinished> {
        loop {
            let log = match self.members.next()? {
                Ok(member) => self.read(member, &mut watch),
                Err(Unreadable { name, cause }) => {
                    self.omissions.errors.push(Omission { name, cause });
                    None
                }
            };
            if log.is_some() {
                return log;
            }
        }
    }

    fn read(&mut self, Member { name, archived, reader }: Member, mut watch: impl FnMut(&[u8])) -> Option<Unfinished> {
        let mut analyzer = Analyzer::with_options(&name, &self.options);
        let take = async |text: &[u8], _| {
            analyzer.push(text);
            watch(text);
            ControlFlow::Continue(())
        };
        let Omissions { skipped, errors } = &mut self.omissions;
        match pollster::block_on(async { Stream::open(reader).await.decode(take).await }) {
            Decoded::Log { notes, cut } => {
                errors.extend(cut.map(|cause| Omission { name, cause }));
                return Some(Unfinished { analyzer, notes, source: None });
            }
            Decoded::NotText(it) if archived || self.found => skipped.push(Omission { name, cause: it.0.to_owned() }),
            Decoded::NotText(it) => errors.push(Omission { name, cause: it.to_string() }),
            Decoded::Unreadable(cause) => errors.push(Omission { name, cause }),
        }
        None
    }

    fn analyze(mut self) -> Analysis {
        let logs = std::iter::from_fn(|| self.next(|_| {})).map(Unfinished::finish).collect();
        Analysis { report: triage::group(logs), omissions: self.omissions }
    }
}

impl Unfinished {
    pub fn finish(self) -> LogReport {
        let mut report = self.analyzer.finish();
        report.notes.extend(self.notes);
        LogReport { source: self.source, ..report }
    }
}
