//! Puts causes inside their tests, and effects under their causes, so that each thing that went wrong stands once.

use std::collections::{HashMap, HashSet};

use super::job::Job;
use super::tests_seen::TestsSeen;
use crate::engine::event::Test;
use crate::engine::finding::{Found, Strength};
use crate::engine::general::kind::outside_kind;
use crate::engine::language::{Origin, origins};
use crate::limits::FAILURES;
use crate::report::{Kind, Role};

/// How far below a cause its signal or stack dump may stand.
const EFFECT_LINES: u64 = 40;
const ADJACENT_LINES: u64 = 6;
/// Runners nest only so deep, but mentions can lie between a test and the one around it.
const ENCLOSING: usize = 64;

/// How many findings back a repeat is sought, and how much it must say to be told.
const REPEATED: usize = 30;
const REPEATED_CHARS: usize = 12;

#[derive(Default)]
pub(super) struct Nested {
    /// In the order of the log.
    pub found: Vec<Found>,
    /// A long and a short name that the log shows to be one test.
    pub ties: Vec<(String, String)>,
    /// Summary lines that state a cause again: the cause's line, and theirs.
    pub restatements: Vec<(u64, u64)>,
    /// By the cause's line, the commands that mentions gave.
    commands: HashMap<u64, String>,
}

/// Until the job `has_ended`, a test that was only named keeps waiting for its output.
pub(super) fn nest(job: &mut Job, has_ended: bool) -> Nested {
    let mut causes = std::mem::take(&mut job.causes);
    causes.sort_by_key(|found| found.line);
    let (mut tests, mentions): (Vec<Test>, Vec<Test>) =
        std::mem::take(&mut job.tests).into_iter().partition(|test| test.has_output);
    tests.sort_by_key(|test| (test.span.first, std::cmp::Reverse(test.span.last)));

    let mut nested = Nested::default();
    let mut inside: Vec<Vec<Found>> = vec![Vec::new(); tests.len()];
    for found in causes {
        match innermost(&tests, found.line, found.stream) {
            Some(index) => add(&mut inside[index], found),
            None => add(&mut nested.found, found),
        }
    }
    // A test that holds other tests only passes their failure on.
    let parent_of = |index: usize| innermost(&tests[..index], tests[index].header.line, tests[index].stream);
    let parents: Vec<Option<usize>> = (0..tests.len()).map(parent_of).collect();
    let mut is_outer = vec![false; tests.len()];
    parents.iter().flatten().for_each(|&parent| is_outer[parent] = true);
    let seen = &mut job.seen;
    for (index, candidates) in inside.into_iter().enumerate() {
        let test = &tests[index];
        let cause = choose(candidates).filter(|found| !is_outer[index] || found.strength == Strength::Fatal);
        let Some(mut found) = cause.or_else(|| (!is_outer[index]).then(|| test.fallback.clone())) else {
            seen.account_for(&test.id, None);
            continue;
        };
        adopt(&mut found, test);
        found.evidence.extend(
            std::iter::successors(parents[index], |&outer| parents[outer]).map(|outer| tests[outer].header.clone()),
        );
        seen.account_for(&test.id, Some(found.line));
        nested.found.push(found);
    }
    let mentions: Vec<Test> = std::mem::take(&mut seen.mentions).into_iter().chain(mentions).collect();
    let named: HashSet<&str> = mentions.iter().map(|mention| mention.id.name()).collect();
    for found in nested.found.iter_mut().filter(|found| !found.in_failed_test) {
        // The cause names its own test, as a Rust panic does.
        if let Some(id) = &found.test {
            found.in_failed_test = named.contains(id.name());
            seen.account_for(id, Some(found.line));
        }
    }
    mentions.into_iter().for_each(|mention| place_mention(mention, seen, &mut nested, has_ended));
    for found in nested.found.iter_mut().filter(|found| found.command.is_none()) {
        found.command = nested.commands.remove(&found.line);
    }
    nested.found.sort_by_key(|found| found.line);
    nested.restatements.extend(take_repeats(&mut nested.found));
    nested.ties = ties(job, &tests);
    nested
}

/// Takes out each annotation or quotation that only repeats a finding before it. Returns the lines of both.
fn take_repeats(found: &mut Vec<Found>) -> Vec<(u64, u64)> {
    let mut repeats = Vec::new();
    for (index, this) in
        found.iter().enumerate().filter(|(_, it)| it.strength > Strength::Verdict && !it.in_failed_test)
    {
        let said = this.cause.message.as_str();
        let repeated = |earlier: &&Found| {
            // An equal digest is an exact copy, which the table tells by itself.
            let differs_in_form = this.clues.may_repeat != earlier.clues.may_repeat && this.digest != earlier.digest;
            let is_same_test = this.cause.test.is_none() || this.cause.test == earlier.cause.test;
            let is_same_place = this.cause.location.is_none() || this.cause.location == earlier.cause.location;
            let says_it =
                || earlier.cause.message == said || earlier.evidence.iter().any(|line| line.text.ends_with(said));
            differs_in_form
                && this.strength <= earlier.strength
                && is_same_test
                && is_same_place
                && this.cause.frames.len() <= earlier.cause.frames.len()
                && says_it()
        };
        let original =
            found[..index].iter().rev().take(REPEATED).find(repeated).filter(|_| said.len() >= REPEATED_CHARS);
        repeats.extend(original.map(|original| (original.line, this.line)));
    }
    found.retain(|it| it.in_failed_test || repeats.binary_search_by_key(&it.line, |(_, line)| *line).is_err());
    repeats
}

