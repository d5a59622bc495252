//! Failures at their lines of source, as CI services show them: SARIF, GitHub's annotations and GitLab's Code Quality.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{defuse, inert_json};
use crate::limits::ANNOTATIONS;
use crate::report::format::input_name;
use crate::report::{Confidence, Failure, Group, Kind, Location, LogReport, Novelty, Report, Role};
use crate::repository::{Tracker, path_in_repository};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
/// Of evidence, in one message.
const LINES: usize = 12;

/// A group, by the failure that gives its headline.
struct Finding<'a> {
    group: &'a Group,
    log: &'a LogReport,
    failure: &'a Failure,
    /// With its path from the repository's root.
    source: Option<Location>,
}

/// `root` is the folder of the checkout, if it is known.
fn findings<'a>(report: &'a Report, root: Option<&'a Path>) -> impl Iterator<Item = Finding<'a>> {
    report.groups.iter().filter_map(move |group| {
        let (log, failure) = group.failures(&report.logs).next()?;
        let (cause, repository) = (&failure.cause, Tracker::of(log));
        let mut places = cause.location.iter().chain(cause.frames.iter().filter_map(|frame| frame.location.as_ref()));
        let source = places.find_map(|place| {
            let under_root = root.and_then(|root| Path::new(&place.file).strip_prefix(root).ok()?.to_str());
            let file = under_root.map_or(place.file.clone(), |file| format!("./{file}"));
            Some(Location { file: path_in_repository(&file, repository.as_ref())?, ..*place })
        });
        Some(Finding { group, log, failure, source })
    })
}

/// A failure's most telling lines, in the order of the log.
pub(super) fn evidence(failure: &Failure) -> String {
    let mut lines: Vec<_> = failure.evidence.iter().filter(|line| line.role != Role::Noise).collect();
    lines.sort_by_key(|line| (line.role, line.line.abs_diff(failure.line)));
    lines.truncate(LINES);
    lines.sort_by_key(|line| line.line);
    lines.iter().map(|line| defuse(&line.text)).collect::<Vec<_>>().join("\n")
}

pub(super) fn sarif(report: &Report, root: Option<&Path>) -> String {
    let place = |file: &str, line: Option<u64>, column: Option<u32>| {
        let mut place =
            json!({ "artifactLocation": { "uri": utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string() } });
        if let Some(line) = line.filter(|line| *line > 0) {
            place["region"] = json!({ "startLine": line, "startColumn": column.unwrap_or(1).max(1) });
        }
        json!({ "physicalLocation": place })
    };
    let result = |Finding { group, log, failure, source }| {
        let in_log = place(input_name(&log.name), Some(failure.line), None);
        let in_source = source.map(|Location { file, line, column }| place(&file, line.map(u64::from), column));
        let mut result = json!({
            "ruleId": group.kind.name(),
            "level": if failure.confidence == Confidence::Guessed { "warning" } else { "error" },
            "message": { "text": format!("{}\n\n{}", group.headline, evidence(failure)) },
            "locations": [in_source.as_ref().unwrap_or(&in_log)],
            "relatedLocations": Vec::from_iter(in_source.map(|_| in_log)),
            "partialFingerprints": { "faultline/v1": group.fingerprint },
            "occurrenceCount": group.occurrences.max(1),
            "properties": { "logs": group.logs, "tests": failure.tests, "known": failure.known },
        });
        if let Some(novelty) = group.novelty(&report.logs) {
            result["baselineState"] = if novelty == Novelty::New { "new" } else { "unchanged" }.into();
        }
        result
    };
    let kinds = Kind::ALL.into_iter().filter(|kind| report.groups.iter().any(|group| group.kind == *kind));
    let rule = |kind: Kind| json!({ "id": kind.name(), "shortDescription": { "text": format!("CI failure: {}", kind.name()) } });
    let driver = json!({ "name": "Faultline", "version": env!("CARGO_PKG_VERSION"), "rules": kinds.map(rule).collect::<Value>() });
    inert_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": findings(report, root).map(result).collect::<Value>() }],
    }))
}

/// GitLab shows only what has a line of source.
pub(super) fn code_quality(report: &Report, root: Option<&Path>) -> String {
    let issue = |Finding { group, source, .. }| {
        let Location { file, line, .. } = source?;
        Some(json!({
            "description": group.headline,
            "check_name": group.kind.name(),
            "fingerprint": group.fingerprint,
            "severity": "critical",
            "location": { "path": file, "lines": { "begin": line.unwrap_or(1).max(1) } },
        }))
    };
    inert_json(&findings(report, root).filter_map(issue).collect::<Value>())
}

/// Workflow commands. Log text is escaped, so it cannot end one or start another.
pub(super) fn annotations(report: &Report, root: Option<&Path>) -> String {
    let message = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| message(&defuse(text)).replace(':', "%3A").replace(',', "%2C");
    let command = |Finding { group, failure, source, .. }| {
        let mut properties = Vec::new();
        if let Some(Location { file, line, column }) = source {
            properties.push(format!("file={}", property(&file)));
            properties.extend(line.map(|line| format!("line={line}")));
            properties.extend(line.and(column).map(|column| format!("col={column}")));
        }
        properties.push(format!("title={}", property(&group.headline)));
        format!("::error {}::{}\n", properties.join(","), message(&evidence(failure)))
    };
    findings(report, root).take(ANNOTATIONS).map(command).collect()
}
