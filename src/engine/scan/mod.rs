//! One pass over the raw bytes finds the line ends and the trigger words.
//!
//! Searching for hundreds of literals at every byte is slow, and has no vector path in the browser. So the vector
//! pass finds where words start, and only there are four bytes hashed into a filter of the triggers' beginnings.

mod triggers;
mod vector;

pub(crate) use triggers::{Sleepers, Triggers};
use vector::{BLOCK, Classes, SLACK, classify};

/// What one scan found, as offsets into its text.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Hits {
    pub newlines: Vec<u32>,
    pub wakes: Vec<(u32, Sleepers)>,
}

#[derive(Default)]
pub(crate) struct Scanner {
    candidates: Vec<u32>,
    hits: Hits,
}

impl Scanner {
    /// Scans whole lines.
    pub fn scan(&mut self, text: &[u8], triggers: &Triggers) -> &Hits {
        self.hits.newlines.clear();
        self.hits.wakes.clear();
        self.candidates.resize(self.candidates.len().max(text.len() + BLOCK), 0);
        let (candidates, mut count) = (self.candidates.as_mut_slice(), 0);
        let mut previous = Classes::default();
        for offset in (0..text.len()).step_by(BLOCK) {
            let mut padded = [0; BLOCK + SLACK];
            let block = text[offset..].first_chunk::<{ BLOCK + SLACK }>().unwrap_or_else(|| {
                padded[..text.len() - offset].copy_from_slice(&text[offset..]);
                &padded
            });
            let classes = classify(block);
            let (mut newlines, mut starts) = (classes.newline, word_starts(classes, previous));
            while newlines != 0 {
                self.hits.newlines.push((offset + take_lowest(&mut newlines)) as u32);
            }
            while starts != 0 {
                let bit = take_lowest(&mut starts);
                // Written without a branch: whether a word passes the filter cannot be predicted.
                candidates[count] = (offset + bit) as u32;
                count += usize::from(triggers.may_start([block[bit], block[bit + 1], block[bit + 2], block[bit + 3]]));
            }
            previous = classes;
        }
        for &at in &candidates[..count] {
            let woken = triggers.woken_by(text.get(at as usize..).unwrap_or_default());
            if woken != 0 {
                self.hits.wakes.push((at, woken));
            }
        }
        &self.hits
    }
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize % BLOCK;
    *bits &= *bits - 1;
    lowest
}

/// A word starts after a non-letter, at a capital before a small letter (`KeyError`), and after an escape sequence.
/// Three equal bytes, such as `---`, start one too.
#[inline(always)]
fn word_starts(now: Classes, previous: Classes) -> u64 {
    let letters = |classes: Classes| classes.lower | classes.upper | classes.high;
    let behind = |now: u64, previous: u64, by: u32| (now << by) | (previous >> (64 - by));
    // The next block is not known yet, so its bytes are taken to fit.
    let ahead = |bits: u64, by: u32| (bits >> by) | (u64::MAX << (64 - by));
    let letter = letters(now);
    let after_gap = !behind(letter, letters(previous), 1);
    let hump = now.upper & ahead(now.lower, 1);
    let after_escape = behind(now.escape_end, previous.escape_end, 1) & !behind(letter, letters(previous), 2);
    let run = now.repeated & ahead(now.repeated, 1) & !behind(now.repeated, previous.repeated, 1);
    run | letter & ahead(letter, 1) & ahead(letter, 2) & (after_gap | hump | after_escape)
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
                || (text[at].is_ascii_uppercase() && (text[at + 1].is_ascii_lowercase() || at % BLOCK == BLOCK - 1))
                || (b"mKG".contains(&text[at - 1]) && !is_letter(at.wrapping_sub(2)))
        };
        let mut hits = Hits::default();
        for at in 0..text.len() {
            hits.newlines.extend((text[at] == b'\n').then_some(at as u32));
            let word = WORDS.iter().position(|word| {
                let here = text.get(at..at + word.len()).unwrap_or_default();
                here == word.as_bytes() || (*word != "Fail" && here.eq_ignore_ascii_case(word.as_bytes()))
            });
            hits.wakes.extend(word.filter(|_| starts_word(at)).map(|word| (at as u32, 1 << word)));
        }
        hits
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn finds_what_a_plain_scan_finds(pieces in prop::collection::vec(prop_oneof![
            prop::sample::select(&["error", "Error", "ERROR", "Fail", "fail", "not ok", "●", "--", "-", "\n", " ", "\x1b[31m", "K"][..])
                .prop_map(|piece| piece.as_bytes().to_vec()),
            prop::collection::vec(any::<u8>(), 0..4),
        ], 0..120)) {
            let triggers = Triggers::new(WORDS.iter().map(std::slice::from_ref));
            let text = pieces.concat();
            let mut scanner = Scanner::default();
            prop_assert_eq!(scanner.scan(&text, &triggers), &plain_scan(&text));
        }
    }
}
