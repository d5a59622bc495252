//! Opens compressed files and archives, told by their content, into a sequence of named byte streams.
//!
//! It is an iterator, not a visitor, so that the worker can answer the page between any two reads.

mod budget;
mod codec;
mod run_archive;
mod stream;
mod tar;
mod zip;

use std::io::{self, Cursor, Read, Seek};

use budget::Budget;
use codec::Codec;
pub use run_archive::arrange;
pub(crate) use stream::Joined;
use stream::{Shared, peek};

use crate::limits::{ARCHIVE_DEPTH, ARCHIVE_MEMBERS, NESTED_ZIP_BYTES};

/// Enough of a file's start to tell its format: a tar header.
pub(crate) const MAGIC_BYTES: usize = 512;

pub trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub enum Input {
    File(Box<dyn Seekable>),
    Stream(Box<dyn Read>),
}

/// A file that is neither compressed nor an archive. Read it before asking for the next.
pub struct Member {
    /// The input's name, then the path in each archive.
    pub name: String,
    /// Whether it came out of an archive, where a file that is no log is no error.
    pub archived: bool,
    /// Its errors are phrased for the user.
    pub reader: Box<dyn Read>,
}

/// An archive, or a part of one, that could not be read.
#[derive(Debug)]
pub struct Unreadable {
    pub name: String,
    pub cause: String,
}

/// An archive's next file, with its path inside.
type Entry = (String, io::Result<Box<dyn Read>>);

type Entries = Box<dyn Iterator<Item = io::Result<Entry>>>;

struct Archive {
    name: String,
    depth: usize,
    entries: Entries,
}

pub struct Unpacker {
    input: Option<(String, Input)>,
    /// The archives that are open, the innermost last.
    archives: Vec<Archive>,
    budget: Budget,
    members: usize,
}

#[derive(Clone, Copy)]
enum Format {
    Compressed(Codec),
    Tar,
    Zip,
}

impl Format {
    fn of(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            Some(Self::Zip)
        } else if tar::is_header(head) {
            Some(Self::Tar)
        } else {
            Codec::of(head).map(Self::Compressed)
        }
    }
}

/// Whether a file that starts with `head` needs an [`Unpacker`].
pub fn is_packed(head: &[u8]) -> bool {
    Format::of(head).is_some()
}

/// The note on a log whose reading ended early, for this cause.
pub fn cut_note(cause: &str) -> String {
    format!("This log is cut, so the failure may be missing: {cause}.")
}

impl Unpacker {
    pub fn new(name: String, input: Input) -> Self {
        Self { input: Some((name, input)), archives: Vec::new(), budget: Budget::default(), members: 0 }
    }

    fn open_input(&mut self, name: &str, input: Input) -> io::Result<Option<Member>> {
        let mut file = match input {
            Input::Stream(stream) => return self.open(name, Box::new(self.budget.earn(stream)), 0),
            Input::File(file) => file,
        };
        let (head, _) = peek(&mut file)?;
        file.rewind()?;
        if let Some(Format::Zip) = Format::of(&head) {
            self.budget.grant(file.seek(io::SeekFrom::End(0))?);
            return self.enter(name, 1, zip::entries(file, &self.budget));
        }
        self.open(name, Box::new(self.budget.earn(file)), 0)
    }

    /// Peels compression off, then returns a plain file, or enters an archive.
    fn open(&mut self, name: &str, mut reader: Box<dyn Read>, mut depth: usize) -> io::Result<Option<Member>> {
        loop {
            let (head, whole) = peek(reader)?;
            reader = Box::new(whole);
            let Some(format) = Format::of(&head) else {
                return Ok(Some(Member { name: name.to_owned(), archived: !self.archives.is_empty(), reader }));
            };
            depth += 1;
            if depth > ARCHIVE_DEPTH {
                return Err(stream::fault(format!(
                    "it is packed more than {ARCHIVE_DEPTH} layers deep; unpack it first"
                )));
            }
            match format {
                Format::Compressed(codec) => reader = Box::new(self.budget.spend(codec.open(reader))),
                Format::Tar => return self.enter(name, depth, Box::new(tar::Files::new(Shared::new(reader)))),
                Format::Zip => return self.enter(name, depth, zip::entries(in_memory(reader)?, &self.budget)),
            }
        }
    }

    fn enter(&mut self, name: &str, depth: usize, entries: Entries) -> io::Result<Option<Member>> {
        self.archives.push(Archive { name: name.to_owned(), depth, entries });
        Ok(None)
    }

    /// Takes one step: `None` at the end, else a name and what came of opening it.
    fn advance(&mut self) -> Option<(String, io::Result<Option<Member>>)> {
        if let Some((name, input)) = self.input.take() {
            let opened = self.open_input(&name, input);
            return Some((name, opened));
        }
        if self.budget.is_overdrawn() {
            return None;
        }
        let archive = self.archives.last_mut()?;
        let (path, reader) = match archive.entries.next() {
            Some(Ok(entry)) => entry,
            end => return Some((self.archives.pop()?.name, end.transpose().map(|_| None))),
        };
        let (name, depth) = (format!("{}/{}", archive.name, path.trim_start_matches("./")), archive.depth);
        self.members += 1;
        if self.members > ARCHIVE_MEMBERS {
            let cause = format!("it holds more than {ARCHIVE_MEMBERS} files; {name} and the rest were left out");
            return Some((self.archives.drain(..).next()?.name, Err(stream::fault(cause))));
        }
        let opened =
            if is_litter(&path) { Ok(None) } else { reader.and_then(|reader| self.open(&name, reader, depth)) };
        Some((name, opened))
    }
}

impl Iterator for Unpacker {
    type Item = Result<Member, Unreadable>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (name, opened) = self.advance()?;
            if let Some(item) = opened.map_err(|error| Unreadable { name, cause: error.to_string() }).transpose() {
                return Some(item);
            }
        }
    }
}

/// What macOS and Windows leave in folders unasked.
pub fn is_litter(path: &str) -> bool {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.starts_with("._") || matches!(file, ".DS_Store" | "Thumbs.db")
}

/// A zip's directory is at its end, so one that comes as a stream is held whole.
fn in_memory(reader: Box<dyn Read>) -> io::Result<Box<dyn Seekable>> {
    let mut bytes = Vec::new();
    let outcome = reader.take(NESTED_ZIP_BYTES + 1).read_to_end(&mut bytes);
    if bytes.len() as u64 > NESTED_ZIP_BYTES {
        let size = NESTED_ZIP_BYTES >> 20;
        return Err(stream::fault(format!(
            "a zip of over {size} MiB is read only from a file of its own; save it first"
        )));
    }
    // A stream that broke off leaves a cut zip, which is reported when its files have been read.
    if outcome.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof) {
        outcome?;
    }
    Ok(Box::new(Cursor::new(bytes)))
}
