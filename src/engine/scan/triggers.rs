//! The table of trigger words, and who each one wakes.

/// One bit for each detector.
pub(crate) type Sleepers = u128;

const FILTER_BITS: u32 = 16;
/// Bytes of a trigger that one comparison covers.
const HEAD: usize = 8;
const BUCKETS: usize = 1024;

struct Trigger {
    word: &'static [u8],
    any_case: bool,
    /// The word's first bytes, and which of their bits must match. Case is one bit of a letter.
    head: u64,
    head_mask: u64,
    wakes: Sleepers,
}

impl Trigger {
    fn new(word: &'static [u8], wakes: Sleepers) -> Self {
        let any_case = !word.iter().any(u8::is_ascii_uppercase);
        let head = |of: &dyn Fn(u8) -> u8| {
            u64::from_le_bytes(std::array::from_fn(|at| word.get(at).map_or(0, |&byte| of(byte))))
        };
        let head_mask = head(&|byte| if any_case && byte.is_ascii_alphabetic() { !0x20 } else { 0xff });
        Self { word, any_case, head: head(&|byte| byte), head_mask, wakes }
    }

    fn starts(&self, text: &[u8]) -> bool {
        let here = text.get(..self.word.len()).unwrap_or_default();
        if self.any_case { here.eq_ignore_ascii_case(self.word) } else { here == self.word }
    }
}

pub(crate) struct Triggers {
    /// One bit for each hash of four bytes. It fits in the first-level cache.
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    /// By a hash of the first three bytes.
    buckets: Vec<Vec<Trigger>>,
}

#[inline(always)]
fn hash(start: [u8; 4]) -> usize {
    ((u32::from_le_bytes(start) | 0x2020_2020).wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

impl Triggers {
    /// Takes each detector's triggers, in the order of their bits.
    pub fn new<'a>(lists: impl Iterator<Item = &'a [&'static str]>) -> Self {
        let mut table =
            Self { filter: Box::new([0; _]), buckets: std::iter::repeat_with(Vec::new).take(BUCKETS).collect() };
        for (index, list) in lists.enumerate() {
            assert!(index < Sleepers::BITS as usize, "too many detectors");
            list.iter().for_each(|word| table.add(word.as_bytes(), 1 << index));
        }
        table
    }

    fn add(&mut self, word: &'static [u8], wakes: Sleepers) {
        let is_word = word[..3].iter().all(|byte| byte.is_ascii_alphabetic() || *byte >= 0x80);
        let is_run = word[..3] == [word[0]; 3];
        assert!(is_word || is_run, "a trigger starts with three letters or equal bytes: {}", word.escape_ascii());
        for fourth in word.get(3).map_or(0..=255, |&byte| byte..=byte) {
            let bit = hash([word[0], word[1], word[2], fourth]);
            self.filter[bit / 64] |= 1 << (bit % 64);
        }
        let neighbours = &mut self.buckets[hash([word[0], word[1], word[2], 0]) % BUCKETS];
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

    #[inline(always)]
    pub(super) fn woken_by(&self, text: &[u8]) -> Sleepers {
        let mut padded = [0; HEAD];
        let head = text.first_chunk().unwrap_or_else(|| {
            padded[..text.len()].copy_from_slice(text);
            &padded
        });
        let here = u64::from_le_bytes(*head);
        let mut woken = 0;
        for trigger in &self.buckets[hash([head[0], head[1], head[2], 0]) % BUCKETS] {
            if (here ^ trigger.head) & trigger.head_mask == 0 && (trigger.word.len() <= HEAD || trigger.starts(text)) {
                woken |= trigger.wakes;
            }
        }
        woken
    }
}
