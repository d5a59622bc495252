//! The files of a tar stream.
//!
//! The `tar` crate parses the headers. Its own iterator borrows the archive, which an owned member cannot do.

use std::io::{self, Read};

use tar::{EntryType, Header, PaxExtensions};

use super::Entry;
use super::stream::{Exact, Shared, explain};

const BLOCK: usize = 512;
const CHECKSUM: std::ops::Range<usize> = 148..156;

/// More than any path or set of attributes needs.
const EXTENSION_BYTES: u64 = 1 << 20;

/// Goes by the checksum, since the oldest format has no magic bytes.
pub(super) fn is_header(head: &[u8]) -> bool {
    head.get(..BLOCK).is_some_and(|block| {
        let byte = |(at, &byte): (usize, &u8)| u32::from(if CHECKSUM.contains(&at) { b' ' } else { byte });
        Header::from_byte_slice(block)
            .cksum()
            .is_ok_and(|stated| stated == block.iter().enumerate().map(byte).sum::<u32>())
    })
}

pub(super) struct Files {
    stream: Shared,
    /// Where the next header starts.
    next: u64,
}

impl Files {
    pub(super) fn new(stream: Shared) -> Self {
        Self { stream, next: 0 }
    }

    fn section(&self, bytes: u64) -> impl Read + use<> {
        Exact { format: "tar", reader: self.stream.clone().take(bytes) }
    }

    fn extension(&self, size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.section(size.min(EXTENSION_BYTES)).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn next_file(&mut self) -> io::Result<Option<Entry>> {
        let (mut long_path, mut long_size) = (None, None);
        loop {
            io::copy(&mut self.section(self.next - self.stream.position()), &mut io::sink())?;
            let mut block = [0; BLOCK];
            self.stream.read_exact(&mut block)?;
            if block == [0; BLOCK] {
                // Reading on to the end lets a compressed stream verify its checksum.
                return io::copy(&mut self.stream, &mut io::sink()).map(|_| None);
            }
            if !is_header(&block) {
                return Err(io::Error::other("a header has a wrong checksum"));
            }
            let header = Header::from_byte_slice(&block);
            let size = long_size.take().map_or_else(|| header.entry_size(), Ok)?;
            let padded = size.checked_next_multiple_of(BLOCK as u64).unwrap_or(u64::MAX);
            self.next = self.stream.position().saturating_add(padded);
            match header.entry_type() {
                EntryType::GNULongName => long_path = Some(self.extension(size)?),
                EntryType::GNULongLink => {}
                EntryType::XHeader => {
                    for field in PaxExtensions::new(&self.extension(size)?).flatten() {
                        match field.key_bytes() {
                            b"path" => long_path = Some(field.value_bytes().to_vec()),
                            b"size" => long_size = field.value().ok().and_then(|size| size.parse().ok()),
                            _ => {}
                        }
                    }
                }
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    let path = long_path.unwrap_or_else(|| header.path_bytes().into_owned());
                    let path = String::from_utf8_lossy(&path).trim_end_matches('\0').to_owned();
                    return Ok(Some((path, Ok(Box::new(self.section(size))))));
                }
                _ => long_path = None,
            }
        }
    }
}

impl Iterator for Files {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        // The member that met the end has told of it.
        if self.stream.is_spent() {
            return None;
        }
        self.next_file().map_err(|error| explain("tar", error)).transpose()
    }
}
