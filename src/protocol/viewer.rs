//! What the viewer asks about a log's text. Each question stands alone: the worker keeps nothing between two.

use serde::{Deserialize, Serialize};

use super::{LogId, questions};
use crate::report::{Filter, Pattern, Span};

questions! {
    Viewer {
        Lines => Vec<ShownLine>,
        Scan => Scanned,
        PlainText => String,
        LinePart => ShownPart,
        Times => Vec<Moment>,
    }
}

/// Where the lines are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    Log(LogId),
    /// The numbered lines of a link, which only the page has.
    Excerpt(Vec<(u64, String)>),
}

/// Lines to draw.
#[derive(Debug, Serialize, Deserialize)]
pub struct Lines {
    pub source: Source,
    pub spans: Vec<Span>,
    /// What to mark. Empty for nothing.
    pub search: Pattern,
    pub prefixes: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownLine {
    pub number: u64,
    pub text: String,
    /// The length of the CI prefix at the start of `text`.
    pub prefix: usize,
    /// Each style holds from its offset in `text` until the next.
    pub styles: Vec<(usize, Style)>,
    /// Where each match of the search starts and ends.
    pub marks: Vec<(usize, usize)>,
    /// The size of the whole line, if `text` is only its start.
    pub clipped: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style {
    /// The text's colour as `0xRRGGBB`, for the light theme and for the dark one.
    pub ink: Option<(u32, u32)>,
    pub paper: Option<u32>,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strike: bool,
}

/// Finds the lines that pass `filters`, in one stretch of the log. To cancel, the page stops asking for the next.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scan {
    pub source: Source,
    pub from: u64,
    pub filters: Vec<Filter>,
    /// Whether only lines that the baseline lacks pass.
    pub only_new: bool,
    pub prefixes: bool,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scanned {
    pub passed: Vec<Span>,
    /// The first line that was not looked at.
    pub next: u64,
    /// Whether that is the end of the text that has been read so far.
    pub at_end: bool,
}

/// Whole lines without colour, for the clipboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlainText {
    pub source: Source,
    pub spans: Vec<Span>,
    pub prefixes: bool,
}

/// One of the parts that a long line is shown in.
#[derive(Debug, Serialize, Deserialize)]
pub struct LinePart {
    pub log: LogId,
    pub line: u64,
    /// From 0.
    pub part: u64,
    pub search: Pattern,
    /// Whether to go on to the first part that holds a match, if there is one.
    pub seek: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShownPart {
    pub shown: ShownLine,
    pub part: u64,
    pub parts: u64,
}

/// Timestamps from along the log, for the timeline of a job whose steps have no durations.
#[derive(Debug, Serialize, Deserialize)]
pub struct Times {
    pub log: LogId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub line: u64,
    /// Since the first timestamp.
    pub ms: u64,
}
