//! The plain, serialisable results. Their JSON is a contract: fields are added, never removed or retyped.

mod cause;
mod failure;
mod group;
mod log;

pub use cause::{Cause, Frame, KeyPart, Kind, Location};
pub use failure::{Alias, Confidence, Evidence, Failure, Occurrence, Reason, Role, Span, Tolerance};
pub use group::Group;
pub use log::{Fact, LogReport, Outcome, Step, Verdict};

use serde::{Deserialize, Serialize};

/// The version of the JSON's shape.
pub const VERSION: u32 = 1;

/// What was found in a set of logs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub version: u32,
    pub logs: Vec<LogReport>,
    /// Ranked, the likeliest root cause first.
    pub groups: Vec<Group>,
}

impl Default for Report {
    fn default() -> Self {
        Self { version: VERSION, logs: Vec::new(), groups: Vec::new() }
    }
}
