//! Makes a failure's description from its best occurrence.

use std::collections::BTreeSet;

use crate::engine::finding::{Found, command};
use crate::engine::fingerprint;
use crate::engine::general::kind;
use crate::engine::headline::headline;
use crate::engine::language::{Origin, Tool, origins};
use crate::engine::rules::ToolRules;
use crate::limits::EVIDENCE_LINES;
use crate::report::{Alias, Cause, Evidence, Failure, KeyPart, Kind, Occurrence, Role};

/// Telling frames that are shown; the others fold.
const SHOWN_FRAMES: usize = 6;
/// Frames that a stored cause keeps below its last telling one, for later rules to work with.
const SPARE_FRAMES: usize = 8;

/// Adds what a team's rules say of a cause: its kind, and the parts that are incidental.
pub(super) fn apply_rules(found: &mut Found, rules: &ToolRules) {
    let cause = &mut found.cause;
    let line = found.evidence.iter().find(|line| line.line == found.line).map_or("", |line| line.text.trim());
    found.worded_kind = rules.kind_of(&[&cause.message, line]).or(found.worded_kind);
    let texts = [Some(&cause.message), cause.expression.as_ref(), cause.test.as_ref()];
    let file = cause.location.as_ref().map(|place| &place.file);
    let texts = || texts.into_iter().chain([file]).flatten().map(String::as_str);
    let parts = texts().chain([line]).flat_map(|text| rules.incidentals_in(text));
    let parts: BTreeSet<&str> = parts.filter(|part| texts().any(|text| text.contains(part))).collect();
    cause.incidental = parts.into_iter().map(str::to_owned).collect();
}

/// Adds what a cause implies: that it is not the code's fault, and the location of its first telling frame.
pub(super) fn complete(found: &mut Found) {
    let cause = &mut found.cause;
    if found.worded_kind.is_none() {
        let outside = || kind::outside_kind(&kind::stated(cause));
        found.worded_kind = match cause.kind {
            Kind::Unknown => Some(kind::of_guess(cause, None)),
            Kind::Exception => outside(),
            Kind::Build => {
                let worded = outside().filter(|kind| *kind != Kind::Timeout);
                found.formerly.kind = worded;
                // A compiler's message quotes the source, which may say anything, unless it names what it could not fetch.
                let is_on_source = cause.location.as_ref().is_some_and(|place| place.column.is_some())
                    && !cause.message.contains("://");
                worded.filter(|kind| !is_on_source || *kind == Kind::Dependency)
            }
            Kind::Test if Tool::of(cause).checks_quote_errors => outside().filter(|kind| *kind == Kind::Infrastructure),
            _ => None,
        };
    }
    if cause.location.is_some() {
        return;
    }
    let origins = origins(cause);
    let in_source = cause
        .frames
        .iter()
        .zip(&origins)
        .filter(|(frame, _)| frame.location.as_ref().is_some_and(|it| it.line.is_some()));
    let first = |wanted: &[Origin]| in_source.clone().find(|(_, origin)| wanted.contains(origin));
    let telling = first(&[Origin::Own, Origin::Entry]).or_else(|| first(&[Origin::Utility]));
    cause.location = telling.and_then(|(frame, _)| frame.location.clone());
}

/// A failure with one occurrence.
pub(crate) fn lone_failure(mut found: Found) -> Failure {
    complete(&mut found);
    let key = fingerprint::key(&found.cause);
    let occurrence =
        Occurrence { line: found.line, span: found.span, test: found.cause.test.clone(), ..Occurrence::default() };
    Failure {
        fingerprint: fingerprint::of(&key),
        aliases: former_aliases(&found, &key),
        key,
        tests: found.cause.test.iter().cloned().collect(),
        occurrences: vec![occurrence],
        ..describe(found)
    }
}

/// The fingerprints that the first release gave this finding, and the one that it had before a team's rule.
pub(super) fn former_aliases(found: &Found, key: &[KeyPart]) -> Vec<Alias> {
    let mut former = fingerprint::former(found, key);
    if !found.cause.incidental.is_empty() {
        let whole = fingerprint::of(&fingerprint::key(&Cause { incidental: Vec::new(), ..found.cause.clone() }));
        former.extend(Some(whole).filter(|whole| !former.contains(whole) && *whole != fingerprint::of(key)));
    }
    former.into_iter().map(|fingerprint| Alias { test: String::new(), fingerprint }).collect()
}

/// All of a failure that comes from one occurrence, but for its key.
pub(super) fn describe(found: Found) -> Failure {
    let origins = origins(&found.cause);
    let kind = found.kind();
    let mut evidence = found.evidence;
    let is_telling = |origin: &Origin| !matches!(origin, Origin::Runtime | Origin::Library);
    let telling = found.frame_lines.iter().zip(&origins).filter(|(_, origin)| is_telling(origin));
    let shown: Vec<u64> = telling.map(|(line, _)| *line).take(SHOWN_FRAMES).collect();
    for line in evidence.iter_mut().filter(|line| line.role == Role::Frame && !shown.contains(&line.line)) {
        line.role = Role::Noise;
    }
    let mut cause = found.cause;
    let headline = headline(&cause, found.confidence);
    let fault = kind::fault(kind, &kind::stated(&cause));
    // An overflow is keyed on how often frames repeat, so it keeps them all.
    if cause.kind == Kind::Test || !cause.frames.windows(2).any(|pair| pair[0] == pair[1]) {
        let last_telling =
            origins.iter().enumerate().filter(|(_, origin)| is_telling(origin)).take(SHOWN_FRAMES).last();
        cause.frames.truncate(last_telling.map_or(usize::MAX, |(index, _)| index + 1 + SPARE_FRAMES));
    }
    Failure {
        headline,
        line: found.line,
        kind,
        evidence: select(evidence, found.line),
        confidence: found.confidence,
        command: found.command.filter(|it| command::is_safe(it)),
        fault,
        advice: fault.map(|fault| fault.advice().to_owned()),
        cause,
        ..Failure::default()
    }
}

/// Each line once, in its most useful role; where there are too many, the least useful and furthest go.
fn select(mut evidence: Vec<Evidence>, cause_line: u64) -> Vec<Evidence> {
    evidence.sort_by_key(|line| (line.line, line.role));
    evidence.dedup_by_key(|line| line.line);
    if evidence.len() > EVIDENCE_LINES {
        evidence.sort_by_key(|line| (line.role, line.line.abs_diff(cause_line)));
        evidence.truncate(EVIDENCE_LINES);
        evidence.sort_by_key(|line| (line.line, line.role));
    }
    evidence
}
