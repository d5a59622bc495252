//! Loading and closing logs.

use serde::{Deserialize, Serialize};

use super::sources::Input;
use super::{LogId, questions};
use crate::report::Report;
use crate::workspace::{Arrangement, InputId, Supersession};

questions! {
    Logs {
        Load => Vec<LogId>,
        Cancel => (),
        Arrange => (),
        Adopt => (),
        Keep => (),
        Recall => Vec<String>,
        Discard => (),
        Rehearse => Snapshot,
    }
}

/// Adds the logs of an input. Answered after the final report, with the logs that the input held.
#[derive(Serialize, Deserialize)]
pub struct Load {
    pub id: InputId,
    pub input: Input,
    /// Whether the logs go into the history. The example does not, nor does what a reload brings back.
    pub remember: bool,
}

/// Loads a sample apart from the open logs, with no trace. Answered with its report, as an excerpt.
#[derive(Serialize, Deserialize)]
pub struct Rehearse;

/// Stops every load, and keeps what has been read.
#[derive(Serialize, Deserialize)]
pub struct Cancel;

/// Makes the report that of this workspace. An input that it lacks is dropped; one that it adds waits for a [`Load`].
#[derive(Serialize, Deserialize)]
pub struct Arrange(pub Arrangement);

/// Adds a link's excerpt, which the page has decoded.
#[derive(Serialize, Deserialize)]
pub struct Adopt(pub Snapshot);

/// Stores the files beside this question under this key, in place of those stored before.
#[derive(Serialize, Deserialize)]
pub struct Keep(pub String);

/// The files that [`Keep`] stored come back beside the answer. The answer has the texts that release 1 stored with them.
#[derive(Serialize, Deserialize)]
pub struct Recall(pub String);

/// Erases the files under the `gone` keys, and any that were stored long ago and that no workspace has.
#[derive(Serialize, Deserialize)]
pub struct Discard {
    pub gone: Vec<String>,
    pub wanted: Vec<String>,
}

/// The report on everything that is loaded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub report: Report,
    /// One for each of `report.logs`.
    pub logs: Vec<LogStatus>,
    /// The logs that are left out, as each is one with another.
    pub repeats: Vec<Supersession>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LogStatus {
    pub id: LogId,
    /// False for a link's excerpt.
    pub has_text: bool,
    pub loading: bool,
}

/// How far a load has come.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The log being read.
    pub name: String,
    pub bytes: u64,
    pub size: Option<u64>,
    /// How many logs of this load came before it.
    pub earlier: usize,
}
