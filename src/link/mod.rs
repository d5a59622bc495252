//! The permalink's codec: `PAGE#report=VERSION.LENGTH.PAYLOAD` and a checksum. `docs/link-format.md` specifies it.

mod base;
mod fields;
mod validate;
mod wire;

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::bufread::ZlibDecoder;
use flate2::{Compress, Compression, Crc, Decompress, FlushCompress, Status};

use crate::limits::{LINK_DECODED_BYTES, LINK_MEMORY_BYTES};
use crate::report::Shared;
pub use base::{Base, BaseError};

const MARK: &str = "report=";
const VERSION: u32 = 1;
const CHECKSUM_CHARS: usize = 8;

/// Text that logs often hold, which a link need not spell out. Links of version 1 need it exactly as it is.
const DICTIONARY: &[u8] = include_bytes!("dictionary-1.txt");

/// Why a link cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("This is not a Faultline link")]
    NotALink,
    #[error("This link is cut short{}", match .missing {
        Some(1) => ": 1 character is missing".to_owned(),
        Some(count) => format!(": {count} characters are missing"),
        None => String::new(),
    })]
    Cut { missing: Option<usize> },
    #[error("This link is damaged: it was altered after it was made")]
    Altered,
    #[error("This link is from a newer version of Faultline (link format {0})")]
    Newer(u32),
    #[error("This link unpacks to more than any link that Faultline makes")]
    TooLarge,
}

impl Error {
    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::NotALink => "A Faultline link has #report= in it.",
            Self::Cut { .. } => "Copy the whole link from where it was posted, or ask the sender for it again.",
            Self::Altered => "Copy it again from where it was posted, or ask the sender for a new one.",
            Self::Newer(_) => "Reload the page or update the command, or open the link at its own address.",
            Self::TooLarge => "Ask the sender for a new link, or for a saved file.",
        }
    }
}

/// Whether `text` is one link, whole or damaged, and not a log or a thread that holds one.
pub fn is_link(text: &str) -> bool {
    fragment(text).is_some()
}

/// The link that opens `shared` on the page at `base`. It masks nothing and leaves nothing out: see [`crate::export`].
pub fn encode(shared: &Shared, base: &Base) -> String {
    let payload = URL_SAFE_NO_PAD.encode(deflate(&to_bytes(shared)));
    let checked = format!("{VERSION}.{}.{payload}", payload.len());
    format!("{base}#{MARK}{checked}{}", checksum(&checked))
}

/// What a link holds. Any page's address may stand before the `#`.
pub fn decode(link: &str) -> Result<Shared, Error> {
    // Mail programs wrap long lines.
    let text: String = fragment(link).ok_or(Error::NotALink)?.split_ascii_whitespace().collect();
    let (version, rest) = leading_number(&text)?;
    if version > VERSION {
        return Err(Error::Newer(version));
    }
    let (length, rest) = leading_number(rest)?;
    // A sentence's punctuation clings to a link's end, as does the ellipsis of a program that shortened it.
    let rest = rest.trim_end_matches(|last: char| !last.is_ascii_alphanumeric() && last != '-' && last != '_');
    let length = length as usize;
    if let Some(missing @ 1..) = length.saturating_add(CHECKSUM_CHARS).checked_sub(rest.len()) {
        return Err(Error::Cut { missing: Some(missing) });
    }
    let (payload, stated) = rest.split_at_checked(length).ok_or(Error::Altered)?;
    if version != VERSION || stated != checksum(&format!("{version}.{length}.{payload}")) {
        return Err(Error::Altered);
    }
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| Error::Altered)?;
    from_bytes(&inflate(&packed)?, LINK_MEMORY_BYTES)
}

/// The fields of `shared`, before compression.
pub(crate) fn to_bytes(shared: &Shared) -> Vec<u8> {
    wire::write(shared)
}

/// Reads what [`to_bytes`] wrote, into lists of at most `memory` bytes.
pub(crate) fn from_bytes(bytes: &[u8], memory: usize) -> Result<Shared, Error> {
    validate::validate(wire::read(bytes, memory)?)
}

/// Calls `visit` with every text that a link would hold, but for fingerprints and digests.
#[cfg(feature = "engine")]
#[expect(private_bounds, reason = "callers pass the types of a report, and need not know how they are written")]
pub(crate) fn each_text(record: &mut impl wire::Record, mut visit: impl FnMut(&mut String)) {
    wire::Record::each_text(record, &mut visit);
}

/// What follows the mark.
fn fragment(text: &str) -> Option<&str> {
    let (page, fragment) = text.trim().split_once('#')?;
    let rest = fragment.strip_prefix(MARK).or_else(|| fragment.strip_prefix("report%3D"))?;
    let is_alone = !page.contains(char::is_whitespace) && rest.lines().all(|line| !line.trim().contains(' '));
    let is_versioned = rest.split('.').next().is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit()));
    (is_alone && is_versioned).then_some(rest)
}

/// The number before the first dot, and what follows the dot.
fn leading_number(text: &str) -> Result<(u32, &str), Error> {
    match text.split_once('.') {
        Some((number, rest)) => Ok((number.parse().map_err(|_| Error::Altered)?, rest)),
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => Err(Error::Cut { missing: None }),
        None => Err(Error::Altered),
    }
}

fn checksum(text: &str) -> String {
    let mut crc = Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}", crc.sum())
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut deflater = Compress::new(Compression::best(), false);
    deflater.set_dictionary(DICTIONARY).expect("a new stream takes a dictionary");
    // Deflate adds five bytes to each block that it cannot shrink.
    let mut packed = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 64);
    let status = deflater.compress_vec(bytes, &mut packed, FlushCompress::Finish);
    assert!(matches!(status, Ok(Status::StreamEnd)), "the buffer holds the worst case");
    packed
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>, Error> {
    let mut inflater = Decompress::new(false);
    inflater.set_dictionary(DICTIONARY).expect("a new stream takes a dictionary");
    let mut bytes = Vec::new();
    ZlibDecoder::new_with_decompress(packed, inflater)
        .take(LINK_DECODED_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| Error::Altered)?;
    if bytes.len() > LINK_DECODED_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
