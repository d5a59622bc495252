//! Which lines of the logs go with a report, beside its evidence. The caller has the text, and reads them.

use super::summary;
use crate::engine::text::Line;
use crate::limits::{SHARED_CONTEXT_LINES, SHARED_LINES, SHARED_WHOLE_BYTES, SHARED_WHOLE_LINES};
use crate::report::{Evidence, Extent, Report, Role, Span, View};

/// The evidence is of one occurrence. This many of the chosen failure's get a line each.
const QUOTED_OCCURRENCES: usize = 10;

/// Lines of the log with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub log: usize,
    pub span: Span,
}

/// The lines to put in the logs' excerpts, in order and each once. Logs too large to go whole get context.
pub fn wanted_lines(report: &Report, view: &View, extent: Extent) -> Vec<Wanted> {
    wanted(report, view, view.selection.as_slice(), extent)
}

/// `selected` is what a filter leaves of the view's selection.
pub(super) fn wanted(report: &Report, view: &View, selected: &[Span], extent: Extent) -> Vec<Wanted> {
    let logs = &report.logs;
    if extent == Extent::Whole && may_fit_whole(report) {
        let whole = |(log, lines)| Wanted { log, span: Span { first: 1, last: lines } };
        return logs.iter().map(|log| log.lines).enumerate().filter(|&(_, lines)| lines > 0).map(whole).collect();
    }

    let bookmarks = view.bookmarks.iter().map(|bookmark| (bookmark.log, Span::line(bookmark.line)));
    let marked: Vec<_> = bookmarks.chain(selected.iter().map(|&span| (view.log, span))).collect();
    let occurrences = summary::failure_in_view(report, view).into_iter().flat_map(|failure| &failure.occurrences);
    let stated = occurrences.take(QUOTED_OCCURRENCES).map(|occurrence| Span::line(occurrence.line));
    let stated = stated.chain(summary::other_occurrence(report, view));
    let mut spans: Vec<_> = stated.map(|span| (view.log, span)).collect();
    let stated = spans.len();
    if extent != Extent::Evidence {
        let members = report.groups.iter().flat_map(|group| group.members.iter().take(3));
        for member in members {
            let Some((_, failure)) = member.find(logs) else { continue };
            spans.extend(failure.occurrences.iter().take(3).map(|occurrence| (member.log, occurrence.span)));
            spans.push((member.log, Span::line(failure.line)));
        }
        let endings = logs.iter().enumerate().filter(|(_, log)| log.failures.is_empty());
        spans.extend(endings.map(|(index, log)| (index, Span::line(log.ending.first().map_or(1, |end| end.line)))));
        for (_, span) in &mut spans {
            (span.first, span.last) =
                (span.first.saturating_sub(SHARED_CONTEXT_LINES), span.last + SHARED_CONTEXT_LINES);
        }
    }

    // The occurrence in view is read first, however much is marked.
    spans.splice(stated..stated, marked);

    let mut room = SHARED_LINES;
    let mut wanted = Vec::new();
    for (log, span) in spans {
        let first = span.first.max(1);
        let last = span.last.min(first + room - 1).min(logs.get(log).map_or(0, |log| log.lines));
        if first <= last {
            room -= last - first + 1;
            wanted.push(Wanted { log, span: Span { first, last } });
        }
    }
    wanted.sort_unstable();
    wanted.dedup_by(|next, kept| {
        let joins = next.log == kept.log && next.span.first <= kept.span.last + 1;
        if joins {
            kept.span.last = kept.span.last.max(next.span.last);
        }
        joins
    });
    wanted
}

/// Whether `line` is in one of these ascending spans.
pub(super) fn is_among(spans: &[Span], line: u64) -> bool {
    spans.get(spans.partition_point(|span| span.last < line)).is_some_and(|span| span.contains(line))
}

/// A raw line as an excerpt holds it.
pub fn quote(line: u64, raw: &[u8]) -> Evidence {
    Evidence { line, text: Line::new(raw).shown().to_owned(), role: Role::Context }
}

pub(super) fn may_fit_whole(report: &Report) -> bool {
    let (bytes, lines) = report.logs.iter().fold((0, 0), |(bytes, lines), log| (bytes + log.bytes, lines + log.lines));
    bytes <= SHARED_WHOLE_BYTES && lines <= SHARED_WHOLE_LINES
}
