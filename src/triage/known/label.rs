//! Decides which failure a match is about. dotnet only asks whether a log matches; a report has several failures.
//!
//! A rule labels a failure only if every step matches among that failure's own lines. Any other match is the log's.

use std::collections::HashMap;

use super::dialect::Scope;
use super::rules::{Rule, Rules};
use super::scan::{Findings, Hits, Progress};
use crate::report::{Evidence, Failure, KnownMatch, LogReport, Role, Span};
use crate::triage::distinct;

/// Labels the failures of `log` that a known issue matches. It hides and reorders nothing.
pub fn label(log: &mut LogReport, findings: &Findings) {
    let matchers = [(&findings.given, false), (&findings.own, true)];
    if matchers.iter().all(|(matcher, _)| matcher.rules.rules.is_empty()) {
        return;
    }
    let owners = Owners::new(log);
    for (matcher, own) in matchers {
        for (rule, progress) in matcher.rules.rules.iter().zip(&matcher.progress) {
            let unsearched = Progress::default();
            let progress = if rule.issue.exclude_console_log && is_helix_console(log) { &unsearched } else { progress };
            // In a test report, and not in a log, dotnet runs a pattern on a test's whole message and stack.
            let of_text = findings.is_test_report.then(|| Rule::new(&rule.issue, Scope::Text).ok()).flatten();
            if !label_failures(log, &owners, rule, progress, of_text, own) {
                label_log(log, rule, progress, own);
            }
        }
    }
}

/// Labels the failures of a log whose text is not at hand, by their evidence and fingerprints.
pub fn label_excerpt(log: &mut LogReport, rules: &Rules) {
    for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
        for rule in &rules.rules {
            if let Some(lines) = rule.match_evidence(failure) {
                add(failure, KnownMatch { lines, ..rule.as_match(false) });
            }
        }
    }
}

/// Which failures a line or a fingerprint belongs to. They are numbered with the tolerated ones last.
struct Owners {
    /// By their first lines, each with its failure and the last line of any span so far.
    spans: Vec<(Span, usize, u64)>,
    fingerprints: HashMap<String, Vec<usize>>,
}

impl Owners {
    fn new(log: &LogReport) -> Self {
        let mut owners = Self { spans: Vec::new(), fingerprints: HashMap::new() };
        for (index, failure) in log.failures.iter().chain(&log.tolerated).enumerate() {
            owners.spans.extend(spans(failure).map(|span| (span, index, 0)));
            for fingerprint in failure.aliases.iter().map(|alias| &alias.fingerprint).chain([&failure.fingerprint]) {
                owners.fingerprints.entry(fingerprint.clone()).or_default().push(index);
            }
        }
        owners.spans.sort_by_key(|(span, ..)| *span);
        let mut furthest = 0;
        for (span, _, reach) in &mut owners.spans {
            furthest = span.last.max(furthest);
            *reach = furthest;
        }
        owners
    }

    fn of_line(&self, line: u64) -> impl Iterator<Item = usize> {
        let before = &self.spans[..self.spans.partition_point(|(span, ..)| span.first <= line)];
        let near = before.iter().rev().take_while(move |(.., reach)| *reach >= line);
        near.filter(move |(span, ..)| span.contains(line)).map(|(_, failure, _)| *failure)
    }
}

/// Returns whether the rule labelled any.
fn label_failures(
    log: &mut LogReport,
    owners: &Owners,
    rule: &Rule,
    progress: &Progress,
    of_text: Option<Rule>,
    own: bool,
) -> bool {
    // Hits in the middle of very many are not kept, so there the evidence is read again.
    let has_dropped = progress.first.is_some() && progress.steps.iter().any(Hits::has_dropped);
    let listed = rule.issue.fingerprints.iter().filter_map(|it| owners.fingerprints.get(it)).flatten().copied();
    let hits = progress.steps.last().into_iter().flat_map(|hits| &hits.lines);
    let candidates = match has_dropped || of_text.is_some() {
        true => (0..log.failures.len() + log.tolerated.len()).collect(),
        false => distinct(hits.flat_map(|hit| owners.of_line(hit.line)).chain(listed)),
    };
    let mut any = false;
    for index in candidates {
        let failure = match index.checked_sub(log.failures.len()) {
            Some(index) => &mut log.tolerated[index],
            None => &mut log.failures[index],
        };
        let stated = || failure.evidence.iter().filter(|line| line.line == failure.line).cloned().collect();
        let lines = own_hits(failure, &progress.steps)
            .or_else(|| has_dropped.then(|| rule.match_evidence(failure)).flatten())
            .or_else(|| of_text.as_ref().is_some_and(|rule| matches_test(rule, failure)).then(stated))
            .or_else(|| rule.lists(failure).then(Vec::new));
        if let Some(lines) = lines {
            add(failure, KnownMatch { lines, ..rule.as_match(own) });
            any = true;
        }
    }
    any
}

