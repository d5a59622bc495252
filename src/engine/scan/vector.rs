//! Classifies 64 bytes at a time: with simd128 in the browser, and natively with the widest vectors that there are.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

pub const BLOCK: usize = 64;
/// Bytes after a block that may be read too, so that its last word can be taken four bytes at a time.
pub const SLACK: usize = 4;

/// One bit for each byte of a block, the first byte lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classes {
    pub newline: u64,
    pub escape: u64,
    /// Also each byte of a character outside ASCII.
    pub letter: u64,
    /// Of an ASCII letter, that it is a capital.
    pub capital: u64,
    /// A letter that ends a colour, erase or column sequence: `m`, `K` or `G`.
    pub escape_end: u64,
    /// Equal to the next byte.
    pub repeated: u64,
}

#[inline(always)]
pub fn classify<S: Simd>(simd: S, block: &[u8; BLOCK + SLACK]) -> Classes {
    let (bytes, next) = (u8x64::from_slice(simd, &block[..BLOCK]), u8x64::from_slice(simd, &block[1..=BLOCK]));
    Classes {
        newline: bytes.simd_eq(b'\n').to_bitmask(),
        escape: bytes.simd_eq(0x1b).to_bitmask(),
        letter: (((bytes | 0x20) - b'a').simd_le(25) | bytes.simd_ge(0x80)).to_bitmask(),
        capital: (bytes - b'A').simd_le(25).to_bitmask(),
        escape_end: (bytes.simd_eq(b'm') | bytes.simd_eq(b'K') | bytes.simd_eq(b'G')).to_bitmask(),
        repeated: bytes.simd_eq(next).to_bitmask(),
    }
}
