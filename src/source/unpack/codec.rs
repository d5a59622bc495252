//! gzip, zstd, xz and bzip2, each with any number of streams back to back.

use std::cell::RefCell;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use flate2::bufread::GzDecoder;
use lzma_rust2::{Action, Status, XzStream};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::stream::{buffered, cut_short, explain, fault};
use crate::limits::WINDOW_BYTES;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Codec {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => {
                Some(Self::Bzip2)
            }
            _ => None,
        }
    }

    pub(super) fn open(self, packed: Box<dyn Read>) -> Box<dyn Read> {
        let end = Rc::default();
        let packed = buffered(Watched { reader: packed, end: Rc::clone(&end) });
        let (format, reader): (_, Box<dyn Read>) = match self {
            Self::Gzip => ("gzip", Box::new(Gzip(Some(GzDecoder::new(packed))))),
            Self::Zstd => ("zstd", Box::new(Zstd::new(packed))),
            Self::Xz => ("xz", Box::new(Xz::new(packed))),
            Self::Bzip2 => ("bzip2", Box::new(bzip2::bufread::MultiBzDecoder::new(packed))),
        };
        Box::new(Explained { format, reader, end })
    }
}

/// How the packed stream ended, once it has. The decoders' own errors do not tell a cut from damage.
type End = Rc<RefCell<Option<io::Result<()>>>>;

struct Watched {
    reader: Box<dyn Read>,
    end: End,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.end.borrow().is_some() {
            return Ok(0);
        }
        match self.reader.read(buffer) {
            Ok(count @ 1..) => Ok(count),
            end => {
                self.end.replace(Some(end.map(drop)));
                Ok(0)
            }
        }
    }
}

struct Explained {
    format: &'static str,
    reader: Box<dyn Read>,
    end: End,
}

impl Read for Explained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let error = match self.reader.read(buffer) {
            Ok(count @ 1..) => return Ok(count),
            outcome => outcome.err(),
        };
        self.reader = Box::new(io::empty());
        match (self.end.take(), error) {
            (Some(Err(outer)), _) => Err(outer),
            (_, None) => Ok(0),
            (_, Some(error)) if error.kind() == io::ErrorKind::OutOfMemory => Err(window_too_large(self.format)),
            (Some(Ok(())), Some(_)) => Err(cut_short(self.format)),
            (None, Some(error)) => Err(explain(self.format, error)),
        }
    }
}

fn window_too_large(format: &str) -> io::Error {
    let mib = WINDOW_BYTES >> 20;
    fault(format!("the {format} data needs more than {mib} MiB of memory to unpack; unpack it first"))
}

/// Reads member after member, and like `gzip` ignores the padding that tapes and uploaders add after the last.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            let goes_on = member.get_mut().fill_buf()?.first() == Some(&0x1f);
            self.0 = self.0.take().filter(|_| goes_on).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// The crate's own reader wants each chunk whole, and so would lose up to 2 MiB of text before a cut.
struct Xz<R> {
    packed: R,
    stream: Option<XzStream>,
}

impl<R> Xz<R> {
    fn new(packed: R) -> Self {
        // The decoder needs a little memory besides the window.
        Self { packed, stream: Some(XzStream::new_mem_limit(true, (WINDOW_BYTES >> 10) + 1024)) }
    }
}

impl<R: BufRead> Read for Xz<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(stream) = self.stream.as_mut().filter(|_| !buffer.is_empty()) {
            let input = self.packed.fill_buf()?;
            let step = stream.process(input, buffer, if input.is_empty() { Action::Finish } else { Action::Run })?;
            self.packed.consume(step.bytes_consumed);
            self.stream.take_if(|_| step.status == Status::StreamEnd);
            if step.bytes_produced > 0 {
                return Ok(step.bytes_produced);
            }
        }
        Ok(0)
    }
}

struct Zstd<R> {
    packed: R,
    frame: FrameDecoder,
    /// Raised once the blocks before it have been handed out.
    error: Option<io::Error>,
}

/// The header of a block that is raw, empty and the last, then room for a checksum.
const ZSTD_ENDING: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

impl<R: BufRead> Zstd<R> {
    fn new(packed: R) -> Self {
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(WINDOW_BYTES.into());
        Self { packed, frame, error: None }
    }

    fn next_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink()).map(drop)
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Err(io::ErrorKind::OutOfMemory.into()),
            outcome => outcome.map_err(io::Error::other),
        }
    }

    fn checksum_differs(&self) -> bool {
        self.frame.get_checksum_from_data().is_some_and(|stated| Some(stated) != self.frame.get_calculated_checksum())
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if let Some(error) = self.error.take() {
                return Err(error);
            } else if !self.frame.is_finished() {
                if let Err(error) = self.frame.decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1)) {
                    // The decoder holds a window of text back until its frame ends, so end it.
                    let _ = self.frame.decode_blocks(ZSTD_ENDING.as_slice(), BlockDecodingStrategy::All);
                    self.error = Some(io::Error::other(error));
                }
            } else if self.checksum_differs() {
                return Err(io::Error::other("wrong checksum"));
            } else if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.next_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}
