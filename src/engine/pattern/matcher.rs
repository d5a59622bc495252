//! Searches a short text for a pattern, by trying each of its branches only where it could match.
//!
//! `regex` is built for long texts. For hundreds of patterns on single lines, most of its time goes to compiling, to
//! building automata and to cache misses in them, and capturing takes three passes.

use regex_syntax::hir::{Hir, HirKind, Look};

use super::backtrack::{Search, UNSET};
use super::bytes::Bytes;
use super::guard::{self, Guard};
use super::landmark::{Landmark, Lead, SHORTEST, landmarks};
use super::program::Program;
use super::sieve::{PLACES, Sieve, bytes_at, hash};

const BUCKETS: usize = 256;

pub(super) struct Matcher {
    pub guard: Guard,
    program: Program,
    /// The branches that are tried at the start, and those that have no landmark and are tried everywhere.
    anchored: Vec<(Guard, usize)>,
    roaming: Vec<(Guard, usize)>,
    signposts: Vec<Signpost>,
    table: Option<Box<Table>>,
}

/// Finds signposts by a hash of their first three bytes.
struct Table {
    sieve: Sieve,
    /// The first signpost in each bucket, counted from 1.
    firsts: [u16; BUCKETS],
    /// What any of them can have before it.
    lead: Lead,
}

/// A landmark of one branch.
struct Signpost {
    landmark: Landmark,
    /// The branch's first step. These rise in the order of the branches.
    entry: usize,
    is_anchored: bool,
    /// What a text must end with for the branch to match.
    last: Bytes,
    /// The next with the same hash, or 0.
    next: u16,
}

fn is_anchored(branch: &Hir) -> bool {
    branch.properties().look_set_prefix().contains(Look::Start)
}

/// Whether most lines get past its first byte.
fn is_slow_to_fail(branch: &Hir) -> bool {
    let first = Bytes::at_edge(branch, true);
    b"abcdefghijklmnopqrstuvwxyz[(-".iter().filter(|&&byte| first.has(byte)).count() > 2
}

impl Matcher {
    pub fn new(pattern: &Hir) -> Self {
        let (mut program, mut anchored, mut roaming, mut signposts) = (Program::new(), vec![], vec![], vec![]);
        let mut firsts = [0; _];
        let branches = if let HirKind::Alternation(all) = pattern.kind() { all } else { std::slice::from_ref(pattern) };
        let guard = Guard::new(pattern);
        let is_sifted = !branches.iter().all(is_anchored) || !guard.has_literals();
        for branch in branches {
            let entry = program.add(branch, Program::DONE);
            let own_guard = || if branches.len() > 1 { Guard::new(branch) } else { Guard::NONE };
            let is_anchored = is_anchored(branch);
            let all = (!is_anchored || (is_sifted && is_slow_to_fail(branch))).then(|| landmarks(branch, Lead::NONE));
            if let Some(all) = all.flatten().filter(|all| signposts.len() + all.len() <= usize::from(u16::MAX)) {
                let last = guard::edge(branch, Look::End);
                for landmark in all {
                    let first = &mut firsts[hash(landmark.bytes) % BUCKETS];
                    signposts.push(Signpost { landmark, entry, is_anchored, last, next: *first });
                    *first = signposts.len() as u16;
                }
            } else if is_anchored {
                anchored.push((own_guard(), entry));
            } else {
                roaming.push((own_guard(), entry));
            }
        }
        let landmarks = || signposts.iter().map(|signpost| signpost.landmark);
        let table = landmarks().map(|it| it.lead).reduce(Lead::union);
        let table =
            table.map(|lead| Box::new(Table { sieve: Sieve::new(landmarks().map(|it| it.bytes)), firsts, lead }));
        Self { guard, program, anchored, roaming, signposts, table }
    }

    /// Looks for the leftmost match from `from` on, and fills `slots`. Without slots, any match will do.
    ///
    /// `None` if the search took too long, or met syntax that it does not know.
    pub fn search(&self, text: &[u8], from: usize, slots: &mut [u32]) -> Option<bool> {
        let mut leftmost =
            Leftmost { is_thorough: !slots.is_empty(), search: Search::new(&self.program, text, slots), best: None };
        for (guard, entry) in &self.anchored {
            if from == 0 && guard.admits(text) && leftmost.enter(*entry, 0, 0) {
                break;
            }
        }
        if let Some(table) = &self.table
            && !leftmost.is_over()
        {
            self.follow_landmarks(table, text, from, &mut leftmost);
        }
        for (guard, entry) in &self.roaming {
            if !leftmost.is_over() && guard.admits(text) {
                leftmost.enter(*entry, from, text.len());
            }
        }
        if leftmost.search.is_spent() { None } else { Some(leftmost.best.is_some()) }
    }

    fn follow_landmarks(&self, table: &Table, text: &[u8], from: usize, leftmost: &mut Leftmost) {
        let mut block = from;
        while block + SHORTEST <= text.len() {
            let mut hits = table.sieve.sift(text, block);
            while hits != 0 {
                let found = block + hits.trailing_zeros() as usize;
                hits &= hits - 1;
                self.try_signposts(table, text, from, found, leftmost);
                if leftmost.is_over() {
                    return;
                }
            }
            // No later landmark can lead back past a byte that no lead holds, and so to before the best match.
            let (passed, next) = (block, text.len().min(block + PLACES));
            if let Some((best, _)) = leftmost.best
                && let Some(between) = text.get(passed.max(best + table.lead.opening)..next)
                && between.iter().any(|&byte| !table.lead.run.has(byte))
            {
                return;
            }
            block = next;
        }
    }

    #[inline(always)]
    fn try_signposts(&self, table: &Table, text: &[u8], from: usize, found: usize, leftmost: &mut Leftmost) {
        let bytes = bytes_at(text, found);
        let mut index = table.firsts[hash(bytes) % BUCKETS];
        while index != 0 && !leftmost.is_over() {
            let Signpost { landmark, entry, is_anchored, last, next } = &self.signposts[index as usize - 1];
            if (bytes ^ landmark.bytes) << (32 - 8 * landmark.length) == 0 && last.has(text[text.len() - 1]) {
                let mut start = found;
                while start > from && landmark.lead.run.has(text[start - 1]) {
                    start -= 1;
                }
                start = from.max(start.saturating_sub(landmark.lead.opening));
                if !is_anchored || start == 0 {
                    leftmost.enter(*entry, start, if *is_anchored { 0 } else { found });
                }
            }
            index = *next;
        }
    }
}

/// Keeps the leftmost match, and among those the earliest branch's.
struct Leftmost<'a> {
    search: Search<'a>,
    /// Whether it matters which match is found.
    is_thorough: bool,
    /// Its start and its branch.
    best: Option<(usize, usize)>,
}

impl Leftmost<'_> {
    #[inline(always)]
    fn is_over(&self) -> bool {
        self.search.is_spent() || (self.best.is_some() && !self.is_thorough)
    }

    /// Tries a branch at each place from `first` to `last` where it would win.
    fn enter(&mut self, entry: usize, first: usize, last: usize) -> bool {
        let (best, best_entry) = self.best.unwrap_or((UNSET as usize, 0));
        let (mut start, end) = (first, (last + 1).min(best + usize::from(entry < best_entry)));
        self.search.spend(last - first);
        while start < end {
            if self.search.attempt(entry, start) {
                self.best = Some((start, entry));
                return true;
            }
            start += 1;
        }
        false
    }
}
