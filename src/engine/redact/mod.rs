//! Masks what is private: tokens, keys, passwords, signatures, e-mail addresses and user names.

mod assignment;
mod encoded;
mod learnt;
mod people;
mod private_key;
mod rules;
mod survey;
mod suspects;
mod words;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use learnt::Learnt;
use private_key::Block;
pub(crate) use survey::Survey;
pub(crate) use suspects::suspects;
pub(crate) use words::is_ordinary;

use crate::engine::rules::ToolRules;
use crate::limits::REMEMBERED_SECRETS;
use crate::report::{Mask, MaskKind, Masking};

struct Found {
    range: Range<usize>,
    kind: MaskKind,
    /// The secret as it was learnt, if this is another spelling or a part of it.
    whole: Option<String>,
}

impl Found {
    fn new(range: Range<usize>, kind: MaskKind) -> Self {
        Self { range, kind, whole: None }
    }

    fn secret<'a>(&'a self, text: &'a str) -> &'a str {
        self.whole.as_deref().unwrap_or(&text[self.range.clone()])
    }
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
    learnt: Learnt,
    team: Option<Arc<ToolRules>>,
    block: Block,
    masks: Vec<Mask>,
    listed: HashSet<String>,
}

impl Redactor {
    pub fn new(masking: &Masking) -> Self {
        let mut learnt = Learnt::default();
        for text in masking.hide.iter().filter(|text| !text.trim().is_empty()) {
            learnt.insert(text, Mask { kind: MaskKind::Chosen, text: text.clone() });
        }
        Self {
            scope: Scope::SecretsAndPeople,
            shown: masking.show.clone(),
            learnt,
            team: None,
            block: Block::None,
            masks: Vec::new(),
            listed: HashSet::new(),
        }
    }

    /// One that also masks what whole logs have given away.
    pub(crate) fn knowing<'a>(masking: &Masking, logs: impl IntoIterator<Item = &'a Learnt>) -> Self {
        let mut redactor = Self::new(masking);
        logs.into_iter().for_each(|learnt| redactor.learnt.absorb(learnt));
        redactor
    }

    /// One that also masks what a team's rules call secret.
    pub fn following(self, rules: &Arc<ToolRules>) -> Self {
        Self { team: rules.has_secrets().then(|| rules.clone()), ..self }
    }

    /// Notes the secrets in `text`, so that they are masked in every other text too.
    pub fn learn(&mut self, text: &str) {
        rules::find(text, self.scope).into_iter().for_each(|found| self.learnt.note(&text[found.range], found.kind));
    }

    /// Whether there were more secrets than it could follow from one line to another.
    pub(crate) fn is_overwhelmed(&self) -> bool {
        self.learnt.is_incomplete
    }

    /// `text`, masked. Give a log's lines in their order, since a private key spans several.
    pub fn redact<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let continues_key = matches!(self.block, Block::Key | Block::Unnamed) && self.last_was_key();
        let mut found = self.find(text);
        self.block.find(text, &mut found);
        found.retain(|found| !self.is_shown(found.kind, found.secret(text)));
        found.sort_by_key(|found| (found.range.start, usize::MAX - found.range.end));

        let (mut masked, mut done) = (String::new(), 0);
        for found in found {
            if found.range.start >= done {
                masked += &text[done..found.range.start];
                masked += found.kind.placeholder();
                self.list(found.kind, found.secret(text), continues_key);
            }
            done = done.max(found.range.end);
        }
        if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
    }

    /// Whether `text`, taken alone, holds something to mask.
    pub fn finds_any(&mut self, text: &str) -> bool {
        self.find(text).iter().any(|found| !self.is_shown(found.kind, found.secret(text)))
    }

    /// What was masked since the last call, each thing once.
    pub fn take_masks(&mut self) -> Vec<Mask> {
        self.listed.clear();
        self.block = Block::None;
        std::mem::take(&mut self.masks)
    }

    fn find(&self, text: &str) -> Vec<Found> {
        let mut learnt = Vec::new();
        self.learnt.find(text, &mut learnt);
        // A rule that finds what is left of a learnt secret has found no second one.
        let mut found = rules::find(text, self.scope);
        for found in &mut found {
            let secret = &text[found.range.clone()];
            let is_cut = secret.contains('…') || secret.contains("...") || text[found.range.end..].starts_with('…');
            let same = learnt.iter().find(|other| is_cut && other.range.start == found.range.start);
            found.whole = same.and_then(|other| other.whole.clone());
        }
        // What was masked before stays as it is, even if someone is called "user".
        let is_placeholder = |found: &Found| {
            let around = found.range.start.checked_sub(1).and_then(|start| text.get(start..found.range.end + 1));
            around.is_some_and(|around| around.len() <= "[masked]".len() && MaskKind::is_in(around))
        };
        // Where a rule gave up, any part of the text may be its secret.
        let whole = |_| Vec::from_iter(std::iter::once(0..text.len()));
        let taught = self.team.iter().flat_map(|rules| rules.secrets_in(text).unwrap_or_else(whole));
        learnt.extend(taught.map(|range| Found::new(range, MaskKind::Token)));
        found.extend(learnt.into_iter().filter(|found| !is_placeholder(found)));
        found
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
}

#[cfg(test)]
mod tests;
