//! What the worker asks of its helpers. A log is scanned in the worker, and its batches are read in one helper.

use serde::{Deserialize, Serialize};

use super::{LogId, questions};
use crate::report::LogReport;

questions! {
    Helper {
        Teach => (),
        ReadBatch => Option<LogReport>,
        FoundSoFar => Option<LogReport>,
    }
}

/// The texts of the team's rules, for the logs that follow.
#[derive(Serialize, Deserialize)]
pub struct Teach(pub Vec<String>);

/// The batch is in a buffer beside the question, which comes back beside the answer. A log's last batch is answered
/// with what was found in the log.
#[derive(Serialize, Deserialize)]
pub struct ReadBatch {
    pub log: LogId,
    /// The buffer holds so many starts of lines, then the batch's text, then the encoding of all else in it.
    pub starts: u32,
    pub text_bytes: u32,
    pub other_bytes: u32,
    pub is_last: bool,
}

#[derive(Serialize, Deserialize)]
pub struct FoundSoFar(pub LogId);
