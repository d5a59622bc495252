//! Drafts a rule for a team's own tool from selected lines, and previews it on the lines around them.

use std::sync::Arc;

use super::Call;
use super::triage::compiled;
use crate::engine::{Options, analyze_with, draft_rule};
use crate::limits::{PREVIEW_ROWS, PREVIEWED_LINES, TAUGHT_LINES};
use crate::protocol::team::{DraftFormat, FormatPreview, PreviewFormat, Sample};
use crate::protocol::{Handle, Problem};
use crate::report::{Evidence, Failure, Span};

impl Handle<DraftFormat> for Call {
    async fn handle(&self, DraftFormat(lesson, Sample { log, span, dragged }): DraftFormat) -> Result<String, Problem> {
        let lines =
            self.text(log)?.shown_lines(Span { last: span.last.min(span.first + TAUGHT_LINES - 1), ..span }).await?;
        Ok(draft_rule(lesson, &lines.iter().map(|line| &*line.text).collect::<Vec<_>>(), &dragged))
    }
}

impl Handle<PreviewFormat> for Call {
    async fn handle(&self, PreviewFormat(text, sample): PreviewFormat) -> Result<FormatPreview, Problem> {
        let (rules, mut warnings) = compiled(&text)?;
        let Some(Sample { log, span: Span { first: middle, .. }, .. }) = sample else {
            return Ok(FormatPreview { warnings, ..FormatPreview::default() });
        };
        let first = middle.saturating_sub(PREVIEWED_LINES).max(1);
        let mut lines = self.text(log)?.shown_lines(Span { first, last: middle + PREVIEWED_LINES }).await?;
        let whole: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let options = Options { rules: Arc::new(rules), ..Options::default() };
        let (report, rules) = (analyze_with("", whole.as_bytes(), &options), &options.rules);

        let is_taught = |failure: &Failure| rules.matchers.iter().any(|matcher| matcher.owner == failure.cause.tool);
        let found = report.failures.into_iter().chain(report.tolerated).filter(is_taught);
        let mut causes: Vec<_> = found.map(|failure| (first + failure.line - 1, failure.cause)).collect();
        causes.sort_by_key(|(line, _)| line.abs_diff(middle));
        causes.truncate(PREVIEW_ROWS);
        lines.sort_by_key(|line| line.line.abs_diff(middle));
        let changed =
            lines.into_iter().filter_map(|line| Some(Evidence { text: rules.effect_on(&line.text)?, ..line }));
        let changed = changed.take(PREVIEW_ROWS).collect();
        warnings.extend(rules.notes());
        Ok(FormatPreview { warnings, causes, changed })
    }
}
