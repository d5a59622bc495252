//! What has been reported since the last job ended.

use crate::engine::finding::Found;
use crate::engine::general::Ending;
use crate::engine::text::Time;
use crate::report::{Evidence, Outcome, Span};

#[derive(Clone, Default)]
pub(super) struct Job {
    /// The first line.
    pub first: u64,
    pub causes: Vec<Found>,
    pub tests: Vec<Test>,
    /// The leaf names of tests that passed after some test had failed, and where.
    pub passes: Vec<(u64, String)>,
    /// What tools said of their own runs, in order.
    pub summaries: Vec<(u64, Outcome)>,
    /// The summaries that count failed tests.
    pub failed_counts: Vec<u64>,
    /// The make targets that failed, and where.
    pub targets: Vec<(u64, String)>,
    /// Lines that are no output, such as echoed scripts.
    pub skipped: Vec<Span>,
    pub steps: Vec<JobStep>,
    /// The close reading of the log's end, where no step failed.
    pub ending: Option<Ending>,
    pub outcome: Outcome,
    pub silence_means_failure: bool,
}

/// A failed test, without its hold on the text.
#[derive(Clone)]
pub(super) struct Test {
    pub name: String,
    pub header: Evidence,
    /// Its header and output.
    pub span: Span,
    pub stream: u64,
    /// Whether the runner gave more than its name.
    pub has_output: bool,
    /// Whether the header states the cause too.
    pub has_remark: bool,
    /// What stands for its cause if none is found in its output.
    pub fallback: Found,
    pub command: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct JobStep {
    pub name: String,
    pub first: u64,
    /// `None` while it runs.
    pub last: Option<u64>,
    pub outcome: Outcome,
    pub started: Option<Time>,
    pub duration_ms: Option<u64>,
    pub command: Option<String>,
    /// The close reading of its end, if it failed.
    pub ending: Option<Ending>,
}

impl Job {
    pub fn size(&self) -> usize {
        self.causes.len() + self.tests.len() + self.steps.len() + self.summaries.len() / 8
    }

    pub fn step_at(&self, line: u64) -> Option<&JobStep> {
        let step = self.steps[..self.steps.partition_point(|step| step.first <= line)].last()?;
        step.last.is_none_or(|last| line <= last).then_some(step)
    }

    pub fn open_step(&mut self) -> Option<&mut JobStep> {
        self.steps.last_mut().filter(|step| step.last.is_none())
    }

    pub fn first_failed_step(&self) -> Option<&JobStep> {
        self.steps.iter().find(|step| step.outcome == Outcome::Failed)
    }
}
