//! The failures of earlier logs, and what they say about today's. Storing them is the caller's job.

mod entry;
mod flaky;
#[cfg(test)]
mod planted;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

pub use entry::{Entry, export, import, import_choices};
use flaky::Passes;

use super::group::{fingerprints, join_and_choose};
use super::known::Rules;
use super::near::{Index, Likeness};
use crate::limits::{HISTORY_LOGS, NEAR_MATCHES};
use crate::report::{Choice, Failure, Group, HitCounts, LogReport, Report, Seen, Similar};
use crate::triage::distinct;

const DAY: i64 = 24 * 60 * 60 * 1000;

/// Bars in the chart, and days in a month.
const PERIODS: i64 = 30;

/// Hits that are listed by name.
const LATEST: usize = 5;

#[derive(Default)]
pub struct History {
    logs: Vec<LogReport>,
    /// For each log, when it ran and when it was added.
    times: Vec<(i64, i64)>,
    digests: HashMap<String, usize>,
}

impl History {
    pub fn len(&self) -> usize {
        self.logs.len()
    }

    pub fn holds(&self, digest: &str) -> bool {
        self.digests.contains_key(digest)
    }

    /// Adds an entry, unless its log is here already.
    pub fn add(&mut self, entry: Entry) {
        if !self.holds(&entry.log.digest) {
            self.digests.insert(entry.log.digest.clone(), self.logs.len());
            self.times.push((entry.time(), entry.added));
            self.logs.push(entry.log);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        let entries = self.logs.drain(..).zip(self.times.drain(..));
        (self.logs, self.times) = entries.filter(|(log, _)| keep(&log.digest)).unzip();
        self.digests = self.logs.iter().map(|log| log.digest.clone()).zip(0..).collect();
    }

    /// The digests of the logs that were added first, as far as there are too many.
    pub fn surplus(&self) -> Vec<String> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_key(|index| self.times[*index].1);
        order
            .iter()
            .take(self.len().saturating_sub(HISTORY_LOGS))
            .map(|index| self.logs[*index].digest.clone())
            .collect()
    }

    /// Groups the history as a report's logs are grouped, to answer questions as of `now`.
    pub fn at(&self, now: i64, choices: &[Choice]) -> Past<'_> {
        let passes = Passes::new(&self.logs);
        let (groups, choices) = join_and_choose(&self.logs, choices);
        Past { history: self, groups, choices, passes, now }
    }
}

pub struct Past<'a> {
    history: &'a History,
    groups: Vec<Group>,
    choices: Vec<Choice>,
    passes: Passes<'a>,
    now: i64,
}

