//! What Markdown and HTML both say of a report.

use std::collections::HashSet;

use crate::report::format::{count, input_name};
use crate::report::{Confidence, Duplicate, Failure, Group, LogReport, Outcome, Report, Shared, Span, View};
use crate::repository::Checkout;

/// The chosen group, and then the others by rank.
pub(super) fn groups(shared: &Shared) -> impl Iterator<Item = &Group> {
    let groups = &shared.report.groups;
    let chosen = groups.iter().position(|group| Some(&group.fingerprint) == shared.view.failure.as_ref()).unwrap_or(0);
    groups.get(chosen).into_iter().chain(&groups[..chosen]).chain(groups.iter().skip(chosen + 1))
}

/// The chosen failure as the log in view has it.
pub(super) fn failure_in_view<'a>(report: &'a Report, view: &View) -> Option<&'a Failure> {
    let group = report.groups.iter().find(|group| Some(&group.fingerprint) == view.failure.as_ref())?;
    Some(group.members.iter().find(|member| member.log == view.log)?.find(&report.logs)?.1)
}

/// The block of the occurrence in view, unless it is the one that the evidence shows.
pub(super) fn other_occurrence(report: &Report, view: &View) -> Option<Span> {
    let failure = failure_in_view(report, view)?;
    failure.occurrences.get(view.occurrence).filter(|chosen| chosen.line != failure.line).map(|chosen| chosen.span)
}

pub(super) fn title(shared: &Shared) -> String {
    let log = shared.report.logs.get(shared.view.log);
    match (groups(shared).next(), log.map(|log| log.verdict.outcome)) {
        (Some(group), _) => group.headline.clone(),
        // One command's output says nothing of the job's other steps.
        (None, Some(Outcome::Passed)) if log.is_some_and(|log| log.steps.is_empty()) => {
            "No failure found in this log".to_owned()
        }
        (None, Some(Outcome::Passed)) => "No failure found: the job passed".to_owned(),
        (None, Some(Outcome::Failed)) => "The job failed, but no cause was found".to_owned(),
        (None, _) => "No failure found".to_owned(),
    }
}

/// A row in the description of a failure.
pub(super) struct Row {
    pub name: &'static str,
    pub parts: Vec<Part>,
}

pub(super) enum Part {
    /// Faultline's own words.
    Words(String),
    /// Text from a log or a user, which must stay text.
    Quoted(String),
    /// Such text, and the `http` or `https` address that it stands for.
    Linked(String, String),
}

/// What there is to say of a group beside its headline and evidence. Lists name at most `most` items.
pub(super) fn rows(report: &Report, group: &Group, most: usize) -> Vec<Row> {
    let Some((log, failure)) = group.failures(&report.logs).next() else { return Vec::new() };
    let cause = &failure.cause;
    let failures = || group.failures(&report.logs).map(|(_, failure)| failure);
    let one = |text: Option<&String>| text.cloned().map(Part::Quoted).into_iter().collect();
    let message = cause.message.lines().next().filter(|message| !group.headline.contains(message));

    let tests = distinct(failures().flat_map(|failure| &failure.tests), |test| test);
    let known = distinct(failures().flat_map(|failure| &failure.matches), |known| &known.label);
    let mut logs: Vec<_> = group.failures(&report.logs).collect();
    logs.dedup_by_key(|(log, _)| &log.name);

    let mut counts = vec![Part::Words(counts(group, failure))];
    for found in group.traits.iter().take(2) {
        counts.extend([Part::Words(", ".to_owned()), Part::Quoted(found.describe())]);
    }
    let in_source = |place| Checkout::of(log, None)?.url(place);
    let issue = |issue: &&Duplicate| {
        vec![named(&issue.label(), Some(&issue.url)), Part::Words(format!(" ({})", issue.verdict()))]
    };
    let rows = [
        ("Kind", vec![Part::Words(kind(failure))]),
        ("Message", one(message.map(str::to_owned).as_ref())),
        ("Expected", one(cause.expected.as_ref())),
        ("Actual", one(cause.actual.as_ref())),
        ("At", cause.location.iter().map(|place| named(&place.to_string(), in_source(place).as_ref())).collect()),
        (
            if tests.len() == 1 { "Test" } else { "Tests" },
            list(&tests, most, |test| vec![Part::Quoted((*test).clone())]),
        ),
        ("Step", one(failure.step.as_ref())),
        ("Seen", counts),
        (if logs.len() == 1 { "Log" } else { "Logs" }, list(&logs, most, |&(log, failure)| place(log, failure))),
        ("Known issue", list(&known, most, |known| vec![named(&known.label, known.url.as_ref())])),
        ("Issue", list(&group.duplicates(&report.logs), most, issue)),
    ];
    let fingerprint = Row { name: "Fingerprint", parts: one(Some(&group.fingerprint)) };
    filled(rows).chain(job_rows(log)).chain([fingerprint]).collect()
}

/// Which job, run and commit a log is of.
pub(super) fn job_rows(log: &LogReport) -> Vec<Row> {
    let quoted = |name| Vec::from_iter(log.fact(name).map(|value| Part::Quoted(value.to_owned())));
    let run =
        log.fact("run").map(|run| named(run.split_once("://").map_or(run, |(_, rest)| rest), Some(&run.to_owned())));
    let job = if log.fact("job") == Some(&log.name) { Vec::new() } else { quoted("job") };
    filled([("Job", job), ("Run", Vec::from_iter(run)), ("Commit", quoted("commit"))]).collect()
}

fn filled(rows: impl IntoIterator<Item = (&'static str, Vec<Part>)>) -> impl Iterator<Item = Row> {
    rows.into_iter().filter(|(_, parts)| !parts.is_empty()).map(|(name, parts)| Row { name, parts })
}

pub(super) fn kind(failure: &Failure) -> String {
    let found = match failure.confidence {
        Confidence::Parsed => "",
        Confidence::Inferred => " (inferred from the stack)",
        Confidence::Guessed => " (a guess)",
        Confidence::Chosen => " (picked by the sender)",
    };
    failure.kind.name().to_owned() + found
}

fn counts(group: &Group, failure: &Failure) -> String {
    let mut words = count(group.occurrences, "occurrence");
    if group.logs.len() > 1 {
        words += &format!(" in {}", count(group.logs.len() as u64, "log"));
    }
    words.extend(failure.novelty.map(|novelty| format!(", {}", novelty.describe())));
    words
}

fn place(log: &LogReport, failure: &Failure) -> Vec<Part> {
    vec![log_name(log), Part::Words(format!(" line {}", failure.line))]
}

pub(super) fn log_name(log: &LogReport) -> Part {
    named(input_name(&log.name), log.source.as_ref())
}

fn named(name: &str, address: Option<&String>) -> Part {
    match address.filter(|address| address.starts_with("https://") || address.starts_with("http://")) {
        Some(address) => Part::Linked(name.to_owned(), address.clone()),
        None => Part::Quoted(name.to_owned()),
    }
}

fn list<T>(items: &[T], most: usize, parts: impl Fn(&T) -> Vec<Part>) -> Vec<Part> {
    let mut list = Vec::new();
    for item in items.iter().take(most) {
        list.extend((!list.is_empty()).then(|| Part::Words(", ".to_owned())));
        list.extend(parts(item));
    }
    list.extend((items.len() > most).then(|| Part::Words(format!(" and {} more", items.len() - most))));
    list
}

fn distinct<'a, T>(items: impl Iterator<Item = &'a T>, name: fn(&T) -> &str) -> Vec<&'a T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(name(item))).collect()
}
