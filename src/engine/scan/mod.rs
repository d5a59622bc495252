//! One pass over the raw bytes finds the line ends and the trigger words.
//!
//! Searching for hundreds of literals at every byte is slow, and has no vector path in the browser. So the vector
//! pass finds where words start, and only there are four bytes hashed into a filter of the triggers' beginnings.

mod set;
mod triggers;
mod vector;

use fearless_simd::{Level, Simd, dispatch};
pub(crate) use set::DetectorSet;
pub(crate) use triggers::Triggers;
use vector::{BLOCK, Classes, SLACK, classify};

/// Blocks that each stage takes in turn, so that they are still in the first-level cache for the next.
const STRETCH: usize = 64;

/// What one scan found, as offsets into its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hits {
    pub newlines: Vec<u32>,
    pub wakes: Vec<(u32, DetectorSet)>,
}

impl Hits {
    /// Scans whole lines, in place of what was scanned before.
    pub fn scan(&mut self, text: &[u8], triggers: &Triggers) {
        dispatch!(Level::new(), simd => self.scan_with(simd, text, triggers));
    }

    // The worker's build inlines little, so iterators and closures would stay calls. Hence the plain loops.
    #[inline(always)]
    fn scan_with<S: Simd>(&mut self, simd: S, text: &[u8], triggers: &Triggers) {
        self.wakes.clear();
        let (mut previous, mut offset, mut newlines) = (Classes::default(), 0, 0);
        let mut candidates = [0; STRETCH];
        while offset < text.len() {
            self.newlines.resize(self.newlines.len().max(newlines + (STRETCH + 1) * BLOCK), 0);
            let (start, mut index, mut with_candidates) = (offset, 0, 0);
            while index < STRETCH && offset < text.len() {
                let padded;
                let block = if let Some(block) = text.split_at(offset).1.first_chunk() {
                    block
                } else {
                    padded = pad(&text[offset..]);
                    &padded
                };
                let classes = classify(simd, block);
                write_places(classes.newline, offset, self.newlines.split_at_mut(newlines).1);
                newlines += classes.newline.count_ones() as usize;
                candidates[index] =
                    filter(word_starts(classes, previous), block, triggers) | escapes_after_words(classes, previous);
                with_candidates |= u64::from(candidates[index] != 0) << index;
                (previous, offset, index) = (classes, offset + BLOCK, index + 1);
            }
            while with_candidates != 0 {
                let index = take_lowest(&mut with_candidates);
                let mut bits = candidates[index];
                while bits != 0 {
                    let at = start + index * BLOCK + take_lowest(&mut bits);
                    if text.get(at) == Some(&0x1b) && splits_word(&text[at..]) {
                        self.wake(at, DetectorSet::ALL);
                    } else if let Some((_, word)) = text.split_at_checked(at)
                        && triggers.may_go_on(word)
                    {
                        self.wake(at, triggers.woken_by(word));
                    }
                }
            }
        }
        self.newlines.truncate(newlines);
    }

    #[inline(always)]
    fn wake(&mut self, at: usize, woken: DetectorSet) {
        if !woken.is_empty() {
            self.wakes.push((at as u32, woken));
        }
    }
}

/// Those that a trigger in one of `texts` wakes.
pub(crate) fn woken_by<'t>(texts: impl Iterator<Item = &'t str>, triggers: &Triggers) -> DetectorSet {
    let (mut hits, mut woken) = (Hits::default(), DetectorSet::default());
    for text in texts {
        hits.scan(text.as_bytes(), triggers);
        hits.wakes.iter().for_each(|(_, more)| woken |= *more);
    }
    woken
}

/// Writes the place of each bit, and one or two more. How many there are cannot be predicted, so it asks seldom.
#[inline(always)]
fn write_places(mut bits: u64, offset: usize, mut places: &mut [u32]) {
    while let [one, other, rest @ ..] = places {
        *one = (offset + take_lowest(&mut bits)) as u32;
        *other = (offset + take_lowest(&mut bits)) as u32;
        if bits == 0 {
            break;
        }
        places = rest;
    }
}

/// Those of `starts` where a trigger may start. It takes four at a time, with no branch on any.
#[inline(always)]
fn filter(starts: u64, block: &[u8; BLOCK + SLACK], triggers: &Triggers) -> u64 {
    #[inline(always)]
    fn next(bits: &mut u64, block: &[u8; BLOCK + SLACK], triggers: &Triggers) -> u64 {
        let at = take_lowest(bits);
        u64::from(triggers.may_start([block[at], block[at + 1], block[at + 2], block[at + 3]])) << at
    }
    let (bits, mut passed) = (&mut { starts }, 0);
    while *bits != 0 {
        passed |= next(bits, block, triggers) | next(bits, block, triggers);
        passed |= next(bits, block, triggers) | next(bits, block, triggers);
    }
    passed & starts
}

