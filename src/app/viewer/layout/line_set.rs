//! A set of line numbers that can be counted and indexed: a bit a line, in blocks that exist only where a bit is set.

use crate::report::Span;

const BLOCK_WORDS: usize = 256;
const BLOCK_LINES: u64 = BLOCK_WORDS as u64 * 64;

#[derive(Default)]
pub struct LineSet {
    /// Ascending.
    blocks: Vec<Block>,
}

struct Block {
    first: u64,
    count: u64,
    /// How many members the blocks before it have.
    earlier: u64,
    words: Vec<u64>,
}

impl LineSet {
    /// Quick for lines in any order, as [`Self::insert`] is only for ascending ones.
    pub fn of(lines: &mut dyn Iterator<Item = u64>) -> Self {
        let mut set = Self::default();
        lines.for_each(|line| set.set_bits(Span::line(line)));
        set.recount_from(0);
        set
    }

    pub fn insert(&mut self, span: Span) {
        self.set_bits(span);
        self.recount_from(self.position(span.first));
    }

    fn set_bits(&mut self, span: Span) {
        if span.first > span.last {
            return;
        }
        for word in span.first / 64..=span.last / 64 {
            let line = word * 64;
            let bits =
                (u64::MAX << span.first.saturating_sub(line)) & (u64::MAX >> (line + 63).saturating_sub(span.last));
            let (at, first) = (self.position(line), line - line % BLOCK_LINES);
            if self.blocks.get(at).is_none_or(|block| block.first != first) {
                self.blocks.insert(at, Block { first, count: 0, earlier: 0, words: vec![0; BLOCK_WORDS] });
            }
            let block = &mut self.blocks[at];
            let word = &mut block.words[(word % BLOCK_WORDS as u64) as usize];
            block.count += u64::from((bits & !*word).count_ones());
            *word |= bits;
        }
    }

    fn recount_from(&mut self, block: usize) {
        for at in block.max(1)..self.blocks.len() {
            self.blocks[at].earlier = self.blocks[at - 1].earlier + self.blocks[at - 1].count;
        }
    }

    /// Where the block of `line` is, or would be. Lines mostly come in order, so the last block is tried first.
    fn position(&self, line: u64) -> usize {
        let first = line - line % BLOCK_LINES;
        match self.blocks.last() {
            Some(last) if last.first == first => self.blocks.len() - 1,
            _ => self.blocks.partition_point(|block| block.first < first),
        }
    }

    pub fn count(&self) -> u64 {
        self.blocks.last().map_or(0, |last| last.earlier + last.count)
    }

    pub fn contains(&self, line: u64) -> bool {
        let block = self.blocks.get(self.position(line)).filter(|block| block.first <= line);
        block.is_some_and(|block| block.words[((line - block.first) / 64) as usize] >> (line % 64) & 1 == 1)
    }

    /// How many members are less than `line`.
    pub fn before(&self, line: u64) -> u64 {
        let Some(block) = self.blocks.get(self.position(line)) else { return self.count() };
        let inside = line.saturating_sub(block.first);
        let whole = (inside / 64) as usize;
        let in_last = (block.words[whole] & !(u64::MAX << (inside % 64))).count_ones();
        block.earlier + u64::from(block.words[..whole].iter().map(|word| word.count_ones()).sum::<u32>() + in_last)
    }

    /// The member that has `rank` members before it.
    pub fn nth(&self, rank: u64) -> Option<u64> {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.earlier + block.count <= rank))?;
        let mut rank = (rank - block.earlier) as u32;
        let at = block
            .words
            .iter()
            .position(|word| rank.checked_sub(word.count_ones()).map(|rest| rank = rest).is_none())?;
        let word = (0..rank).fold(block.words[at], |word, _| word & (word - 1));
        Some(block.first + at as u64 * 64 + u64::from(word.trailing_zeros()))
    }

    /// The least member that is `line` or more.
    pub fn at_or_after(&self, line: u64) -> Option<u64> {
        self.nth(self.before(line))
    }

    /// The next member after `line`, or before it. Past the end it starts over.
    pub fn beside(&self, line: u64, forward: bool) -> Option<u64> {
        if forward {
            return self.at_or_after(line.saturating_add(1)).or(self.nth(0));
        }
        self.nth(self.before(line).checked_sub(1).or(self.count().checked_sub(1))?)
    }

    /// The members within `span`, as runs of neighbours.
    pub fn runs(&self, span: Span) -> Vec<Span> {
        let mut runs = Vec::new();
        for block in self.blocks[self.position(span.first)..].iter().take_while(|block| block.first <= span.last) {
            for (at, &word) in block.words.iter().enumerate() {
                let mut word = word;
                while word != 0 {
                    let line = block.first + at as u64 * 64 + u64::from(word.trailing_zeros());
                    if span.contains(line) {
                        extend(&mut runs, line);
                    }
                    word &= word - 1;
                }
            }
        }
        runs
    }
}

/// Adds a line to ascending runs.
pub fn extend(runs: &mut Vec<Span>, line: u64) {
    match runs.last_mut() {
        Some(run) if run.last + 1 == line => run.last = line,
        _ => runs.push(Span::line(line)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_an_ordinary_set(
            spans in prop::collection::vec((0..4 * BLOCK_LINES, 0..200u64), 0..20),
            base in prop::sample::select(vec![0, 50_000_000, 1 << 60]),
        ) {
            let (mut set, mut model) = (LineSet::default(), BTreeSet::new());
            for &(first, length) in &spans {
                set.insert(Span { first: base + first, last: base + first + length });
                model.extend(base + first..=base + first + length);
            }
            prop_assert_eq!(set.count(), model.len() as u64);
            prop_assert_eq!(LineSet::of(&mut model.iter().rev().copied()).count(), set.count());
            let all = set.runs(Span { first: 0, last: u64::MAX });
            prop_assert!(all.iter().flat_map(|run| run.first..=run.last).eq(model.iter().copied()));
            for line in spans.iter().flat_map(|&(first, length)| [base + first, base + first + length + 1]) {
                prop_assert_eq!(set.contains(line), model.contains(&line));
                prop_assert_eq!(set.before(line), model.range(..line).count() as u64);
                prop_assert_eq!(set.beside(line, true), model.range(line + 1..).next().or(model.first()).copied());
                prop_assert_eq!(set.beside(line, false), model.range(..line).next_back().or(model.last()).copied());
            }
        }
    }
}
