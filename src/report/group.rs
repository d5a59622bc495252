//! Failures joined across logs, and the user's say in how they are joined.

use serde::{Deserialize, Serialize};

use super::{Duplicate, Failure, Kind, LogReport, Novelty};

/// All failures with one fingerprint, across logs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// The commonest fingerprint of its members. No two groups of a report have the same.
    pub fingerprint: String,
    pub headline: String,
    /// The names of the logs that hold it.
    pub logs: Vec<String>,
    pub occurrences: u64,
    pub kind: Kind,
    /// Never empty. The first gives the headline; the rest are in the order of the logs.
    pub members: Vec<Member>,
    /// What its logs have in common that other logs lack, the most telling first.
    pub traits: Vec<Trait>,
    /// Groups that may be the same bug.
    pub near: Vec<NearMatch>,
}

impl Group {
    /// Its failures, each with its log. `logs` are those of the group's report.
    pub fn failures<'a>(&'a self, logs: &'a [LogReport]) -> impl Iterator<Item = (&'a LogReport, &'a Failure)> {
        self.members.iter().filter_map(|member| member.find(logs))
    }

    /// The issues that any of its failures names, each once and the same ones first.
    pub fn duplicates<'a>(&'a self, logs: &'a [LogReport]) -> Vec<&'a Duplicate> {
        let mut all: Vec<&Duplicate> = Vec::new();
        for duplicate in self.failures(logs).flat_map(|(_, failure)| &failure.duplicates) {
            match all.iter_mut().find(|other| (other.number, &other.url) == (duplicate.number, &duplicate.url)) {
                Some(other) if duplicate.closeness < other.closeness => *other = duplicate,
                Some(_) => {}
                None => all.insert(all.partition_point(|other| other.closeness <= duplicate.closeness), duplicate),
            }
        }
        all
    }

    /// It is new if it is new in any of its logs. `None` without a baseline.
    pub fn novelty(&self, logs: &[LogReport]) -> Option<Novelty> {
        self.failures(logs).filter_map(|(_, failure)| failure.novelty).min_by_key(|novelty| *novelty == Novelty::Shared)
    }
}

/// The failure at `logs[log].failures[failure]` in a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Member {
    pub log: usize,
    pub failure: usize,
}

impl Member {
    pub fn find(self, logs: &[LogReport]) -> Option<(&LogReport, &Failure)> {
        let log = logs.get(self.log)?;
        Some((log, log.failures.get(self.failure)?))
    }
}

/// Something that holds for every log of a group, and not for every log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trait {
    /// The name of a fact, such as `os`, or `job` for a part of the logs' names.
    pub name: String,
    pub value: String,
    /// How many logs have the trait but not the failure.
    pub spared: usize,
}

impl Trait {
    /// Such as "only on Windows".
    pub fn describe(&self) -> String {
        match self.name.as_str() {
            "job" | "os" | "arch" => format!("only on {}", self.value),
            "commit" => format!("only on commit {}", self.value.get(..10).unwrap_or(&self.value)),
            name => format!("only on {name} {}", self.value),
        }
    }
}

/// A group that looks like another. It is suggested, never joined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NearMatch {
    pub fingerprint: String,
    /// A phrase for the user, such as "the same test, spelled `a` and `suite_a`".
    pub reason: String,
}

/// A correction to the grouping. Choices apply in order, so to undo one is to drop the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// Joins the groups with these fingerprints, or with members that have them.
    Merge { fingerprints: Vec<String> },
    /// Makes a group of the failures with this fingerprint: those in the logs with these digests, or all if none is given.
    Split { fingerprint: String, digests: Vec<String> },
}
