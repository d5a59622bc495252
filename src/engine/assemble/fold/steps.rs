//! The part of the fold that follows a job's steps to its verdict.

use super::{Finder, Fold};
use crate::engine::assemble::job::JobStep;
use crate::engine::event::Verdict;
use crate::engine::text::Time;
use crate::limits::STEPS;
use crate::report::{self, Evidence, Outcome, Span, Step};

impl Fold {
    pub(super) fn step_failing(&mut self, verdict: Verdict) {
        if let Some(step) = self.job.open_step() {
            step.outcome = Outcome::Failed;
            self.job.causes.extend(verdict.cause.map(|cause| *cause));
            self.verdict = report::Verdict { outcome: Outcome::Failed, evidence: Some(verdict.statement) };
        }
    }

    /// Ends the running step, if there is one. One that is known to have failed keeps that outcome.
    pub(super) fn end_step(&mut self, last: u64, mut time: Option<Time>, outcome: Outcome, finder: &mut impl Finder) {
        let Some(step) = self.job.open_step() else { return };
        let outcome = if step.outcome == Outcome::Failed { step.outcome } else { outcome };
        let (first, mut ending) = (step.first, None);
        if outcome == Outcome::Failed {
            time = ending.insert(self.read_ending(Span { first, last }, finder)).time;
            self.job.add_summary(last, Outcome::Failed);
        } else if outcome == Outcome::Passed {
            finder.forget();
        }
        let step = self.job.open_step().expect("it was open above");
        (step.last, step.outcome, step.ending) = (Some(last.max(first)), outcome, ending);
        step.duration_ms = step.duration_ms.or_else(|| step.started?.until(time?));
    }

    pub(super) fn step_ended(
        &mut self,
        name: Option<String>,
        outcome: Outcome,
        verdict: Verdict,
        finder: &mut impl Finder,
    ) {
        let line = verdict.statement.line;
        if self.job.open_step().is_none() && !name.is_some_and(|name| self.job.ensure_step(line, name)) {
            return;
        }
        self.end_step(line, verdict.time, outcome, finder);
        if let Some(cause) = verdict.cause {
            self.job.causes.push(*cause);
            self.pronounce(verdict.statement, outcome, finder);
        }
    }

    pub(super) fn job_ended(&mut self, outcome: Option<Outcome>, verdict: Verdict, finder: &mut impl Finder) {
        let (last, has_failed_step) = (verdict.statement.line, self.job.first_failed_step().is_some());
        let outcome = outcome.unwrap_or(if has_failed_step { Outcome::Failed } else { Outcome::Passed });
        if outcome == Outcome::Failed && !has_failed_step {
            // The log does not say which step failed, so all of it is in question.
            self.job.ending = Some(self.read_ending(Span { first: self.job.first, last }, finder));
            self.job.add_summary(last, Outcome::Failed);
            self.job.causes.extend(verdict.cause.map(|cause| *cause));
        }
        self.end_step(last, verdict.time, if outcome == Outcome::Passed { outcome } else { Outcome::Unknown }, finder);
        self.pronounce(verdict.statement, outcome, finder);
        self.job.outcome = outcome;
        finder.forget();
        self.end_job(last);
    }

    /// Records the log's verdict. The first failure that a CI service states stands.
    fn pronounce(&mut self, statement: Evidence, outcome: Outcome, finder: &impl Finder) {
        if self.ending.is_empty() {
            if outcome == Outcome::Failed {
                self.ending = finder.last_lines(statement.line);
            }
            self.verdict = report::Verdict { outcome, evidence: Some(statement) };
        }
    }

    /// Adds steps to the report. One that still runs ends at `last`.
    pub(super) fn list_steps(&mut self, steps: Vec<JobStep>, last: u64) {
        let named = steps.into_iter().filter(|step| !step.name.is_empty());
        self.steps.extend(named.take(STEPS - self.steps.len()).map(|step| Step {
            name: step.name,
            span: Span { first: step.first, last: step.last.unwrap_or(last) },
            outcome: step.outcome,
            duration_ms: step.duration_ms,
        }));
    }
}
