//! Sets of bytes, and which bytes a part of a pattern can match.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Stands for the end of the text, which is UTF-8 and so never holds this byte.
pub(super) const END: u8 = 0xff;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bytes([u64; 4]);

impl Bytes {
    pub const ALL: Self = Self([u64::MAX; 4]);
    pub const NONE: Self = Self([0; 4]);

    pub fn with(mut self, byte: u8) -> Self {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    /// Whether a byte of text can be in both.
    pub fn overlaps(self, other: Self) -> bool {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index])).with(END) != Self::NONE.with(END)
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[(byte / 64) as usize] >> (byte % 64) & 1 == 1
    }

    /// The set that `part` is, if it matches exactly one byte.
    pub fn of_one(part: &Hir) -> Option<Self> {
        let range = |set: Self, start: u8, end: u8| (start..=end).fold(set, Self::with);
        match part.kind() {
            HirKind::Literal(literal) if literal.0.len() == 1 => Some(Self::NONE.with(literal.0[0])),
            HirKind::Class(Class::Bytes(class)) => {
                Some(class.iter().fold(Self::NONE, |set, it| range(set, it.start(), it.end())))
            }
            HirKind::Class(Class::Unicode(class)) if class.is_ascii() => {
                Some(class.iter().fold(Self::NONE, |set, it| range(set, it.start() as u8, it.end() as u8)))
            }
            _ => None,
        }
    }

    /// The bytes that can stand anywhere in a match of `part`.
    pub fn within(part: &Hir) -> Self {
        match part.kind() {
            HirKind::Literal(literal) => literal.0.iter().copied().fold(Self::NONE, Self::with),
            HirKind::Class(_) => Self::of_one(part).unwrap_or(Self::ALL),
            kind => kind.subs().iter().map(Self::within).fold(Self::NONE, Self::union),
        }
    }

    /// The bytes that a match of `part` which is not empty can start, or end, with.
    pub fn at_edge(part: &Hir, is_first: bool) -> Self {
        match part.kind() {
            HirKind::Literal(literal) => Self::NONE.with(literal.0[if is_first { 0 } else { literal.0.len() - 1 }]),
            HirKind::Class(_) => Self::within(part),
            HirKind::Concat(parts) => {
                let mut bytes = Self::NONE;
                for index in 0..parts.len() {
                    let part = &parts[if is_first { index } else { parts.len() - 1 - index }];
                    bytes = bytes.union(Self::at_edge(part, is_first));
                    if part.properties().minimum_len() != Some(0) {
                        break;
                    }
                }
                bytes
            }
            kind => kind.subs().iter().map(|sub| Self::at_edge(sub, is_first)).fold(Self::NONE, Self::union),
        }
    }
}

/// The characters of a class that goes beyond ASCII. The parser makes one of a choice such as `✗|✘`.
pub(super) fn characters(part: &Hir) -> Vec<Hir> {
    let HirKind::Class(Class::Unicode(class)) = part.kind() else { return Vec::new() };
    class
        .iter()
        .flat_map(|range| range.start()..=range.end())
        .map(|it| Hir::literal(it.to_string().as_bytes()))
        .collect()
}

/// The letter that a class such as `[Ee]` is, in lower case.
pub(super) fn either_case(part: &Hir) -> Option<u8> {
    let HirKind::Class(Class::Bytes(class)) = part.kind() else { return None };
    let [upper, lower] = class.ranges() else { return None };
    let letter = lower.start();
    let is_pair = (upper.start(), upper.end(), lower.end()) == (letter ^ 0x20, letter ^ 0x20, letter);
    (letter.is_ascii_lowercase() && is_pair).then_some(letter)
}
