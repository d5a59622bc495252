//! Gathers occurrences by fingerprint, and tells copies from new occurrences.

use std::cmp::Reverse;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::swap;
use std::sync::Arc;

use super::failure::{apply_rules, complete, describe, former_aliases};
use super::job::Job;
use super::judge::{self, Judged};
use crate::engine::finding::Strength;
use crate::engine::rules::ToolRules;
use crate::engine::{fingerprint, rank};
use crate::limits::{ALIASED_OCCURRENCES, FAILURES, OCCURRENCES, TOLERATED};
use crate::report::{Alias, Cause, Failure, KeyPart, Occurrence, Tolerance};

/// Texts remembered for telling copies quickly.
const PRINTED: usize = 50_000;

#[derive(Clone, Default)]
pub(super) struct Table {
    /// How many failures it lists, if not [`FAILURES`].
    most: Option<usize>,
    rules: Arc<ToolRules>,
    failures: BTreeMap<String, Entry>,
    tolerated: BTreeMap<String, Entry>,
    /// The fingerprint of each text seen, tolerated or not. A copy needs no key of its own.
    printed: HashMap<(u64, bool), String>,
    /// The lowest score in the list, once it is full.
    lowest_listed: Option<i32>,
    /// Occurrences that were dropped, or came too late, for want of room in the list.
    pub left_out: usize,
    /// Whether it holds findings of a job that has not ended.
    has_provisional: bool,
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
    /// Those of the occurrences that are not the best. The first release may have kept them apart.
    former_aliases: Vec<Alias>,
}

impl Table {
    pub fn new(most: usize, rules: Arc<ToolRules>) -> Self {
        Self { most: Some(most), rules, ..Self::default() }
    }

    pub fn add(&mut self, judged: Vec<Judged>, ties: &[(String, String)], restatements: &[(u64, u64)]) {
        let mut restated: HashMap<u64, Vec<u64>> = HashMap::new();
        restatements.iter().for_each(|&(line, copy)| restated.entry(line).or_default().push(copy));
        for one in judged {
            self.has_provisional |= one.is_provisional;
            let text = (one.found.digest, one.tolerance.is_some());
            let list = if one.tolerance.is_some() { &mut self.tolerated } else { &mut self.failures };
            if let Some(entry) = self.printed.get(&text).and_then(|fingerprint| list.get_mut(fingerprint)) {
                self.has_more_occurrences |= !entry.add_copy(&one);
            } else if one.tolerance.is_none() && self.lowest_listed.is_some_and(|lowest| one.score <= lowest) {
                // It could win no place, as a later line loses a tie. A key would tell if it has one, but is slow.
                self.left_out += 1;
            } else if !self.has_more_tolerated || matches!(one.tolerance, None | Some(Tolerance::Flaky)) {
                let copies = restated.remove(&one.found.line).unwrap_or_default();
                self.add_new_text(one, copies, ties);
            }
        }
        self.keep_the_best();
    }

    /// Judges again what was judged before its job ended. `later` are the job's next findings.
    pub fn revise(&mut self, job: &Job, later: &[Judged], has_ended: bool) {
        if !self.has_provisional {
            return;
        }
        let firsts: Vec<&Judged> = later.iter().filter(|one| one.circumstances.is_first).collect();
        for entry in self.failures.values_mut().filter(|entry| entry.best.is_provisional) {
            judge::revise(&mut entry.best, job, &firsts);
            entry.best.is_provisional = !has_ended;
        }
        let mut forgiven: Vec<_> = self.failures.extract_if(.., |_, entry| entry.best.tolerance.is_some()).collect();
        forgiven.sort_by_key(|(_, entry)| entry.rank());
        let room = TOLERATED.saturating_sub(self.tolerated.len());
        self.has_more_tolerated |= forgiven.len() > room;
        if !forgiven.is_empty() {
            self.left_out = 0;
        }
        self.tolerated.extend(forgiven.into_iter().take(room));
        let lowest = self.failures.values().map(|entry| entry.best.score).min();
        self.lowest_listed = lowest.filter(|_| self.failures.len() >= self.most());
        self.has_provisional = !has_ended;
    }

