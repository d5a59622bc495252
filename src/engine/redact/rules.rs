//! Finds secrets by their shape, with the patterns of `rules.txt`.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use regex::Regex;

use super::words::{is_complaint, is_ordinary};
use super::{Found, Scope, assignment, encoded, people};
use crate::report::MaskKind;

/// What `rules.txt` abbreviates. A command's arguments stand as in a shell, or as the strings of a list.
const ABBREVIATIONS: [(&str, &str); 4] = [
    ("{arguments}", r#"\b(?:[^|;&\n]*?[\s,])??["']?"#),
    ("{then}", r#"["']?(?:,\s*|\s+)"#),
    ("{value}", r#"(?:"([^"\s][^"]*)"|'([^'\s][^']*)'|["']?([^\s"'-][^\s"']*))"#),
    // A Unicode word boundary would take the search off the fast engine at the first accented letter.
    (r"\b", r"(?-u:\b)"),
];

/// How often an address may have been encoded.
const LAYERS: usize = 2;

/// The bits after those of the rules.
const ASSIGNMENTS: u128 = 1 << 127;
const ENCODED: u128 = 1 << 126;

struct Rule {
    kind: MaskKind,
    /// Whether prose and code match it too, so that an ordinary word is no find.
    is_loose: bool,
    triggers: &'static str,
    pattern: &'static str,
    compiled: OnceLock<Regex>,
}

struct Rules {
    rules: Vec<Rule>,
    triggers: DFA,
    /// For each trigger, the bit of its rule.
    wakes: Vec<u128>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let entries = include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let rules: Vec<_> = entries.map(Rule::parse).collect();
    let (triggers, wakes): (Vec<String>, _) = (rules.iter().enumerate())
        .flat_map(|(index, rule)| rule.triggers.split(',').map(move |trigger| (trigger, 1 << index)))
        .chain(assignment::TRIGGERS.map(|trigger| (trigger, ASSIGNMENTS)))
        .chain(encoded::TRIGGERS.map(|trigger| (trigger, ENCODED)))
        .map(|(trigger, bit)| (trigger.replace('␣', " "), bit))
        .unzip();
    let triggers =
        DFA::builder().prefilter(false).ascii_case_insensitive(true).build(triggers).expect("few, short triggers");
    Rules { rules, triggers, wakes }
});

impl Rule {
    fn parse(entry: &'static str) -> Self {
        let column = |text: &'static str| text.trim_start().split_once(' ').expect("a rule has three columns");
        let (kind, rest) = column(entry);
        let (triggers, pattern) = column(rest);
        let is_loose = kind.ends_with('?');
        let kind = match kind.trim_end_matches('?') {
            "token" => MaskKind::Token,
            "password" => MaskKind::Password,
            "signature" => MaskKind::Signature,
            "email" => MaskKind::Email,
            "user" => MaskKind::User,
            other => panic!("rules.txt has no kind {other}"),
        };
        Self { kind, is_loose, triggers, pattern: pattern.trim(), compiled: OnceLock::new() }
    }

    fn applies(&self, text: &str, scope: Scope) -> bool {
        let is_in_scope = scope == Scope::SecretsAndPeople || !matches!(self.kind, MaskKind::Email | MaskKind::User);
        // Few URLs have an `@`, so most analyses never compile the patterns that need one.
        is_in_scope && (self.triggers != "://" && self.kind != MaskKind::Email || text.contains('@'))
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let expand = |pattern: String, (short, long): &(&str, &str)| pattern.replace(short, long);
            Regex::new(&ABBREVIATIONS.iter().fold(self.pattern.to_owned(), expand)).expect("a tested pattern")
        })
    }

    fn find(&self, text: &str, found: &mut Vec<Found>) {
        for captures in self.regex().captures_iter(text) {
            let value = captures.iter().skip(1).flatten().next().unwrap_or_else(|| captures.get_match());
            let (start, before, after) = (value.start(), &text[..value.start()], &text[value.end()..]);
            let value = match self.kind {
                MaskKind::User => value.as_str().trim_end_matches('.'),
                // What pytest leaves of a long token's end goes with its start.
                MaskKind::Token => &text[start..value.end() + shortened_end(after)],
                _ => value.as_str(),
            };
            let is_private = match self.kind {
                _ if self.is_loose && (is_ordinary(value) || is_complaint(value)) => false,
                MaskKind::Email => self.is_loose || people::is_address(before, value, after),
                MaskKind::User => people::is_person(value),
                _ => !assignment::is_placeholder(value),
            };
            if is_private {
                found.push(Found::new(start..start + value.len(), self.kind));
            }
        }
    }
}

/// The length of a leading `...tail`.
fn shortened_end(text: &str) -> usize {
    let Some(tail) = text.strip_prefix("...").filter(|tail| tail.starts_with(char::is_alphanumeric)) else { return 0 };
    text.len() - tail.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "_-".contains(next)).len()
}

/// The bits of the rules that `text` holds a trigger of.
fn woken(text: &[u8]) -> u128 {
    let Rules { triggers, wakes, .. } = &*RULES;
    let hits = triggers.try_find_overlapping_iter(text.into()).expect("the triggers may overlap");
    // Most lines of some logs name the CI account's home folder, or say that a test passed.
    let is_idle = |hit: &aho_corasick::Match| match &text[hit.range()] {
        b"/home/" | b"/Users/" => text[hit.end()..].starts_with(b"runner/"),
        b"pass" | b"PASS" => matches!(text[hit.end()..], [b'e' | b'E', b'd' | b'D', ..]),
        _ => false,
    };
    hits.filter(|hit| !is_idle(hit)).fold(0, |woken, hit| woken | wakes[hit.pattern()])
}

/// A quick test of a raw line.
pub(super) fn may_find(line: &[u8]) -> bool {
    woken(line) != 0
}

/// Everything in `text` that is private by its shape or its name, in no order.
pub(super) fn find(text: &str, scope: Scope) -> Vec<Found> {
    find_in_layers(text, scope, LAYERS)
}

/// `layers` is how many percent-encodings to look through.
pub(super) fn find_in_layers(text: &str, scope: Scope, layers: usize) -> Vec<Found> {
    let (woken, mut found) = (woken(text.as_bytes()), Vec::new());
    if woken == 0 {
        return found;
    }
    for (index, rule) in RULES.rules.iter().enumerate() {
        if woken & 1 << index != 0 && rule.applies(text, scope) {
            rule.find(text, &mut found);
        }
    }
    if woken & ASSIGNMENTS != 0 {
        assignment::find(text, &mut found);
    }
    if woken & ENCODED != 0 && layers > 0 {
        encoded::find(text, scope, layers, &mut found);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles_and_has_a_bit() {
        assert!(RULES.rules.len() <= ENCODED.ilog2() as usize);
        for rule in &RULES.rules {
            assert!(!rule.regex().is_match(""), "{}", rule.pattern);
        }
    }
}
