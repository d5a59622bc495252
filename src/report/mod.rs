//! The plain, serialisable results. Their JSON is a contract: fields are added, never removed or retyped.

mod baseline;
mod cause;
mod comparison;
#[doc(hidden)]
pub mod difference;
mod duplicate;
mod failure;
#[doc(hidden)]
pub mod format;
mod group;
mod history;
mod known;
mod lesson;
mod log;
mod obstacle;
#[doc(hidden)]
pub mod overview;
mod shared;
mod trend;
mod view;

pub use baseline::{Baseline, Gone, Novelty};
pub use cause::{Cause, Fault, Frame, KeyPart, Kind, Location};
pub use comparison::{ComparedLine, ComparedRow};
pub use duplicate::{Closeness, Duplicate, IssueState};
pub use failure::{Alias, Confidence, Evidence, Failure, Occurrence, Reason, Role, Span, Tolerance};
pub use group::{Choice, Group, Member, NearMatch, Trait};
pub use history::{FlakeProof, Seen, Similar};
pub use known::{HitCounts, KnownIssue, KnownMatch};
#[doc(hidden)]
pub use lesson::Lesson;
pub use log::{Fact, LogReport, Outcome, Step, Verdict};
pub use obstacle::{LabelledUrl, Link, Obstacle, TokenNeed};
pub use shared::{Extent, LeftOut, Mask, MaskKind, Masking, Scope, Shared};
pub use trend::{Direction, Run, Trend, Trends};
pub use view::{Bookmark, Filter, Pattern, View};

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
    /// The user's merges and splits that shaped `groups`.
    pub choices: Vec<Choice>,
    pub baseline: Option<Baseline>,
}

impl Default for Report {
    fn default() -> Self {
        Self { version: VERSION, logs: Vec::new(), groups: Vec::new(), choices: Vec::new(), baseline: None }
    }
}
