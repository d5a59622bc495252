//! A quick test that a line must pass to match a pattern, worked out from the pattern itself.
//!
//! A woken line is tried against dozens of patterns, and nearly all fail. The guard says so from the line's first and
//! last byte and one vector search.

use memchr::memmem::Finder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// Searching for more literals than this costs as much as the pattern does.
const MOST_LITERALS: usize = 2;

/// Whether each byte is in the set.
type Bytes = [bool; 256];

pub(super) struct Guard {
    first: Bytes,
    last: Bytes,
    /// A match holds one of these. Empty if nothing is known.
    literals: Vec<Finder<'static>>,
}

impl Guard {
    pub fn new(pattern: &Hir) -> Self {
        let literals = required(pattern).filter(|_| !opens_with_literal(pattern)).unwrap_or_default();
        Self {
            first: edge(pattern, Look::Start),
            last: edge(pattern, Look::End),
            literals: literals.into_iter().map(|literal| Finder::new(literal).into_owned()).collect(),
        }
    }

    pub fn admits(&self, text: &[u8]) -> bool {
        let ([first, ..], [.., last]) = (text, text) else { return self.literals.is_empty() };
        self.first[usize::from(*first)]
            && self.last[usize::from(*last)]
            && (self.literals.is_empty() || self.literals.iter().any(|literal| literal.find(text).is_some()))
    }
}

/// What a text that is not empty must have at its start, or its end, to match.
fn edge(pattern: &Hir, side: Look) -> Bytes {
    let (properties, is_first) = (pattern.properties(), side == Look::Start);
    let anchors = if is_first { properties.look_set_prefix() } else { properties.look_set_suffix() };
    let mut bytes = [!anchors.contains(side) || properties.minimum_len() == Some(0); _];
    add_edge(pattern, is_first, &mut bytes);
    bytes
}

/// Adds the bytes that a match of `part` can start, or end, with.
fn add_edge(part: &Hir, is_first: bool, bytes: &mut Bytes) {
    let from_edge = |index: usize, count: usize| if is_first { index } else { count - 1 - index };
    match part.kind() {
        HirKind::Literal(literal) => bytes[usize::from(literal.0[from_edge(0, literal.0.len())])] = true,
        HirKind::Class(Class::Bytes(class)) => {
            class.iter().for_each(|range| bytes[range.start().into()..=range.end().into()].fill(true));
        }
        // The parser makes such a class of a choice like `✗|✘`.
        HirKind::Class(Class::Unicode(class)) => {
            for character in class.iter().flat_map(|range| range.start()..=range.end()) {
                add_edge(&Hir::literal(character.to_string().as_bytes()), is_first, bytes);
            }
        }
        HirKind::Concat(parts) => {
            for part in (0..parts.len()).map(|index| &parts[from_edge(index, parts.len())]) {
                add_edge(part, is_first, bytes);
                if part.properties().minimum_len() != Some(0) {
                    break;
                }
            }
        }
        kind => kind.subs().iter().for_each(|sub| add_edge(sub, is_first, bytes)),
    }
}

/// Such a pattern fails sooner than a search would.
fn opens_with_literal(pattern: &Hir) -> bool {
    let [start, opening, ..] = pattern.kind().subs() else { return false };
    matches!((start.kind(), opening.kind()), (HirKind::Look(Look::Start), HirKind::Literal(_)))
}

/// Literals of which every match holds one; the longest that can be had.
fn required(pattern: &Hir) -> Option<Vec<&[u8]>> {
    match pattern.kind() {
        HirKind::Literal(literal) => (*literal.0 != *b" ").then(|| vec![&*literal.0]),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Concat(parts) => {
            parts.iter().filter_map(required).max_by_key(|literals| literals.iter().map(|it| it.len()).min())
        }
        HirKind::Alternation(choices) => {
            let literals = choices.iter().map(required).collect::<Option<Vec<_>>>()?.concat();
            (literals.len() <= MOST_LITERALS).then_some(literals)
        }
        _ => None,
    }
}
