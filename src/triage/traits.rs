//! What a group's logs have in common that the other logs lack, from their names and the facts that they state.

use std::collections::HashMap;

use crate::limits::{GROUP_TRAITS, TRAIT_WORDS};
use crate::report::{Fact, Group, LogReport, Trait};
use crate::triage::distinct;

/// Words in a log's name that say nothing about its job.
const FILLER: [&str; 34] = [
    "attempt", "bad", "baseline", "bz2", "console", "fail", "failed", "failing", "failure", "good", "green", "gz",
    "job", "jobs", "log", "logs", "ok", "out", "output", "pass", "passed", "passing", "paste", "pasted", "red",
    "rerun", "retry", "run", "stdin", "text", "txt", "xz", "zip", "zst",
];

/// A trait that some spared logs have too is shown only if chance would give it less often than this.
const CHANCE: f64 = 0.05;

/// The name that a trait from a log's name goes by.
const JOB: &str = "job";

pub fn describe(groups: &mut [Group], logs: &[LogReport]) {
    if logs.len() < 2 {
        return;
    }
    let of_log: Vec<Vec<(&str, String)>> = logs.iter().map(candidates).collect();
    let mut holders: HashMap<&(&str, String), usize> = HashMap::new();
    let mut stating: HashMap<&str, usize> = HashMap::new();
    for traits in &of_log {
        for held in traits {
            *holders.entry(held).or_default() += 1;
        }
        for name in distinct(traits.iter().map(|(name, _)| *name).chain([JOB])) {
            *stating.entry(name).or_default() += 1;
        }
    }

    for group in groups {
        let hit = distinct(group.members.iter().map(|member| member.log));
        let telling = |held: &&(&str, String)| {
            // A log that does not state a fact is no evidence that it differs.
            let (have, known) = (holders[*held], stating[held.0]);
            let chance = (have as f64 / known as f64).powi(hit.len() as i32);
            // One log has all of its own name to itself, which tells nothing.
            let is_trivial = hit.len() == 1 && !matches!(held.0, "os" | "arch");
            !is_trivial
                && have < known
                && (have == hit.len() || chance < CHANCE)
                && hit.iter().all(|log| of_log[*log].contains(held))
        };
        let common = of_log[group.members[0].log].iter().filter(telling);
        let as_trait = |held: &(&str, String)| Trait {
            name: held.0.to_owned(),
            value: held.1.clone(),
            spared: holders[held] - hit.len(),
        };
        group.traits = best(common.map(as_trait).collect());
    }
}

/// Drops each trait that another says as well or better: "opencl" beside "host-opencl", "windows" beside "Windows".
fn best(mut traits: Vec<Trait>) -> Vec<Trait> {
    let order = |held: &Trait| match held.name.as_str() {
        "os" | "arch" => 0,
        JOB => 1,
        _ => 2,
    };
    traits.sort_by_cached_key(|held| (held.spared, order(held), usize::MAX - held.value.len()));
    let mut kept: Vec<Trait> = Vec::new();
    for held in traits {
        let value = held.value.to_lowercase();
        let overlaps = |other: &Trait| {
            let other = other.value.to_lowercase();
            other.contains(&value) || value.contains(&other)
        };
        if kept.len() < GROUP_TRAITS && !kept.iter().any(overlaps) {
            kept.push(held);
        }
    }
    kept
}

fn candidates(log: &LogReport) -> Vec<(&str, String)> {
    let facts = log
        .facts
        .iter()
        .filter(|fact| ![JOB, Fact::FULL_COMMIT, "run"].contains(&&*fact.name))
        .map(|fact| (fact.name.as_str(), fact.value.clone()));
    let stated_jobs = log.facts.iter().filter(|fact| fact.name == JOB).map(|fact| &fact.value);
    let phrases = stated_jobs.chain([&log.name]).flat_map(|name| phrases(name));
    distinct(facts.chain(phrases.map(|phrase| (JOB, phrase))))
}

