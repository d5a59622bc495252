//! Weighs each finding against the verdicts that came after it: is it a failure, tolerated, or not worth listing?

use std::collections::{BTreeSet, HashMap};

use super::job::{Job, JobStep};
use crate::engine::finding::{Found, Strength, TestId, clip, command};
use crate::engine::general::Ending;
use crate::engine::rank::{self, Circumstances};
use crate::limits::PASTE_LINES;
use crate::report::{Kind, Outcome, Tolerance};

/// Findings of one strength with at most this many lines between them are one block, whose first is the cause.
const BLOCK_GAP: u64 = 30;
/// A summary further down than this speaks of something else.
const SUMMARY_LINES: u64 = 60;
/// Guesses are listed only within this many points of the job's best finding, and only so many.
const GUESS_MARGIN: i32 = 33;
/// Of a step's name in a headline.
const STEP_CHARS: usize = 100;
const GUESSES: usize = 3;
/// In a short paste, a second guess must be as good as the first and stand well apart from it.
const PASTE_MARGIN: i32 = 4;
const APART_LINES: u64 = 20;

#[derive(Clone)]
pub(super) struct Judged {
    pub found: Found,
    pub circumstances: Circumstances,
    pub score: i32,
    pub step: Option<String>,
    pub tolerance: Option<Tolerance>,
    /// Whether it was judged before its job had ended.
    pub is_provisional: bool,
}

pub(super) fn judge(job: &Job, found: Vec<Found>, last: u64) -> Vec<Judged> {
    let first_failed = job.first_failed_step().map(|step| step.first);
    let failed = job.outcome == Outcome::Failed || first_failed.is_some();
    let cancelled: Vec<_> =
        found.iter().filter(|it| is_cancellation(it)).filter_map(|it| Some(job.step_at(it.line)?.first)).collect();
    let is_complaint = job.ending.as_ref().is_some_and(Ending::is_complaint);
    let weakest_guess = job.ending.as_ref().and_then(|ending| ending.weakest_guess).unwrap_or(Strength::Message);
    let has_only_passes = !job.summaries.is_empty() && job.summaries.iter().all(|(_, it)| *it == Outcome::Passed);
    let weakest_guess = if has_only_passes { weakest_guess.max(Strength::Message) } else { weakest_guess };
    let block_ends = block_ends(job, &found);
    let explained_tests: Vec<u64> =
        found.iter().filter(|it| it.in_failed_test && it.strength >= Strength::Effect).map(|it| it.line).collect();

    let mut passes: HashMap<&str, Vec<&(u64, TestId)>> = HashMap::new();
    job.seen.passes.iter().for_each(|pass| passes.entry(pass.1.name()).or_default().push(pass));

    let mut firsts = BTreeSet::new();
    let mut judged = Vec::with_capacity(found.len());
    for (mut found, block_end) in found.into_iter().zip(block_ends) {
        let step = job.step_at(found.line);
        let in_failed_step = step.is_some_and(|step| step.outcome == Outcome::Failed);
        let in_passed_step = step.is_some_and(|step| step.outcome == Outcome::Passed);
        let ending = step.and_then(|step| step.ending.as_ref()).or(job.ending.as_ref());
        let end = step.filter(|_| in_failed_step).and_then(|step| step.last).unwrap_or(last);
        let fence = ending.and_then(|ending| ending.fences.iter().rfind(|fence| **fence > found.line));
        let scope_end = step.and_then(|step| step.last).or(fence.copied()).unwrap_or(last);
        let later = &job.summaries[job.summaries.partition_point(|(line, _)| *line <= found.line)..];
        let later = &later[..later.partition_point(|(line, _)| *line <= scope_end)];
        let next = later.first().copied();
        let circumstances = Circumstances {
            strength: found.strength,
            in_failed_test: found.in_failed_test,
            in_failed_step,
            in_later_failed_step: in_failed_step && step.map(|step| step.first) != first_failed,
            outside_failed_step: in_passed_step || (first_failed.is_some() && !in_failed_step),
            distance: distance(ending, block_end, end),
            before_failing_summary: next.is_some_and(|(line, outcome)| {
                outcome == Outcome::Failed && line <= block_end + SUMMARY_LINES && line < scope_end
            }),
            before_passing_summary: !found.in_failed_test
                && found.strength != Strength::Marker
                && next.is_some_and(|(_, outcome)| outcome == Outcome::Passed),
            // Whoever pastes a failure also pastes the commands with which they looked into it.
            before_another_command: !is_complaint
                && ending.is_some_and(|it| it.commands.first().is_some_and(|(line, _)| *line > block_end)),
            is_warning: found.is_warning,
            tests_failed: job
                .failed_counts
                .iter()
                .rev()
                .take(100)
                .any(|line| (step.map_or(0, |it| it.first)..=scope_end).contains(line)),
            is_first: firsts.insert((step.map(|it| it.first), found.strength)),
            is_log_record: ending.is_some_and(|ending| found.stamps > ending.stamps),
            clues: found.clues,
            is_guess_with_stack: found.cause.tool.is_empty() && !found.cause.frames.is_empty(),
            in_cancelled_step: step.is_some_and(|step| cancelled.contains(&step.first)),
            is_cancelled_for_another: false,
            is_outside_fault: matches!(found.kind(), Kind::Infrastructure | Kind::Dependency),
        };
        let all_passed_after = !later.is_empty() && later.iter().all(|(_, outcome)| *outcome == Outcome::Passed);
        // Runners report what failed; a trace outside those reports was printed by a test that went on to pass.
        let beside_failed_tests = next.is_some_and(|(summary, _)| {
            let since = job.summaries[..job.summaries.partition_point(|(line, _)| *line <= found.line)]
                .last()
                .map_or(0, |(line, _)| *line);
            explained_tests
                .get(explained_tests.partition_point(|line| *line < since))
                .is_some_and(|line| *line < summary)
        });
        let tolerance = if is_flaky(&found, &passes) {
            Some(Tolerance::Flaky)
        } else if job.outcome == Outcome::Passed && !failed {
            Some(Tolerance::PassingJob)
        } else if in_passed_step && (first_failed.is_some() || !failed) {
            Some(Tolerance::PassingStep)
        } else if found.in_failed_test {
            None
        } else {
            let survived = found.strength <= Strength::Logged
                && ((found.is_warning && !is_complaint) || circumstances.before_passing_summary);
            let is_bystander = found.strength == Strength::Logged && beside_failed_tests;
            (is_bystander || !failed && (all_passed_after || survived)).then_some(Tolerance::PassingTest)
        };
        // Without any word that the job failed, a guess must read as an error, unless the log is a complaint.
        let is_unfounded = !failed
            && !found.in_failed_test
            && found.strength < weakest_guess
            && (found.cause.tool.is_empty() || found.cause.frames.is_empty())
            && found.strength != Strength::Verdict
            && !later.iter().any(|(_, outcome)| *outcome == Outcome::Failed);
        if is_unfounded || (tolerance.is_some() && is_guess(&found)) {
            continue;
        }
        found.command = found.command.take().or_else(|| command(ending, step, found.line));
        let step = step.map(|step| step.name.clone()).filter(|name| !name.is_empty());
        // A bare status is no title until it says whose it is.
        if let Some(step) =
            step.as_ref().filter(|step| found.strength == Strength::Verdict && !found.cause.message.contains(*step))
        {
            found.cause.message = format!("{}: {}", clip(step, STEP_CHARS), found.cause.message);
        }
        judged.push(Judged {
            found,
            score: rank::score(&circumstances),
            circumstances,
            step,
            tolerance,
            is_provisional: false,
        });
    }
    drop_weak_guesses(&mut judged, is_complaint || last <= PASTE_LINES, last);
    judged
}

