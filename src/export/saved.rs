//! A file that Faultline opens again with everything in it: the report, the view and the logs' text, all masked.
//!
//! It is gzip around a line that names the format, and then sections: `log INDEX LENGTH` or `report LENGTH` on a line,
//! and that many bytes. A log takes many sections, so that neither side holds it whole.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};

use crate::engine::redact::Redactor;
use crate::engine::text::Line;
use crate::limits::{ARCHIVE_MEMBERS, SAVED_REPORT_BYTES, SAVED_SECTION_BYTES};
use crate::link;
use crate::report::{Mask, Masking, Shared};

/// The first line, before its version. It is gzip's comment too, which tells the file without unpacking it.
const NAME: &str = "Faultline saved report";
const VERSION: u32 = 1;
const GZIP_HEADER_BYTES: usize = 10;

pub const EXTENSION: &str = "faultline";

/// How much of a file [`is_saved`] needs.
pub const SIGNATURE_BYTES: usize = GZIP_HEADER_BYTES + NAME.len();

/// Whether a file that starts so is a saved report.
pub fn is_saved(start: &[u8]) -> bool {
    start.starts_with(&[0x1f, 0x8b]) && start.get(GZIP_HEADER_BYTES..SIGNATURE_BYTES) == Some(NAME.as_bytes())
}

pub struct Writer<W: Write> {
    out: GzEncoder<W>,
    shared: Shared,
    redactor: Redactor,
    /// The log that `pending` belongs to.
    log: Option<usize>,
    pending: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, shared: Shared, masking: &Masking) -> io::Result<Self> {
        Self::masked_by(out, shared, Redactor::new(masking))
    }

    /// With a `redactor` that has read the logs already, a secret is masked before the line that names it too.
    pub(crate) fn masked_by(out: W, mut shared: Shared, mut redactor: Redactor) -> io::Result<Self> {
        let mut out = GzBuilder::new().comment(NAME).write(out, Compression::new(3));
        writeln!(out, "{NAME} {VERSION}")?;
        super::mask::learn(&mut shared, &mut redactor);
        Ok(Self { out, shared, redactor, log: None, pending: Vec::new() })
    }

    /// Adds the next of the decoded text of the log with this index. One log's text comes all together.
    pub fn push(&mut self, log: usize, text: &[u8]) -> io::Result<()> {
        if self.log != Some(log) {
            self.write_text(self.pending.len())?;
            self.log = Some(log);
        }
        for part in text.chunks(SAVED_SECTION_BYTES / 4) {
            self.pending.extend_from_slice(part);
            if self.pending.len() >= SAVED_SECTION_BYTES / 4 {
                // An endless line is split between words if it can be, so that no secret is.
                let last = |byte| memchr::memrchr(byte, &self.pending).map(|at| at + 1);
                self.write_text(last(b'\n').or(last(b' ')).unwrap_or(self.pending.len()))?;
            }
        }
        Ok(())
    }

    /// The output so far, which the caller may drain.
    pub fn output(&mut self) -> &mut W {
        self.out.get_mut()
    }

    /// Writes the report last, so that it is masked with all that the logs gave away.
    pub fn finish(mut self) -> io::Result<(W, Vec<Mask>)> {
        self.write_text(self.pending.len())?;
        let report = link::to_bytes(&super::mask(self.shared, &mut self.redactor));
        writeln!(self.out, "report {}", report.len())?;
        self.out.write_all(&report)?;
        Ok((self.out.finish()?, self.redactor.take_masks()))
    }

    fn write_text(&mut self, end: usize) -> io::Result<()> {
        let Some(log) = self.log else { return Ok(()) };
        let mut masked = Vec::with_capacity(end);
        for line in self.pending[..end].split_inclusive(|&byte| byte == b'\n') {
            let text = line.strip_suffix(b"\n").unwrap_or(line);
            masked.extend_from_slice(&mask_line(&mut self.redactor, text));
            masked.extend_from_slice(&line[text.len()..]);
        }
        self.pending.drain(..end);
        for section in masked.chunks(SAVED_SECTION_BYTES) {
            writeln!(self.out, "log {log} {}", section.len())?;
            self.out.write_all(section)?;
        }
        Ok(())
    }
}

