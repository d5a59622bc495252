//! Reports made by hand, for this module's tests.

use crate::report::{Cause, Evidence, Fact, Failure, KeyPart, LogReport, Occurrence, Role, Span};

pub fn failure(fingerprint: &str, line: u64, text: &str) -> Failure {
    Failure {
        fingerprint: fingerprint.into(),
        headline: text.into(),
        line,
        occurrences: vec![Occurrence { line, span: Span::line(line), ..Occurrence::default() }],
        evidence: vec![Evidence { line, text: text.into(), role: Role::Cause }],
        cause: Cause { message: text.into(), ..Cause::default() },
        ..Failure::default()
    }
}

pub fn keyed(fingerprint: &str, key: &[(&str, &str)]) -> Failure {
    let part = |(role, text): &(&str, &str)| KeyPart { role: (*role).into(), text: (*text).into(), ignored: None };
    let tests = key.iter().filter(|(role, _)| *role == "test").map(|(_, name)| (*name).into()).collect();
    Failure { key: key.iter().map(part).collect(), tests, ..failure(fingerprint, 1, fingerprint) }
}

pub fn log(name: &str, failures: Vec<Failure>) -> LogReport {
    LogReport { name: name.into(), digest: format!("digest of {name}"), failures, ..LogReport::default() }
}

/// A log with one failure for each fingerprint.
pub fn log_of(name: &str, fingerprints: &[&str]) -> LogReport {
    log(name, fingerprints.iter().map(|fingerprint| failure(fingerprint, 1, fingerprint)).collect())
}

pub fn with_facts(mut log: LogReport, facts: &[(&str, &str)]) -> LogReport {
    log.facts = facts.iter().map(|(name, value)| Fact { name: (*name).into(), value: (*value).into() }).collect();
    log
}
