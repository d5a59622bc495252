//! How failures compare with another run.

use serde::{Deserialize, Serialize};

use super::Report;

/// The run that a report's logs were compared with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    /// The names of its logs.
    pub logs: Vec<String>,
    /// Whether that run failed too.
    pub failing: bool,
    /// Its failures that no log of the report has.
    pub gone: Vec<Gone>,
}

impl Baseline {
    /// Such as "Against main.log: 1 new, 2 shared, 0 gone." `report` is the one that holds this baseline.
    pub fn describe(&self, report: &Report) -> String {
        let name = match self.logs.as_slice() {
            [name] => name.clone(),
            names => format!("{} logs", names.len()),
        };
        let count = |wanted| report.groups.iter().filter(|group| group.novelty(&report.logs) == Some(wanted)).count();
        let gone = if self.failing { format!(", {} gone", self.gone.len()) } else { String::new() };
        let is_cut = report.logs.iter().any(|log| log.is_cut);
        let rest = if is_cut { " More failures were found than could be compared, and they may be new." } else { "" };
        format!("Against {name}: {} new, {} shared{gone}.{rest}", count(Novelty::New), count(Novelty::Shared))
    }
}

/// A failure that only the baseline has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gone {
    pub fingerprint: String,
    pub headline: String,
}

/// Whether the baseline has a failure too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Novelty {
    New,
    Shared,
}

impl Novelty {
    pub fn describe(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Shared => "also in the baseline",
        }
    }
}