/// For each step, a line of `failure` that it matched, each later than the one before.
fn own_hits(failure: &Failure, steps: &[Hits]) -> Option<Vec<Evidence>> {
    let mut lines: Vec<Evidence> = Vec::new();
    for hits in steps {
        let after = lines.last().map_or(0, |last| last.line + 1);
        let within = spans(failure).filter_map(|span| {
            let hit = hits.lines.get(hits.lines.partition_point(|hit| hit.line < span.first.max(after)))?;
            span.contains(hit.line).then_some(hit)
        });
        // A rule of one step quotes the most telling line. Of several, each takes the earliest, to leave room.
        let hit = if steps.len() == 1 { within.into_iter().next() } else { within.min_by_key(|hit| hit.line) };
        lines.push(hit?.clone());
    }
    (!lines.is_empty()).then_some(lines)
}

fn label_log(log: &mut LogReport, rule: &Rule, progress: &Progress, own: bool) {
    let found = KnownMatch { lines: progress.first.clone().unwrap_or_default(), ..rule.as_match(own) };
    // A thread's own rule is about the failure that the thread quotes, and makes nothing known.
    let line = found.lines.last().map(|last| last.line).filter(|_| own);
    match line.and_then(|line| log.failures.iter_mut().min_by_key(|failure| failure.line.abs_diff(line))) {
        Some(nearest) => add(nearest, found),
        None if own || progress.first.is_some() => log.matches.push(found),
        None => {}
    }
}

fn add(failure: &mut Failure, found: KnownMatch) {
    // A log's own rule is shown, but never makes it known: a job could otherwise excuse itself.
    if !found.own && !failure.known.contains(&found.label) {
        failure.known.push(found.label.clone());
    }
    match failure.matches.iter_mut().find(|other| other.label == found.label && (found.own || !other.own)) {
        Some(other) => other.hits = found.hits.or(other.hits),
        None => failure.matches.push(found),
    }
}

/// A failure's evidence, but for the lines around it and the command, which its whole step shares.
pub(super) fn own_evidence(failure: &Failure) -> impl Iterator<Item = &Evidence> {
    failure.evidence.iter().filter(|line| !matches!(line.role, Role::Context | Role::Command))
}

/// The lines that belong to a failure, the most telling first.
fn spans(failure: &Failure) -> impl Iterator<Item = Span> {
    let evidence = own_evidence(failure).map(|line| Span::line(line.line));
    let blocks = failure.occurrences.iter().map(|occurrence| occurrence.span);
    let copies = failure.occurrences.iter().flat_map(|occurrence| &occurrence.copies).map(|line| Span::line(*line));
    [Span::line(failure.line)].into_iter().chain(blocks).chain(evidence).chain(copies)
}

fn matches_test(rule: &Rule, failure: &Failure) -> bool {
    let evidence: Vec<&str> = failure.evidence.iter().map(|line| line.text.as_str()).collect();
    [failure.cause.message.clone(), evidence.join("\n")].iter().any(|text| match rule.steps.as_slice() {
        [step] => step.find(text).is_some(),
        steps => {
            let mut lines = text.lines();
            !steps.is_empty() && steps.iter().all(|step| lines.any(|line| step.find(line).is_some()))
        }
    })
}

fn is_helix_console(log: &LogReport) -> bool {
    let file = log.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let id = file.strip_prefix("console.").and_then(|rest| rest.strip_suffix(".log"));
    id.is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        || log.source.as_ref().is_some_and(|source| source.contains("//helix") && source.contains("/console"))
}
