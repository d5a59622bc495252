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

// The worker is built for size, where only what is marked so is inlined. Hence no closures or iterators here.
#[inline(always)]
pub fn classify(block: &[u8; BLOCK + SLACK]) -> Classes {
    let mut classes = Classes::default();
    classify_lane::<0>(block, &mut classes);
    classify_lane::<16>(block, &mut classes);
    classify_lane::<32>(block, &mut classes);
    classify_lane::<48>(block, &mut classes);
    classes
}

#[inline(always)]
fn classify_lane<const AT: usize>(block: &[u8; BLOCK + SLACK], classes: &mut Classes) {
    let bytes = load(block, AT);
    classes.newline |= bits(equal(bytes, b'\n')) << AT;
    classes.lower |= bits(letters(bytes, b'a')) << AT;
    classes.upper |= bits(letters(bytes, b'A')) << AT;
    classes.high |= bits(bytes) << AT;
    classes.escape_end |= bits(equal(bytes, b'm') | equal(bytes, b'K') | equal(bytes, b'G')) << AT;
    classes.repeated |= bits(bytes.simd_eq(load(block, AT + 1))) << AT;
}

#[inline(always)]
fn load(block: &[u8], at: usize) -> i8x16 {
    wide::bytemuck::cast(u8x16::from_array(*block.split_at(at).1.first_chunk().expect("in the block")))
}

#[inline(always)]
fn bits(mask: i8x16) -> u64 {
    u64::from(mask.to_bitmask())
}

#[inline(always)]
fn equal(bytes: i8x16, byte: u8) -> i8x16 {
    bytes.simd_eq(i8x16::splat(byte as i8))
}

/// Moves the 26 letters from `first` to the lowest signed values, so that one comparison tests the range.
#[inline(always)]
fn letters(bytes: i8x16, first: u8) -> i8x16 {
    (bytes + i8x16::splat(0x80u8.wrapping_sub(first) as i8)).simd_lt(i8x16::splat(i8::MIN + 26))
}
