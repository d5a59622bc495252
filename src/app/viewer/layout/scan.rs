//! The progress of a search or a filter through the log, which the worker makes a stretch at a time.

use crate::protocol::Problem;
use crate::protocol::viewer::Scanned;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Search,
    Filter,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Off,
    /// The next stretch is to be asked for.
    Due,
    /// If the log has grown since the question, the answer cannot say that the scan is done.
    Asked {
        has_grown: bool,
    },
    Done,
    Stopped,
    Failed(Problem),
}

#[derive(Default)]
pub struct Progress {
    /// Tells an answer to this scan from a late one to the scan before.
    pub run: u32,
    pub next: u64,
    pub phase: Phase,
}

impl Progress {
    pub fn restart(&mut self, is_on: bool) {
        *self = Self { run: self.run.wrapping_add(1), next: 1, phase: if is_on { Phase::Due } else { Phase::Off } };
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Due | Phase::Asked { .. })
    }

    /// Stops a scan that runs, or goes on with one that was stopped.
    pub fn toggle(&mut self) {
        self.run = self.run.wrapping_add(1);
        self.phase = if self.is_running() { Phase::Stopped } else { Phase::Due };
    }

    pub fn log_has_grown(&mut self) {
        match &mut self.phase {
            Phase::Done => self.phase = Phase::Due,
            Phase::Asked { has_grown } => *has_grown = true,
            _ => {}
        }
    }

    /// Returns the answer if it is still wanted.
    pub fn take(&mut self, run: u32, answer: Result<Scanned, Problem>) -> Option<Scanned> {
        if run != self.run {
            return None;
        }
        let scanned = answer.map_err(|problem| self.phase = Phase::Failed(problem)).ok()?;
        let is_done = scanned.at_end && self.phase == Phase::Asked { has_grown: false };
        (self.next, self.phase) = (scanned.next, if is_done { Phase::Done } else { Phase::Due });
        Some(scanned)
    }
}
