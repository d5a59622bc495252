//! The table of trigger words, and who each one wakes.

use super::DetectorSet;

const FILTER_BITS: u32 = 16;
/// Bytes of a trigger that one comparison covers.
const HEAD: usize = 8;
const BUCKETS: usize = 2048;

struct Trigger {
    word: &'static [u8],
    any_case: bool,
    /// The word's first bytes, and which of their bits must match. Case is one bit of a letter.
    head: u64,
    head_mask: u64,
    wakes: DetectorSet,
}

impl Trigger {
    fn new(word: &'static [u8], wakes: DetectorSet) -> Self {
        let any_case = !word.iter().any(u8::is_ascii_uppercase);
        let bits = |&byte: &u8| if any_case && byte.is_ascii_alphabetic() { !0x20 } else { 0xff };
        let head_mask = head(&word.iter().map(bits).collect::<Vec<_>>());
        Self { word, any_case, head: head(word), head_mask, wakes }
    }

    fn starts(&self, text: &[u8]) -> bool {
        let here = text.get(..self.word.len()).unwrap_or_default();
        if self.any_case { here.eq_ignore_ascii_case(self.word) } else { here == self.word }
    }
}

pub(crate) struct Triggers {
    /// One bit for each hash of four bytes. It fits in the first-level cache.
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    /// By the hash of three bytes, how many of a word's first eight are beyond the shortest trigger that starts so.
    spare_bytes: Box<[u8; BUCKETS]>,
    /// One bit for each hash of that many bytes.
    second_filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    /// By a hash of the first three bytes.
    buckets: Vec<Vec<Trigger>>,
}

#[inline(always)]
fn hash(start: [u8; 4]) -> usize {
    ((u32::from_le_bytes(start) | 0x2020_2020).wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

#[inline(always)]
fn bucket(head: u64) -> usize {
    hash((head as u32 & 0xff_ffff).to_le_bytes()) % BUCKETS
}

#[inline(always)]
fn head(text: &[u8]) -> u64 {
    u64::from_le_bytes(if let Some(head) = text.first_chunk() { *head } else { super::pad(text) })
}

impl Triggers {
    /// Takes each detector's triggers, in the order of their bits.
    pub fn new<'a>(lists: impl Iterator<Item = &'a [&'static str]>) -> Self {
        let mut table = Self {
            filter: Box::new([0; _]),
            spare_bytes: Box::new([0; _]),
            second_filter: Box::new([0; _]),
            buckets: std::iter::repeat_with(Vec::new).take(BUCKETS).collect(),
        };
        for (index, list) in lists.enumerate() {
            list.iter().for_each(|word| table.add(word.as_bytes(), DetectorSet::only(index)));
        }
        for trigger in table.buckets.iter().flatten() {
            let bit = table.long_hash(trigger.head);
            table.second_filter[bit / 64] |= 1 << (bit % 64);
        }
        table
    }

    #[inline(always)]
    fn long_hash(&self, head: u64) -> usize {
        let known = (head | 0x2020_2020_2020_2020) << (8 * self.spare_bytes[bucket(head)]);
        (known.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize
    }

    fn add(&mut self, word: &'static [u8], wakes: DetectorSet) {
        let is_word = word[..3].iter().all(|byte| byte.is_ascii_alphabetic() || *byte >= 0x80);
        let is_run = word[..3] == [word[0]; 3];
        assert!(is_word || is_run, "a trigger starts with three letters or equal bytes: {}", word.escape_ascii());
        for fourth in word.get(3).map_or(0..=255, |&byte| byte..=byte) {
            let bit = hash([word[0], word[1], word[2], fourth]);
            self.filter[bit / 64] |= 1 << (bit % 64);
        }
        let bucket = bucket(head(word));
        self.spare_bytes[bucket] = self.spare_bytes[bucket].max(HEAD.saturating_sub(word.len()) as u8);
        let neighbours = &mut self.buckets[bucket];
        match neighbours.iter_mut().find(|trigger| trigger.word == word) {
            Some(trigger) => trigger.wakes |= wakes,
            None => neighbours.push(Trigger::new(word, wakes)),
        }
    }

    #[inline(always)]
    pub(super) fn may_start(&self, start: [u8; 4]) -> bool {
        let bit = hash(start);
        self.filter[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// A closer look, at as many bytes as the triggers that start so all have.
    #[inline(always)]
    pub(super) fn may_go_on(&self, text: &[u8]) -> bool {
        let bit = self.long_hash(head(text));
        self.second_filter[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn woken_by(&self, text: &[u8]) -> DetectorSet {
        let (here, mut woken) = (head(text), DetectorSet::default());
        for trigger in &self.buckets[bucket(here)] {
            if (here ^ trigger.head) & trigger.head_mask == 0 && (trigger.word.len() <= HEAD || trigger.starts(text)) {
                woken |= trigger.wakes;
            }
        }
        woken
    }
}
