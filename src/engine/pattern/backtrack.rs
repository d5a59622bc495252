//! Runs a program from one place in a text, for a bounded time.

use super::bytes::END;
use super::program::{Action, Program, Run, Step};

/// In the slots of a group that took no part.
pub(super) const UNSET: u32 = u32::MAX;

/// Work allowed for a search, and for each byte of its text. Real lines need a small part of it.
const FUEL: usize = 2000;
const FUEL_PER_BYTE: usize = 50;
const DEPTH: usize = 200;
const REMEMBERED: usize = 4;

pub(super) struct Search<'a> {
    steps: &'a [Step],
    text: &'a [u8],
    /// The start and end of the match and of as many groups as are wanted.
    slots: &'a mut [u32],
    fuel: usize,
    /// The last stretch of text that each of a few runs has covered: its step, its start and its end.
    covered: [[u32; 3]; REMEMBERED],
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(program: &'a Program, text: &'a [u8], slots: &'a mut [u32]) -> Self {
        let fuel = FUEL + FUEL_PER_BYTE * text.len();
        Self { steps: &program.steps, text, slots, fuel, covered: [[0; _]; _] }
    }

    /// Whether it has given up, so that no answer of its holds.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    #[inline(always)]
    pub fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    /// Whether the steps from `entry` match at `start`. The slots are left alone if they do not.
    #[inline(always)]
    pub fn attempt(&mut self, entry: usize, start: usize) -> bool {
        let is_match = self.steps[entry].first.has(self.byte(start)) && self.follow(entry, start, 0);
        if is_match && let [first, ..] = self.slots {
            *first = start as u32;
        }
        is_match
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        if at < self.text.len() { self.text[at] } else { END }
    }

    #[inline(always)]
    fn is_word(&self, at: usize) -> bool {
        let byte = self.byte(at);
        ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
    }

    // The worker is built for size, where iterators and closures stay calls. Hence the plain loops.
    fn follow(&mut self, mut step: usize, mut at: usize, depth: usize) -> bool {
        self.spend(if depth < DEPTH { 1 } else { usize::MAX });
        while !self.is_spent() {
            let Step { action, next, .. } = &self.steps[step];
            let this = std::mem::replace(&mut step, *next);
            match action {
                Action::Text(text) => {
                    let mut rest = text.as_slice();
                    while let [[byte, case], tail @ ..] = rest {
                        if self.byte(at) | case != *byte {
                            return false;
                        }
                        (rest, at) = (tail, at + 1);
                    }
                }
                Action::Run(run) => {
                    let Some(end) = self.run_end(this, run, at) else { return false };
                    if run.may_yield {
                        return self.try_lengths(run.is_greedy, at + run.min, end, step, depth);
                    }
                    at = end;
                }
                Action::Choice(choices) => {
                    // The last that fits needs no way back.
                    let (byte, mut rest, mut fits) = (self.byte(at), choices.as_slice(), None);
                    while let [(first, entry), tail @ ..] = rest {
                        if first.has(byte) {
                            if let Some(earlier) = fits
                                && self.follow(earlier, at, depth + 1)
                            {
                                return true;
                            }
                            fits = Some(*entry);
                        }
                        rest = tail;
                    }
                    let Some(entry) = fits else { return false };
                    step = entry;
                }
                Action::Start if at == 0 => {}
                Action::End if at == self.text.len() => {}
                Action::Boundary(is_wanted) if (self.is_word(at.wrapping_sub(1)) != self.is_word(at)) == *is_wanted => {
                }
                Action::Start | Action::End | Action::Boundary(_) => return false,
                Action::Save(slot) if *slot < self.slots.len() => {
                    let is_match = self.follow(step, at, depth + 1);
                    // In a loop, the last pass is the first to come back here.
                    if is_match && self.slots[*slot] == UNSET {
                        self.slots[*slot] = at as u32;
                    }
                    return is_match;
                }
                Action::Save(_) => {}
                Action::Done => {
                    self.covered = [[0; _]; _];
                    if let [_, end, groups @ ..] = self.slots {
                        *end = at as u32;
                        groups.fill(UNSET);
                    }
                    return true;
                }
                Action::Unknown => self.fuel = 0,
            }
        }
        false
    }

    /// `None` if the run is too short, or if all that it could lead to has been tried.
    #[inline(always)]
    fn run_end(&mut self, step: usize, run: &Run, start: usize) -> Option<usize> {
        let is_open = run.max == usize::MAX && run.is_greedy;
        let [known, first, last] = self.covered[step % REMEMBERED];
        if known as usize == step && first as usize <= start && start <= last as usize {
            return None;
        }
        let limit = if run.max < self.text.len() - start { start + run.max } else { self.text.len() };
        let (text, mut end) = (&self.text[..limit], start);
        if run.is_dot {
            end = memchr::memchr(b'\n', &text[start..]).map_or(limit, |length| start + length);
        }
        while end < text.len() && run.class.has(text[end]) {
            end += 1;
        }
        self.spend(end - start);
        if is_open {
            self.covered[step % REMEMBERED] = [step as u32, start as u32, end as u32];
        }
        if end < start + run.min { None } else { Some(end) }
    }

    fn try_lengths(&mut self, is_greedy: bool, shortest: usize, longest: usize, next: usize, depth: usize) -> bool {
        let after = &self.steps[next].first;
        let (mut at, stride) = if is_greedy { (longest, usize::MAX) } else { (shortest, 1) };
        let mut left = longest + 1 - shortest;
        while left > 0 {
            if after.has(self.byte(at)) && self.follow(next, at, depth + 1) {
                return true;
            }
            (at, left) = (at.wrapping_add(stride), left - 1);
        }
        false
    }
}
