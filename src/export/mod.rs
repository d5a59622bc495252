//! What leaves Faultline: links, Markdown, issues, HTML and saved files. All of it is masked first.

mod brief;
mod choose;
mod defuse;
mod findings;
mod html;
mod json;
mod junit;
mod lines;
mod markdown;
mod mask;
mod parcel;
mod pieces;
mod plan;
mod preview;
pub mod saved;
mod summary;
mod tracker;
mod trend;

use std::path::Path;

pub use defuse::{defuse, is_unprintable};
use json::inert_json;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use json::write_json;
pub use lines::{Wanted, quote, wanted_lines};
use mask::mask;
pub(crate) use mask::{key_again, masked_log};
pub(crate) use parcel::Parcel;
pub use preview::preview;

use crate::engine::redact::{Redactor, scrub};
use crate::limits::{
    BRIEF_LEAST_CHARS, COMMENT_CHARS, ISSUE_URL_CHARS, LINK_CHARS, LINK_CONTEXT_CHARS, LINK_SHORT_CHARS,
    LINK_WHOLE_CHARS,
};
use crate::link::{self, Base};
use crate::report::format::count;
use crate::report::{Mask, Masking, Report, Scope, Shared, Span, Trends};
pub use crate::repository::{Tracker, TrackerError};

pub(crate) const TOO_MANY_SECRETS: &str =
    "The logs hold too many secrets to follow, so one that stands without its name may not be masked.";

/// A report, masked, from which everything that is shared is made.
pub struct Export {
    original: Shared,
    masked: Shared,
    selected: Vec<Span>,
    redactor: Redactor,
    masks: Vec<Mask>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub url: String,
    /// What was masked in the parts of the report that the link holds.
    pub masks: Vec<Mask>,
    /// What it opens on.
    pub shared: Shared,
}

/// Why no link holds the whole log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotWhole {
    #[error("the whole log does not fit in a link of {LINK_WHOLE_CHARS} characters")]
    TooLong,
    #[error("only an excerpt of the log is loaded")]
    Excerpt,
}

impl Export {
    /// The excerpt of each log must hold the [`wanted_lines`].
    pub fn new(shared: Shared, masking: &Masking) -> Self {
        Self::of(Parcel::new(shared, Scope::Everything), Redactor::new(masking))
    }

    pub(crate) fn of(mut parcel: Parcel, mut redactor: Redactor) -> Self {
        parcel.turn_to_occurrence();
        let Parcel { mut shared, selected, .. } = parcel;
        mask::learn(&mut shared, &mut redactor);
        let masked = mask(shared.clone(), &mut redactor);
        Self { original: shared, masked, selected, masks: redactor.take_masks(), redactor }
    }

    /// What was masked anywhere in the report.
    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    /// The permalink. What does not fit is left out, the least useful first.
    pub fn link(&mut self, base: &Base) -> Link {
        self.fit(base, LINK_SHORT_CHARS, LINK_CHARS)
    }

    /// A longer link, with room for the lines around each failure.
    pub fn link_with_context(&mut self, base: &Base) -> Link {
        self.fit(base, LINK_CONTEXT_CHARS, LINK_CONTEXT_CHARS)
    }

    fn fit(&mut self, base: &Base, aim: usize, most: usize) -> Link {
        let plan = choose::plan(&self.masked, &self.selected, aim, most, &|shared| link::encode(shared, base).len());
        let shared = plan.cut(plan.apply(&self.masked, &self.selected));
        mask(plan.apply(&self.original, &self.selected), &mut self.redactor);
        Link { url: link::encode(&shared, base), shared, masks: self.redactor.take_masks() }
    }

    /// A link that leaves nothing out.
    pub fn whole_link(&self, base: &Base) -> Result<Link, NotWhole> {
        let report = &self.masked.report;
        if !lines::may_fit_whole(report) {
            return Err(NotWhole::TooLong);
        }
        if report.logs.iter().any(|log| (log.quoted_lines().len() as u64) < log.lines) {
            return Err(NotWhole::Excerpt);
        }
        let url = link::encode(&self.masked, base);
        if url.len() > LINK_WHOLE_CHARS || link::decode(&url).is_err() {
            return Err(NotWhole::TooLong);
        }
        Ok(Link { url, shared: self.masked.clone(), masks: self.masks.clone() })
    }

    /// Sentences for the sender on what `link` had no room for. `has_context` tells whether context was asked for.
    pub(crate) fn omissions(&self, link: &Link, has_context: bool) -> Vec<String> {
        let lines = |shared: &Shared| shared.report.logs.iter().map(|log| log.quoted_lines().len() as u64).sum::<u64>();
        let (all, held) = (lines(&self.masked), lines(&link.shared));
        let context = (has_context && held < all)
            .then(|| format!("The link has room for {held} of the {} asked for.", count(all, "line")));
        link.shared.left_out.describe().into_iter().chain(context).collect()
    }

