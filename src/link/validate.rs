//! Anyone can make a link with a right checksum. What the rest of Faultline takes for granted is checked here.

use super::Error;
use super::base::is_web_address;
use crate::report::{Failure, KnownMatch, Shared, Span};

pub(super) fn validate(mut shared: Shared) -> Result<Shared, Error> {
    let Shared { report, view, .. } = &mut shared;
    let logs = &mut report.logs;
    let groups_hold = report
        .groups
        .iter()
        .all(|group| !group.members.is_empty() && group.members.iter().all(|member| member.find(logs).is_some()));
    let view_holds = view.log < logs.len().max(1)
        && view.selection.is_none_or(is_ordered)
        && view.bookmarks.iter().all(|bookmark| bookmark.log < logs.len());
    let spans_hold = logs.iter().all(|log| {
        log.steps.iter().all(|step| is_ordered(step.span)) && log.failures.iter().chain(&log.tolerated).all(has_spans)
    });
    if !(groups_hold && view_holds && spans_hold) {
        return Err(Error::Altered);
    }
    for log in logs {
        log.source.take_if(|source| !is_web_address(source));
        keep_web_addresses(&mut log.matches);
        for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
            keep_web_addresses(&mut failure.matches);
            failure
                .duplicates
                .iter_mut()
                .filter(|issue| !is_web_address(&issue.url))
                .for_each(|issue| issue.url.clear());
        }
    }
    Ok(shared)
}

fn is_ordered(span: Span) -> bool {
    span.first <= span.last
}

fn has_spans(failure: &Failure) -> bool {
    failure.occurrences.iter().all(|occurrence| is_ordered(occurrence.span))
}

/// A `javascript:` address must never become something to click.
fn keep_web_addresses(matches: &mut [KnownMatch]) {
    for known in matches {
        known.url.take_if(|url| !is_web_address(url));
    }
}