/// The telling parts of a job's name, and their runs: `linux-gcc-3.log` gives `linux`, `gcc` and `linux-gcc`.
pub fn phrases(name: &str) -> Vec<String> {
    let mut phrases = Vec::new();
    // In a matrix's values, as in `test (node, 20)`, a number is a version and not a counter.
    let matrix = name.find('(').zip(name.rfind(')')).map_or(0..0, |(open, close)| open..close);
    let words = words(name);
    for (first, (start, word)) in words.iter().enumerate() {
        let is_counter = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit()) && !matrix.contains(start);
        let is_platform = |word: &str| matches!(word, "32" | "64");
        if is_counter(word) {
            continue;
        }
        let mut end = *start;
        for (at, word) in words[first..].iter().take(TRAIT_WORDS) {
            let is_joined = at == start || matches!(&name[end..*at], "-" | "_");
            if !is_joined || is_filler(word) || (is_counter(word) && !is_platform(word)) {
                break;
            }
            end = at + word.len();
            phrases.push(name[*start..end].to_owned());
        }
    }
    distinct(phrases.into_iter())
}

fn is_filler(word: &str) -> bool {
    let is_hash = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    is_hash || (word.len() == 1 && word.starts_with(char::is_alphabetic)) || FILLER.contains(&stem.as_str())
}

/// Runs of letters and digits, each with its offset. A dot between digits belongs to its word.
fn words(name: &str) -> Vec<(usize, &str)> {
    let is_digit = |at: Option<usize>| at.and_then(|at| name.as_bytes().get(at)).is_some_and(u8::is_ascii_digit);
    let mut words = Vec::new();
    let mut start = 0;
    for (at, letter) in name.char_indices().chain([(name.len(), ' ')]) {
        if !(letter.is_alphanumeric() || (letter == '.' && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)))) {
            if start < at {
                words.push((start, &name[start..at]));
            }
            start = at + letter.len_utf8();
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use crate::report::{LogReport, Trait};
    use crate::triage::group;
    use crate::triage::samples::{log_of, with_facts};

    fn traits_of_x(logs: Vec<LogReport>) -> Vec<String> {
        let report = group(logs);
        let found = report.groups.iter().find(|group| group.fingerprint == "x").unwrap();
        found.traits.iter().map(Trait::describe).collect()
    }

    #[test]
    fn names_the_longest_part_that_only_its_logs_have() {
        let logs = vec![
            log_of("ci/linux-host-opencl-1.log", &["x"]),
            log_of("ci/mac-host-opencl-2.log", &["x"]),
            log_of("ci/linux-host-cuda-3.log", &["y"]),
            log_of("ci/mac-host-4.log", &[]),
        ];
        assert_eq!(traits_of_x(logs), ["only on host-opencl"]);
    }

    #[test]
    fn reads_matrix_values() {
        let job = |name, fails: bool| log_of(name, if fails { &["x"] } else { &[] });
        let logs = vec![job("test (mac, 3.9)", true), job("test (linux, 3.9)", true), job("test (mac, 3.12)", false)];
        assert_eq!(traits_of_x(logs), ["only on 3.9"]);
    }

    #[test]
    fn a_stated_fact_stands_for_the_same_word_in_a_name() {
        let on = |name, os, failures: &[&str]| with_facts(log_of(name, failures), &[("os", os)]);
        let logs = vec![on("windows 1", "Windows", &["x"]), on("windows 2", "Windows", &["x"]), on("3", "Linux", &[])];
        assert_eq!(traits_of_x(logs), ["only on Windows"]);
    }

    #[test]
    fn says_nothing_without_a_contrast() {
        let stated = |name| with_facts(log_of(name, &["x"]), &[("os", "Linux")]);
        assert!(traits_of_x(vec![stated("fail-1.log"), stated("fail-2.log"), log_of("pass-1.log", &[])]).is_empty());
        assert!(traits_of_x(vec![log_of("alpha", &["x"]), log_of("beta", &[])]).is_empty());
    }

    #[test]
    fn a_trait_that_spared_logs_share_needs_more_than_chance() {
        let jobs = |failing: usize| {
            let arm = (0..10).map(|run| log_of(&format!("arm-{run}"), if run < failing { &["x"] } else { &[] }));
            arm.chain((0..10).map(|run| log_of(&format!("intel-{run}"), &[]))).collect()
        };
        assert!(traits_of_x(jobs(2)).is_empty());
        assert_eq!(traits_of_x(jobs(6)), ["only on arm"]);
    }
}
