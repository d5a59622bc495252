//! Where the user is, and what that is in a given report.

use serde::{Deserialize, Serialize};

use super::LogId;
use crate::report::{Failure, Group, LogReport, Member, Occurrence, Report, Span};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The log in the viewer.
    pub log: Option<LogId>,
    /// What the detail pane is about.
    pub subject: Option<Subject>,
    pub target: Target,
    /// The selected lines of `log`.
    pub selection: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// A group or one of its members, by fingerprint.
    Failure(String),
    Tolerated(String),
    /// The log itself, in which nothing was found.
    Log,
}

/// The lines that the viewer was sent to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// Where the subject's cause is stated.
    #[default]
    Cause,
    Occurrence(usize),
    Lines(Reveal),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reveal {
    pub line: u64,
    pub span: Span,
}

impl Reveal {
    pub fn line(line: u64) -> Self {
        Self { line, span: Span::line(line) }
    }

    pub fn occurrence(&Occurrence { line, span, .. }: &Occurrence) -> Self {
        if span.contains(line) { Self { line, span } } else { Self::line(line) }
    }

    fn cause(failure: &Failure) -> Self {
        let stated = failure.occurrences.iter().find(|occurrence| occurrence.line == failure.line);
        stated.or(failure.occurrences.first()).map_or(Self::line(failure.line), Self::occurrence)
    }
}

/// A subject, as places in a report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    /// The member is that of the shown log, if the group has one there.
    Group(usize, Member),
    Tolerated(Member),
    Nothing,
}

impl Found {
    pub fn group(self) -> Option<usize> {
        if let Self::Group(group, _) = self { Some(group) } else { None }
    }

    /// The failure, and its log's place.
    pub fn failure(self, report: &Report) -> Option<(usize, &Failure)> {
        match self {
            Self::Group(_, member) => Some((member.log, member.find(&report.logs)?.1)),
            Self::Tolerated(Member { log, failure }) => Some((log, report.logs.get(log)?.tolerated.get(failure)?)),
            Self::Nothing => None,
        }
    }
}

impl Place {
    /// `shown` is the place in `report.logs` of the log in the viewer. A subject that has gone gives way to that log's
    /// first failure.
    pub fn find(&self, report: &Report, shown: usize) -> Found {
        let own = report.logs.get(shown);
        let holding = |failure| {
            let member = Member { log: shown, failure };
            report.groups.iter().position(|group| group.members.contains(&member)).map(|at| Found::Group(at, member))
        };
        let in_view = |index: usize| {
            let members = &report.groups.get(index)?.members;
            members.iter().find(|member| member.log == shown).or(members.first()).map(|it| Found::Group(index, *it))
        };
        let found = match &self.subject {
            Some(Subject::Failure(fingerprint)) => {
                let has_it = |failure: &Failure| failure.fingerprint == *fingerprint;
                // An older link names the full log's failure by the fingerprint that it had then.
                let had_it = |log: &LogReport| log.failures.iter().position(|it| it.answers_to(fingerprint));
                let is_named = |group: &Group| {
                    group.fingerprint == *fingerprint || group.failures(&report.logs).any(|(_, it)| has_it(it))
                };
                let here = own.and_then(|log| holding(log.failures.iter().position(has_it)?));
                here.or_else(|| in_view(report.groups.iter().position(is_named)?)).or_else(|| holding(had_it(own?)?))
            }
            Some(Subject::Tolerated(fingerprint)) => own
                .and_then(|log| log.tolerated.iter().position(|failure| failure.fingerprint == *fingerprint))
                .map(|failure| Found::Tolerated(Member { log: shown, failure })),
            Some(Subject::Log) => holding(0).or(Some(Found::Nothing)),
            None => None,
        };
        found.or_else(|| holding(0)).or_else(|| in_view(0)).unwrap_or(Found::Nothing)
    }

    /// The lines to show: of the subject if it is in the shown log, else that log's first failure, else its end.
    pub fn reveal(&self, report: &Report, shown: usize, found: Found) -> Option<Reveal> {
        let log = report.logs.get(shown)?;
        let subject = found.failure(report).filter(|(log, _)| *log == shown).map(|(_, failure)| failure);
        let aimed = match self.target {
            Target::Cause => None,
            Target::Occurrence(nth) => subject.and_then(|it| it.occurrences.get(nth)).map(Reveal::occurrence),
            Target::Lines(reveal) => Some(reveal),
        };
        let cause = subject.or(log.failures.first()).map(Reveal::cause);
        aimed.or(cause).or(log.ending.last().map(|last| Reveal::line(last.line)))
    }
}
