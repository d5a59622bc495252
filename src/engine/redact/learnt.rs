//! The secrets and names that a log has given away, and where else they stand: bare, or cut short by an ellipsis.

use std::collections::BTreeMap;
use std::ops::Bound;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Found;
use super::words::{is_ordinary, looks_made_up};
use crate::limits::{CUT_SECRET_BYTES, LEARNT_BYTES};
use crate::report::{Mask, MaskKind};

/// Fewer characters of a secret than this give nothing away, and may be anything else.
const TELLING_CHARS: usize = 4;
/// From this length, a secret is masked inside a longer word too.
const UNMISTAKABLE_CHARS: usize = 8;
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Clone, Default)]
pub(crate) struct Learnt {
    /// By their text in lower case.
    secrets: BTreeMap<Vec<u8>, Mask>,
    /// The keys of `secrets`, each reversed.
    endings: BTreeMap<Vec<u8>, ()>,
    /// A bit for each pair of bytes that a secret starts with.
    starts: Vec<u64>,
    /// Each kind has its own room, so that a list of addresses cannot crowd out a password.
    bytes: [usize; MaskKind::Chosen as usize + 1],
    pub(super) is_incomplete: bool,
}

impl Learnt {
    /// Notes something that a rule found, in each spelling in which a program may print it again.
    pub(super) fn note(&mut self, text: &str, kind: MaskKind) {
        if text.contains('…') || text.contains("...") || self.secrets.contains_key(&folded(text)) {
            return;
        }
        let decoded = percent_decode_str(text).decode_utf8_lossy();
        let encoded = utf8_percent_encode(text, ESCAPED_IN_URLS).to_string();
        let unescaped = text.replace("\\\\", "\\").replace("\\\"", "\"");
        // Where a password ends is a guess if it holds a space, so its parts are followed too.
        let parts = text.split([' ', ';']).enumerate().filter(|(at, part)| *at == 0 || looks_made_up(part, 6));
        let parts = parts.map(|(_, part)| part).filter(|_| kind == MaskKind::Password);
        for spelling in [text, &decoded, &encoded, &unescaped, &text.replace('\\', "\\\\")].into_iter().chain(parts) {
            // After `POSTGRES_PASSWORD=postgres`, "postgres" is still just a word.
            let least = if kind == MaskKind::User { 3 } else { TELLING_CHARS };
            let is_number = spelling.len() < 6 && spelling.bytes().all(|byte| byte.is_ascii_digit());
            if spelling.len() >= least && !is_number && !is_ordinary(spelling) {
                self.insert(spelling, Mask { kind, text: text.to_owned() });
            }
        }
    }

    pub(super) fn insert(&mut self, spelling: &str, mask: Mask) {
        self.insert_folded(folded(spelling), mask);
    }

    fn insert_folded(&mut self, key: Vec<u8>, mask: Mask) {
        if self.secrets.contains_key(&key) {
            return;
        }
        let used = &mut self.bytes[mask.kind as usize];
        if *used >= LEARNT_BYTES && mask.kind != MaskKind::Chosen {
            // An address is known by its shape wherever it stands.
            self.is_incomplete |= mask.kind != MaskKind::Email;
            return;
        }
        *used += key.len().max(mask.text.len());
        self.starts.resize(1 << 10, 0);
        for second in key.get(1).map_or(0..=u8::MAX, |&second| second..=second) {
            let (word, bit) = start_bit(key[0], second);
            self.starts[word] |= bit;
        }
        self.endings.insert(reversed(&key), ());
        self.secrets.insert(key, mask);
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.is_incomplete |= other.is_incomplete;
        other.secrets.iter().for_each(|(key, mask)| self.insert_folded(key.clone(), mask.clone()));
    }

    pub(super) fn find(&self, text: &str, found: &mut Vec<Found>) {
        if self.secrets.is_empty() {
            return;
        }
        let lower = folded(text);
        let starts = (0..lower.len()).filter(|&start| self.may_start(&lower[start..]));
        found.extend(starts.filter_map(|start| self.whole_at(text, &lower, start)));
        for (start, ellipsis) in text.match_indices('…').chain(text.match_indices("...")) {
            let end = start + ellipsis.len();
            if !text[..start].ends_with('.') {
                found.extend(self.start_before(text, &lower, start));
            }
            if !text[end..].starts_with([' ', '.']) {
                found.extend(self.end_after(text, &lower, end));
            }
        }
    }

