//! Joins failures across logs, applies the user's merges and splits, and ranks the groups.

use std::cmp::Reverse;
use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{near, traits};
use crate::report::{Choice, Confidence, Failure, Group, LogReport, Member, Novelty, Report};

/// Groups the failures of `logs`: those with equal fingerprints, and those whose test names one log ties together.
pub fn group(logs: Vec<LogReport>) -> Report {
    group_with(logs, &[])
}

/// As [`group`], then applies `choices` in order. The report keeps the choices that concern these logs.
pub fn group_with(logs: Vec<LogReport>, choices: &[Choice]) -> Report {
    let (mut groups, choices) = join_and_choose(&logs, choices);
    groups.sort_by_cached_key(|group| rank(group, &logs));
    traits::describe(&mut groups, &logs);
    near::suggest(&mut groups, &logs);
    Report { logs, groups, choices, ..Report::default() }
}

/// The groups in no order, and the choices that concern these logs.
pub(super) fn join_and_choose(logs: &[LogReport], choices: &[Choice]) -> (Vec<Group>, Vec<Choice>) {
    let mut parts = join(logs);
    let choices = choices.iter().filter(|choice| apply(choice, &mut parts, logs)).cloned().collect();
    (parts.into_iter().filter(|part| !part.members.is_empty()).map(|part| part.into_group(logs)).collect(), choices)
}

/// A failure's fingerprint, and those of its aliases.
pub(crate) fn fingerprints(failure: &Failure) -> impl Iterator<Item = &str> {
    [&failure.fingerprint].into_iter().chain(failure.aliases.iter().map(|alias| &alias.fingerprint)).map(String::as_str)
}

/// A group in the making.
#[derive(Default)]
struct Part {
    members: Vec<(Member, Name)>,
    /// The names that were merged into it. One that no log has can still tie it to another.
    merged: Vec<Name>,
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
        for alias in failure.test_aliases() {
            let (one, other) = (root(&parents, &failure.fingerprint), root(&parents, &alias.fingerprint));
            if one != other {
                parents.insert(one.max(other), one.min(other));
            }
        }
    }

    let (mut parts, mut places) = (Vec::new(), HashMap::<&str, usize>::new());
    for (log, report) in logs.iter().enumerate() {
        for (index, failure) in report.failures.iter().enumerate() {
            let place = *places.entry(root(&parents, &failure.fingerprint)).or_insert(parts.len());
            parts.resize_with(places.len(), Part::default);
            parts[place].members.push((Member { log, failure: index }, failure.fingerprint.clone()));
        }
    }
    parts
}

