//! What the user is looking at: the part of the page's state that a link carries and that Back restores.

use serde::{Deserialize, Serialize};

use super::Span;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The log in the viewer, as an index into the report's logs.
    pub log: usize,
    /// The fingerprint of the chosen failure.
    pub failure: Option<String>,
    /// An index into the occurrences of that failure in that log.
    pub occurrence: usize,
    /// The selected lines of that log.
    pub selection: Option<Span>,
    /// Sorted.
    pub bookmarks: Vec<Bookmark>,
    pub filters: Vec<Filter>,
    /// How many lines stay in sight on each side of a line that a filter includes.
    pub context: u32,
    /// The sender's words to whoever opens the link.
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// An index into the report's logs.
    pub log: usize,
    pub line: u64,
}

/// A line stays in sight if it matches no excluding filter, and one of the including filters if there are any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub pattern: Pattern,
    pub exclude: bool,
}

/// What to look for in a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pattern {
    pub text: String,
    /// Whether `text` is a regular expression, and not a literal.
    pub regex: bool,
    pub match_case: bool,
}
