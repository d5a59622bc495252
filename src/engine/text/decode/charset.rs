//! Bytes to valid UTF-8 without NULs.

use std::mem;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// A byte that is no UTF-8 is read as Windows-1252, since one job's tools often write both.
    Utf8,
    Utf16Le,
    Utf16Be,
}

pub(super) enum Charset {
    Utf8 {
        /// The start of a character that the last chunk cut.
        held: Vec<u8>,
        /// Windows-1252's characters from 0x80 up.
        fallback: Vec<char>,
    },
    Utf16(encoding_rs::Decoder),
}

impl Charset {
    pub(super) fn new(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Utf8 => {
                let upper: Vec<u8> = (0x80..=0xff).collect();
                let fallback = WINDOWS_1252.decode_without_bom_handling(&upper).0.chars().collect();
                Self::Utf8 { held: Vec::new(), fallback }
            }
            Encoding::Utf16Le => Self::Utf16(UTF_16LE.new_decoder_without_bom_handling()),
            Encoding::Utf16Be => Self::Utf16(UTF_16BE.new_decoder_without_bom_handling()),
        }
    }

    /// How many bytes of input wait for the next chunk.
    pub(super) fn held(&self) -> usize {
        match self {
            Self::Utf8 { held, .. } => held.len(),
            Self::Utf16(_) => 0,
        }
    }

    /// Converts `chunk` in place, and returns whether it was clean UTF-8 already.
    pub(super) fn convert(&mut self, chunk: &mut Vec<u8>, spare: &mut Vec<u8>, last: bool) -> bool {
        let valid = match self {
            Self::Utf8 { held, fallback } => {
                if !held.is_empty() {
                    chunk.splice(..0, held.drain(..));
                }
                if !last {
                    held.extend(chunk.drain(chunk.len() - cut_character(chunk)..));
                }
                mend(chunk, spare, fallback)
            }
            Self::Utf16(decoder) => {
                spare.resize(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default(), 0);
                let (_, _, written, _) = decoder.decode_to_utf8(chunk, spare, last);
                spare.truncate(written);
                mem::swap(chunk, spare);
                false
            }
        };
        let has_nul = memchr::memchr(0, chunk).is_some();
        if has_nul {
            chunk.retain(|&byte| byte != 0);
        }
        valid && !has_nul
    }
}

/// How many bytes at the end of `bytes` start a character and do not finish it.
fn cut_character(bytes: &[u8]) -> usize {
    let lead = bytes.iter().rev().take(3).zip(1..).find(|(byte, _)| byte.leading_ones() != 1);
    lead.filter(|(byte, length)| byte.leading_ones() as usize > *length).map_or(0, |(_, length)| length)
}

/// Replaces each byte that is no UTF-8, and returns whether there was none.
fn mend(chunk: &mut Vec<u8>, spare: &mut Vec<u8>, fallback: &[char]) -> bool {
    let mut valid = encoding_rs::Encoding::utf8_valid_up_to(chunk);
    if valid == chunk.len() {
        return true;
    }
    spare.clear();
    let mut rest = chunk.as_slice();
    while let Some(&byte) = rest.get(valid) {
        spare.extend_from_slice(&rest[..valid]);
        spare.extend_from_slice(fallback[usize::from(byte & 0x7f)].encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[valid + 1..];
        valid = encoding_rs::Encoding::utf8_valid_up_to(rest);
    }
    spare.extend_from_slice(rest);
    mem::swap(chunk, spare);
    false
}
