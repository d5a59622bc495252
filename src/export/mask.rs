//! The one step that everything shared or stored passes.

use std::borrow::Cow;

use crate::engine::fingerprint;
use crate::engine::headline::headline;
use crate::engine::redact::{Redactor, suspects};
use crate::limits::SUSPECTS;
use crate::link;
use crate::report::{Cause, Fact, Failure, Group, KeyPart, LogReport, Report, Shared};

/// Teaches `redactor` the secrets that a report names itself.
pub(super) fn learn(shared: &mut Shared, redactor: &mut Redactor) {
    link::each_text(shared, |text| redactor.learn(text));
}

/// Masks every text. Keys and headlines hold pieces that no rule would know, so they are made again from the masked
/// cause. Fingerprints stay.
pub(super) fn mask(mut shared: Shared, redactor: &mut Redactor) -> Shared {
    let Report { logs, groups, .. } = &mut shared.report;
    let was_lead = |group: &Group| group.failures(logs).next().is_some_and(|(_, lead)| lead.headline == group.headline);
    let follow: Vec<bool> = groups.iter().map(was_lead).collect();
    let failures = logs.iter_mut().flat_map(|log| log.failures.iter_mut().chain(&mut log.tolerated));
    failures.for_each(|failure| mask_cause(failure, redactor));
    for (group, _) in groups.iter_mut().zip(follow).filter(|(_, follows)| *follows) {
        group.headline.clone_from(&logs[group.members[0].log].failures[group.members[0].failure].headline);
    }
    link::each_text(&mut shared, |text| mask_text(text, redactor));
    shared
}

/// A log as the history may store it.
pub(crate) fn masked_log(log: LogReport, redactor: &mut Redactor) -> LogReport {
    let mut shared = Shared { report: Report { logs: vec![log], ..Report::default() }, ..Shared::default() };
    learn(&mut shared, redactor);
    mask(shared, redactor).report.logs.remove(0)
}

fn mask_cause(failure: &mut Failure, redactor: &mut Redactor) {
    let mut cause = failure.cause.clone();
    link::each_text(&mut cause, |text| mask_text(text, redactor));
    if cause == failure.cause {
        return;
    }
    let masked = headline(&cause, failure.confidence);
    // A link keeps the headline that its sender saw, unless that is made of what was masked.
    if masked != headline(&failure.cause, failure.confidence) {
        failure.headline = masked;
    }
    failure.cause = cause;
    failure.key = key_again(failure, &failure.cause);
}

/// The key that today's rules give `cause`. A failure that says nothing keeps the part that ties it to its log.
pub(crate) fn key_again(failure: &Failure, cause: &Cause) -> Vec<KeyPart> {
    let ending = failure.key.iter().filter(|part| part.role == fingerprint::OWN_ENDING).cloned();
    fingerprint::key(cause).into_iter().chain(ending).collect()
}

fn mask_text(text: &mut String, redactor: &mut Redactor) {
    if let Cow::Owned(masked) = redactor.redact(text) {
        *text = masked;
    }
}

/// The first few random-looking values that are left in a masked report, or in `more` masked lines.
pub(super) fn unmasked_suspects<'a>(shared: &Shared, more: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut shared, mut found) = (shared.clone(), Vec::<String>::new());
    // An address holds ids, and the rules know the parameters that sign one.
    shared.report.logs.iter_mut().for_each(|log| (log.source, log.name) = (None, String::new()));
    shared.report.logs.iter_mut().for_each(|log| log.facts.retain(|fact| fact.name != Fact::FULL_COMMIT));
    shared.report.groups.iter_mut().for_each(|group| group.logs.clear());
    let mut search = |text: &str| {
        for value in suspects(text) {
            if found.len() < SUSPECTS && !found.iter().any(|other| other.contains(value)) {
                found.retain(|other| !value.contains(other.as_str()));
                found.push(value.to_owned());
            }
        }
    };
    link::each_text(&mut shared, |text| search(text));
    more.for_each(search);
    found
}
