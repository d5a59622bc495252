//! Links and saved files as inputs. They hold a report already, so they are not analysed again.

use std::io::{self, Cursor, Read, Seek};

use super::inputs::describe;
use super::spool::{Kept, Spool};
use crate::export::saved::{self, Section};
use crate::limits::{LINK_BASE_CHARS, LINK_WHOLE_CHARS};
use crate::link;
use crate::report::Shared;
use crate::source::unpack::Input;

pub(super) struct Received {
    pub shared: Shared,
    /// For each log, its text, if the input held it and it is wanted.
    pub texts: Vec<Option<Kept>>,
}

pub(super) enum Opened {
    Report(Box<Received>),
    Logs(Input),
}

/// Tells a link or a saved file from other input by its start. An error is its cause, for the user.
pub(super) fn open(mut input: Input, spool: Option<&Spool>) -> Result<Opened, String> {
    let mut start = Vec::new();
    let mut read_on = |start: &mut Vec<u8>, bytes: usize| -> io::Result<usize> {
        match &mut input {
            Input::File(file) => file.take(bytes as u64).read_to_end(start),
            Input::Stream(stream) => stream.take(bytes as u64).read_to_end(start),
        }
    };
    let is_link = |start: &[u8]| link::is_link(&String::from_utf8_lossy(start));
    // What came before an error is still a log, whose reader meets the error again.
    if let Err(error) = read_on(&mut start, 2 * LINK_BASE_CHARS)
        && start.is_empty()
    {
        return Err(describe(&error));
    }
    if is_link(&start) {
        read_on(&mut start, 2 * LINK_WHOLE_CHARS).map_err(|error| describe(&error))?;
    }
    let received = if is_link(&start) {
        let shared = link::decode(&String::from_utf8_lossy(&start));
        let shared = shared.map_err(|error| format!("{error}. {}", error.advice()))?;
        Received { texts: shared.report.logs.iter().map(|_| None).collect(), shared }
    } else {
        let is_saved = saved::is_saved(&start);
        match rewind(input, start).map_err(|error| describe(&error))? {
            input if !is_saved => return Ok(Opened::Logs(input)),
            Input::File(file) => read_saved(file, spool),
            Input::Stream(stream) => read_saved(stream, spool),
        }
        .map_err(|error| error.to_string())?
    };
    Ok(Opened::Report(Box::new(received)))
}

fn rewind(input: Input, start: Vec<u8>) -> io::Result<Input> {
    Ok(match input {
        Input::File(mut file) => file.rewind().map(|()| Input::File(file))?,
        Input::Stream(rest) => Input::Stream(Box::new(Cursor::new(start).chain(rest))),
    })
}

fn read_saved(file: impl Read, spool: Option<&Spool>) -> Result<Received, saved::Error> {
    let (mut reader, mut texts) = (saved::Reader::new(file)?, Vec::<Option<Kept>>::new());
    loop {
        match (reader.section()?, spool) {
            (Section::Text(log, text), Some(spool)) => {
                texts.resize_with(texts.len().max(log + 1), || None);
                spool.keep(texts[log].get_or_insert_default(), &text);
            }
            (Section::Text(..), None) => {}
            (Section::Report(shared), _) => {
                texts.resize_with(shared.report.logs.len(), || None);
                return Ok(Received { shared: *shared, texts });
            }
        }
    }
}
