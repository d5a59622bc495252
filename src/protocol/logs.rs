//! Loading and closing logs.

use serde::{Deserialize, Serialize};

use super::sources::Input;
use super::{LogId, questions};
use crate::report::{Report, Span};

questions! {
    Logs {
        Load => Vec<LogId>,
        Cancel => (),
        Close => (),
        Adopt => (),
        NumberFrom => (),
        ChooseCause => String,
        Keep => (),
        Recall => (),
        Rehearse => Snapshot,
    }
}

/// Adds the logs of an input. Answered after the final report, with the logs that the input held.
#[derive(Serialize, Deserialize)]
pub struct Load(pub Input);

/// Loads a sample apart from the open logs, with no trace. Answered with its report, as an excerpt.
#[derive(Serialize, Deserialize)]
pub struct Rehearse;

/// Stops every load, and keeps what has been read.
#[derive(Serialize, Deserialize)]
pub struct Cancel;

#[derive(Serialize, Deserialize)]
pub struct Close(pub Vec<LogId>);

/// Replaces every log with a link's excerpt, which the page already shows.
#[derive(Serialize, Deserialize)]
pub struct Adopt(pub Snapshot);

/// Tells a new worker where to start numbering logs, so that it reuses no id of the one it replaces.
#[derive(Serialize, Deserialize)]
pub struct NumberFrom(pub LogId);

/// "This is the cause". Answered with the new failure's fingerprint.
#[derive(Serialize, Deserialize)]
pub struct ChooseCause {
    pub log: LogId,
    pub span: Span,
}

/// Stores the files beside this question for a reload of this tab, in place of those stored before.
#[derive(Serialize, Deserialize)]
pub struct Keep {
    pub tab: String,
}

/// The files that [`Keep`] stored come back beside the answer.
#[derive(Serialize, Deserialize)]
pub struct Recall {
    pub tab: String,
}

/// The report on everything that is loaded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub report: Report,
    /// One for each of `report.logs`.
    pub logs: Vec<LogStatus>,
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
