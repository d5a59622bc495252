//! The one place where events are weighed. It sees no text: what it needs of that, it asks of a [`Finder`].

mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::job::Job;
use super::table::Table;
use super::{judge, nest};
use crate::engine::event::{Event, Test};
use crate::engine::finding::{Found, Strength};
use crate::engine::general::Ending;
use crate::engine::rules::ToolRules;
use crate::engine::text::Time;
use crate::limits::{FAILURES, LINES_AHEAD, LINES_BEHIND, STEPS};
use crate::report::{Evidence, Fact, LogReport, Outcome, Span, Step, Verdict};

/// How far below an echoed command its first error may stand.
const ECHO_LINES: u64 = 30;

/// Looks for causes among the lines that no detector has read.
pub(crate) trait Finder {
    /// Keeps a line in mind, in case its step fails.
    fn consider(&mut self, line: u64);
    /// Drops the lines that it kept in mind.
    fn forget(&mut self);
    /// Reads the end of `lines` closely. `parsed` gives the strength of the finding that a line is part of.
    fn read_ending(&mut self, lines: Span, parsed: &dyn Fn(u64) -> Option<Strength>) -> Ending;
    /// The lines up to `last`, to be shown if nothing is found.
    fn last_lines(&self, last: u64) -> Vec<Evidence>;
}

#[derive(Clone, Default)]
pub(crate) struct Fold {
    job: Job,
    table: Table,
    /// The last command that a runner echoed, and where.
    echoed: Option<(u64, String)>,
    verdict: Verdict,
    real_outcome: Outcome,
    steps: Vec<Step>,
    ending: Vec<Evidence>,
    facts: Vec<Fact>,
    notes: Vec<String>,
    too_long: Option<u64>,
    is_cut: bool,
}

impl Fold {
    /// `outcome` is how the job really ended, if the caller knows.
    pub fn new(most_failures: usize, rules: Arc<ToolRules>, outcome: Outcome) -> Self {
        Self { table: Table::new(most_failures, rules), real_outcome: outcome, ..Self::default() }
    }

    pub fn apply(&mut self, event: Event, finder: &mut impl Finder) {
        match event {
            Event::StepBegan { line, time, name, command, previous } => {
                self.end_step(line - 1, time, previous, finder);
                self.job.begin_step(line, time, name, command);
            }
            Event::StepTook { ms } => self.job.open_step().into_iter().for_each(|step| step.duration_ms = Some(ms)),
            Event::StepFailing(verdict) => self.step_failing(verdict),
            Event::JobFailing { line, verdict } => {
                if self.job.first_failed_step().is_none() && self.job.ensure_step(line, String::new()) {
                    self.step_failing(verdict);
                }
            }
            Event::StepEnded { name, outcome, verdict } => self.step_ended(name, outcome, verdict, finder),
            Event::JobEnded { outcome, verdict } => self.job_ended(outcome, verdict, finder),
            Event::VerdictExpected => self.job.expects_verdict = true,

            Event::TestFailed(test) => self.test_failed(*test),
            Event::TestPassed { line, name } => self.job.seen.passed(line, &name),
            Event::TestComplained(found) => self.job.seen.complained(*found),
            Event::PackageEnded { name } => self.job.name_package(&name),
            Event::TargetFailed { line, name } => self.job.targets.push((line, name)),
            Event::Summary { statement, outcome, counts_failed_tests } => {
                self.job.add_summary(statement.line, outcome);
                self.job.failed_counts.extend(counts_failed_tests.then_some(statement.line));
                let is_news = self.verdict.evidence.is_none() || outcome == Outcome::Failed;
                if self.steps.is_empty() && self.job.steps.is_empty() && is_news {
                    self.verdict = Verdict { outcome, evidence: Some(statement) };
                }
            }

            Event::Cause(found) => self.cause(*found),
            Event::Suspect { line } => finder.consider(line),
            Event::Packed { .. } => {}
            Event::Command { line, text } => self.echoed = Some((line, text)),
            Event::Skipped(span) => self.job.skip(span),

            Event::Fact(fact) if self.facts.iter().any(|known| known.name == fact.name) => {}
            Event::Fact(fact) => self.facts.push(fact),
            Event::Note(note) => self.note(note.to_owned()),
            Event::TooLong { line } => self.too_long = self.too_long.or(Some(line)),
        }
        if self.job.size() >= 2 * FAILURES {
            self.make_room();
        }
    }

    fn cause(&mut self, mut found: Found) {
        let same_tool = self.job.causes.iter_mut().rev().take(4).find(|last| last.cause.tool == found.cause.tool);
        if let Some(first) = same_tool.filter(|first| found.follows(first)) {
            return first.fold(&found);
        }
        let echoed = self.echoed.take_if(|_| found.strength > Strength::Verdict);
        let echoed = echoed.filter(|(line, _)| found.line <= line + ECHO_LINES);
        found.command = found.command.or(echoed.map(|(_, command)| command));
        self.job.causes.push(found);
    }

