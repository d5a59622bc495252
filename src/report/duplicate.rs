//! A tracker's issue that holds a failure.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Duplicate {
    pub number: u64,
    pub title: String,
    /// Empty if the list gave no web address.
    pub url: String,
    pub state: IssueState,
    #[serde(rename = "match")]
    pub closeness: Closeness,
    /// Of a near match: what is alike, and then each part of the key that differs.
    pub differences: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IssueState {
    #[default]
    Open,
    Closed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Closeness {
    /// The fingerprints are equal, or the issue's rule matches.
    Same,
    /// A suggestion.
    #[default]
    Near,
}

impl Duplicate {
    /// Such as "#12 Uploads stall".
    pub fn label(&self) -> String {
        format!("#{} {}", self.number, self.title)
    }

    /// What the match means for the failure.
    pub fn verdict(&self) -> &'static str {
        match (self.closeness, self.state) {
            (Closeness::Same, IssueState::Open) => "same failure",
            (Closeness::Same, IssueState::Closed) => "same failure, but closed: it may have come back",
            (Closeness::Near, IssueState::Open) => "may be the same",
            (Closeness::Near, IssueState::Closed) => "may be the same, but closed: it may have come back",
        }
    }
}