fn is_cancellation(found: &Found) -> bool {
    found.cause.tool == "CI" && found.cause.kind == Kind::Infrastructure
}

fn is_guess(found: &Found) -> bool {
    found.strength <= Strength::Marker && !found.in_failed_test
}

/// For each finding, the last line of its block. All the failed tests of one step are one block.
fn block_ends(job: &Job, found: &[Found]) -> Vec<u64> {
    let mut ends: Vec<u64> = found.iter().map(|it| it.span.last).collect();
    let step_of = |it: &Found| job.step_at(it.line).map(|step| step.first);
    // By strength, and failed tests last.
    let mut next_alike = [None; Strength::Fatal as usize + 2];
    for (index, this) in
        found.iter().enumerate().rev().filter(|(_, it)| it.strength >= Strength::Message || it.in_failed_test)
    {
        let sort = if this.in_failed_test { Strength::Fatal as usize + 1 } else { this.strength as usize };
        let is_test = this.in_failed_test || this.strength == Strength::Marker;
        let next: Option<usize> = next_alike[sort].replace(index);
        let next = next.filter(|&next| is_test || found[next].span.first <= this.span.last + BLOCK_GAP);
        if let Some(next) = next.filter(|&next| step_of(&found[next]) == step_of(this)) {
            ends[index] = ends[index].max(ends[next]);
        }
    }
    ends
}

/// How many lines that say something lie between `line` and `end`.
fn distance(ending: Option<&Ending>, line: u64, end: u64) -> u64 {
    match ending {
        Some(ending) => {
            ending.telling.partition_point(|telling| *telling > line) as u64 + ending.first.saturating_sub(line + 1)
        }
        None => end.saturating_sub(line),
    }
}

