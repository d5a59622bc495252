//! Classifies 64 bytes at a time: simd128 in the browser, SSE2 or NEON natively.

use wide::{i8x16, u8x16};

pub const BLOCK: usize = 64;
/// Bytes after a block that may be read too, so that its last word can be taken four bytes at a time.
pub const SLACK: usize = 4;

/// One bit for each byte of a block, the first byte lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classes {
    pub newline: u64,
    pub lower: u64,
    pub upper: u64,
    /// Part of a character outside ASCII.
    pub high: u64,
    /// A letter that ends a colour, erase or column sequence: `m`, `K` or `G`.
    pub escape_end: u64,
    /// Equal to the next byte.
    pub repeated: u64,
}

#[inline(always)]
pub fn classify(block: &[u8; BLOCK + SLACK]) -> Classes {
    let mut classes = Classes::default();
    let load = |at: usize| -> i8x16 {
        wide::bytemuck::cast(u8x16::from_array(*block[at..].first_chunk().expect("in the block")))
    };
    for index in 0..BLOCK / 16 {
        let bytes = load(16 * index);
        let bits = |mask: i8x16| u64::from(mask.to_bitmask()) << (16 * index);
        let equal = |byte: u8| bytes.simd_eq(i8x16::splat(byte as i8));
        // Moves the 26 letters to the lowest signed values, so that one comparison tests the range.
        let letters = |first: u8| (bytes + i8x16::splat(0x80u8.wrapping_sub(first) as i8)).simd_lt(i8x16::splat(-102));
        classes.newline |= bits(equal(b'\n'));
        classes.lower |= bits(letters(b'a'));
        classes.upper |= bits(letters(b'A'));
        classes.high |= bits(bytes);
        classes.escape_end |= bits(equal(b'm') | equal(b'K') | equal(b'G'));
        classes.repeated |= bits(bytes.simd_eq(load(16 * index + 1)));
    }
    classes
}
