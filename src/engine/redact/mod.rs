//! Masks what is private: tokens, keys, passwords, signatures, e-mail addresses and user names.

mod assignment;
mod private_key;
mod rules;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::ops::{Bound, Range};

use aho_corasick::MatchKind;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;

use crate::limits::REMEMBERED_SECRETS;
use crate::report::{Mask, MaskKind, Masking, sort_by_key};
use private_key::Block;

/// Fewer characters of a secret than this give nothing away, and may be anything else.
const TELLING_CHARS: usize = 6;

struct Found {
    range: Range<usize>,
    kind: MaskKind,
}

/// `text` with all that is private by its own look masked.
pub fn scrub(text: &str) -> Cow<'_, str> {
    Redactor::new(&Masking::default()).redact(text)
}

/// As [`scrub`], but people's names and addresses stay.
pub(crate) fn scrub_secrets(text: &str) -> Cow<'_, str> {
    Redactor { scope: Scope::Secrets, ..Redactor::new(&Masking::default()) }.redact(text)
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Secrets,
    SecretsAndPeople,
}

/// Masks the texts of one report, and keeps a list of what it masked.
pub struct Redactor {
    scope: Scope,
    shown: Vec<String>,
    /// What to mask wherever it stands, even without the name that gave it away.
    secrets: BTreeMap<String, MaskKind>,
    /// Finds those of `secrets` that cannot be ordinary words. Built on demand.
    finder: Option<NFA>,
    block: Block,
    masks: Vec<Mask>,
    listed: HashSet<String>,
}

impl Redactor {
    pub fn new(masking: &Masking) -> Self {
        let chosen = masking.hide.iter().filter(|text| !text.trim().is_empty());
        Self {
            scope: Scope::SecretsAndPeople,
            shown: masking.show.clone(),
            secrets: chosen.map(|text| (text.clone(), MaskKind::Chosen)).collect(),
            finder: None,
            block: Block::None,
            masks: Vec::new(),
            listed: HashSet::new(),
        }
    }

    /// Notes the secrets in `text`, so that they are masked in every other text too.
    pub fn learn(&mut self, text: &str) {
        for Found { range, kind } in rules::find(text, self.scope) {
            let secret = &text[range];
            let is_new = !secret.ends_with('…') && !self.secrets.contains_key(secret);
            if is_new && self.secrets.len() < REMEMBERED_SECRETS {
                self.secrets.insert(secret.to_owned(), kind);
                self.finder.take_if(|_| is_unmistakable(secret, kind));
            }
        }
    }

    /// `text`, masked. Give a log's lines in their order, since a private key spans several.
    pub fn redact<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut found = rules::find(text, self.scope);
        let continues_key = matches!(self.block, Block::Key | Block::Unnamed) && self.last_was_key();
        self.block.find(text, &mut found);
        self.find_learnt(text, &mut found);
        sort_by_key(&mut found, |found| (found.range.start, usize::MAX - found.range.end));

        let (mut masked, mut done) = (String::new(), 0);
        for Found { range, kind } in found {
            let mut secret = &text[range.clone()];
            let cut = secret.strip_suffix('…').or(text[range.end..].starts_with('…').then_some(secret));
            let whole = cut.and_then(|start| self.completion(start)).map(|(whole, _)| whole.to_owned());
            secret = whole.as_deref().unwrap_or(secret);
            if self.is_shown(kind, secret) || range.end <= done {
                continue;
            }
            if range.start >= done {
                masked += &text[done..range.start];
                masked += kind.placeholder();
                self.list(kind, secret, continues_key);
            }
            done = range.end;
        }
        if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
    }

    /// Whether `text`, taken alone, holds something to mask.
    pub fn finds_any(&mut self, text: &str) -> bool {
        let mut found = rules::find(text, self.scope);
        self.find_learnt(text, &mut found);
        found.iter().any(|found| !self.is_shown(found.kind, &text[found.range.clone()]))
    }

    /// What was masked since the last call, each thing once.
    pub fn take_masks(&mut self) -> Vec<Mask> {
        self.listed.clear();
        self.block = Block::None;
        std::mem::take(&mut self.masks)
    }

    fn is_shown(&self, kind: MaskKind, secret: &str) -> bool {
        kind != MaskKind::Chosen && self.shown.iter().flat_map(|shown| shown.lines()).any(|line| line == secret)
    }

    fn last_was_key(&self) -> bool {
        self.masks.last().is_some_and(|mask| mask.kind == MaskKind::PrivateKey)
    }

    fn list(&mut self, kind: MaskKind, secret: &str, continues_key: bool) {
        if self.listed.len() >= REMEMBERED_SECRETS || !self.listed.insert(secret.to_owned()) {
            return;
        }
        match self.masks.last_mut() {
            // The lines of a key are one thing.
            Some(key) if continues_key && kind == key.kind => key.text = format!("{}\n{secret}", key.text),
            _ => self.masks.push(Mask { kind, text: secret.to_owned() }),
        }
    }

    fn find_learnt(&mut self, text: &str, found: &mut Vec<Found>) {
        if self.secrets.is_empty() {
            return;
        }
        let finder = self.finder.get_or_insert_with(|| {
            let secrets = self.secrets.iter().filter(|(secret, kind)| is_unmistakable(secret, **kind));
            let finder =
                NFA::builder().prefilter(false).match_kind(MatchKind::LeftmostLongest).build(secrets.map(|(s, _)| s));
            finder.expect("secrets are bounded in number and length")
        });
        found.extend(
            finder
                .try_find_iter(text.into())
                .expect("any search is supported")
                .map(|hit| Found { range: hit.range(), kind: self.secrets[&text[hit.range()]] }),
        );

        // A headline may end in the middle of a secret, which then fits no pattern.
        if let Some(text) = text.strip_suffix('…') {
            let word_at = text.trim_end_matches(|letter: char| !letter.is_whitespace()).len();
            let mut starts = (word_at..text.len()).filter(|&start| text.is_char_boundary(start));
            found.extend(starts.find_map(|start| {
                let (_, kind) = self.completion(&text[start..])?;
                Some(Found { range: start..text.len(), kind })
            }));
        }
    }

    /// The secret that begins with `start`.
    fn completion(&self, start: &str) -> Option<(&str, MaskKind)> {
        let mut later = self.secrets.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        let (secret, kind) =
            later.next().filter(|(secret, _)| start.len() >= TELLING_CHARS && secret.starts_with(start))?;
        Some((secret, *kind))
    }
}

/// Whether `secret` means the same anywhere. After `POSTGRES_PASSWORD=postgres`, "postgres" is still just a word.
fn is_unmistakable(secret: &str, kind: MaskKind) -> bool {
    match kind {
        MaskKind::Chosen => true,
        MaskKind::User | MaskKind::Email => false,
        _ => assignment::looks_made_up(secret, TELLING_CHARS),
    }
}

#[cfg(test)]
mod tests;
