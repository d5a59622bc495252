//! A team's own rules: problem matchers, and what is noise, a prefix, a secret, incidental or of some kind.
//! `docs/rules.md` has the format.

mod draft;
mod expression;
mod file;
mod matcher;

use std::ops::Range;

use serde_json::Value;

#[doc(hidden)]
pub use draft::draft;
use expression::Expression;
use file::{Entry, Section};
pub(crate) use matcher::{Fields, Matcher};

use crate::limits::TOOL_RULE_BYTES;
use crate::report::Kind;

/// Teaches the engine a team's own tools.
#[derive(Debug, Default)]
pub struct ToolRules {
    pub(crate) matchers: Vec<Matcher>,
    noise: Vec<Expression>,
    prefixes: Vec<Expression>,
    secrets: Vec<Expression>,
    incidentals: Vec<Expression>,
    kinds: Vec<(Expression, Kind)>,
    /// The files that were added.
    texts: Vec<String>,
}

/// Why a file of rules cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {reason}")]
#[non_exhaustive]
pub struct RuleError {
    /// Such as `line 7, problemMatcher[0].pattern[1].regexp`.
    pub place: String,
    pub reason: String,
}

impl RuleError {
    fn new(place: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { place: place.into(), reason: reason.into() }
    }
}

/// An expression has run out of steps, so what it would have found is unknown.
pub(crate) struct GaveUp;

impl ToolRules {
    /// Adds the rules of one file: GitHub's or VS Code's problem-matcher JSON, with Faultline's additions.
    /// Returns a sentence for each part that it passes over.
    ///
    /// # Errors
    ///
    /// At the first rule that cannot be used. Nothing of the file is added then.
    pub fn add(&mut self, text: &str) -> Result<Vec<String>, RuleError> {
        if text.len() > TOOL_RULE_BYTES {
            return Err(RuleError::new("the file", "it is too large to be a file of rules"));
        }
        let (entries, remarks) = file::entries(text)?;
        let mut new = Self::default();
        entries.iter().try_for_each(|entry| new.compile(entry, text))?;
        self.matchers.extend(new.matchers);
        self.noise.extend(new.noise);
        self.prefixes.extend(new.prefixes);
        self.secrets.extend(new.secrets);
        self.incidentals.extend(new.incidentals);
        self.kinds.extend(new.kinds);
        self.texts.push(text.to_owned());
        Ok(remarks)
    }

    /// The rules of those `texts` that can be used.
    #[doc(hidden)]
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a String>) -> Self {
        let mut rules = Self::default();
        texts.into_iter().for_each(|text| drop(rules.add(text)));
        rules
    }

    fn compile(&mut self, Entry { section, place, value }: &Entry, file: &str) -> Result<(), RuleError> {
        let expression = || Expression::new(value, place, file);
        match section {
            Section::Matcher => self.matchers.push(Matcher::new(value, place, file)?),
            Section::Noise => self.noise.push(expression()?),
            Section::Prefix => self.prefixes.push(expression()?),
            Section::Secret => self.secrets.push(expression()?),
            Section::Incidental => self.incidentals.push(expression()?),
            Section::Kind => self.kinds.push((
                Expression::new(&value["regexp"], &format!("{place}.regexp"), file)?,
                kind_named(&value["kind"], place)?,
            )),
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// All the rules as one file.
    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        file::merged(&self.texts)
    }

    pub(crate) fn is_noise(&self, line: &str) -> bool {
        self.noise.iter().any(|noise| noise.captures(line).is_some())
    }

    /// How much of the line's start is a prefix.
    pub(crate) fn prefix_in(&self, line: &str) -> Option<usize> {
        let found = self.prefixes.iter().filter_map(|prefix| Some(prefix.captures(line)?.get(0)?.range()));
        found.filter(|range| range.start == 0 && range.end > 0).map(|range| range.end).next()
    }

    pub(crate) fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    pub(crate) fn secrets_in(&self, text: &str) -> Result<Vec<Range<usize>>, GaveUp> {
        let found = self.secrets.iter().map(|secret| secret.ranges(text));
        Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The parts of `text` that have no place in a key.
    pub(crate) fn incidentals_in<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let found = self.incidentals.iter().chain(&self.secrets).flat_map(|it| it.ranges(text).unwrap_or_default());
        found.map(|range| &text[range]).collect()
    }

    pub(crate) fn kind_of(&self, texts: &[&str]) -> Option<Kind> {
        let fits = |expression: &Expression| texts.iter().any(|text| expression.captures(text).is_some());
        self.kinds.iter().find(|(expression, _)| fits(expression)).map(|(_, kind)| *kind)
    }

    /// What the rules other than matchers make of a line, if anything.
    #[doc(hidden)]
    pub fn effect_on(&self, line: &str) -> Option<String> {
        let text = &line[self.prefix_in(line).unwrap_or(0)..];
        if self.is_noise(text) {
            return Some(format!("(noise) {text}"));
        }
        let hide = |text: String, part: &str, with| text.replace(part, with);
        let secrets = self.secrets_in(text).unwrap_or_default();
        let shown = secrets.into_iter().fold(text.to_owned(), |shown, range| hide(shown, &text[range], "[masked]"));
        let shown = self.incidentals_in(text).into_iter().fold(shown, |shown, part| hide(shown, part, "<*>"));
        let kind = self.kind_of(&[text]).map(|kind| format!("({}) ", kind.name())).unwrap_or_default();
        Some(kind + &shown).filter(|shown| shown != line)
    }

    /// A sentence for the user on each expression that has run out of steps.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let lists = [&self.noise, &self.prefixes, &self.secrets, &self.incidentals].into_iter().flatten();
        let others = self.kinds.iter().map(|(expression, _)| expression);
        lists.chain(others).chain(self.matchers.iter().flat_map(Matcher::expressions)).filter_map(Expression::note)
    }
}

/// The `kind` of the rule at `place`.
fn kind_named(name: &Value, place: &str) -> Result<Kind, RuleError> {
    let is_named = |kind: &Kind| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(kind.name()));
    Kind::ALL.into_iter().find(is_named).ok_or_else(|| {
        RuleError::new(format!("{place}.kind"), format!("give one of {}", Kind::ALL.map(Kind::name).join(", ")))
    })
}