fn is_flaky(found: &Found, passes: &HashMap<&str, Vec<&(u64, TestId)>>) -> bool {
    let Some((test, passes)) = found.test.as_ref().and_then(|test| Some((test, passes.get(test.name())?))) else {
        return false;
    };
    let is_same = |passed: &TestId| passed.may_be(test) && passed.parameters == test.parameters;
    passes.iter().any(|(line, passed)| *line >= found.line && is_same(passed))
}

/// Gives a finding that was judged early the verdicts that have come since. `later` are the findings since then.
pub(super) fn revise(one: &mut Judged, job: &Job, later: &[&Judged]) {
    let (step, first_failed) = (job.step_at(one.found.line), job.first_failed_step());
    let outcome = step.map_or(Outcome::Unknown, |step| step.outcome);
    if job.outcome == Outcome::Passed && first_failed.is_none() {
        one.tolerance = Some(Tolerance::PassingJob);
    } else if outcome == Outcome::Passed && (first_failed.is_some() || job.outcome != Outcome::Failed) {
        one.tolerance = Some(Tolerance::PassingStep);
    }
    // A flood of findings is one block, so its start stands as its end does.
    let is_same_block = |next: &&&Judged| {
        (next.found.strength, next.found.in_failed_test) == (one.found.strength, one.found.in_failed_test)
            && job.step_at(next.found.line).map(|it| it.first) == step.map(|it| it.first)
    };
    one.circumstances = match later.iter().find(is_same_block) {
        Some(next) => Circumstances { is_first: one.circumstances.is_first, ..next.circumstances },
        None if step.is_none() => one.circumstances,
        None => Circumstances { in_failed_step: outcome == Outcome::Failed, ..one.circumstances },
    };
    one.score = rank::score(&one.circumstances);
}

fn command(ending: Option<&Ending>, step: Option<&JobStep>, line: u64) -> Option<String> {
    let echoed = ending.and_then(|ending| ending.commands.iter().find(|(echo, _)| *echo < line));
    command::of_script(echoed.map(|(_, command)| command).or_else(|| step?.command.as_ref())?)
}

/// Keeps a guess only as a real alternative to the best finding, and last words only where nothing else is known.
fn drop_weak_guesses(judged: &mut Vec<Judged>, is_paste: bool, last: u64) {
    // Marks below a runner's own report are its summary, which only says the same again.
    let is_reported = |it: &&Judged| it.tolerance.is_none() && it.found.in_failed_test;
    if let Some((line, step)) = judged.iter().filter(is_reported).map(|it| (it.found.line, it.step.clone())).min() {
        judged.retain(|it| {
            !(is_guess(&it.found) && it.found.strength == Strength::Marker && it.found.line > line && it.step == step)
        });
    }
    let counted = || judged.iter().filter(|it| it.tolerance.is_none());
    let best = counted().filter(|it| it.found.strength > Strength::Verdict).map(|it| (-it.score, it.found.line)).min();
    let mut guesses: Vec<(i32, u64)> = counted()
        .filter(|it| is_guess(&it.found) && it.found.strength > Strength::Verdict)
        .map(|it| (-it.score, it.found.line))
        .collect();
    guesses.sort_unstable();
    guesses.truncate(GUESSES);
    let innermost_verdict = counted().filter(|it| it.found.strength == Strength::Verdict).map(|it| it.found.line).min();
    // Where outputs interleave, the others belong to stages or containers that did not fail.
    let failed_stream = counted().filter(|it| it.found.strength == Strength::Fatal).map(|it| it.found.stream).next();
    judged.retain(|it| {
        !is_guess(&it.found) || it.found.stream == 0 || failed_stream.is_none_or(|stream| stream == it.found.stream)
    });
    // The job went on after all that was parsed, so that may not be what stopped it.
    let parsed_end = judged.iter().filter(|it| !is_guess(&it.found)).map(|it| it.found.span.last).max();
    let is_a_later_error = |Judged { found, .. }: &Judged| {
        let says_why = found.strength == Strength::Message && !found.clues.only_wraps;
        says_why && found.line == last && parsed_end.is_some_and(|end| end + 1 < found.line)
    };
    judged.retain(|it| match (it.found.strength, best) {
        _ if !is_guess(&it.found) => true,
        (Strength::Verdict, _) => best.is_none() && Some(it.found.line) == innermost_verdict,
        (strength, best) => {
            let is_alternative = |(best, line): (i32, u64)| match is_paste && strength != Strength::Marker {
                true => {
                    line == it.found.line
                        || (it.score >= -best - PASTE_MARGIN && line.abs_diff(it.found.line) > APART_LINES)
                        || (it.score >= -best - GUESS_MARGIN && is_a_later_error(it))
                }
                false => it.score >= -best - GUESS_MARGIN,
            };
            guesses.contains(&(-it.score, it.found.line)) && best.is_some_and(is_alternative)
        }
    });
}
