//! Gathers occurrences by fingerprint, and tells copies from new occurrences.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::failure::{complete, describe};
use super::judge::Judged;
use crate::engine::finding::Strength;
use crate::engine::{fingerprint, rank};
use crate::limits::{FAILURES, OCCURRENCES, TOLERATED};
use crate::report::{Alias, Cause, Failure, KeyPart, Occurrence, Tolerance};

/// Texts remembered for telling copies quickly.
const PRINTED: usize = 50_000;

#[derive(Clone, Default)]
pub(super) struct Table {
    failures: BTreeMap<String, Entry>,
    tolerated: BTreeMap<String, Entry>,
    /// The fingerprint of each text seen, tolerated or not. A copy needs no key of its own.
    printed: HashMap<(u64, bool), String>,
    /// The lowest score in the list, once it is full.
    lowest_listed: Option<i32>,
    left_out: usize,
    has_more_tolerated: bool,
    has_more_occurrences: bool,
}

#[derive(Clone)]
struct Entry {
    best: Judged,
    key: Vec<KeyPart>,
    occurrences: Vec<Occurrence>,
    /// The occurrence that each digest was first seen in.
    seen: HashMap<u64, usize>,
    aliases: Vec<Alias>,
}

impl Table {
    pub fn add(&mut self, judged: Vec<Judged>, ties: &[(String, String)], restatements: &[(u64, u64)]) {
        let mut restated: HashMap<u64, Vec<u64>> = HashMap::new();
        restatements.iter().for_each(|&(line, copy)| restated.entry(line).or_default().push(copy));
        for mut one in judged {
            if one.tolerance.is_some()
                && self.has_more_tolerated
                && !self.printed.contains_key(&(one.found.digest, true))
                && one.tolerance != Some(Tolerance::Flaky)
            {
                continue;
            }
            let is_tolerated = one.tolerance.is_some();
            if let Some(fingerprint) = self.printed.get(&(one.found.digest, is_tolerated))
                && let Some(entry) =
                    if is_tolerated { &mut self.tolerated } else { &mut self.failures }.get_mut(fingerprint)
            {
                self.has_more_occurrences |= !entry.add_copy(&one);
                continue;
            }
            // A later line loses a tie, so once the list is full it takes a better score to be worth a key.
            if !is_tolerated && self.lowest_listed.is_some_and(|lowest| one.score <= lowest) {
                self.left_out += 1;
                continue;
            }
            complete(&mut one.found.cause);
            let printed_name = one.found.cause.test.clone();
            let alias = tie(&mut one.found.cause, ties);
            let key = key_of(&one);
            let fingerprint = fingerprint::of(&key);
            let table = if one.tolerance.is_some() { &mut self.tolerated } else { &mut self.failures };
            if one.tolerance.is_some() && table.len() >= TOLERATED && !table.contains_key(&fingerprint) {
                self.has_more_tolerated = true;
                continue;
            }
            let found = &one.found;
            let (line, digest) = (found.line, found.digest);
            let copies = restated.remove(&line).unwrap_or_default();
            let occurrence = Occurrence { line, copies, span: found.span, test: printed_name };
            if self.printed.len() < PRINTED {
                self.printed.insert((digest, is_tolerated), fingerprint.clone());
            }
            let mut newcomer = Some((one, key));
            let entry = table.entry(fingerprint).or_insert_with(|| {
                let (best, key) = newcomer.take().expect("it was just set");
                Entry { best, key, occurrences: Vec::new(), seen: HashMap::new(), aliases: Vec::new() }
            });
            entry.aliases.extend(alias.filter(|alias| !entry.aliases.contains(alias)));
            match newcomer {
                Some((one, _)) if entry.seen.contains_key(&digest) => {
                    self.has_more_occurrences |= !entry.add_copy(&one)
                }
                _ if entry.occurrences.len() == OCCURRENCES => self.has_more_occurrences = true,
                _ => {
                    entry.seen.insert(digest, entry.occurrences.len());
                    entry.occurrences.push(occurrence);
                    if let Some((one, key)) = newcomer.filter(|(one, _)| one.score > entry.best.score) {
                        (entry.best, entry.key) = (one, key);
                    }
                }
            }
        }
        self.keep_the_best();
    }

