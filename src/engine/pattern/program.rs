//! A pattern as a graph of steps, each of which knows the bytes that it can start with.

use regex_syntax::hir::{Hir, HirKind, Look, Repetition};

use super::bytes::{Bytes, END, characters, either_case};

pub(super) struct Program {
    pub steps: Vec<Step>,
}

pub(super) struct Step {
    /// What must come next in the text for a match from here on.
    pub first: Bytes,
    pub action: Action,
    pub next: usize,
}

#[repr(u8)]
pub(super) enum Action {
    /// Each byte, with the bit that may differ: a letter's case, or none.
    Text(Vec<[u8; 2]>),
    Run(Run),
    /// The steps to try, in order.
    Choice(Vec<(Bytes, usize)>),
    Start,
    End,
    /// Whether a word must begin or end here, or must not.
    Boundary(bool),
    /// Notes the place in a slot. Group `n` has slots `2n` and `2n + 1`.
    Save(usize),
    Done,
    /// Syntax that is left to `regex`.
    Unknown,
}

/// Bytes of one class.
pub(super) struct Run {
    pub class: Bytes,
    pub min: usize,
    pub max: usize,
    pub is_greedy: bool,
    /// Whether it takes any byte but a line end.
    pub is_dot: bool,
    /// Whether what follows could start within the run. If not, only its whole length need be tried.
    pub may_yield: bool,
}

impl Program {
    /// The step that ends a match.
    pub const DONE: usize = 0;

    pub fn new() -> Self {
        Self { steps: vec![Step { first: Bytes::ALL, action: Action::Done, next: Self::DONE }] }
    }

    /// Adds the steps that match `part` and then go on to `next`. Returns the first of them.
    pub fn add(&mut self, part: &Hir, next: usize) -> usize {
        let after = self.steps[next].first;
        match part.kind() {
            HirKind::Empty => next,
            HirKind::Literal(literal) => self.text(literal.0.iter().map(|&byte| [byte, 0]).collect(), next),
            HirKind::Class(_) => match Bytes::of_one(part) {
                Some(class) => self.run(class, 1, Some(1), true, next),
                None => self.choose(&characters(part), next),
            },
            HirKind::Look(Look::Start) => self.push(after, Action::Start, next),
            HirKind::Look(Look::End) => self.push(Bytes::NONE.with(END), Action::End, next),
            HirKind::Look(Look::WordAscii) => self.push(after, Action::Boundary(true), next),
            HirKind::Look(Look::WordAsciiNegate) => self.push(after, Action::Boundary(false), next),
            HirKind::Look(_) => self.push(after, Action::Unknown, next),
            HirKind::Repetition(repetition) => self.repeat(repetition, next),
            HirKind::Capture(group) => {
                let slot = 2 * group.index as usize;
                let close = self.push(after, Action::Save(slot + 1), next);
                let inside = self.add(&group.sub, close);
                self.push(self.steps[inside].first, Action::Save(slot), inside)
            }
            HirKind::Concat(parts) => {
                let are_letters = |one: &Hir, other: &Hir| either_case(one).and(either_case(other)).is_some();
                parts.chunk_by(are_letters).rfold(next, |next, parts| match parts {
                    [part] => self.add(part, next),
                    word => self.text(word.iter().filter_map(either_case).map(|it| [it, 0x20]).collect(), next),
                })
            }
            HirKind::Alternation(choices) => self.choose(choices, next),
        }
    }

    fn push(&mut self, first: Bytes, action: Action, next: usize) -> usize {
        self.steps.push(Step { first, action, next });
        self.steps.len() - 1
    }

    fn text(&mut self, text: Vec<[u8; 2]>, next: usize) -> usize {
        let [byte, case] = text[0];
        self.push(Bytes::NONE.with(byte).with(byte ^ case), Action::Text(text), next)
    }

    fn run(&mut self, class: Bytes, min: u32, max: Option<u32>, is_greedy: bool, next: usize) -> usize {
        let after = self.steps[next].first;
        let (min, max) = (min as usize, max.map_or(usize::MAX, |max| max as usize));
        let is_dot = max > 1 && !class.has(b'\n') && class.with(b'\n') == Bytes::ALL;
        let run = Run { class, min, max, is_greedy, is_dot, may_yield: min < max && class.overlaps(after) };
        self.push(if min == 0 { class.union(after) } else { class }, Action::Run(run), next)
    }

    fn choose(&mut self, choices: &[Hir], next: usize) -> usize {
        let entries: Vec<usize> = choices.iter().map(|choice| self.add(choice, next)).collect();
        let step = self.choice(&entries);
        self.push(step.first, step.action, next)
    }

    fn choice(&self, entries: &[usize]) -> Step {
        let choices: Vec<_> = entries.iter().map(|&entry| (self.steps[entry].first, entry)).collect();
        let first = choices.iter().map(|(first, _)| *first).fold(Bytes::NONE, Bytes::union);
        Step { first, action: Action::Choice(choices), next: Self::DONE }
    }

    fn repeat(&mut self, &Repetition { min, max, greedy, ref sub }: &Repetition, next: usize) -> usize {
        if let Some(class) = Bytes::of_one(sub) {
            return self.run(class, min, max, greedy, next);
        }
        let mut entry = next;
        for _ in min..max.unwrap_or(min + 1) {
            // The body of a loop leads back to its choice, so that comes first and is filled in later.
            let first = Bytes::at_edge(sub, true).union(self.steps[next].first);
            let choice = self.push(first, Action::Unknown, next);
            let body = self.add(sub, if max.is_none() { choice } else { entry });
            if max.is_some() || sub.properties().minimum_len() != Some(0) {
                self.steps[choice] = self.choice(&if greedy { [body, next] } else { [next, body] });
            }
            entry = choice;
        }
        (0..min).fold(entry, |next, _| self.add(sub, next))
    }
}
