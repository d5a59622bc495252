//! The table of trigger words, and who each one wakes.

/// One bit for each detector.
pub(crate) type Sleepers = u128;

const FILTER_BITS: u32 = 16;

struct Trigger {
    word: &'static [u8],
    any_case: bool,
    wakes: Sleepers,
}

pub(crate) struct Triggers {
    /// One bit for each hash of four bytes. It fits in the first-level cache.
    filter: Box<[u64; 1 << (FILTER_BITS - 6)]>,
    /// By the first letter, folded to five bits.
    by_initial: [Vec<Trigger>; 32],
}

fn hash(start: [u8; 4]) -> usize {
    ((u32::from_le_bytes(start) | 0x2020_2020).wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

impl Triggers {
    /// Takes each detector's triggers, in the order of their bits.
    pub fn new<'a>(lists: impl Iterator<Item = &'a [&'static str]>) -> Self {
        let mut table = Self { filter: Box::new([0; _]), by_initial: Default::default() };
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
        let neighbours = &mut self.by_initial[usize::from(word[0] % 32)];
        match neighbours.iter_mut().find(|trigger| trigger.word == word) {
            Some(trigger) => trigger.wakes |= wakes,
            None => neighbours.push(Trigger { word, any_case: !word.iter().any(u8::is_ascii_uppercase), wakes }),
        }
    }

    #[inline(always)]
    pub(super) fn may_start(&self, start: [u8; 4]) -> bool {
        let bit = hash(start);
        self.filter[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub(super) fn woken_by(&self, text: &[u8]) -> Sleepers {
        let Some(&[first, second, third]) = text.first_chunk() else { return 0 };
        let mut woken = 0;
        for trigger in &self.by_initial[usize::from(first % 32)] {
            if (trigger.word[1] ^ second | trigger.word[2] ^ third) & !0x20 == 0
                && let Some(here) = text.get(..trigger.word.len())
                && if trigger.any_case { here.eq_ignore_ascii_case(trigger.word) } else { here == trigger.word }
            {
                woken |= trigger.wakes;
            }
        }
        woken
    }
}