/// A line with something to mask loses its colour: an escape could split a secret, or an overwrite hide one.
fn mask_line<'a>(redactor: &mut Redactor, raw: &'a [u8]) -> Cow<'a, [u8]> {
    let line = Line::new(raw);
    let visible = line.visible();
    // Some rules ask what a line starts with, so its prefix is masked apart.
    let (prefix, text) = visible.split_at(line.prefix().len());
    let masked = match (redactor.finds_any(prefix), redactor.redact(text)) {
        (false, Cow::Borrowed(_)) => Cow::Borrowed(visible),
        (_, text) => Cow::Owned(redactor.redact(prefix).into_owned() + &text),
    };
    let hides_text = visible.len() + 1 < raw.len();
    if masked == visible && !(hides_text && redactor.finds_any(&String::from_utf8_lossy(raw))) {
        return Cow::Borrowed(raw);
    }
    redactor.learn(text);
    Cow::Owned(masked.into_owned().into_bytes())
}

/// Why a saved file cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this saved report is cut short or damaged; ask the sender for it again")]
    Damaged,
    #[error(
        "this report was saved by a newer version of Faultline (format {0}); reload the page or update the command"
    )]
    Newer(u32),
    #[error("this saved report unpacks to more than Faultline opens")]
    TooLarge,
}

pub enum Section {
    /// The next of the text of the log with this index.
    Text(usize, Vec<u8>),
    /// The last section.
    Report(Box<Shared>),
}

pub struct Reader<R: Read>(BufReader<GzDecoder<R>>);

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self, Error> {
        let mut reader = Self(BufReader::new(GzDecoder::new(input)));
        match reader.heading()?.strip_prefix(NAME).and_then(|version| version.trim().parse().ok()) {
            Some(VERSION) => Ok(reader),
            Some(version) if version > VERSION => Err(Error::Newer(version)),
            _ => Err(Error::Damaged),
        }
    }

    pub fn section(&mut self) -> Result<Section, Error> {
        let heading = self.heading()?;
        let number = |text: &str| text.parse::<usize>().map_err(|_| Error::Damaged);
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["log", index, length] if number(index)? < ARCHIVE_MEMBERS => {
                Ok(Section::Text(number(index)?, self.bytes(number(length)?, SAVED_SECTION_BYTES)?))
            }
            ["report", length] => {
                let bytes = self.bytes(number(length)?, SAVED_REPORT_BYTES)?;
                // Reading past the end makes gzip compare its checksum.
                if !matches!(self.0.fill_buf(), Ok([])) {
                    return Err(Error::Damaged);
                }
                match link::from_bytes(&bytes, 2 * SAVED_REPORT_BYTES) {
                    Ok(shared) => Ok(Section::Report(Box::new(shared))),
                    Err(link::Error::TooLarge) => Err(Error::TooLarge),
                    Err(_) => Err(Error::Damaged),
                }
            }
            _ => Err(Error::Damaged),
        }
    }

    fn heading(&mut self) -> Result<String, Error> {
        let mut line = String::new();
        self.0.by_ref().take(64).read_line(&mut line).map_err(|_| Error::Damaged)?;
        line.strip_suffix('\n').map(str::to_owned).ok_or(Error::Damaged)
    }

    fn bytes(&mut self, length: usize, most: usize) -> Result<Vec<u8>, Error> {
        if length > most {
            return Err(Error::TooLarge);
        }
        let mut bytes = Vec::new();
        match self.0.by_ref().take(length as u64).read_to_end(&mut bytes) {
            Ok(read) if read == length => Ok(bytes),
            _ => Err(Error::Damaged),
        }
    }
}
