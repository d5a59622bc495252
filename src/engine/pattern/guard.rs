//! A quick test that a line must pass to match a pattern, worked out from the pattern itself.
//!
//! A woken line is tried against dozens of patterns, and nearly all fail. The guard says so from the line's first and
//! last byte and one vector search.

use memchr::memmem::Finder;
use regex_syntax::hir::{Hir, HirKind, Look};

use super::bytes::Bytes;

/// Searching for more literals than this costs as much as the pattern does.
const MOST_LITERALS: usize = 2;

pub(super) struct Guard {
    first: Bytes,
    last: Bytes,
    /// A match holds one of these. Empty if nothing is known.
    literals: Vec<Finder<'static>>,
}

impl Guard {
    pub const NONE: Self = Self { first: Bytes::ALL, last: Bytes::ALL, literals: Vec::new() };

    pub fn new(pattern: &Hir) -> Self {
        let literals = required(pattern).filter(|_| !opens_with_literal(pattern)).unwrap_or_default();
        Self {
            first: edge(pattern, Look::Start),
            last: edge(pattern, Look::End),
            literals: literals.into_iter().map(|literal| Finder::new(literal).into_owned()).collect(),
        }
    }

    #[inline(always)]
    pub fn admits(&self, text: &[u8]) -> bool {
        let ([first, ..], [.., last]) = (text, text) else { return self.literals.is_empty() };
        self.first.has(*first) && self.last.has(*last) && (self.literals.is_empty() || self.finds_literal(text))
    }

    pub fn has_literals(&self) -> bool {
        !self.literals.is_empty()
    }

    fn finds_literal(&self, text: &[u8]) -> bool {
        self.literals.iter().any(|literal| literal.find(text).is_some())
    }
}

/// What a text that is not empty must have at its start, or its end, to match.
pub(super) fn edge(pattern: &Hir, side: Look) -> Bytes {
    let (properties, is_first) = (pattern.properties(), side == Look::Start);
    let anchors = if is_first { properties.look_set_prefix() } else { properties.look_set_suffix() };
    let is_known = anchors.contains(side) && properties.minimum_len() != Some(0);
    if is_known { Bytes::at_edge(pattern, is_first) } else { Bytes::ALL }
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