/// A mention makes a failure only if the log has no other account of its test.
fn place_mention(mention: Test, seen: &mut TestsSeen, nested: &mut Nested, has_ended: bool) {
    if let Some(account) = seen.account_of(&mention) {
        // The list at the end gives the whole id, which a heading may not.
        nested.commands.extend(account.line.zip(mention.command));
        let restated = account.line.filter(|line| mention.has_remark && mention.header.line > *line);
        nested.restatements.extend(restated.map(|line| (line, mention.header.line)));
    } else if !seen.remembers_all() || seen.mentions.len() == FAILURES {
        seen.has_overflowed = true;
    } else if has_ended {
        let mut found = seen.take_complaint(&mention).unwrap_or_else(|| mention.fallback.clone());
        adopt(&mut found, &mention);
        seen.account_for(&mention.id, Some(found.line));
        nested.found.push(found);
    } else {
        seen.mentions.push(mention);
    }
}

fn innermost(tests: &[Test], line: u64, stream: u64) -> Option<usize> {
    let begun = tests.partition_point(|test| test.span.first <= line);
    (0..begun).rev().take(ENCLOSING).find(|&index| tests[index].span.contains(line) && tests[index].stream == stream)
}

/// Adds a finding, or merges it into the one before if it is only that one's effect.
fn add(list: &mut Vec<Found>, found: Found) {
    let explains = |cause: &&mut Found| {
        let can_abort = matches!(cause.cause.kind, Kind::Crash | Kind::Assertion | Kind::Exception);
        can_abort && cause.strength >= Strength::Effect && found.span.first <= last_shown(cause) + EFFECT_LINES
    };
    let is_effect = found.strength == Strength::Effect && found.cause.kind == Kind::Crash;
    let previous = list.iter_mut().rev().take(8).find(|earlier| earlier.strength >= Strength::Effect);
    // Two dumps in a row are two crashes, but a shell's word on the signal adds nothing to either.
    let previous = previous.filter(|cause| cause.cause.tool != found.cause.tool || found.cause.frames.is_empty());
    let Some(cause) = previous.filter(|_| is_effect).filter(explains) else {
        let has_stack = is_effect && !found.cause.frames.is_empty();
        return list.push(if has_stack { found.strength(Strength::Fatal) } else { found });
    };
    cause.strength = if cause.strength == Strength::Logged { Strength::Fatal } else { cause.strength };
    // In a thread, prose can stand between the two.
    if found.span.first <= cause.span.last + ADJACENT_LINES {
        cause.span.last = cause.span.last.max(found.span.last);
    }
    cause.command = cause.command.take().or(found.command);
    // An assertion names one function; the dump has its callers, below the signal handler.
    if cause.frame_lines.iter().all(|line| *line == cause.line) {
        let handler = origins(&found.cause).iter().take_while(|origin| **origin == Origin::Runtime).count();
        cause.frame_lines.extend(found.frame_lines.into_iter().skip(handler));
        cause.cause.frames.extend(found.cause.frames.into_iter().skip(handler));
    }
    cause.evidence.extend(found.evidence.into_iter().map(|mut line| {
        line.role = if line.role == Role::Cause { Role::Detail } else { line.role };
        line
    }));
}

fn last_shown(found: &Found) -> u64 {
    found.evidence.iter().map(|line| line.line).fold(found.span.last, u64::max)
}

/// A test fails once: by the first of its surest causes.
fn choose(candidates: Vec<Found>) -> Option<Found> {
    let parsed =
        candidates.into_iter().filter(|found| found.strength >= Strength::Effect || !found.cause.frames.is_empty());
    let sureness = |found: &Found| (!found.is_warning, found.strength);
    parsed.reduce(|best, found| if sureness(&found) > sureness(&best) { found } else { best })
}

fn adopt(found: &mut Found, test: &Test) {
    found.in_failed_test = true;
    (found.cause.test, found.test) = (Some(test.id.printed.clone()), Some(test.id.clone()));
    found.command = found.command.take().or_else(|| test.command.clone());
    if found.cause.tool.is_empty() {
        let timed_out = outside_kind(&found.cause.message) == Some(Kind::Timeout);
        found.worded_kind = match found.kind() {
            kind @ (Kind::Infrastructure | Kind::Dependency) => Some(kind),
            _ => timed_out.then_some(Kind::Timeout),
        };
        found.cause.kind = Kind::Test;
        // With no stack to tell by, a copy is one whose output is the same throughout.
        let lines: Vec<String> = found.evidence.iter().map(|line| line.text.clone()).collect();
        lines.iter().for_each(|line| found.mix(line));
    }
    found.mix(&test.header.text);
    found.evidence.push(test.header.clone());
}

/// One name ends with the other, and the log ties them: by a make target, or by the same wrong line.
fn ties(job: &Job, tests: &[Test]) -> Vec<(String, String)> {
    let tests = &tests[..tests.len().min(200)];
    let names: Vec<String> = tests.iter().map(|test| test.id.qualified_name()).collect();
    let mut ties = Vec::new();
    for (short, short_name) in tests.iter().zip(&names) {
        for (long, long_name) in tests.iter().zip(&names) {
            if !long_name.strip_suffix(short_name).is_some_and(|start| start.ends_with(['_', '-', '.', '/'])) {
                continue;
            }
            let by_target = job.targets.iter().any(|(line, target)| {
                (short.span.first..=short.span.last + 1).contains(line) && target.ends_with(long_name.as_str())
            });
            let message = &short.fallback.cause.message;
            let by_output =
                *message == long.fallback.cause.message && message.bytes().filter(u8::is_ascii_digit).count() >= 6;
            let tie = (long.id.printed.clone(), short.id.printed.clone());
            if (by_target || by_output) && !ties.contains(&tie) {
                ties.push(tie);
            }
        }
    }
    ties
}
