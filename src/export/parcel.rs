//! The part of a report that the sender chose, before it is masked.

use super::lines::{self, Wanted};
use super::summary;
use crate::engine;
use crate::report::{
    Baseline, Bookmark, Cause, Evidence, Extent, Failure, Group, LogReport, Member, Report, Role, Scope, Shared, Span,
    View,
};

#[derive(Clone)]
pub(crate) struct Parcel {
    pub shared: Shared,
    /// For each of its logs, the index that it has in the whole report.
    pub origins: Vec<usize>,
    /// The lines of the view's selection that no filter hides, ascending.
    pub selected: Vec<Span>,
    scope: Scope,
}

impl Parcel {
    pub fn new(shared: Shared, scope: Scope) -> Self {
        let narrowed = (scope == Scope::Failure).then(|| narrow(&shared)).flatten();
        let all = (0..shared.report.logs.len()).collect();
        let (shared, origins) = narrowed.unwrap_or((shared, all));
        Self { selected: shared.view.selection.into_iter().collect(), shared, origins, scope }
    }

    /// The lines to put in the logs' excerpts.
    pub fn wanted_lines(&self, extent: Extent) -> Vec<Wanted> {
        lines::wanted(&self.shared.report, &self.shared.view, &self.selected, extent)
    }

    /// Adds lines to the excerpt of the log with this index.
    pub fn add_lines(&mut self, log: usize, lines: impl IntoIterator<Item = Evidence>) {
        self.shared.report.logs[log].excerpt.extend(lines);
    }

    /// Makes the occurrence in view the one that the failure describes. Its lines must be in the excerpt by now.
    pub(super) fn turn_to_occurrence(&mut self) -> Option<()> {
        let Shared { report, view, .. } = &mut self.shared;
        let span = summary::other_occurrence(report, view).filter(|_| self.scope == Scope::Failure)?;
        let log = &mut report.logs[view.log];
        let block: Vec<_> = log.quoted_lines().into_iter().filter(|line| span.contains(line.line)).cloned().collect();
        let failure = &mut log.failures[0];
        *failure = at_occurrence(failure, view.occurrence, block)?;
        report.groups[0].headline.clone_from(&failure.headline);
        Some(())
    }
}

/// The chosen failure alone, with the logs that have it. The log in view comes first.
fn narrow(shared: &Shared) -> Option<(Shared, Vec<usize>)> {
    let Shared { report, view, .. } = shared;
    let group = summary::groups(shared).next()?;
    let mut members = group.members.clone();
    members.sort_by_key(|member| member.log != view.log);

    let (mut logs, mut origins, mut renumbered) = (Vec::new(), Vec::new(), Vec::new());
    for member in members {
        let (log, failure) = member.find(&report.logs)?;
        let place = origins.iter().position(|&origin| origin == member.log).unwrap_or_else(|| {
            origins.push(member.log);
            logs.push(outline(log));
            logs.len() - 1
        });
        renumbered.push(Member { log: place, failure: logs[place].failures.len() });
        logs[place].failures.push(failure.clone());
    }

    let bookmarks = view.bookmarks.iter().filter(|mark| mark.log == origins[0]);
    let mut view = View { bookmarks: bookmarks.map(|mark| Bookmark { log: 0, ..*mark }).collect(), ..view.clone() };
    if std::mem::take(&mut view.log) != origins[0] {
        (view.selection, view.occurrence) = (None, 0);
    }
    view.failure = Some(group.fingerprint.clone());
    // A link's excerpt may hold lines that only its other failures needed.
    let is_marked = |line| {
        view.selection.is_some_and(|span| span.contains(line)) || view.bookmarks.contains(&Bookmark { log: 0, line })
    };
    for (place, (log, &origin)) in logs.iter_mut().zip(&origins).enumerate() {
        let occurrences = || log.failures.iter().flat_map(|failure| &failure.occurrences);
        let is_own = |line| place == 0 && is_marked(line) || occurrences().any(|each| each.span.contains(line));
        log.excerpt = report.logs[origin].excerpt.iter().filter(|it| is_own(it.line)).cloned().collect();
    }

    let headline = logs[0].failures[0].headline.clone();
    let report = Report {
        logs,
        groups: vec![Group { headline, members: renumbered, near: Vec::new(), ..group.clone() }],
        choices: report.choices.clone(),
        baseline: report.baseline.clone().map(|baseline| Baseline { gone: Vec::new(), ..baseline }),
        ..Report::default()
    };
    Some((Shared { report, view, ..Shared::default() }, origins))
}

/// What a log says of its job, without any of its failures.
fn outline(log: &LogReport) -> LogReport {
    LogReport {
        name: log.name.clone(),
        source: log.source.clone(),
        digest: log.digest.clone(),
        verdict: log.verdict.clone(),
        steps: log.steps.clone(),
        notes: log.notes.clone(),
        facts: log.facts.clone(),
        lines: log.lines,
        bytes: log.bytes,
        started: log.started,
        ..LogReport::default()
    }
}

/// `failure` as another of its occurrences states it, in the lines of `block`.
fn at_occurrence(failure: &Failure, occurrence: usize, mut block: Vec<Evidence>) -> Option<Failure> {
    let occurrence = &failure.occurrences[occurrence];
    block.iter().find(|quoted| quoted.line == occurrence.line)?;
    let lines: Vec<_> = block.iter().map(|quoted| (quoted.line, quoted.text.as_bytes())).collect();
    let parsed = engine::choose_cause(&lines).filter(|parsed| parsed.line == occurrence.line);
    let mut tests = failure.tests.clone();
    tests.sort_by_key(|test| Some(test) != occurrence.test.as_ref());
    // The command and the step may be those of the first occurrence's test alone.
    let failure = Failure { line: occurrence.line, tests, command: None, step: None, ..failure.clone() };
    if let Some(Failure { headline, cause, key, evidence, .. }) =
        parsed.filter(|it| it.fingerprint == failure.fingerprint)
    {
        return Some(Failure { headline, cause, key, evidence, ..failure });
    }
    for quoted in &mut block {
        quoted.role = if quoted.line == occurrence.line { Role::Cause } else { Role::Detail };
    }
    Some(Failure { evidence: block, cause: Cause { expected: None, actual: None, ..failure.cause }, ..failure })
}
