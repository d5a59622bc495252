//! What leaves Faultline: links, Markdown, issues, HTML and saved files. All of it is masked first.

mod choose;
mod defuse;
mod html;
mod lines;
mod markdown;
mod pieces;
pub mod saved;
mod summary;
mod tracker;

pub use defuse::{defuse, is_unprintable};
pub use lines::{Wanted, quote, wanted_lines};
pub use tracker::{Service, Tracker, TrackerError};

use crate::engine::redact::Redactor;
use crate::limits::{
    COMMENT_CHARS, ISSUE_URL_CHARS, LINK_CHARS, LINK_CONTEXT_CHARS, LINK_SHORT_CHARS, LINK_WHOLE_CHARS,
};
use crate::link::{self, Base};
use crate::report::{Extent, LeftOut, Mask, Masking, Shared};

/// A report, masked, from which everything that is shared is made.
pub struct Export {
    original: Shared,
    masked: Shared,
    redactor: Redactor,
    masks: Vec<Mask>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub url: String,
    /// What was masked in the parts of the report that the link holds.
    pub masks: Vec<Mask>,
    pub left_out: LeftOut,
}

/// Why no link holds the whole log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotWhole {
    #[error("The whole log does not fit in a link of {LINK_WHOLE_CHARS} characters")]
    TooLong,
    #[error("Only an excerpt of the log is loaded")]
    Excerpt,
}

impl Export {
    /// The excerpt of each log must hold the [`wanted_lines`].
    pub fn new(mut shared: Shared, masking: &Masking) -> Self {
        let mut redactor = Redactor::new(masking);
        link::each_text(&mut shared, |text| redactor.learn(text));
        let masked = mask(shared.clone(), &mut redactor);
        Self { original: shared, masked, masks: redactor.take_masks(), redactor }
    }

    /// What was masked anywhere in the report.
    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    /// The permalink. What does not fit is left out, the least useful first.
    pub fn link(&mut self, base: &Base, extent: Extent) -> Result<Link, NotWhole> {
        let Self { masked, .. } = &*self;
        let length = |shared: &Shared| link::encode(shared, base).len();
        let plan = match extent {
            Extent::Evidence => choose::plan(masked, LINK_SHORT_CHARS, LINK_CHARS, &length),
            Extent::Context => choose::plan(masked, LINK_CONTEXT_CHARS, LINK_CONTEXT_CHARS, &length),
            Extent::Whole => return self.whole_link(base),
        };
        let chosen = plan.cut(plan.apply(masked));
        mask(plan.apply(&self.original), &mut self.redactor);
        Ok(Link { url: link::encode(&chosen, base), masks: self.redactor.take_masks(), left_out: chosen.left_out })
    }

    fn whole_link(&self, base: &Base) -> Result<Link, NotWhole> {
        let report = &self.masked.report;
        if !lines::may_fit_whole(report) {
            return Err(NotWhole::TooLong);
        }
        if report.logs.iter().any(|log| (log.excerpt.len() as u64) < log.lines) {
            return Err(NotWhole::Excerpt);
        }
        let url = link::encode(&self.masked, base);
        if url.len() > LINK_WHOLE_CHARS || link::decode(&url).is_err() {
            return Err(NotWhole::TooLong);
        }
        Ok(Link { url, masks: self.masks.clone(), left_out: self.masked.left_out })
    }

    /// A title for an issue, as plain text.
    pub fn title(&self) -> String {
        defuse(&summary::title(&self.masked)).into_owned()
    }

    /// Text for an issue or a job summary.
    pub fn markdown(&self, link: &Link) -> String {
        markdown::fit(&self.masked, &link.url, true, |text| text.chars().count() <= COMMENT_CHARS)
    }

    /// A short comment for the issue that already tracks the failure.
    pub fn seen_again(&self, link: &Link) -> String {
        markdown::seen_again(&self.masked, &link.url)
    }

    /// The address of a form for a new issue, filled in. `link` should hold the evidence only.
    pub fn issue_url(&self, tracker: &Tracker, link: &Link) -> String {
        let fits = |title: &str, body: &str| tracker.new_issue(title, body).len() <= ISSUE_URL_CHARS;
        let mut title = self.title();
        let body = markdown::fit(&self.masked, &link.url, false, |body| fits(&title, body));
        // Outside ASCII, a character takes up to twelve in a URL.
        while !fits(&title, &body) && title.pop().is_some() {}
        tracker.new_issue(&title, &body)
    }

    /// The addresses of searches for the chosen failure among the issues: by fingerprint, and by headline.
    pub fn search_urls(&self, tracker: &Tracker) -> Option<[String; 2]> {
        let group = summary::groups(&self.masked).next()?;
        Some([tracker.search_phrase(&group.fingerprint), tracker.search_words(&group.headline)])
    }

    /// The repository that the logs name, if they do.
    pub fn tracker(&self) -> Option<Tracker> {
        self.masked.report.logs.iter().find_map(Tracker::of)
    }

    /// One page that needs no script, network or other file.
    pub fn html(&self) -> String {
        html::page(&self.masked)
    }
}

/// The one step that everything shared passes.
fn mask(mut shared: Shared, redactor: &mut Redactor) -> Shared {
    link::each_text(&mut shared, |text| {
        if let std::borrow::Cow::Owned(masked) = redactor.redact(text) {
            *text = masked;
        }
    });
    shared
}

/// Cuts `text` to `chars` characters, the last an ellipsis. Tells whether it did.
fn cut(text: &mut String, chars: usize) -> bool {
    let mut ends = text.char_indices().map(|(at, _)| at).skip(chars.saturating_sub(1));
    let (Some(end), Some(_)) = (ends.next(), ends.next()) else { return false };
    text.replace_range(end.., "…");
    true
}
