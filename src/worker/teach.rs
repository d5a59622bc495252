//! Drafts a rule for a team's own tool from selected lines, and previews it on the lines around them.

use std::sync::Arc;

use super::Call;
use super::triage::compiled;
use crate::engine::text::Line;
use crate::engine::{Options, analyze_with, draft_rule};
use crate::limits::{LINE_BYTES, PREVIEW_ROWS, PREVIEWED_LINES, TAUGHT_LINES};
use crate::protocol::team::{DraftFormat, FormatPreview, PreviewFormat, Sample};
use crate::protocol::{Handle, Problem};
use crate::report::{Evidence, Failure, Span};

/// A line as its tool printed it. A tag such as `[kiln]` is hidden like a task's name, but may be the format's mark.
fn as_printed(raw: &[u8]) -> String {
    let line = Line::new(&raw[..raw.len().min(LINE_BYTES)]);
    let is_tag = |word: &&str| word.starts_with('[') && word.ends_with("] ") && !word.contains(char::is_numeric);
    [line.prefix().split_inclusive(' ').next_back().filter(is_tag).unwrap_or_default(), line.shown()].concat()
}

impl Handle<DraftFormat> for Call {
    async fn handle(&self, DraftFormat(lesson, Sample { log, span, dragged }): DraftFormat) -> Result<String, Problem> {
        let lines =
            self.text(log)?.raw_lines(Span { last: span.last.min(span.first + TAUGHT_LINES - 1), ..span }).await?;
        let lines: Vec<_> = lines.iter().map(|(_, raw)| as_printed(raw)).collect();
        Ok(draft_rule(lesson, &lines.iter().map(String::as_str).collect::<Vec<_>>(), &dragged))
    }
}

impl Handle<PreviewFormat> for Call {
    async fn handle(&self, PreviewFormat(text, sample): PreviewFormat) -> Result<FormatPreview, Problem> {
        let (rules, mut warnings) = compiled(&text)?;
        let Some(Sample { log, span: Span { first: middle, .. }, .. }) = sample else {
            return Ok(FormatPreview { warnings, ..FormatPreview::default() });
        };
        let first = middle.saturating_sub(PREVIEWED_LINES).max(1);
        let mut lines = self.text(log)?.raw_lines(Span { first, last: middle + PREVIEWED_LINES }).await?;
        let whole = lines.iter().map(|(_, raw)| &raw[..raw.len().min(LINE_BYTES)]).collect::<Vec<_>>().join(&b'\n');
        let options = Options { rules: Arc::new(rules), ..Options::default() };
        let (report, rules) = (analyze_with("", &whole, &options), &options.rules);

        let is_taught = |failure: &Failure| rules.matchers.iter().any(|matcher| matcher.owner == failure.cause.tool);
        let found = report.failures.into_iter().chain(report.tolerated).filter(is_taught);
        let mut causes: Vec<_> = found.map(|failure| (first + failure.line - 1, failure.cause)).collect();
        causes.sort_by_key(|(line, _)| line.abs_diff(middle));
        causes.truncate(PREVIEW_ROWS);
        lines.sort_by_key(|(line, _)| line.abs_diff(middle));
        let change = |(line, raw): (u64, Vec<u8>)| {
            Some(Evidence { line, text: rules.effect_on(&as_printed(&raw))?, ..Evidence::default() })
        };
        let changed = lines.into_iter().filter_map(change).take(PREVIEW_ROWS).collect();
        warnings.extend(rules.notes());
        Ok(FormatPreview { warnings, causes, changed })
    }
}
