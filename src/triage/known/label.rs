//! Decides which failure a match is about. dotnet only asks whether a log matches; a report has several failures.

use super::dialect::Scope;
use super::rules::{Rule, Rules};
use super::scan::{Findings, Progress};
use crate::report::{Evidence, Failure, KnownMatch, LogReport, Role, Span};

/// Labels the failures of `log` that a known issue matches. It hides and reorders nothing.
pub fn label(log: &mut LogReport, findings: &Findings) {
    for (matcher, own) in [(&findings.given, false), (&findings.own, true)] {
        for (rule, progress) in matcher.rules.rules.iter().zip(&matcher.progress) {
            let unsearched = Progress::default();
            let progress = if rule.issue.exclude_console_log && is_helix_console(log) { &unsearched } else { progress };
            // In a test report, and not in a log, dotnet runs a pattern on a test's whole message and stack.
            let of_text = findings.is_test_report.then(|| Rule::new(&rule.issue, Scope::Text).ok()).flatten();
            label_with(log, rule, progress, of_text, own);
        }
    }
}

/// Labels the failures of a log whose text is not at hand, by their evidence and fingerprints.
pub fn label_excerpt(log: &mut LogReport, rules: &Rules) {
    for rule in &rules.rules {
        label_each(log, rule, false, |failure| rule.match_evidence(failure));
    }
}

fn label_with(log: &mut LogReport, rule: &Rule, progress: &Progress, of_text: Option<Rule>, own: bool) {
    // Each matched line, with whether it leads up to a hit or completes one, and the hit.
    let mut lines: Vec<(u64, bool, &[Evidence])> = Vec::new();
    for hit in &progress.hits {
        lines.extend(hit.iter().enumerate().map(|(step, line)| (line.line, step + 1 < hit.len(), hit.as_slice())));
    }
    lines.sort_by_key(|(line, ..)| *line);
    let held_hit = |failure: &Failure, leading: bool| {
        spans(failure).find_map(|span| {
            let inside = lines[lines.partition_point(|(line, ..)| *line < span.first)..].iter();
            let found = inside.take_while(|(line, ..)| *line <= span.last).find(|found| found.1 == leading);
            found.map(|(.., hit)| hit.to_vec())
        })
    };
    let direct = |failure: &Failure| {
        // Hits in the middle of very many are not kept, so there the evidence is read again.
        let dropped = || (progress.count > progress.hits.len()).then(|| rule.match_evidence(failure)).flatten();
        let in_report = of_text.as_ref().is_some_and(|rule| matches_test(rule, failure));
        let stated = || failure.evidence.iter().filter(|line| line.line == failure.line).cloned().collect();
        held_hit(failure, false).or_else(dropped).or(in_report.then(stated)).or(rule.lists(failure).then(Vec::new))
    };

    if label_each(log, rule, own, direct) || label_each(log, rule, own, |failure| held_hit(failure, true)) {
        return;
    }
    // The log matches, though outside every failure: to dotnet the job is known, so its nearest failure is.
    let distances = log.failures.iter().enumerate().filter_map(|(index, failure)| {
        let nearest = lines.iter().min_by_key(|(line, ..)| line.abs_diff(failure.line))?;
        Some((nearest.0.abs_diff(failure.line), index, nearest.2))
    });
    match distances.min_by_key(|(distance, ..)| *distance) {
        Some((_, index, hit)) => {
            add(&mut log.failures[index], KnownMatch { lines: hit.to_vec(), ..rule.as_match(own) })
        }
        None if own || progress.count > 0 => {
            log.matches
                .push(KnownMatch { lines: progress.hits.front().cloned().unwrap_or_default(), ..rule.as_match(own) });
        }
        None => {}
    }
}

/// Labels each failure for which `lines` gives the lines that matched. Returns whether there was one.
fn label_each(log: &mut LogReport, rule: &Rule, own: bool, lines: impl Fn(&Failure) -> Option<Vec<Evidence>>) -> bool {
    let mut any = false;
    for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
        if let Some(lines) = lines(failure) {
            add(failure, KnownMatch { lines, ..rule.as_match(own) });
            any = true;
        }
    }
    any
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

/// The lines that belong to a failure, the most telling first.
fn spans(failure: &Failure) -> impl Iterator<Item = Span> {
    let evidence = failure.evidence.iter().filter(|line| line.role != Role::Context).map(|line| Span::line(line.line));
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
