//! What the browser's history says about a failure. Times are in milliseconds since 1970.

use serde::{Deserialize, Serialize};

use super::{Evidence, HitCounts};

/// The past of one group. A hit is a log that holds the failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub fingerprint: String,
    pub headline: String,
    pub first: i64,
    pub last: i64,
    pub total: u64,
    /// Hits besides those of the logs that were loaded last.
    pub before: u64,
    pub hits: HitCounts,
    /// Hits in equal periods from `chart_start` until now.
    pub chart: Vec<u32>,
    pub chart_start: i64,
    /// The latest hits, newest first: the time and the log's name.
    pub latest: Vec<(i64, String)>,
    /// Why it is flaky. Empty if nothing shows that it is.
    pub flaky: Vec<FlakeProof>,
    /// Remembered failures that may be the same bug.
    pub similar: Vec<Similar>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlakeProof {
    pub sentence: String,
    pub lines: Vec<Evidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Similar {
    pub fingerprint: String,
    pub headline: String,
    pub reason: String,
    pub last: i64,
}