    fn may_start(&self, lower: &[u8]) -> bool {
        let (word, bit) = start_bit(lower[0], lower.get(1).copied().unwrap_or_default());
        self.starts[word] & bit != 0
    }

    /// The longest secret that begins at `start`.
    fn whole_at(&self, text: &str, lower: &[u8], start: usize) -> Option<Found> {
        let mut rest = &lower[start..];
        while let Some((key, mask)) =
            self.secrets.range::<[u8], _>((Bound::Unbounded, Bound::Included(rest))).next_back()
        {
            let common = key.iter().zip(rest).take_while(|(one, other)| one == other).count();
            if common == key.len() && stands_out(text, start, start + common, mask) {
                return Some(found(start, start + common, mask));
            }
            rest = &rest[..common.min(key.len() - 1)];
        }
        None
    }

    /// The start of a secret, which ends at the ellipsis at `end`.
    fn start_before(&self, text: &str, lower: &[u8], end: usize) -> Option<Found> {
        let starts = end.saturating_sub(CUT_SECRET_BYTES)..=end.checked_sub(TELLING_CHARS)?;
        starts.filter(|&start| self.may_start(&lower[start..])).find_map(|start| {
            let mask = &self.secrets[first_with(&self.secrets, &lower[start..end])?];
            let is_apart = starts_word(text, start) || end - start >= UNMISTAKABLE_CHARS;
            (is_apart && !is_ordinary(&text[start..end])).then(|| found(start, end, mask))
        })
    }

    /// The end of a secret, which follows the ellipsis before `start`.
    fn end_after(&self, text: &str, lower: &[u8], start: usize) -> Option<Found> {
        let last = lower.len().min(start + CUT_SECRET_BYTES);
        let backwards = reversed(&lower[start..last]);
        (start + TELLING_CHARS..=last).rev().filter(|&end| text.is_char_boundary(end) && ends_word(text, end)).find_map(
            |end| {
                let mask = &self.secrets[&reversed(first_with(&self.endings, &backwards[last - end..])?)];
                (!is_ordinary(&text[start..end])).then(|| found(start, end, mask))
            },
        )
    }
}

fn found(start: usize, end: usize, mask: &Mask) -> Found {
    Found { range: start..end, kind: mask.kind, whole: Some(mask.text.clone()) }
}

fn first_with<'a, T>(map: &'a BTreeMap<Vec<u8>, T>, start: &[u8]) -> Option<&'a Vec<u8>> {
    let (key, _) = map.range::<[u8], _>((Bound::Included(start), Bound::Unbounded)).next()?;
    key.starts_with(start).then_some(key)
}

/// A name or a short password may be a part of an unrelated word.
fn stands_out(text: &str, start: usize, end: usize, mask: &Mask) -> bool {
    let secret = &text[start..end];
    let is_unmistakable = match mask.kind {
        MaskKind::Chosen => true,
        MaskKind::User => false,
        _ => secret.len() >= UNMISTAKABLE_CHARS || looks_made_up(secret, 6),
    };
    is_unmistakable || starts_word(text, start) && ends_word(text, end)
}

fn starts_word(text: &str, at: usize) -> bool {
    let is_escape = matches!(text.as_bytes()[..at], [.., b'\\', b'n' | b't' | b'r'] | [.., b'%', _, _]);
    is_escape || !text[..at].ends_with(char::is_alphanumeric)
}

fn ends_word(text: &str, at: usize) -> bool {
    !text[at..].starts_with(char::is_alphanumeric)
}

fn start_bit(first: u8, second: u8) -> (usize, u64) {
    (usize::from(first) << 2 | usize::from(second >> 6), 1 << (second & 63))
}

fn folded(text: &str) -> Vec<u8> {
    text.as_bytes().to_ascii_lowercase()
}

fn reversed(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().rev().copied().collect()
}
