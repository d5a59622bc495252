//! Finds secrets by their shape, with the patterns of `rules.txt`.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use regex::Regex;

use super::{Found, Scope, assignment};
use crate::report::MaskKind;

struct Rule {
    kind: MaskKind,
    triggers: &'static str,
    pattern: &'static str,
    compiled: OnceLock<Regex>,
}

struct Rules {
    rules: Vec<Rule>,
    triggers: NFA,
    /// For each trigger, the bit of its rule.
    wakes: Vec<u64>,
}

/// The bit after those of the rules.
const ASSIGNMENTS: u64 = 1 << 63;

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let rules: Vec<_> = entries(include_str!("rules.txt")).map(Rule::parse).collect();
    let (triggers, wakes): (Vec<&str>, _) = (rules.iter().enumerate())
        .flat_map(|(index, rule)| rule.triggers.split(',').map(move |trigger| (trigger, 1 << index)))
        .chain(assignment::TRIGGERS.map(|trigger| (trigger, ASSIGNMENTS)))
        .unzip();
    let triggers =
        NFA::builder().prefilter(false).ascii_case_insensitive(true).build(triggers).expect("few, short triggers");
    Rules { rules, triggers, wakes }
});

/// What follows an `@` in the names of files, units and symbols, as in `icon@2x.png` or `getty@tty1.service`.
const NOT_DOMAINS: &str = "js mjs cjs jsx ts tsx json map css html png jpg jpeg gif svg webp pdf tgz gz tar zip jar \
    rb txt log xml yml yaml lock patch xpi dll exe cpp java service socket slice timer mount plt qm po";

impl Rule {
    fn parse(entry: &'static str) -> Self {
        let column = |text: &'static str| text.trim_start().split_once(' ').expect("a rule has three columns");
        let (kind, rest) = column(entry);
        let (triggers, pattern) = column(rest);
        let kind = match kind {
            "token" => MaskKind::Token,
            "password" => MaskKind::Password,
            "signature" => MaskKind::Signature,
            "email" => MaskKind::Email,
            "user" => MaskKind::User,
            other => panic!("rules.txt has no kind {other}"),
        };
        Self { kind, triggers, pattern: pattern.trim_start(), compiled: OnceLock::new() }
    }

    fn applies(&self, text: &str, scope: Scope) -> bool {
        let is_in_scope = scope == Scope::SecretsAndPeople || !matches!(self.kind, MaskKind::Email | MaskKind::User);
        // Few URLs have an `@`, so most analyses never compile the patterns that need one.
        is_in_scope && (self.triggers != "://" || text.contains('@'))
    }

    fn regex(&self) -> &Regex {
        // A Unicode word boundary would take the search off the fast engine at the first accented letter.
        self.compiled.get_or_init(|| Regex::new(&self.pattern.replace(r"\b", r"(?-u:\b)")).expect("a tested pattern"))
    }

    fn find(&self, text: &str, found: &mut Vec<Found>) {
        for captures in self.regex().captures_iter(text) {
            let value = captures.iter().skip(1).flatten().next().unwrap_or_else(|| captures.get_match());
            let (before, after) = (&text[..value.start()], &text[value.end()..]);
            let (value, start) = match self.kind {
                MaskKind::User => (value.as_str().trim_end_matches('.'), value.start()),
                _ => (value.as_str(), value.start()),
            };
            let is_private = match self.kind {
                MaskKind::Email => is_address(before, value, after),
                MaskKind::User => is_person(value),
                _ => !assignment::is_placeholder(value),
            };
            if is_private {
                found.push(Found { range: start..start + value.len(), kind: self.kind });
            }
        }
    }
}

/// Everything in `text` that is private by its shape or its name, in no order.
pub(super) fn find(text: &str, scope: Scope) -> Vec<Found> {
    let Rules { rules, triggers, wakes } = &*RULES;
    let hits = triggers.try_find_overlapping_iter(text.into()).expect("the triggers may overlap");
    let woken = hits.fold(0, |woken, hit| woken | wakes[hit.pattern()]);
    let mut found = Vec::new();
    if woken == 0 {
        return found;
    }
    for (index, rule) in rules.iter().enumerate() {
        if woken & 1 << index != 0 && rule.applies(text, scope) {
            rule.find(text, &mut found);
        }
    }
    if woken & ASSIGNMENTS != 0 {
        assignment::find(text, &mut found);
    }
    found
}

fn entries(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_address(before: &str, address: &str, after: &str) -> bool {
    let ending = address.rsplit('.').next().unwrap_or_default();
    let word_before = before.rsplit([' ', '\t', '"', '\'']).next().unwrap_or_default();
    let is_in_authority = word_before.rsplit_once("://").is_some_and(|(_, rest)| !rest.contains(['/', '?']));
    // `git@host:path` is a remote, and `name@file.ext:12` a stack frame.
    let is_place = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|next: char| next.is_alphanumeric()))
        && (after[1..].starts_with(|next: char| next.is_ascii_digit()) || after.contains('/'));
    let is_code = ending.len() > 3 && ending.contains(char::is_uppercase) && ending.contains(char::is_lowercase)
        || after.starts_with('(');
    let is_host_name =
        ending == "localhost" || after.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let name = address.split('@').next().unwrap_or_default();
    let is_id = name.len() >= 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_version = address.split_once('@').is_some_and(|(_, domain)| {
        domain.trim_start_matches('v').split('.').take(2).all(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    });
    !(is_in_authority
        || is_place
        || is_code
        || is_host_name
        || is_id
        || is_version
        || address.starts_with("git@")
        || NOT_DOMAINS.split_whitespace().any(|name| name == ending))
}

fn is_person(name: &str) -> bool {
    // Taskcluster makes an account for each task.
    let is_task = name.strip_prefix("task_").is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_digit()));
    // Windows adds `.MACHINE` to a profile's name, and shortens long names with `~1`.
    let name = name.split(['.', '~']).next().unwrap_or_default();
    !is_task && !entries(include_str!("machine-users.txt")).any(|account| account.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles_and_has_a_bit() {
        assert!(RULES.rules.len() < 64);
        for rule in &RULES.rules {
            assert!(!rule.regex().is_match(""), "{}", rule.pattern);
        }
    }
}
