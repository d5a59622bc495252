//! Makes links, Markdown and files from the open logs.

mod files;
mod survey;

use std::rc::Rc;

use super::viewer::Text;
use super::{Call, breathe, triage};
use crate::engine::redact::Redactor;
use crate::export::{self, Export, Parcel, Tracker};
use crate::limits::BRIEF_CHARS;
use crate::link::Base;
use crate::protocol::share::{
    Digest, Draft, FindRepository, Prepare, Prepared, Repository, TrackerPages, Write, Written,
};
use crate::protocol::{Handle, Problem};
use crate::report::{Extent, Masking, Report, Shared};
use crate::triage::trends;
pub use files::open_saved;
pub(super) use survey::survey;

impl Handle<Prepare> for Call {
    async fn handle(&self, Prepare(draft): Prepare) -> Result<Prepared, Problem> {
        let base = Base::parse(&draft.base).map_err(|error| Problem::new("No link can be made", sentence(error)))?;
        let mut export = self.export(&draft, draft.extent).await?;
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
        remarks.extend(export.omissions(&link, draft.extent != Extent::Evidence));

        let tracker = tracker(export.tracker(), &draft.repository).map(|tracker| {
            let (new_issue, link) = export.issue(&tracker, &base);
            let (remarks, searches) = (export.omissions(&link, false), export.search_urls(&tracker));
            TrackerPages { new_issue, remarks, searches, repository: repository(&tracker) }
        });
        let suspects = export.suspects(&link);
        Ok(Prepared {
            remarks,
            warnings: export.warnings(&suspects),
            suspects,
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

impl Handle<Write> for Call {
    async fn handle(&self, Write(draft, digest): Write) -> Result<Written, Problem> {
        let export = self
            .export(&draft, if matches!(digest, Digest::Brief) { Extent::Context } else { Extent::Evidence })
            .await?;
        let text = match digest {
            Digest::Brief => export.brief(BRIEF_CHARS),
            Digest::Trends => export.trend_markdown(trends),
        };
        Ok(Written { text, masked: export.masks().len() as u64 })
    }
}

impl Handle<FindRepository> for Call {
    async fn handle(&self, FindRepository { view, typed }: FindRepository) -> Result<Option<Repository>, Problem> {
        Ok(tracker(Tracker::of_view(&self.report(), &view), &typed).ok().as_ref().map(repository))
    }
}

/// The one that was typed, or else the log's own. An error tells the sender what to do.
fn tracker(own: Option<Tracker>, typed: &str) -> Result<Tracker, String> {
    match typed.trim() {
        "" => own.ok_or_else(|| "This log names no repository. To open an issue or search, name one.".to_owned()),
        typed => Tracker::parse(typed).map_err(sentence),
    }
}

fn repository(tracker: &Tracker) -> Repository {
    Repository { address: tracker.to_string(), name: tracker.name().to_owned() }
}

/// For each log of a parcel, its text. A log that came from a link has none.
type Texts = Vec<Option<Rc<Text>>>;

impl Call {
    fn parcel(&self, draft: &Draft) -> (Parcel, Texts) {
        let (report, ids) = (Report::clone(&self.report()), self.log_ids());
        let mut parcel =
            Parcel::new(Shared { report, view: draft.view.clone(), left_out: draft.left_out }, draft.scope);
        if parcel.shared.view.selection.is_some() {
            parcel.selected.clone_from(&draft.selected);
        }
        let texts = parcel.origins.iter().map(|&log| self.text(ids[log]).ok()).collect();
        (parcel, texts)
    }

    /// One that knows the secrets of every open log. One job's log may name what another's prints bare.
    pub(super) async fn redactor(&self, masking: &Masking) -> Result<Redactor, Problem> {
        // A link may be all that has been opened so far.
        triage::prepare(self).await;
        let (mut logs, rules) = (Vec::new(), self.triage.options().rules);
        for text in self.log_ids().into_iter().filter_map(|id| self.text(id).ok()).collect::<Vec<_>>() {
            logs.push(survey(&text, &rules, breathe).await?);
        }
        Ok(Redactor::knowing(masking, logs.iter().map(Rc::as_ref)).following(&rules))
    }

    async fn export(&self, draft: &Draft, extent: Extent) -> Result<Export, Problem> {
        let (mut parcel, texts) = self.parcel(draft);
        for wanted in parcel.wanted_lines(extent) {
            if let Some(text) = &texts[wanted.log] {
                let lines = text.raw_lines(wanted.span).await?;
                parcel.add_lines(wanted.log, lines.iter().map(|(line, raw)| export::quote(*line, raw)));
            }
        }
        Ok(Export::of(parcel, self.redactor(&draft.masking).await?))
    }
}

/// An error's message, as the page words it.
fn sentence(error: impl std::error::Error) -> String {
    let mut text = format!("{error}.");
    text[..1].make_ascii_uppercase();
    text
}
