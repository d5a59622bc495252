//! What has been reported since the last job ended.

use super::tests_seen::TestsSeen;
use crate::engine::event::Test;
use crate::engine::finding::Found;
use crate::engine::general::Ending;
use crate::engine::text::Time;
use crate::limits::LINES_BEHIND;
use crate::report::{Outcome, Span};

#[derive(Clone, Default)]
pub(super) struct Job {
    /// The first line.
    pub first: u64,
    pub causes: Vec<Found>,
    pub tests: Vec<Test>,
    pub seen: TestsSeen,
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
    pub expects_verdict: bool,
    /// The last line of the findings that have been given their package.
    pub packaged_to: u64,
}

#[derive(Clone, Default)]
pub(super) struct JobStep {
    /// Empty if the log does not give it.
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

/// The findings that later lines can still add to, set aside while the older ones are judged.
pub(super) struct Recent {
    /// The last line before them.
    pub after: u64,
    causes: Vec<Found>,
    tests: Vec<Test>,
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

    pub fn begin_step(&mut self, first: u64, started: Option<Time>, name: String, command: Option<String>) {
        self.steps.push(JobStep { name, first, started, command, ..JobStep::default() });
    }

    /// Whether a step runs at `line`. If none was seen to begin, one called `name` began after the last.
    pub fn ensure_step(&mut self, line: u64, name: String) -> bool {
        let first = self.steps.last().and_then(|step| step.last).map_or(self.first.max(1), |last| last + 1);
        if self.open_step().is_none() && first <= line {
            self.begin_step(first, None, name, None);
        }
        self.open_step().is_some()
    }

    pub fn add_summary(&mut self, line: u64, outcome: Outcome) {
        match self.summaries.last_mut() {
            // Two detectors can report one line.
            Some((last, known)) if *last == line => *known = if *known == Outcome::Failed { *known } else { outcome },
            _ => self.summaries.push((line, outcome)),
        }
    }

    pub fn skip(&mut self, span: Span) {
        // Only the close reading asks for these, and it looks no further back than a detector may.
        if self.skipped.len() >= 4 * LINES_BEHIND {
            self.skipped.drain(..2 * LINES_BEHIND);
        }
        self.skipped.push(span);
    }

    /// Gives the tests since the last package this one.
    pub fn name_package(&mut self, package: &str) {
        let since = self.packaged_to.max(self.steps.last().map_or(0, |step| step.first));
        let tests = self.tests.iter_mut().rev().map(|test| (test.header.line, Some(&mut test.id)));
        let causes = self.causes.iter_mut().rev().map(|found| (found.line, found.test.as_mut()));
        let passes = self.seen.passes.iter_mut().rev().map(|(line, id)| (*line, Some(id)));
        let is_new = |(line, _): &(u64, _)| *line > since;
        for (line, id) in tests.take_while(is_new).chain(causes.take_while(is_new)).chain(passes.take_while(is_new)) {
            id.into_iter().for_each(|id| id.place_in(package));
            self.packaged_to = self.packaged_to.max(line);
        }
    }

    pub fn split_off_recent(&mut self) -> Recent {
        let ends = [
            self.causes.last().map(|found| found.line),
            self.tests.last().map(|test| test.header.line),
            self.steps.last().map(|step| step.first),
            self.summaries.last().map(|(line, _)| *line),
        ];
        let reach = ends.into_iter().flatten().max().unwrap_or(0).saturating_sub(LINES_BEHIND as u64);
        let tests: Vec<_> = self.tests.extract_if(.., |test| test.span.last > reach).collect();
        let after = tests.iter().map(|test| test.span.first - 1).fold(reach, u64::min);
        Recent { after, causes: self.causes.extract_if(.., |found| found.line > after).collect(), tests }
    }

    /// Forgets what came before the recent findings, and returns the steps that lay there.
    pub fn take_back(&mut self, Recent { after, causes, tests }: Recent) -> Vec<JobStep> {
        (self.causes, self.tests) = (causes, tests);
        self.summaries.retain(|(line, _)| *line > after);
        self.failed_counts.retain(|line| *line > after);
        self.targets.retain(|(line, _)| *line > after);
        let first_failed = self.first_failed_step().map(|step| step.first);
        let is_old =
            |step: &mut JobStep| step.last.is_some_and(|last| last <= after) && Some(step.first) != first_failed;
        self.steps.extract_if(.., is_old).collect()
    }
}
