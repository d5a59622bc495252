//! Many logs at a glance: what to do about each job, and which failures are one message in many files.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Failure, Fault, Kind, LogReport, Outcome, Report};
use crate::limits::ROLL_UP_GROUPS;

/// What a failure or a job asks of whoever is on duty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    Retry,
    Fix,
    /// The log does not tell which.
    Inspect,
    /// The job passed.
    Nothing,
}

impl Remedy {
    pub const ALL: [Self; 4] = [Self::Retry, Self::Fix, Self::Inspect, Self::Nothing];

    pub fn of(failure: &Failure) -> Self {
        match failure.kind {
            _ if matches!(failure.fault, Some(Fault::Permission | Fault::Configuration)) => Self::Fix,
            Kind::Infrastructure | Kind::Timeout => Self::Retry,
            Kind::Unknown => Self::Inspect,
            _ => Self::Fix,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Retry => "retry",
            Self::Fix => "fix",
            Self::Inspect => "inspect",
            Self::Nothing => "passed",
        }
    }

    /// Such as "4 to retry".
    pub fn total(self, jobs: usize) -> String {
        let to = if self == Self::Nothing { "" } else { "to " };
        format!("{} {to}{}", super::format::number(jobs as u64), self.name())
    }
}

/// Such as "30 jobs: 4 to retry, 26 to fix".
pub fn totals(report: &Report) -> String {
    let total = |remedy: Remedy| {
        let jobs = report.logs.iter().filter(|log| Job(log).remedy() == remedy).count();
        (jobs > 0).then(|| remedy.total(jobs))
    };
    let totals = Remedy::ALL.into_iter().filter_map(total).collect::<Vec<_>>().join(", ");
    format!(
        "{}{}{totals}",
        super::format::count(report.logs.len() as u64, "job"),
        if totals.is_empty() { "" } else { ": " }
    )
}

/// A log as a row of the table by job.
#[derive(Clone, Copy)]
pub struct Job<'a>(pub &'a LogReport);

impl<'a> Job<'a> {
    pub fn first_cause(self) -> Option<&'a Failure> {
        self.0.failures.first()
    }

    pub fn kind(self) -> Option<Kind> {
        self.first_cause().map(|failure| failure.kind)
    }

    /// The first cause decides, as what follows it may be only its effect.
    pub fn remedy(self) -> Remedy {
        match self.first_cause() {
            Some(failure) => Remedy::of(failure),
            None if self.0.verdict.outcome == Outcome::Passed => Remedy::Nothing,
            None => Remedy::Inspect,
        }
    }

    pub fn verdict(self) -> &'static str {
        match self.0.verdict.outcome {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::Unknown => "unknown",
        }
    }

    pub fn failed_step(self) -> Option<&'a str> {
        let failed = || self.0.steps.iter().find(|step| step.outcome == Outcome::Failed).map(|step| step.name.as_str());
        self.first_cause().and_then(|failure| failure.step.as_deref()).or_else(failed)
    }
}

/// These places in `report.groups`, in order, with those that are one compiler's or linter's message in several files
/// gathered where the first of them stands.
pub fn roll_up(report: &Report, groups: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
    let message = |group: usize| {
        let (_, Failure { cause, kind, .. }) = report.groups[group].failures(&report.logs).next()?;
        let is_diagnostic = matches!(kind, Kind::Build | Kind::Lint) && cause.location.is_some();
        (is_diagnostic && !cause.message.is_empty()).then_some((&cause.tool, &cause.class, &cause.message))
    };
    let groups: Vec<_> = groups.into_iter().map(|group| (group, message(group))).collect();
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for (group, message) in &groups {
        message.iter().for_each(|message| alike.entry(message).or_default().push(*group));
    }
    let row = |(group, message): &(usize, Option<_>)| match message.as_ref().map(|message| &alike[message]) {
        Some(all) if all.len() >= ROLL_UP_GROUPS => (all[0] == *group).then(|| all.clone()),
        _ => Some(vec![*group]),
    };
    groups.iter().filter_map(row).collect()
}

/// Such as "expected ';', in 11 files". `groups` is a row of [`roll_up`].
pub fn roll_up_headline(report: &Report, groups: &[usize]) -> String {
    let causes = || groups.iter().flat_map(|&group| report.groups[group].failures(&report.logs)).map(|it| &it.1.cause);
    let mut files: Vec<_> = causes().filter_map(|cause| Some(&cause.location.as_ref()?.file)).collect();
    files.sort_unstable();
    files.dedup();
    let message = causes().next().and_then(|cause| cause.message.lines().next()).unwrap_or_default();
    format!("{message}, in {}", super::format::count(files.len() as u64, "file"))
}
