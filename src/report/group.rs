//! Failures joined across logs.

use serde::{Deserialize, Serialize};

/// All failures with one fingerprint, across logs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    pub fingerprint: String,
    pub headline: String,
    /// The names of the logs that hold it.
    pub logs: Vec<String>,
    pub occurrences: u64,
}