    fn test_failed(&mut self, test: Test) {
        if !test.is_doubtful || !self.job.seen.has_reports {
            self.job.seen.failed(&test);
            self.job.tests.push(test);
        }
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn read_ending(&mut self, lines: Span, finder: &mut impl Finder) -> Ending {
        let causes = self.job.causes.iter().rev().map(|found| (found.span, found.strength));
        let tests = self.job.tests.iter().rev().map(|test| (test.span, Strength::BareTest));
        let skipped = self.job.skipped.iter().rev().map(|span| (*span, Strength::BareTest));
        let is_recent = |(span, _): &(Span, Strength)| span.last + LINES_BEHIND as u64 > lines.last;
        let recent = causes.take_while(is_recent).chain(tests.take_while(is_recent));
        let parsed: Vec<_> = recent.chain(skipped.take_while(is_recent)).collect();
        let strength_at = |line| parsed.iter().filter(|(span, _)| span.contains(line)).map(|(_, it)| *it).max();
        let mut ending = finder.read_ending(lines, &strength_at);
        self.job.causes.append(&mut ending.guesses);
        ending
    }

    /// Bounds memory by judging the older findings now. [`Table::revise`] gives them the verdicts that come later.
    fn make_room(&mut self) {
        let recent = self.job.split_off_recent();
        self.judge(recent.after, false);
        let old_steps = self.job.take_back(recent);
        self.list_steps(old_steps, 0);
    }

    /// Judges the waiting findings, which lie in the lines up to `last`.
    fn judge(&mut self, last: u64, has_ended: bool) {
        let nested = nest::nest(&mut self.job, has_ended);
        let mut judged = judge::judge(&self.job, nested.found, last);
        self.table.revise(&self.job, &judged, has_ended);
        judged.iter_mut().for_each(|one| one.is_provisional = !has_ended);
        self.table.add(judged, &nested.ties, &nested.restatements);
        if self.job.seen.has_overflowed {
            self.is_cut = true;
            self.note("So many tests failed that some of them are not listed.".to_owned());
        }
    }

    fn end_job(&mut self, last: u64) {
        self.judge(last, true);
        let job = std::mem::replace(&mut self.job, Job { first: last + 1, ..Job::default() });
        self.list_steps(job.steps, last);
    }

    /// The log ends, perhaps with no verdict: it is a fragment, a thread, or was cut.
    pub fn log_ended(&mut self, last: u64, time: Option<Time>, finder: &mut impl Finder) {
        // What follows a job's verdict is the service tidying up.
        let is_epilogue = self.job.first > 1 && self.job.steps.is_empty() && self.job.tests.is_empty();
        if self.job.first_failed_step().is_none() && !is_epilogue {
            let first = self.job.open_step().map_or(1, |step| step.first).max(self.job.first);
            self.job.ending = Some(self.read_ending(Span { first, last }, finder));
            match (self.real_outcome, self.verdict.outcome) {
                // Where the log's own run has passed, it is something else that failed.
                (Outcome::Failed, Outcome::Failed | Outcome::Unknown) => self.job.outcome = Outcome::Failed,
                (Outcome::Passed, Outcome::Passed | Outcome::Unknown) => self.job.outcome = Outcome::Passed,
                _ if self.job.expects_verdict => self.job.outcome = Outcome::Failed,
                _ => {}
            }
        }
        self.end_step(last, time, Outcome::Unknown, finder);
        if self.ending.is_empty() {
            self.ending = finder.last_lines(last);
        }
    }

    pub fn into_report(mut self, lines: u64) -> LogReport {
        self.end_job(lines);
        self.steps.sort_by_key(|step| step.span.first);
        if self.steps.len() == STEPS {
            self.notes.push(format!("Only the first {STEPS} steps are listed."));
        }
        self.notes.extend(self.too_long.map(|line| {
            format!(
                "The stack or report at line {line} is very long; at most {LINES_AHEAD} of its lines were analysed."
            )
        }));
        let is_cut = self.is_cut || self.table.left_out > 0;
        let (failures, tolerated) = self.table.finish(&mut self.notes);
        // A summary that passed says nothing of what crashed after it.
        if !failures.is_empty() && self.verdict.outcome == Outcome::Passed {
            self.verdict = Verdict::default();
        }
        match (self.real_outcome, self.verdict.outcome) {
            (Outcome::Failed, Outcome::Passed) => {
                self.notes.push("This log ends well, but the job failed. Look in its other steps.".to_owned());
                self.verdict = Verdict { outcome: Outcome::Failed, evidence: None };
            }
            (Outcome::Passed, Outcome::Failed) => {
                self.notes.push("The exit status was 0, but the log says that it failed.".to_owned());
            }
            (outcome, Outcome::Unknown) => self.verdict.outcome = outcome,
            _ => {}
        }
        let Self { verdict, steps, ending, facts, notes, .. } = self;
        LogReport { verdict, failures, tolerated, steps, ending, facts, notes, is_cut, ..LogReport::default() }
    }
}
