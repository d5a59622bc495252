//! Finds where landmarks may stand in a text, a vector of places at a time.
//!
//! Landmarks are spread over eight lanes, a bit each. For each of the first three bytes, two tables give the lanes that
//! allow its low half and its high half. A place passes if some lane allows all six, and a filter of hashes agrees.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::landmark::SHORTEST;

/// Places that one call looks at.
pub(super) const PLACES: usize = 64;
const HASH_BITS: u32 = 13;
const CASE: u32 = 0x2020_2020;

pub(super) struct Sieve {
    level: Level,
    halves: [[[u8; 16]; 2]; SHORTEST],
    /// One bit for each hash.
    filter: [u32; 1 << (HASH_BITS - 5)],
}

/// Of the first three bytes.
#[inline(always)]
pub(super) fn hash(bytes: u32) -> usize {
    ((bytes << 8).wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

/// The four bytes at `at`, in a landmark's form.
#[inline(always)]
pub(super) fn bytes_at(text: &[u8], at: usize) -> u32 {
    match *text.split_at(if at < text.len() { at } else { text.len() }).1 {
        [a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) | CASE,
        [a, b, c] => u32::from_le_bytes([a, b, c, 0]) | CASE >> 8,
        _ => 0,
    }
}

impl Sieve {
    pub fn new(landmarks: impl Iterator<Item = u32>) -> Self {
        let mut sieve = Self { level: Level::new(), halves: [[[0; _]; _]; _], filter: [0; _] };
        // Neighbours in the alphabet share a lane, as they let the fewest strangers through.
        let mut starts: Vec<u32> = landmarks.map(|bytes| bytes.swap_bytes() & !0xff).collect();
        starts.sort_unstable();
        starts.dedup();
        for (index, start) in starts.iter().enumerate() {
            let lane = 1 << (8 * index / starts.len());
            for ([low, high], byte) in sieve.halves.iter_mut().zip(start.to_be_bytes()) {
                low[usize::from(byte % 16)] |= lane;
                high[usize::from(byte / 16)] |= lane;
                high[usize::from(byte / 16) ^ 2] |= lane;
            }
            let hash = hash(start.swap_bytes());
            sieve.filter[hash / 32] |= 1 << (hash % 32);
        }
        sieve
    }

    /// One bit for each of the places from `start` on, set where a landmark may start.
    #[inline(always)]
    pub fn sift(&self, text: &[u8], start: usize) -> u64 {
        let mut passed = dispatch!(self.level, simd => self.sift_halves(simd, text, start));
        let mut hits = 0;
        while passed != 0 {
            let at = passed.trailing_zeros();
            let hash = hash(bytes_at(text, start + at as usize));
            hits |= u64::from(self.filter[hash / 32] >> (hash % 32) & 1) << at;
            passed &= passed - 1;
        }
        hits
    }

    #[inline(always)]
    fn sift_halves<S: Simd>(&self, simd: S, text: &[u8], start: usize) -> u64 {
        let width = S::u8s::LEN + SHORTEST - 1;
        let mut padded;
        let text = if text.len() < width {
            padded = [0; PLACES + SHORTEST];
            padded.split_at_mut(text.len()).0.copy_from_slice(text);
            padded.split_at(width).0
        } else {
            text
        };
        let (mut passed, mut done) = (0, 0);
        while done < PLACES && start + done + SHORTEST <= text.len() {
            // The last vector overlaps the one before.
            let at = if start + done + width <= text.len() { start + done } else { text.len() - width };
            let lanes = self.lanes(simd, text, at, 0) & self.lanes(simd, text, at, 1) & self.lanes(simd, text, at, 2);
            passed |= lanes.simd_ne(0).to_bitmask() >> (start + done - at) << done;
            done += S::u8s::LEN;
        }
        passed
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, text: &[u8], at: usize, nth: usize) -> S::u8s {
        let bytes = S::u8s::from_slice(simd, text.split_at(at + nth).1.split_at(S::u8s::LEN).0);
        let [low, high] = &self.halves[nth];
        let low = S::u8s::block_splat(u8x16::from_slice(simd, low)).swizzle_dyn_within_blocks(bytes & 15);
        low & S::u8s::block_splat(u8x16::from_slice(simd, high)).swizzle_dyn_within_blocks(bytes >> 4)
    }
}
