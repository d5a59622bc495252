//! Making what is shared. The worker does it, since masking needs the engine.

use serde::{Deserialize, Serialize};

use super::questions;
use crate::report::{Extent, LeftOut, Mask, Masking, Scope, Span, View};

questions! {
    Share {
        Prepare => Prepared,
        FindRepository => Option<Repository>,
        Write => Written,
        Save => Saved,
    }
}

/// What the sender has chosen.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub view: View,
    /// The lines of the view's selection that no filter hides.
    pub selected: Vec<Span>,
    pub scope: Scope,
    /// What the link that the report came from had left out already.
    pub left_out: LeftOut,
    pub masking: Masking,
    pub extent: Extent,
    /// The address of the page that the link opens.
    pub base: String,
    /// As the sender typed it. If it is empty, the repository of the chosen failure's log is used.
    pub repository: String,
}

#[derive(Serialize, Deserialize)]
pub struct Prepare(pub Draft);

#[derive(Serialize, Deserialize)]
pub struct Prepared {
    pub link: String,
    /// Why the link holds less than was asked for, and what it leaves out.
    pub remarks: Vec<String>,
    /// Sentences on what the sender should check before posting it.
    pub warnings: Vec<String>,
    /// All that the link holds, as text.
    pub preview: String,
    pub masks: Vec<Mask>,
    /// Masked in parts of the report that only Markdown or a file may hold.
    pub other_masks: Vec<Mask>,
    /// Not masked, but they may be secrets.
    pub suspects: Vec<String>,
    pub markdown: String,
    pub seen_again: String,
    /// Or else what the sender must do to name a repository.
    pub tracker: Result<TrackerPages, String>,
}

/// Where an issue would go, without making one.
#[derive(Serialize, Deserialize)]
pub struct FindRepository {
    pub view: View,
    /// As in [`Draft::repository`].
    pub typed: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    pub address: String,
    /// Short enough for a button.
    pub name: String,
}

/// Addresses in a repository's issue tracker.
#[derive(Serialize, Deserialize)]
pub struct TrackerPages {
    pub repository: Repository,
    pub new_issue: String,
    /// What the new issue's link leaves out.
    pub remarks: Vec<String>,
    /// For the fingerprint and for the headline, if there is a failure.
    pub searches: Option<[String; 2]>,
}

/// A text that holds no link.
#[derive(Serialize, Deserialize)]
pub struct Write(pub Draft, pub Digest);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Digest {
    Brief,
    /// The failures over time, as Markdown.
    Trends,
}

#[derive(Serialize, Deserialize)]
pub struct Written {
    pub text: String,
    pub masked: u64,
}

/// The file comes back as a blob beside the answer.
#[derive(Serialize, Deserialize)]
pub struct Save(pub Draft, pub Format);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Format {
    Html,
    /// A file that Faultline opens again.
    Faultline,
    Sarif,
    Junit,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub name: String,
    pub masked: u64,
}
