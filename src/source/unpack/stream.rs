//! Readers that the formats share, and the wording of their errors.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use super::MAGIC_BYTES;

const BUFFER_BYTES: usize = 128 * 1024;

/// An error that is already phrased for the user, and that outer layers pass on as it is.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Fault(String);

pub(super) fn fault(cause: impl Into<String>) -> io::Error {
    io::Error::other(Fault(cause.into()))
}

pub(super) fn cut_short(format: &str) -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, Fault(format!("the {format} data is cut short; download it again")))
}

/// Phrases an error that arose while reading `format`.
pub(super) fn explain(format: &str, error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() || error.get_ref().is_some_and(|inner| inner.is::<Fault>()) {
        error
    } else if error.kind() == io::ErrorKind::UnexpectedEof {
        cut_short(format)
    } else {
        fault(format!("the {format} data is damaged ({error}); download it again"))
    }
}

pub(super) fn buffered<R: Read>(reader: R) -> impl BufRead {
    BufReader::with_capacity(BUFFER_BYTES, reader)
}

/// The start of a stream, and the stream whole again. An error after the first byte waits its turn.
pub(super) fn peek<R: Read>(mut reader: R) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::with_capacity(MAGIC_BYTES);
    let error = match reader.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut head) {
        Err(error) if head.is_empty() => return Err(error),
        outcome => outcome.err(),
    };
    Ok((head.clone(), Cursor::new(head).chain(Failing(error)).chain(reader)))
}

struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// A stream that an archive and its current member both read.
#[derive(Clone)]
pub(super) struct Shared(Rc<RefCell<Tracked>>);

struct Tracked {
    reader: Box<dyn Read>,
    position: u64,
    spent: bool,
}

impl Shared {
    pub(super) fn new(reader: Box<dyn Read>) -> Self {
        Self(Rc::new(RefCell::new(Tracked { reader: Box::new(buffered(reader)), position: 0, spent: false })))
    }

    pub(super) fn position(&self) -> u64 {
        self.0.borrow().position
    }

    /// Whether a read has met an error or the end.
    pub(super) fn is_spent(&self) -> bool {
        self.0.borrow().spent
    }
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut tracked = self.0.borrow_mut();
        let read = tracked.reader.read(buffer);
        match read {
            Ok(count @ 1..) => tracked.position += count as u64,
            _ => tracked.spent = !buffer.is_empty(),
        }
        read
    }
}

/// A member of known length, for which an early end is an error.
pub(super) struct Exact<R> {
    pub(super) format: &'static str,
    pub(super) reader: io::Take<R>,
}

impl<R: Read> Read for Exact<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reader.read(buffer)? {
            0 if self.reader.limit() > 0 && !buffer.is_empty() => Err(cut_short(self.format)),
            count => Ok(count),
        }
    }
}

/// Several files as one, each opened in its turn and starting on a new line.
pub(crate) struct Joined<I> {
    parts: I,
    current: Box<dyn Read>,
    line_is_open: bool,
}

impl<I> Joined<I> {
    pub(crate) fn new(parts: I) -> Self {
        Self { parts, current: Box::new(io::empty()), line_is_open: false }
    }
}

impl<I: Iterator<Item = io::Result<Box<dyn Read>>>> Read for Joined<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            if let count @ 1.. = self.current.read(buffer)? {
                self.line_is_open = buffer[count - 1] != b'\n';
                return Ok(count);
            }
            let Some(part) = self.parts.next().transpose()? else { break };
            self.current = if self.line_is_open { Box::new(b"\n".chain(part)) } else { part };
        }
        Ok(0)
    }
}
