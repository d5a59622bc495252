//! Bytes to valid UTF-8 without NULs.
//!
//! `encoding_rs` validates and converts. Its `Decoder` is not used, as it would bring every legacy table into the worker.

use std::mem;

/// Where Windows-1252 differs from Latin-1: from 0x80 on.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{fffd}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{fffd}', 'Ž', '\u{fffd}', '\u{fffd}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{fffd}', 'ž', 'Ÿ',
];

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// A byte that is no UTF-8 is read as Windows-1252, since one job's tools often write both.
    Utf8,
    Utf16Le,
    Utf16Be,
}

pub(super) struct Charset {
    encoding: Encoding,
    /// The start of a character that the last chunk cut.
    held: Vec<u8>,
}

impl Charset {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self { encoding, held: Vec::new() }
    }

    /// How many bytes of input wait for the next chunk.
    pub(super) fn held(&self) -> usize {
        self.held.len()
    }

    /// Converts `chunk` in place, and returns whether it was clean UTF-8 already.
    pub(super) fn convert(&mut self, chunk: &mut Vec<u8>, spare: &mut Vec<u8>, last: bool) -> bool {
        if !self.held.is_empty() {
            chunk.splice(..0, self.held.drain(..));
        }
        let valid = if let Encoding::Utf8 = self.encoding {
            let cut = if last { 0 } else { cut_character(chunk) };
            self.held.extend(chunk.drain(chunk.len() - cut..));
            mend(chunk, spare)
        } else {
            self.convert_utf16(chunk, last);
            false
        };
        let has_nul = memchr::memchr(0, chunk).is_some();
        if has_nul {
            drop_nuls(chunk, spare);
        }
        valid && !has_nul
    }

    fn convert_utf16(&mut self, chunk: &mut Vec<u8>, last: bool) {
        let mut units: Vec<u16> = chunk.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        if let Encoding::Utf16Be = self.encoding {
            units.iter_mut().for_each(|unit| *unit = unit.swap_bytes());
        }
        // The first of a surrogate pair waits for the second.
        units.pop_if(|unit| !last && (0xd800..0xdc00).contains(unit));
        self.held.extend_from_slice(&chunk[units.len() * 2..]);
        chunk.resize(units.len() * 3, 0);
        let written = encoding_rs::mem::convert_utf16_to_utf8(&units, chunk);
        chunk.truncate(written);
    }
}

fn drop_nuls(chunk: &mut Vec<u8>, spare: &mut Vec<u8>) {
    spare.clear();
    let mut rest = chunk.as_slice();
    while let Some(start) = memchr::memchr(0, rest) {
        spare.extend_from_slice(&rest[..start]);
        rest = &rest[start..];
        while let Some(after) = rest.strip_prefix(&[0; 16]).or_else(|| rest.strip_prefix(&[0])) {
            rest = after;
        }
    }
    spare.extend_from_slice(rest);
    mem::swap(chunk, spare);
}

/// How many bytes at the end of `bytes` start a character and do not finish it.
fn cut_character(bytes: &[u8]) -> usize {
    let lead = bytes.iter().rev().take(3).zip(1..).find(|(byte, _)| byte.leading_ones() != 1);
    lead.filter(|(byte, length)| byte.leading_ones() as usize > *length).map_or(0, |(_, length)| length)
}

/// Replaces each byte that is no UTF-8, and returns whether there was none.
fn mend(chunk: &mut Vec<u8>, spare: &mut Vec<u8>) -> bool {
    let mut valid = encoding_rs::Encoding::utf8_valid_up_to(chunk);
    if valid == chunk.len() {
        return true;
    }
    spare.clear();
    let mut rest = chunk.as_slice();
    while let Some(&byte) = rest.get(valid) {
        spare.extend_from_slice(&rest[..valid]);
        let character = WINDOWS_1252.get(usize::from(byte & 0x7f)).copied().unwrap_or(char::from(byte));
        spare.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[valid + 1..];
        valid = encoding_rs::Encoding::utf8_valid_up_to(rest);
    }
    spare.extend_from_slice(rest);
    mem::swap(chunk, spare);
    false
}