    /// Values in `link` or in the Markdown that look random, and that nothing named as secrets.
    pub(crate) fn suspects(&self, link: &Link) -> Vec<String> {
        let markdown = markdown::fit(&self.masked, &self.selected, "", false, |_| true);
        let quoted = markdown.lines().filter_map(|line| Some(line.split_once(" | ")?.1));
        mask::unmasked_suspects(&link.shared, quoted)
    }

    /// Sentences for the sender on what may still be private. They quote too little to give it away.
    pub(crate) fn warnings(&self, suspects: &[String]) -> Vec<String> {
        let random = suspects.first().map(|first| match suspects.len() {
            1 => format!("A random-looking value, {}…, is not masked and may be a secret.", &first[..4]),
            many => {
                format!("{many} random-looking values, such as {}…, are not masked and may be secrets.", &first[..4])
            }
        });
        random.into_iter().chain(self.redactor.is_overwhelmed().then(|| TOO_MANY_SECRETS.to_owned())).collect()
    }

    /// A title for an issue, as plain text.
    fn title(&self) -> String {
        defuse(&summary::title(&self.masked)).into_owned()
    }

    /// Text for an issue or a job summary.
    pub fn markdown(&self, link: &Link) -> String {
        markdown::fit(&self.masked, &self.selected, &link.url, true, |text| text.chars().count() <= COMMENT_CHARS)
    }

    /// A short comment for the issue that already tracks the failure.
    pub fn seen_again(&self, link: &Link) -> String {
        markdown::seen_again(&self.masked, &link.url)
    }

    /// The address of a form for a new issue, filled in.
    pub fn issue_url(&mut self, tracker: &Tracker, base: &Base) -> String {
        self.issue(tracker, base).0
    }

    /// That address, and the link that the issue holds.
    pub(crate) fn issue(&mut self, tracker: &Tracker, base: &Base) -> (String, Link) {
        // A short link leaves the address room for the text.
        let link = self.fit(base, LINK_SHORT_CHARS, (LINK_SHORT_CHARS + LINK_CHARS) / 2);
        let fits = |title: &str, body: &str| tracker.new_issue(title, body).len() <= ISSUE_URL_CHARS;
        let mut title = self.title();
        let body = markdown::fit(&self.masked, &self.selected, &link.url, false, |body| fits(&title, body));
        // Outside ASCII, a character takes up to twelve in a URL.
        while !fits(&title, &body) && title.pop().is_some() {}
        (tracker.new_issue(&title, &body), link)
    }

    /// The addresses of searches for the chosen failure among the issues: by fingerprint, and by headline.
    pub fn search_urls(&self, tracker: &Tracker) -> Option<[String; 2]> {
        let group = summary::groups(&self.masked).next()?;
        Some([tracker.search_phrase(&group.fingerprint), tracker.search_words(&group.headline)])
    }

    /// The repository that the chosen failure's log names, if it does.
    pub fn tracker(&self) -> Option<Tracker> {
        Tracker::of_view(&self.original.report, &self.original.view)
    }

    /// The failures and their evidence as plain text of at most `chars` characters, or of 40 if `chars` is less.
    /// The lines around them come from the logs' excerpts.
    pub fn brief(&self, chars: usize) -> String {
        brief::text(&self.masked, chars.max(BRIEF_LEAST_CHARS))
    }

    /// SARIF 2.1.0. A file under `root`, the folder of the checkout, is named from there.
    pub fn sarif(&self, root: Option<&Path>) -> String {
        findings::sarif(&self.masked.report, self.masked_root(root).as_deref().map(Path::new))
    }

    /// GitHub's workflow commands, which put each failure on its line of source.
    pub fn annotations(&self, root: Option<&Path>) -> String {
        findings::annotations(&self.masked.report, self.masked_root(root).as_deref().map(Path::new))
    }

    /// GitLab's Code Quality report, which does the same.
    pub fn code_quality(&self, root: Option<&Path>) -> String {
        findings::code_quality(&self.masked.report, self.masked_root(root).as_deref().map(Path::new))
    }

    /// As the masked report spells it, since it may lie in a user's home.
    fn masked_root(&self, root: Option<&Path>) -> Option<String> {
        Some(scrub(root?.to_str()?).into_owned())
    }

    pub fn junit(&self) -> String {
        junit::xml(&self.masked.report)
    }

    /// Markdown for a weekly report. `follow` is [`crate::triage::trends`].
    pub fn trend_markdown(&self, follow: fn(&Report) -> Trends) -> String {
        trend::markdown(&follow(&self.masked.report))
    }

    /// One page that needs no script, network or other file.
    pub fn html(&self) -> String {
        html::page(&self.masked)
    }
}

/// A name for a file, without its extension. It holds nothing from a log, so it needs no masking.
pub fn file_stem(shared: &Shared) -> String {
    summary::groups(shared)
        .next()
        .map_or("faultline-report".to_owned(), |group| format!("faultline-{}", group.fingerprint))
}