    fn add_new_text(&mut self, mut one: Judged, copies: Vec<u64>, ties: &[(String, String)]) {
        apply_rules(&mut one.found, &self.rules);
        complete(&mut one.found);
        let (found, is_tolerated) = (&mut one.found, one.tolerance.is_some());
        let occurrence = Occurrence { line: found.line, copies, span: found.span, test: found.cause.test.clone() };
        let alias = tie(&mut found.cause, ties);
        let key = key_of(&one);
        let fingerprint = fingerprint::of(&key);
        let list = if is_tolerated { &mut self.tolerated } else { &mut self.failures };
        if is_tolerated && list.len() >= TOLERATED && !list.contains_key(&fingerprint) {
            self.has_more_tolerated = true;
            return;
        }
        if self.printed.len() < PRINTED {
            self.printed.insert((one.found.digest, is_tolerated), fingerprint.clone());
        }
        let entry = match list.entry(fingerprint) {
            Vacant(place) => {
                let seen = HashMap::from([(one.found.digest, 0)]);
                let (aliases, former_aliases) = Default::default();
                place.insert(Entry { best: one, key, occurrences: vec![occurrence], seen, aliases, former_aliases })
            }
            Occupied(mut place) => {
                self.has_more_occurrences |= !place.get_mut().add(one, key, occurrence);
                place.into_mut()
            }
        };
        add_new(&mut entry.aliases, alias);
    }

    fn most(&self) -> usize {
        self.most.unwrap_or(FAILURES)
    }

    fn keep_the_best(&mut self) {
        if self.failures.len() > self.most() {
            let mut ranks: Vec<_> = self.failures.values().map(Entry::rank).collect();
            let cut = *ranks.select_nth_unstable(self.most()).1;
            self.failures.retain(|_, entry| {
                self.left_out += if entry.rank() < cut { 0 } else { entry.occurrences.len() };
                entry.rank() < cut
            });
            self.lowest_listed = self.failures.values().map(|entry| entry.best.score).min();
        }
    }

    /// The failures and the tolerated errors, ranked.
    pub fn finish(mut self, notes: &mut Vec<String>) -> (Vec<Failure>, Vec<Failure>) {
        // A job that fails cancels those beside it.
        let mut standings = self.failures.values().map(|entry| entry.best.circumstances);
        if standings.any(|it| it.in_failed_step && !it.in_cancelled_step) {
            for best in self.failures.values_mut().map(|entry| &mut entry.best) {
                best.circumstances.is_cancelled_for_another = best.circumstances.in_cancelled_step;
                best.score = rank::score(&best.circumstances);
            }
        }
        if self.left_out > 0 {
            notes.push(format!(
                "Only the {} likeliest failures are listed; {} further occurrences were left out.",
                self.most(),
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
    fn add(&mut self, mut one: Judged, key: Vec<KeyPart>, occurrence: Occurrence) -> bool {
        // The table remembers only so many texts.
        if self.seen.contains_key(&one.found.digest) {
            return self.add_copy(&one);
        }
        if self.occurrences.len() == OCCURRENCES {
            return false;
        }
        self.seen.insert(one.found.digest, self.occurrences.len());
        self.occurrences.push(occurrence);
        if one.score > self.best.score {
            swap(&mut self.best, &mut one);
            self.key = key;
        }
        if self.occurrences.len() <= ALIASED_OCCURRENCES {
            add_new(&mut self.former_aliases, former_aliases(&one.found, &self.key));
        }
        true
    }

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
        let mut seen = HashSet::new();
        let tests =
            self.occurrences.iter().filter_map(|it| it.test.clone()).filter(|test| seen.insert(test.clone())).collect();
        let mut aliases = [self.aliases, former_aliases(&self.best.found, &self.key)].concat();
        add_new(&mut aliases, self.former_aliases);
        Failure {
            fingerprint,
            key: self.key,
            tests,
            occurrences: self.occurrences,
            aliases,
            reasons: rank::reasons(&self.best.circumstances),
            step: self.best.step,
            tolerance: self.best.tolerance,
            ..describe(self.best.found)
        }
    }
}

fn add_new(aliases: &mut Vec<Alias>, more: impl IntoIterator<Item = Alias>) {
    for alias in more {
        if !aliases.contains(&alias) {
            aliases.push(alias);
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
    if found.strength == Strength::Verdict || fingerprint::says_nothing(&key) {
        // A bare exit code would join unrelated logs, so what led up to it counts too.
        let text = format!("{:016x}", found.digest);
        key.push(KeyPart { role: fingerprint::OWN_ENDING.to_owned(), text, ignored: None });
    }
    key
}