    fn keep_the_best(&mut self) {
        if self.failures.len() > FAILURES {
            let mut ranks: Vec<_> = self.failures.values().map(Entry::rank).collect();
            let cut = *ranks.select_nth_unstable(FAILURES).1;
            self.failures.retain(|_, entry| entry.rank() < cut);
            self.left_out += ranks.len() - self.failures.len();
            self.lowest_listed = self.failures.values().map(|entry| entry.best.score).min();
        }
    }

    /// The failures and the tolerated errors, ranked.
    pub fn finish(self, notes: &mut Vec<String>) -> (Vec<Failure>, Vec<Failure>) {
        if self.left_out > 0 {
            notes.push(format!(
                "Only the {FAILURES} likeliest failures are listed; {} more were left out.",
                self.left_out
            ));
        }
        if self.has_more_occurrences {
            notes.push(format!("Only the first {OCCURRENCES} occurrences of a failure are counted."));
        }
        if self.has_more_tolerated {
            notes.push(format!("Only the first {TOLERATED} tolerated errors are listed."));
        }
        let ranked = |table: BTreeMap<String, Entry>| {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(_, entry)| entry.rank());
            entries.into_iter().map(|(fingerprint, entry)| entry.into_failure(fingerprint)).collect()
        };
        (ranked(self.failures), ranked(self.tolerated))
    }
}

impl Entry {
    /// False if there is no room for it.
    fn add_copy(&mut self, copy: &Judged) -> bool {
        // A copy lends its standing to the first printing, which stays the one that is shown.
        if copy.score > self.best.score {
            (self.best.score, self.best.circumstances) = (copy.score, copy.circumstances);
        }
        let original = self.seen.get(&copy.found.digest).map(|&index| &mut self.occurrences[index].copies);
        original.filter(|copies| copies.len() < OCCURRENCES).map(|copies| copies.push(copy.found.line)).is_some()
    }

    /// Among equals the earliest comes first, since later errors tend to follow from it.
    fn rank(&self) -> (Reverse<i32>, u64) {
        (Reverse(self.best.score), self.best.found.line)
    }

    fn into_failure(self, fingerprint: String) -> Failure {
        let mut seen = std::collections::HashSet::new();
        let tests =
            self.occurrences.iter().filter_map(|it| it.test.clone()).filter(|test| seen.insert(test.clone())).collect();
        Failure {
            fingerprint,
            key: self.key,
            tests,
            occurrences: self.occurrences,
            aliases: self.aliases,
            reasons: rank::reasons(&self.best.circumstances),
            step: self.best.step,
            tolerance: self.best.tolerance,
            ..describe(self.best.found)
        }
    }
}

/// Gives a tied test its short name, and returns what its long name would have been keyed as.
fn tie(cause: &mut Cause, ties: &[(String, String)]) -> Option<Alias> {
    let (long, short) = ties.iter().find(|(long, _)| cause.test.as_ref() == Some(long))?;
    let fingerprint = fingerprint::of(&fingerprint::key(cause));
    cause.test = Some(short.clone());
    Some(Alias { test: long.clone(), fingerprint })
}

fn key_of(one: &Judged) -> Vec<KeyPart> {
    let found = &one.found;
    let mut key = fingerprint::key(&found.cause);
    let is_bare_signal =
        found.strength == Strength::Effect && key.iter().all(|part| part.ignored.is_some() || part.role == "type");
    if found.strength == Strength::Verdict || is_bare_signal {
        // A bare exit code would join unrelated logs, so what led up to it counts too.
        let text = format!("{:016x}", found.digest);
        key.push(KeyPart { role: "this log's own ending".to_owned(), text, ignored: None });
    }
    key
}
