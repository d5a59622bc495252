//! Two occurrences side by side.

use serde::{Deserialize, Serialize};

/// Lines that correspond. One side is missing where only the other occurrence has the line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ComparedRow {
    pub left: Option<ComparedLine>,
    pub right: Option<ComparedLine>,
    /// Whether they differ in nothing but times, ids, addresses, numbers and checkout paths.
    pub alike: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ComparedLine {
    pub line: u64,
    /// The line's text in pieces, each with whether the other side lacks it.
    pub pieces: Vec<(String, bool)>,
}
