//! The list of detectors, and waking them.

use std::sync::LazyLock;

use super::assemble::{Detector, Findings};
use super::scan::{Sleepers, Triggers};
use super::text::At;
use super::{cause, runner, service};

pub(super) static ALL: LazyLock<Detectors> =
    LazyLock::new(|| Detectors::new(&[service::ALL, runner::TOOLS, runner::GENERAL], &[cause::TOOLS, cause::GENERAL]));

pub(super) static GENERAL: LazyLock<Detectors> =
    LazyLock::new(|| Detectors::new(&[service::ALL, runner::GENERAL], &[cause::GENERAL]));

pub(super) struct Detectors {
    list: Vec<&'static Detector>,
    /// How many of the list are CI services, which see every line that wakes them.
    services: usize,
    triggers: Triggers,
}

impl Detectors {
    fn new(runners: &[&'static [Detector]], causes: &[&'static [Detector]]) -> Self {
        let list: Vec<_> = runners.iter().chain(causes).copied().flatten().collect();
        let triggers = Triggers::new(list.iter().map(|detector| detector.triggers));
        Self { list, services: service::ALL.len(), triggers }
    }

    pub fn triggers(&self) -> &Triggers {
        &self.triggers
    }

    /// Shows a line to the woken detectors in turn, until one of them has read it as its own.
    pub fn wake(&self, mut sleepers: Sleepers, at: At, findings: &mut Findings) {
        while let Some(detector) = self.list.get(sleepers.trailing_zeros() as usize) {
            if sleepers.trailing_zeros() as usize >= self.services && findings.is_claimed(at) {
                return;
            }
            (detector.read)(at, findings);
            sleepers &= sleepers - 1;
        }
    }
}
