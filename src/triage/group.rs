//! Joins failures across logs, applies the user's merges and splits, and ranks the groups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use crate::report::{Choice, Failure, Group, LogReport, Member, Novelty, Report};

/// Groups the failures of `logs`: those with equal fingerprints, and those whose test names one log ties together.
pub fn group(logs: Vec<LogReport>) -> Report {
    group_with(logs, &[])
}

/// As [`group`], then applies `choices` in order. The report keeps the choices that changed something.
pub fn group_with(logs: Vec<LogReport>, choices: &[Choice]) -> Report {
    let mut parts = join(&logs);
    let choices = choices.iter().filter(|choice| apply(choice, &mut parts, &logs)).cloned().collect();
    let mut groups: Vec<Group> = parts.into_iter().map(|part| part.into_group(&logs)).collect();
    groups.sort_by_cached_key(|group| rank(group, &logs));
    Report { logs, groups, choices, ..Report::default() }
}

/// A group in the making.
#[derive(Default)]
struct Part {
    members: Vec<(Member, Name)>,
}

/// What choices call a member: its fingerprint, or one derived from it once it is split from its equals.
type Name = String;

fn failure(logs: &[LogReport], member: Member) -> &Failure {
    &logs[member.log].failures[member.failure]
}

fn join(logs: &[LogReport]) -> Vec<Part> {
    // A forest of fingerprints, each pointing at a smaller one, so that the roots do not depend on the logs' order.
    let mut parents: HashMap<&str, &str> = HashMap::new();
    fn root<'a>(parents: &HashMap<&'a str, &'a str>, mut fingerprint: &'a str) -> &'a str {
        while let Some(parent) = parents.get(fingerprint) {
            fingerprint = parent;
        }
        fingerprint
    }
    for failure in logs.iter().flat_map(|log| &log.failures) {
        for alias in &failure.aliases {
            let (one, other) = (root(&parents, &failure.fingerprint), root(&parents, &alias.fingerprint));
            if one != other {
                parents.insert(one.max(other), one.min(other));
            }
        }
    }

    let mut parts: BTreeMap<&str, Part> = BTreeMap::new();
    for (log, report) in logs.iter().enumerate() {
        for (index, failure) in report.failures.iter().enumerate() {
            let part = parts.entry(root(&parents, &failure.fingerprint)).or_default();
            part.members.push((Member { log, failure: index }, failure.fingerprint.clone()));
        }
    }
    parts.into_values().collect()
}

/// Returns whether the choice changed anything.
fn apply(choice: &Choice, parts: &mut Vec<Part>, logs: &[LogReport]) -> bool {
    match choice {
        Choice::Merge { fingerprints } => {
            let named = |part: &mut Part| part.members.iter().any(|(_, name)| fingerprints.contains(name));
            let merged: Vec<Part> = parts.extract_if(.., named).collect();
            let changed = merged.len() > 1;
            if !merged.is_empty() {
                parts.push(Part { members: merged.into_iter().flat_map(|part| part.members).collect() });
            }
            changed
        }
        Choice::Split { fingerprint, digests } => {
            let chosen = |member: Member| {
                failure(logs, member).fingerprint == *fingerprint
                    && (digests.is_empty() || digests.contains(&logs[member.log].digest))
            };
            let is_mixed = |part: &Part| {
                let count = part.members.iter().filter(|(member, _)| chosen(*member)).count();
                0 < count && count < part.members.len()
            };
            if !parts.iter().any(is_mixed) {
                return false;
            }
            let name = split_name(fingerprint, digests);
            let mut split = Part::default();
            for part in parts.iter_mut() {
                let taken = part.members.extract_if(.., |(member, _)| chosen(*member));
                split.members.extend(taken.map(|(member, _)| (member, name.clone())));
            }
            parts.retain(|part| !part.members.is_empty());
            parts.push(split);
            true
        }
    }
}

fn split_name(fingerprint: &str, digests: &[String]) -> Name {
    if digests.is_empty() {
        return fingerprint.to_owned();
    }
    let scheme = fingerprint.split('-').next().unwrap_or_default();
    format!("{scheme}-{:016x}", xxh3_64(format!("{fingerprint} {}", digests.join(" ")).as_bytes()))
}

impl Part {
    fn into_group(mut self, logs: &[LogReport]) -> Group {
        self.members.sort();
        let mut holders: Vec<usize> = self.members.iter().map(|(member, _)| member.log).collect();
        holders.dedup();

        let mut counts: HashMap<&str, usize> = HashMap::new();
        for (_, name) in &self.members {
            *counts.entry(name).or_default() += 1;
        }
        let merit = |index: &usize| {
            let (member, name) = &self.members[*index];
            (Reverse(counts[name.as_str()]), member.failure, name, &logs[member.log].name)
        };
        let lead = (0..self.members.len()).min_by_key(merit).unwrap_or_default();
        self.members[..=lead].rotate_right(1);

        let members: Vec<Member> = self.members.iter().map(|(member, _)| *member).collect();
        let first = failure(logs, members[0]);
        Group {
            fingerprint: self.members.swap_remove(0).1,
            headline: first.headline.clone(),
            logs: holders.into_iter().map(|log| logs[log].name.clone()).collect(),
            occurrences: members.iter().map(|member| failure(logs, *member).occurrences.len() as u64).sum(),
            kind: first.kind,
            members,
            ..Group::default()
        }
    }
}

/// New before shared with the baseline; then by the best rank in any log, and by how many logs give it that rank.
fn rank(group: &Group, logs: &[LogReport]) -> impl Ord + use<> {
    let shared = group.failures(logs).all(|(_, failure)| failure.novelty == Some(Novelty::Shared));
    let best = group.members.iter().map(|member| member.failure).min();
    let at_best: HashSet<usize> =
        group.members.iter().filter(|member| Some(member.failure) == best).map(|member| member.log).collect();
    let first_name = group.logs.iter().min().cloned();
    (shared, best, Reverse(at_best.len()), Reverse(group.logs.len()), first_name, group.fingerprint.clone())
}