impl Past<'_> {
    /// Every remembered failure with its evidence, the last seen first.
    pub fn all(&self) -> Vec<(Seen, &Failure)> {
        self.select(|_| true)
    }

    /// The remembered failures whose evidence or fingerprint the rules match.
    pub fn matching(&self, rules: &Rules) -> Vec<(Seen, &Failure)> {
        self.select(|failure| rules.match_evidence(failure))
    }

    fn select(&self, wanted: impl Fn(&Failure) -> bool) -> Vec<(Seen, &Failure)> {
        let mut all: Vec<_> = (self.groups.iter())
            .filter_map(|group| Some((self.seen(group), self.failures(group).find(|failure| wanted(failure))?)))
            .collect();
        all.sort_by_key(|(seen, _)| std::cmp::Reverse(seen.last));
        all
    }

    /// What is remembered of each group of `report` that has a past, under that group's fingerprint.
    pub fn recall(&self, report: &Report) -> Vec<Seen> {
        // A split leaves one fingerprint in two groups, so the log is asked for first.
        let mut by_log: HashMap<(&str, &str), usize> = HashMap::new();
        let mut by_fingerprint: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, group) in self.groups.iter().enumerate() {
            for (log, failure) in group.failures(&self.history.logs) {
                by_log.insert((&log.digest, &failure.fingerprint), index);
                for fingerprint in fingerprints(failure) {
                    let groups = by_fingerprint.entry(fingerprint).or_default();
                    groups.extend((groups.last() != Some(&index)).then_some(index));
                }
            }
        }
        // Entries that different releases stored may answer to one failure of today, and be different groups.
        let find = |(log, failure): (&LogReport, &Failure)| -> Vec<usize> {
            let all = fingerprints(failure).filter_map(|fingerprint| by_fingerprint.get(fingerprint)).flatten();
            let splits = |choice: &Choice| matches!(choice, Choice::Split { fingerprint, .. } if *fingerprint == failure.fingerprint);
            match self.choices.iter().any(splits) {
                true => by_log
                    .get(&(log.digest.as_str(), failure.fingerprint.as_str()))
                    .into_iter()
                    .chain(all)
                    .take(1)
                    .copied()
                    .collect(),
                false => all.copied().collect(),
            }
        };
        let found: Vec<Vec<usize>> =
            report.groups.iter().map(|group| distinct(group.failures(&report.logs).flat_map(find))).collect();
        let loaded: HashSet<usize> = found.iter().flatten().copied().collect();
        let others: Vec<&Group> =
            (0..self.groups.len()).filter(|index| !loaded.contains(index)).map(|index| &self.groups[index]).collect();
        let index = Index::new(others.iter().flat_map(|group| self.failures(group).next()));

        let recall = |(group, found): (&Group, Vec<usize>)| {
            let members = found.iter().flat_map(|found| &self.groups[*found].members).copied().collect();
            let past = found.first().map(|first| Group { members, ..self.groups[*first].clone() });
            let mut seen = past.map(|past| self.seen(&past)).unwrap_or_default();
            let stored = |(log, _): (&LogReport, _)| self.history.digests.get(&log.digest).copied();
            let ours = distinct(group.failures(&report.logs).filter_map(stored));
            let added = |log: &usize| self.history.times[*log].1;
            let newest = ours.iter().map(added).max();
            seen.before =
                seen.total.saturating_sub(ours.iter().filter(|log| Some(added(log)) == newest).count() as u64);
            seen.fingerprint.clone_from(&group.fingerprint);

            let alike = index.find(group.failures(&report.logs).next()?.1);
            // A long history has many messages that are a word apart; only the strong signs are worth a suggestion.
            let strong = alike.into_iter().filter(|(likeness, ..)| *likeness <= Likeness::Place);
            let similar = |(_, other, reason): (_, usize, String)| {
                let Seen { fingerprint, headline, last, .. } = self.seen(others[other]);
                Similar { fingerprint, headline, reason, last }
            };
            // A retry that is cited as evidence is no longer a mere suggestion.
            let is_cited =
                |other: usize| !seen.flaky.is_empty() && self.failures(others[other]).all(|it| it.tolerance.is_some());
            let strong = strong.filter(|(_, other, _)| !is_cited(*other));
            seen.similar = strong.take(NEAR_MATCHES).map(similar).collect();
            (seen.before > 0 || !seen.flaky.is_empty() || !seen.similar.is_empty()).then_some(seen)
        };
        report.groups.iter().zip(found).filter_map(recall).collect()
    }

    fn failures<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Failure> {
        group.failures(&self.history.logs).map(|(_, failure)| failure)
    }

    fn seen(&self, group: &Group) -> Seen {
        let hits = distinct(
            group.members.iter().map(|member| (self.history.times[member.log].0.clamp(0, self.now), member.log)),
        );
        let time = |hit: Option<&(i64, usize)>| hit.map_or(self.now, |(time, _)| *time);
        let within = |days: i64| hits.iter().filter(|(time, _)| self.now - time <= days * DAY).count() as u64;
        let chart_start = time(hits.first()).min(self.now - PERIODS * DAY);
        let mut chart = vec![0; PERIODS as usize];
        for (time, _) in &hits {
            chart[((time - chart_start) * PERIODS / (self.now - chart_start + 1)) as usize] += 1;
        }
        let named = |(time, log): &(i64, usize)| (*time, self.history.logs[*log].name.clone());
        Seen {
            fingerprint: group.fingerprint.clone(),
            headline: group.headline.clone(),
            first: time(hits.first()),
            last: time(hits.last()),
            total: hits.len() as u64,
            before: 0,
            hits: HitCounts { day: within(1), week: within(7), month: within(PERIODS) },
            chart,
            chart_start,
            latest: hits.iter().rev().take(LATEST).map(named).collect(),
            flaky: self.passes.proofs(group.failures(&self.history.logs)),
            similar: Vec::new(),
        }
    }
}
