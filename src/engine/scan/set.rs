//! A set of detectors, by their places in the list.

use std::ops::BitOrAssign;

const WORDS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct DetectorSet([u64; WORDS]);

impl DetectorSet {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    pub fn only(index: usize) -> Self {
        let mut set = Self::default();
        *set.0.get_mut(index / 64).expect("the set has room for every detector") = 1 << (index % 64);
        set
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl BitOrAssign for DetectorSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|index| self.0[index] | other.0[index]);
    }
}

/// From the first in the list.
impl Iterator for DetectorSet {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let lowest = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(64 * index + lowest)
    }
}
