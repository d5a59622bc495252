//! Makes links, Markdown and files from the open logs.

mod files;

use super::Call;
use crate::export::{self, Export, Tracker};
use crate::link::Base;
use crate::protocol::share::{Draft, Prepare, Prepared, TrackerPages};
use crate::protocol::{Handle, Problem};
use crate::report::{Extent, Report, Shared};
pub use files::open_saved;

impl Handle<Prepare> for Call {
    async fn handle(&self, Prepare(draft): Prepare) -> Result<Prepared, Problem> {
        let base = Base::parse(&draft.base).map_err(|error| Problem::new("No link can be made", sentence(error)))?;
        let mut export = Export::new(self.with_lines(&draft, draft.extent).await?, &draft.masking);
        let mut remarks = Vec::new();
        let link = match draft.extent {
            Extent::Evidence => export.link(&base),
            Extent::Context => export.link_with_context(&base),
            Extent::Whole => export.whole_link(&base).unwrap_or_else(|why| {
                remarks
                    .push(format!("{} This link holds more context instead; a saved file holds all.", sentence(why)));
                export.link_with_context(&base)
            }),
        };
        remarks.extend(link.shared.left_out.describe());

        let tracker = match draft.repository.trim() {
            "" => export.tracker().map_or_else(|| Tracker::parse(&draft.last_repository), Ok),
            typed => Tracker::parse(typed),
        };
        let advice = |error| match draft.repository.trim() {
            "" => "To open an issue or search, name the repository.".to_owned(),
            _ => sentence(error),
        };
        let tracker = tracker.map_err(advice).map(|tracker| TrackerPages {
            new_issue: export.issue_url(&tracker, &base),
            searches: export.search_urls(&tracker),
            repository: tracker.to_string(),
        });
        Ok(Prepared {
            remarks,
            preview: export::preview(&link.shared),
            other_masks: export.masks().iter().filter(|mask| !link.masks.contains(mask)).cloned().collect(),
            markdown: export.markdown(&link),
            seen_again: export.seen_again(&link),
            tracker,
            masks: link.masks,
            link: link.url,
        })
    }
}

impl Call {
    fn shared(&self, draft: &Draft) -> Shared {
        Shared { report: Report::clone(&self.report()), view: draft.view.clone(), left_out: draft.left_out }
    }

    /// The report, with the lines that go with it. A log that came from a link keeps the excerpt that it has.
    async fn with_lines(&self, draft: &Draft, extent: Extent) -> Result<Shared, Problem> {
        let (mut shared, ids) = (self.shared(draft), self.log_ids());
        for wanted in export::wanted_lines(&shared.report, &shared.view, extent) {
            if let Ok(text) = self.text(ids[wanted.log]) {
                let lines = text.raw_lines(wanted.span).await?;
                shared.report.logs[wanted.log]
                    .excerpt
                    .extend(lines.iter().map(|(line, raw)| export::quote(*line, raw)));
            }
        }
        Ok(shared)
    }
}

/// An error's message, as the page words it.
fn sentence(error: impl std::error::Error) -> String {
    let mut text = format!("{error}.");
    text[..1].make_ascii_uppercase();
    text
}