/// Returns whether the choice concerns any of the logs.
fn apply(choice: &Choice, parts: &mut Vec<Part>, logs: &[LogReport]) -> bool {
    match choice {
        Choice::Merge { fingerprints } => {
            let named = |part: &mut Part| {
                part.members.iter().map(|(_, name)| name).chain(&part.merged).any(|name| fingerprints.contains(name))
            };
            let mut whole = Part { members: Vec::new(), merged: fingerprints.clone() };
            for part in parts.extract_if(.., named) {
                whole.members.extend(part.members);
                whole.merged.extend(part.merged);
            }
            let concerns_logs = !whole.members.is_empty();
            parts.push(whole);
            concerns_logs
        }
        Choice::Split { fingerprint, digests } => {
            let chosen = |member: Member| {
                failure(logs, member).fingerprint == *fingerprint
                    && (digests.is_empty() || digests.contains(&logs[member.log].digest))
            };
            let name = split_name(fingerprint, digests);
            let mut split = Part::default();
            for part in parts.iter_mut() {
                let taken = part.members.extract_if(.., |(member, _)| chosen(*member));
                split.members.extend(taken.map(|(member, _)| (member, name.clone())));
                part.merged.retain(|merged| *merged != name);
            }
            let concerns_logs = !split.members.is_empty();
            parts.push(split);
            concerns_logs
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
        self.members.sort_by_key(|(member, _)| *member);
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

/// A chosen cause first, and new before shared with the baseline. Then by the jobs hit, by the best rank in any of
/// them, and by confidence. Within one log, that is the log's own order.
fn rank(group: &Group, logs: &[LogReport]) -> impl Ord + use<> {
    let confidences = || group.failures(logs).map(|(_, failure)| failure.confidence);
    let is_chosen = confidences().any(|confidence| confidence == Confidence::Chosen);
    let is_shared = group.novelty(logs) == Some(Novelty::Shared);
    let doubt = confidences().map(|confidence| confidence as u8).min();
    let best = group.members.iter().map(|member| member.failure).min();
    let at_best = group.members.iter().filter(|member| Some(member.failure) == best).count();
    // A guess that is no job's first cause is mostly a line that many jobs print on their way out.
    let is_afterthought = doubt == Some(Confidence::Guessed as u8) && best != Some(0);
    let jobs = if is_afterthought { 1 } else { group.logs.len() };
    let names = (group.headline.clone(), group.fingerprint.clone());
    (!is_chosen, is_shared, Reverse(jobs), best, doubt, Reverse(at_best), group.kind, names)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Alias;
    use crate::triage::samples::log_of;

    fn outline(report: &Report) -> Vec<String> {
        report.groups.iter().map(|group| format!("{}: {}", group.headline, group.logs.join(" "))).collect()
    }

    fn three_logs() -> Vec<LogReport> {
        vec![log_of("a", &["x", "z"]), log_of("b", &["y", "z"]), log_of("c", &["y", "z"])]
    }

    #[test]
    fn ranks_by_jobs_hit_in_any_order_of_logs() {
        assert_eq!(outline(&group(three_logs())), ["z: a b c", "y: b c", "x: a"]);
        assert_eq!(outline(&group(three_logs().into_iter().rev().collect())), ["z: c b a", "y: c b", "x: a"]);
        assert_eq!(outline(&group(vec![log_of("a", &["z", "x", "y"])])), ["z: a", "x: a", "y: a"]);
    }

    #[test]
    fn ranks_a_chosen_cause_first_and_guesses_last_whatever_the_logs_are_called() {
        let mut logs = three_logs();
        logs.iter_mut().for_each(|log| log.failures[1].confidence = Confidence::Guessed);
        logs.extend([log_of("d", &["guess"]), log_of("e", &["picked"])]);
        logs[3].failures[0].confidence = Confidence::Guessed;
        logs[4].failures[0].confidence = Confidence::Chosen;
        assert_eq!(outline(&group(logs)), ["picked: e", "y: b c", "x: a", "guess: d", "z: a b c"]);
    }

    #[test]
    fn joins_the_names_that_one_log_ties_together() {
        let mut logs = vec![log_of("make", &["short"]), log_of("ctest", &["long"])];
        assert_eq!(group(logs.clone()).groups.len(), 2);
        logs.push(log_of("both", &["short"]));
        logs[2].failures[0].aliases.push(Alias { test: "suite_t".into(), fingerprint: "long".into() });
        let report = group(logs);
        assert_eq!(outline(&report), ["short: make ctest both"]);
        assert_eq!(report.groups[0].occurrences, 3);
    }

    #[test]
    fn merges_and_splits_in_order() {
        let merge = |one: &str, other: &str| Choice::Merge { fingerprints: vec![one.into(), other.into()] };
        let split = |digests: &[&str]| Choice::Split {
            fingerprint: "y".into(),
            digests: digests.iter().map(|name| format!("digest of {name}")).collect(),
        };
        let after = |choices: &[Choice]| group_with(three_logs(), choices);
        assert_eq!(outline(&after(&[merge("x", "y")])), ["y: a b c", "z: a b c"]);
        assert_eq!(after(&[merge("x", "y"), split(&[])]).groups, after(&[]).groups);

        let apart = after(&[split(&["c"])]);
        assert_eq!(outline(&apart), ["z: a b c", "x: a", "y: b", "y: c"]);
        let name = &apart.groups.iter().find(|group| group.logs == ["c"]).unwrap().fingerprint;
        assert_ne!(name, "y");
        assert_eq!(outline(&after(&[split(&["c"]), merge("x", name)])), ["z: a b c", "x: a c", "y: b"]);
        assert_eq!(after(&[merge("gone", "absent"), split(&["absent"])]).choices, []);
        assert_eq!(outline(&after(&[merge("x", "absent"), merge("absent", "y")]))[0], "y: a b c");
    }
}