#[cold]
fn pad<const N: usize>(text: &[u8]) -> [u8; N] {
    let mut padded = [0; N];
    padded[..text.len()].copy_from_slice(text);
    padded
}

/// With no bit left, 0.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize % BLOCK;
    *bits &= bits.wrapping_sub(1);
    lowest
}

/// A word starts after a non-letter, at a capital before a small letter (`KeyError`), and after an escape sequence.
/// Three equal bytes, such as `---`, start one too.
#[inline(always)]
fn word_starts(now: Classes, previous: Classes) -> u64 {
    let letter = now.letter;
    let after_gap = !behind(letter, previous.letter, 1);
    let hump = now.capital & ahead(!now.capital, 1);
    let after_escape = behind(now.escape_end, previous.escape_end, 1) & !behind(letter, previous.letter, 2);
    let run = now.repeated & ahead(now.repeated, 1) & !behind(now.repeated, previous.repeated, 1);
    run | letter & ahead(letter, 1) & ahead(letter, 2) & (after_gap | hump | after_escape)
}

/// A sequence's own last letter is no word.
#[inline(always)]
fn escapes_after_words(now: Classes, previous: Classes) -> u64 {
    let after_sequence = behind(now.escape_end, previous.escape_end, 1) & !behind(now.letter, previous.letter, 2);
    now.escape & behind(now.letter, previous.letter, 1) & !after_sequence
}

/// Whether the word goes on after these colour codes. No trigger can be seen then, until the line is cleaned.
fn splits_word(mut rest: &[u8]) -> bool {
    while let [0x1b, b'[', code @ ..] = rest {
        rest = code;
        while let [b'0'..=b'9' | b';', code @ ..] = rest {
            rest = code;
        }
        let [b'm' | b'K', after @ ..] = rest else { return false };
        rest = after;
    }
    rest.first().is_some_and(u8::is_ascii_alphabetic)
}

#[inline(always)]
fn behind(now: u64, previous: u64, by: u32) -> u64 {
    (now << by) | (previous >> (64 - by))
}

/// The next block is not known yet, so its bytes are taken to fit.
#[inline(always)]
fn ahead(bits: u64, by: u32) -> u64 {
    (bits >> by) | (u64::MAX << (64 - by))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const WORDS: [&str; 5] = ["error", "Fail", "not ok", "●", "---"];

    fn plain_scan(text: &[u8]) -> Hits {
        let is_letter = |at: usize| text.get(at).is_some_and(|byte| byte.is_ascii_alphabetic() || *byte >= 0x80);
        let starts_word = |at: usize| {
            if !is_letter(at) {
                return at == 0 || text[at - 1] != text[at];
            }
            !is_letter(at.wrapping_sub(1))
                || (text[at].is_ascii_uppercase() && (!text[at + 1].is_ascii_uppercase() || at % BLOCK == BLOCK - 1))
                || (b"mKG".contains(&text[at - 1]) && !is_letter(at.wrapping_sub(2)))
        };
        let mut hits = Hits::default();
        for at in 0..text.len() {
            hits.newlines.extend((text[at] == b'\n').then_some(at as u32));
            let is_after_word =
                is_letter(at.wrapping_sub(1)) && (is_letter(at.wrapping_sub(2)) || !b"mKG".contains(&text[at - 1]));
            if text[at] == 0x1b && is_after_word && splits_word(&text[at..]) {
                hits.wakes.push((at as u32, DetectorSet::ALL));
            }
            let word = WORDS.iter().position(|word| {
                let here = text.get(at..at + word.len()).unwrap_or_default();
                here == word.as_bytes() || (*word != "Fail" && here.eq_ignore_ascii_case(word.as_bytes()))
            });
            hits.wakes.extend(word.filter(|_| starts_word(at)).map(|word| (at as u32, DetectorSet::only(word))));
        }
        hits
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn finds_what_a_plain_scan_finds(
            pieces in prop::collection::vec(piece(), 0..120),
            times in prop_oneof![9 => Just(1), 1 => Just(60)],
        ) {
            let triggers = Triggers::new(WORDS.iter().map(std::slice::from_ref));
            let text = pieces.concat().repeat(times);
            // The baseline has vectors of 16 bytes, as the browser does.
            for level in [Level::new(), Level::baseline()] {
                let mut hits = Hits::default();
                dispatch!(level, simd => hits.scan_with(simd, &text, &triggers));
                prop_assert_eq!(hits, plain_scan(&text));
            }
        }
    }

    fn piece() -> impl Strategy<Value = Vec<u8>> {
        let words = ["error", "Error", "ERROR", "Fail", "fail", "not ok", "●", "--", "-", "\n", " ", "\x1b[31m", "K"];
        prop_oneof![prop::sample::select(words.to_vec()).prop_map(Vec::from), prop::collection::vec(any::<u8>(), 0..4)]
    }
}
