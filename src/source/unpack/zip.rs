//! The files of a zip archive: by its directory, or from header to header if a cut has taken the directory.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use flate2::Crc;
use flate2::bufread::DeflateDecoder;
use rawzip::ZipArchive;

use super::budget::Budget;
use super::codec::Codec;
use super::stream::{Exact, buffered, cut_short, explain, fault};
use super::{Entries, Joined, Seekable, arrange};
use crate::limits::ARCHIVE_MEMBERS;

const STORED: u16 = 0;
const DEFLATED: u16 = 8;
const BZIP2: u16 = 12;
const ZSTD: u16 = 93;
const XZ: u16 = 95;

const ENCRYPTED: u16 = 1;
/// The sizes follow the data, as in an archive that was written to a pipe or a socket.
const SIZES_FOLLOW: u16 = 1 << 3;

/// A cursor of its own into the one file.
#[derive(Clone)]
struct Cursor {
    file: Rc<RefCell<Box<dyn Seekable>>>,
    at: u64,
}

/// A file as the directory lists it.
#[derive(Clone)]
struct Listed {
    path: String,
    header_at: u64,
    packed: u64,
    size: u64,
    crc: Option<u32>,
}

/// The header before a file's data.
struct Header {
    flags: u16,
    method: u16,
    packed: u32,
    path: String,
    data: Cursor,
}

pub(super) fn entries(file: Box<dyn Seekable>, budget: &Budget) -> Entries {
    let (file, budget) = (Cursor { file: Rc::new(RefCell::new(file)), at: 0 }, budget.clone());
    let (files, ending) = match directory(file.clone()) {
        Some(files) => (files, None),
        None => (salvage(&file, &budget), Some(Err(cut_short("zip")))),
    };
    let logs = arrange(files.into_iter().map(|file| (file.path.clone(), file)).collect());
    let entries = logs.into_iter().map(move |(path, parts)| Ok((path, open_all(&file, parts, &budget))));
    Box::new(entries.chain(ending))
}

fn directory(file: Cursor) -> Option<Vec<Listed>> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(file, &mut buffer).ok()?;
    let (mut entries, mut files, mut start) = (archive.entries(&mut buffer), Vec::new(), archive.directory_offset());
    while let Some(entry) = entries.next_entry().ok()? {
        start = start.min(entry.local_header_offset());
        if !entry.is_dir() && !entry.mode().is_symlink() {
            files.push(Listed {
                path: String::from_utf8_lossy(entry.file_path().as_ref()).replace('\\', "/"),
                header_at: entry.local_header_offset(),
                packed: entry.compressed_size_hint(),
                size: entry.uncompressed_size_hint(),
                crc: Some(entry.crc32()),
            });
        }
    }
    // In a cut archive, the last directory to be found may be that of a zip stored inside it.
    (start == 0).then_some(files)
}

/// Lists the files of an archive that has no directory.
fn salvage(file: &Cursor, budget: &Budget) -> Vec<Listed> {
    let (mut files, mut next) = (Vec::new(), Some(0));
    while let Some(header_at) = next.filter(|_| files.len() <= ARCHIVE_MEMBERS) {
        let Ok(header) = Header::read(file.at(header_at)) else { break };
        let packed = header.measure(budget);
        next = packed.and_then(|packed| header_after(file.at(header.data.at + packed)));
        if !header.path.ends_with('/') {
            files.push(Listed { path: header.path, header_at, packed: packed.unwrap_or(u64::MAX), size: 0, crc: None });
        }
    }
    files
}

/// Steps over the sizes that may follow a file's data, which take 12 to 24 bytes.
fn header_after(data_end: Cursor) -> Option<u64> {
    let (at, mut bytes) = (data_end.at, Vec::new());
    data_end.take(28).read_to_end(&mut bytes).ok()?;
    memchr::memmem::find(&bytes, b"PK\x03\x04").map(|gap| at + gap as u64)
}

fn open_all(file: &Cursor, parts: Vec<Listed>, budget: &Budget) -> io::Result<Box<dyn Read>> {
    // A stated size may lie, so the bytes are counted too. An honest one is refused before any work.
    budget.afford(parts.iter().fold(0, |total, part| part.size.saturating_add(total)))?;
    let file = file.clone();
    let parts = parts.into_iter().map(move |part| open(&file, &part).map_err(|error| explain("zip", error)));
    Ok(Box::new(budget.spend(Joined::new(parts))))
}

fn open(file: &Cursor, listed: &Listed) -> io::Result<Box<dyn Read>> {
    let header = Header::read(file.at(listed.header_at))?;
    if header.flags & ENCRYPTED != 0 {
        return Err(fault("it is encrypted; unpack it with its password first"));
    }
    let data = Box::new(Exact { format: "zip", reader: header.data.take(listed.packed) });
    let reader = match header.method {
        STORED => data as Box<dyn Read>,
        DEFLATED => Box::new(DeflateDecoder::new(buffered(data))),
        BZIP2 => Codec::Bzip2.open(data),
        ZSTD => Codec::Zstd.open(data),
        XZ => Codec::Xz.open(data),
        method => return Err(fault(format!("it uses zip method {method}, which Faultline lacks; unpack it first"))),
    };
    Ok(Box::new(Checked { reader, crc: Crc::new(), stated: listed.crc }))
}

impl Header {
    fn read(mut file: Cursor) -> io::Result<Self> {
        let mut fixed = [0; 30];
        file.read_exact(&mut fixed)?;
        if !fixed.starts_with(b"PK\x03\x04") {
            return Err(io::Error::other("a file's header is missing"));
        }
        let field = |at: usize| u16::from_le_bytes([fixed[at], fixed[at + 1]]);
        let mut path = vec![0; field(26).into()];
        file.read_exact(&mut path)?;
        Ok(Self {
            flags: field(6),
            method: field(8),
            packed: u32::from(field(18)) | u32::from(field(20)) << 16,
            path: String::from_utf8_lossy(&path).replace('\\', "/"),
            data: file.at(file.at + u64::from(field(28))),
        })
    }

    /// The length of the data, if it can be told.
    fn measure(&self, budget: &Budget) -> Option<u64> {
        if (self.flags & SIZES_FOLLOW == 0 && self.packed != u32::MAX) || self.path.ends_with('/') {
            return Some(self.packed.into());
        }
        let mut inflater = (self.method == DEFLATED).then(|| DeflateDecoder::new(buffered(self.data.clone())))?;
        io::copy(&mut budget.spend(&mut inflater), &mut io::sink()).ok()?;
        Some(inflater.total_in())
    }
}

struct Checked {
    reader: Box<dyn Read>,
    crc: Crc,
    stated: Option<u32>,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer).map_err(|error| explain("zip", error))?;
        self.crc.update(&buffer[..count]);
        if count == 0 && self.stated.is_some_and(|stated| stated != self.crc.sum()) {
            return Err(explain("zip", io::Error::other("wrong checksum")));
        }
        Ok(count)
    }
}

impl Cursor {
    fn at(&self, at: u64) -> Self {
        Self { file: Rc::clone(&self.file), at }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.at))?;
        file.read(buffer).inspect(|&count| self.at += count as u64)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.at))?;
        file.seek(to).inspect(|&at| self.at = at)
    }
}
