//! Picks landmarks for a pattern: a few rare bytes, one of which every match holds.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::bytes::{Bytes, characters, either_case};

pub(super) const SHORTEST: usize = 3;
const LONGEST: usize = 4;
/// A class of more bytes than this is not spelled out.
const CLASS_BYTES: usize = 6;
const MOST: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Landmark {
    /// Its bytes with the bit of case set, the first lowest.
    pub bytes: u32,
    pub length: usize,
    pub lead: Lead,
}

/// What a match can hold before a landmark: up to `opening` bytes of any kind, then any number of `run`.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub opening: usize,
    pub run: Bytes,
}

impl Lead {
    pub const NONE: Self = Self { opening: 0, run: Bytes::NONE };

    pub fn union(self, other: Self) -> Self {
        Self { opening: self.opening.max(other.opening), run: self.run.union(other.run) }
    }

    fn then(self, part: &Hir) -> Self {
        match part.properties().maximum_len() {
            Some(length) if self.run == Bytes::NONE => Self { opening: self.opening + length, ..self },
            _ => Self { run: self.run.union(Bytes::within(part)), ..self },
        }
    }
}

impl Landmark {
    fn then(self, byte: u8) -> Self {
        Self { bytes: self.bytes | u32::from(byte | 0x20) << (8 * self.length), length: self.length + 1, ..self }
    }

    /// Roughly how much work it will cause in a log: how often it is seen, and how far back a match may start.
    fn cost(&self) -> f32 {
        let frequency = |byte: &u8| match byte {
            b' ' => 0.12,
            b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' | b'l' => 0.06,
            b'a'..=b'z' | b'.' | b'/' | b'-' | b':' => 0.03,
            _ => 0.01,
        };
        let reach = [b'e', b' '].iter().map(|&byte| if self.lead.run.has(byte) { 4.0 } else { 1.0 }).product::<f32>();
        reach * self.bytes.to_le_bytes()[..self.length].iter().map(frequency).product::<f32>()
    }
}

/// The cheapest set of landmarks for `part`, if it has any.
pub(super) fn landmarks(part: &Hir, lead: Lead) -> Option<Vec<Landmark>> {
    match part.kind() {
        HirKind::Capture(group) => landmarks(&group.sub, lead),
        HirKind::Repetition(repetition) if repetition.min > 0 => landmarks(&repetition.sub, lead),
        HirKind::Alternation(choices) => {
            Some(choices.iter().map(|choice| landmarks(choice, lead)).collect::<Option<Vec<_>>>()?.concat())
        }
        HirKind::Concat(parts) => {
            let (mut sets, mut lead) = (Vec::new(), lead);
            for (index, part) in parts.iter().enumerate() {
                // Within a word, a later landmark only adds places to try.
                if index == 0 || either_case(&parts[index - 1]).and(either_case(part)).is_none() {
                    sets.extend(openings(&parts[index..], lead));
                    sets.extend((!part.kind().subs().is_empty()).then(|| landmarks(part, lead)).flatten());
                }
                lead = lead.then(part);
            }
            let cost = |set: &Vec<Landmark>| set.iter().map(Landmark::cost).sum::<f32>();
            sets.into_iter().min_by(|one, other| cost(one).total_cmp(&cost(other)))
        }
        _ => openings(std::slice::from_ref(part), lead),
    }
}

/// All the ways in which `parts` can start.
fn openings(parts: &[Hir], lead: Lead) -> Option<Vec<Landmark>> {
    let mut all = Vec::new();
    extend(Landmark { bytes: 0, length: 0, lead }, &Ahead { parts, then: None }, &mut all)?;
    Some(all)
}

/// What is still to be matched.
struct Ahead<'a> {
    parts: &'a [Hir],
    then: Option<&'a Ahead<'a>>,
}

fn extend(start: Landmark, ahead: &Ahead, all: &mut Vec<Landmark>) -> Option<()> {
    let finish = |all: &mut Vec<Landmark>| (start.length >= SHORTEST && all.len() < MOST).then(|| all.push(start));
    let (part, parts) = match (ahead.parts.split_first(), ahead.then) {
        (Some(split), _) if start.length < LONGEST => split,
        (None, Some(then)) => return extend(start, then, all),
        _ => return finish(all),
    };
    let rest = Ahead { parts, then: ahead.then };
    let enter = |part: &Hir, then, all: &mut _| extend(start, &Ahead { parts: std::slice::from_ref(part), then }, all);
    match part.kind() {
        HirKind::Empty | HirKind::Look(_) => extend(start, &rest, all),
        HirKind::Literal(literal) => {
            extend(literal.0.iter().take(LONGEST - start.length).fold(start, |it, &byte| it.then(byte)), &rest, all)
        }
        HirKind::Class(Class::Bytes(class)) => match either_case(part) {
            Some(letter) => extend(start.then(letter), &rest, all),
            None if start.length < SHORTEST && class.iter().map(|it| it.len()).sum::<usize>() <= CLASS_BYTES => {
                let mut bytes = class.iter().flat_map(|range| range.start()..=range.end());
                bytes.try_for_each(|byte| extend(start.then(byte), &rest, all))
            }
            None => finish(all),
        },
        HirKind::Class(_) => characters(part).iter().try_for_each(|it| enter(it, Some(&rest), all)),
        HirKind::Capture(group) => enter(&group.sub, Some(&rest), all),
        HirKind::Concat(parts) => extend(start, &Ahead { parts, then: Some(&rest) }, all),
        HirKind::Alternation(choices) => choices.iter().try_for_each(|choice| enter(choice, Some(&rest), all)),
        HirKind::Repetition(_) if start.length >= SHORTEST => finish(all),
        HirKind::Repetition(repetition) => {
            if repetition.min == 0 {
                extend(start, &rest, all)?;
            }
            enter(&repetition.sub, Some(&rest).filter(|_| repetition.max == Some(1)), all)
        }
    }
}
