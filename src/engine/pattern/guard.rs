//! A quick test that a line must pass to match a pattern, worked out from the pattern itself.
//!
//! A woken line is tried against dozens of patterns, and nearly all fail. The guard says so from the line's first and
//! last byte and one vector search, and a pattern that no line ever gets past is never compiled.

use memchr::memmem::Finder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// Searching for more literals than this costs as much as the pattern does.
const MOST_LITERALS: usize = 4;

pub(super) struct Guard {
    first: Bytes,
    last: Bytes,
    /// A match holds one of these. Empty if nothing is known.
    literals: Vec<Finder<'static>>,
}

#[derive(Clone, Copy)]
struct Bytes([u64; 4]);

impl Bytes {
    const ALL: Self = Self([u64::MAX; 4]);
    const NONE: Self = Self([0; 4]);

    fn with(mut self, byte: u8) -> Self {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        self
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    #[inline(always)]
    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }
}

impl Guard {
    pub fn new(pattern: &Hir) -> Self {
        let properties = pattern.properties();
        let edge = |is_anchored: bool, is_first: bool| match edge_bytes(pattern, is_first) {
            bytes if is_anchored && properties.minimum_len() != Some(0) => bytes,
            _ => Bytes::ALL,
        };
        Self {
            first: edge(properties.look_set_prefix().contains(Look::Start), true),
            last: edge(properties.look_set_suffix().contains(Look::End), false),
            literals: required(pattern)
                .unwrap_or_default()
                .into_iter()
                .map(|literal| Finder::new(literal).into_owned())
                .collect(),
        }
    }

    #[inline(always)]
    pub fn admits(&self, text: &[u8]) -> bool {
        let (Some(&first), Some(&last)) = (text.first(), text.last()) else { return self.literals.is_empty() };
        self.first.has(first)
            && self.last.has(last)
            && (self.literals.is_empty() || self.literals.iter().any(|literal| literal.find(text).is_some()))
    }
}

/// The bytes that a match which is not empty can start, or end, with.
fn edge_bytes(pattern: &Hir, is_first: bool) -> Bytes {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => Bytes::NONE,
        HirKind::Literal(literal) => Bytes::NONE.with(literal.0[if is_first { 0 } else { literal.0.len() - 1 }]),
        HirKind::Class(Class::Bytes(class)) => {
            class.iter().flat_map(|range| range.start()..=range.end()).fold(Bytes::NONE, Bytes::with)
        }
        HirKind::Class(Class::Unicode(class)) => {
            class.to_byte_class().map_or(Bytes::ALL, |class| edge_bytes(&Hir::class(Class::Bytes(class)), is_first))
        }
        HirKind::Repetition(repetition) => edge_bytes(&repetition.sub, is_first),
        HirKind::Capture(capture) => edge_bytes(&capture.sub, is_first),
        HirKind::Alternation(choices) => {
            choices.iter().map(|choice| edge_bytes(choice, is_first)).fold(Bytes::NONE, Bytes::union)
        }
        HirKind::Concat(parts) => {
            let mut bytes = Bytes::NONE;
            for index in 0..parts.len() {
                let part = &parts[if is_first { index } else { parts.len() - 1 - index }];
                bytes = bytes.union(edge_bytes(part, is_first));
                if part.properties().minimum_len() != Some(0) {
                    break;
                }
            }
            bytes
        }
    }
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
