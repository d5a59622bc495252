//! Where CI services report: the steps of a job, and its verdict.

use super::{Findings, last_lines, verdict};
use crate::engine::assemble::job::JobStep;
use crate::engine::finding::{Found, clip};
use crate::engine::general::{self, LoudLines};
use crate::engine::text::At;
use crate::limits::{EVIDENCE_CHARS, HEADLINE_CHARS};
use crate::report::{Kind, Outcome};

impl Findings {
    /// A step starts, and the one before it ends with `previous`.
    pub fn step_started(&mut self, at: At, name: &str, command: Option<&str>, previous: Outcome) {
        if let Some(last) = at.all_above().next() {
            self.end_doomed_step(last);
        }
        self.close_step(at, at.number - 1, previous);
        self.job.steps.push(JobStep {
            name: clip(name.trim(), HEADLINE_CHARS),
            first: at.number,
            started: at.time(),
            command: command.map(|command| clip(command.trim(), EVIDENCE_CHARS)),
            ..JobStep::default()
        });
        self.make_room(at);
    }

    /// The running step will have failed when it ends, as the line `at` says from before or after it.
    pub fn step_will_fail(&mut self, at: At) {
        if let Some(step) = self.job.open_step() {
            step.outcome = Outcome::Failed;
            self.job.causes.push(Found::verdict(at, "", Kind::Unknown));
            self.verdict = verdict(at, Outcome::Failed);
        }
    }

    pub(super) fn end_doomed_step(&mut self, last: At) {
        if self.job.open_step().is_some_and(|step| step.outcome == Outcome::Failed) {
            self.fail_step(last);
        }
    }

    fn fail_step(&mut self, last: At) {
        let ending = self.read_ending(last, self.job.steps.last().map_or(1, |step| step.first));
        self.job.steps.last_mut().expect("a step is open").ending = Some(ending);
        self.record_summary(last, Outcome::Failed);
        self.close_step(last, last.number, Outcome::Failed);
    }

    /// The name of the step that is running.
    pub fn step_name(&mut self) -> Option<&str> {
        self.job.open_step().map(|step| step.name.as_str())
    }

    /// The command that the running step runs, where the log states it.
    pub fn step_runs(&mut self, command: Option<&str>) {
        if let Some(step) = self.job.open_step() {
            step.command = command.map(|command| clip(command.trim(), EVIDENCE_CHARS));
        }
    }

    /// How long the running step took, where the log states it.
    pub fn step_took(&mut self, ms: u64) {
        if let Some(step) = self.job.open_step() {
            step.duration_ms = Some(ms);
        }
    }

    /// The running step ends at `at`. If none was seen to start, it is called `name` and began after the last one.
    pub fn step_ended(&mut self, at: At, name: &str, outcome: Outcome) {
        if self.job.open_step().is_none() && !self.step_began_unseen(at, name) {
            return;
        }
        if outcome == Outcome::Failed {
            self.fail_step(at);
            self.job.causes.push(general::exit_status(at));
            self.pronounce(at, Outcome::Failed);
        }
        self.close_step(at, at.number, outcome);
    }

    /// Opens a step whose start the log does not show: it began after the last one. False if no line is left for it.
    pub fn step_began_unseen(&mut self, at: At, name: &str) -> bool {
        let first = self.job.steps.last().and_then(|step| step.last).map_or(self.job.first.max(1), |last| last + 1);
        if first <= at.number {
            self.job.steps.push(JobStep { name: clip(name.trim(), HEADLINE_CHARS), first, ..JobStep::default() });
        }
        first <= at.number
    }

    pub(super) fn close_step(&mut self, at: At, last: u64, outcome: Outcome) {
        let Some(step) = self.job.open_step() else { return };
        step.last = Some(last.max(step.first));
        step.outcome = outcome;
        step.duration_ms = step.duration_ms.or_else(|| step.started?.until(at.time()?));
        if outcome == Outcome::Passed {
            self.loud = LoudLines::default();
        }
    }

    /// This service always says when a job passes, but says nothing when the script kills its shell.
    pub fn silence_means_failure(&mut self) {
        self.job.silence_means_failure = true;
    }

    pub fn has_failed_step(&self) -> bool {
        self.job.first_failed_step().is_some()
    }

    /// The CI service's verdict on the whole job.
    pub fn job_ended(&mut self, at: At, outcome: Outcome) {
        self.end_doomed_step(at);
        if outcome == Outcome::Failed && !self.has_failed_step() {
            // The log does not say which step failed, so all of it is in question.
            self.job.ending = Some(self.read_ending(at, self.job.first));
            self.record_summary(at, Outcome::Failed);
            self.job.causes.push(Found::verdict(at, "", Kind::Unknown));
        }
        self.close_step(at, at.number, if outcome == Outcome::Passed { outcome } else { Outcome::Unknown });
        self.pronounce(at, outcome);
        self.job.outcome = outcome;
        self.loud = LoudLines::default();
        self.settle(at.number);
    }

    /// Records the log's verdict. The first failure that a CI service states stands.
    fn pronounce(&mut self, at: At, outcome: Outcome) {
        if self.ending.is_empty() {
            self.verdict = verdict(at, outcome);
            if outcome == Outcome::Failed {
                self.ending = last_lines(at);
            }
        }
    }
}
