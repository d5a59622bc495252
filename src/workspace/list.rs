//! How the user has narrowed and ordered the list, and the rows that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Mark;
use crate::report::overview::{Job, Remedy, roll_up};
use crate::report::{Confidence, Failure, Group, Kind, Pattern, Report};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListView {
    pub tab: Tab,
    /// Words that a row must all hold.
    pub text: String,
    pub kind: Option<Kind>,
    pub remedy: Option<Remedy>,
    pub hide_guesses: bool,
    pub hide_marked: bool,
    pub order: JobOrder,
    /// The roll-ups that are open, each by the fingerprints in it.
    pub unrolled: BTreeSet<String>,
    /// What all logs are searched for.
    pub search: Pattern,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Failures,
    Jobs,
    Search,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum JobOrder {
    #[default]
    Remedy,
    Name,
    Verdict,
    Step,
    Cause,
    Kind,
}

/// A row of the list of failures. The numbers are places in `report.groups`.
#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Single(usize),
    RollUp {
        groups: Vec<usize>,
        is_open: bool,
    },
    /// Under an open roll-up.
    Nested(usize),
}

impl Row {
    /// The groups for which the row stands. An open roll-up leaves them to the rows under it.
    pub fn groups(&self) -> &[usize] {
        match self {
            Self::Single(group) | Self::Nested(group) => std::slice::from_ref(group),
            Self::RollUp { groups, is_open: false } => groups,
            Self::RollUp { .. } => &[],
        }
    }
}

impl Mark {
    pub fn of(group: &Group, report: &Report, marks: &BTreeMap<String, Mark>) -> Option<Self> {
        Self::bearers(group, report).find_map(|fingerprint| marks.get(fingerprint)).copied()
    }

    /// The fingerprints under which a group's mark is kept. A merge may name it after any of its members, and one that
    /// was split off has a fingerprint of its own.
    pub fn bearers<'a>(group: &'a Group, report: &'a Report) -> impl Iterator<Item = &'a String> {
        let members = || group.failures(&report.logs).map(|(_, failure)| &failure.fingerprint);
        let is_split = members().all(|member| *member != group.fingerprint);
        [&group.fingerprint]
            .into_iter()
            .chain(members().filter(move |member| !is_split && **member != group.fingerprint))
    }
}

impl ListView {
    /// Lets a new log's failures through.
    pub fn widen(&mut self) {
        (self.text, self.kind, self.remedy) = (String::new(), None, None);
    }

    pub fn show_all(&mut self) {
        self.widen();
        (self.hide_guesses, self.hide_marked) = (false, false);
    }

    pub fn lists(&self, group: &Group, report: &Report, marks: &BTreeMap<String, Mark>) -> bool {
        let failures = || group.failures(&report.logs).map(|(_, failure)| failure);
        let mentions = |word: &str| {
            [&group.headline, &group.fingerprint].into_iter().chain(&group.logs).any(|text| holds(text, word))
                || failures().any(|failure| failure_mentions(failure, word))
        };
        self.kind.is_none_or(|kind| group.kind == kind)
            && self.remedy.is_none_or(|remedy| failures().next().map(Remedy::of) == Some(remedy))
            && !(self.hide_guesses && failures().all(|failure| failure.confidence == Confidence::Guessed))
            && !(self.hide_marked && Mark::of(group, report, marks).is_some())
            && self.text.split_whitespace().all(mentions)
    }

    pub fn failure_rows(&self, report: &Report, marks: &BTreeMap<String, Mark>) -> Vec<Row> {
        let listed = (0..report.groups.len()).filter(|&group| self.lists(&report.groups[group], report, marks));
        let mut rows = Vec::new();
        for groups in roll_up(report, listed) {
            if let [group] = groups[..] {
                rows.push(Row::Single(group));
                continue;
            }
            let is_open = groups.iter().any(|&group| self.unrolled.contains(&report.groups[group].fingerprint));
            rows.push(Row::RollUp { groups: groups.clone(), is_open });
            rows.extend(groups.into_iter().filter(|_| is_open).map(Row::Nested));
        }
        rows
    }

    /// Places in `report.logs`.
    pub fn job_rows(&self, report: &Report, marks: &BTreeMap<String, Mark>) -> Vec<usize> {
        let job = |log: usize| Job(&report.logs[log]);
        let is_listed = |&log: &usize| {
            let (job, cause) = (job(log), job(log).first_cause());
            let mentions = |word: &str| {
                [Some(job.0.name.as_str()), Some(job.verdict()), job.failed_step(), cause.map(|it| &*it.headline)]
                    .into_iter()
                    .any(|text| text.is_some_and(|text| holds(text, word)))
                    || cause.is_some_and(|cause| failure_mentions(cause, word))
            };
            self.kind.is_none_or(|kind| job.kind() == Some(kind))
                && self.remedy.is_none_or(|remedy| job.remedy() == remedy)
                && !(self.hide_guesses && cause.is_some_and(|cause| cause.confidence == Confidence::Guessed))
                && !(self.hide_marked && cause.is_some_and(|cause| marks.contains_key(&cause.fingerprint)))
                && self.text.split_whitespace().all(mentions)
        };
        let mut rows: Vec<usize> = (0..report.logs.len()).filter(is_listed).collect();
        rows.sort_by_cached_key(|&log| {
            let job = job(log);
            let cause = job.first_cause().map(|cause| cause.headline.as_str());
            let (rank, text) = match self.order {
                JobOrder::Remedy => (job.remedy() as u8, cause),
                JobOrder::Name => (0, None),
                JobOrder::Verdict => (0, Some(job.verdict())),
                JobOrder::Step => (0, job.failed_step()),
                JobOrder::Cause => (0, cause),
                JobOrder::Kind => (0, job.kind().map(Kind::name)),
            };
            (rank, text.is_none(), text, &job.0.name)
        });
        rows
    }
}

fn failure_mentions(failure: &Failure, word: &str) -> bool {
    let file = failure.cause.location.iter().map(|location| &location.file);
    failure.tests.iter().chain(&failure.known).chain(file).any(|text| holds(text, word))
}

fn holds(text: &str, word: &str) -> bool {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let starts_it = |at: &usize| text[*at] | 0x20 == word[0] | 0x20;
    (0..(text.len() + 1).saturating_sub(word.len()))
        .filter(starts_it)
        .any(|at| text[at..at + word.len()].eq_ignore_ascii_case(word))
}
