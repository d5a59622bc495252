//! All that the user did in the page, as one value. Every [`Action`] changes it, and a [`Timeline`] undoes them.
//!
//! It is stored as JSON. A new field needs only a default; any other change needs a new [`VERSION`] and a migration.

mod action;
mod input;
mod list;
mod place;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use action::{Action, Supersession};
pub use input::{FileName, Input, InputId, LogId, Origin, Received};
pub use list::{JobOrder, ListView, Row, Tab};
pub use place::{Found, Place, Reveal, Subject, Target};
pub use timeline::Timeline;

use crate::report::{Choice, Filter, Mask, Masking, Span};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    /// In the order in which they were given.
    pub inputs: Vec<Input>,
    /// The lines that the user has called the cause of a log.
    pub causes: Vec<(LogId, Span)>,
    pub baseline: BTreeSet<LogId>,
    pub bookmarks: BTreeSet<(LogId, u64)>,
    /// What was done here to the merges and splits that the browser remembers, in order.
    pub corrections: Vec<Correction>,
    /// By fingerprint.
    pub marks: BTreeMap<String, Mark>,
    /// For the reader of a link, by the fingerprint of the failure that each is about. Empty for a log without one.
    pub notes: BTreeMap<String, String>,
    /// Where an issue about a log goes, as typed.
    pub repositories: Vec<(LogId, String)>,
    pub masks: Masks,
    pub filters: LineFilters,
    pub list: ListView,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Correction {
    Remember(Choice),
    Forget(Choice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Done,
    Retried,
    Noise,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Retried => "retried",
            Self::Noise => "noise",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Masks {
    pub masking: Masking,
    /// What the sender has unmasked, which the worker then no longer lists.
    pub unmasked: Vec<Mask>,
}

/// Which lines the viewer shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LineFilters {
    pub patterns: Vec<Filter>,
    pub context: u32,
    pub only_new: bool,
}

/// The part of a workspace that the worker's report depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    pub inputs: Vec<InputId>,
    pub closed: BTreeSet<LogId>,
    pub causes: Vec<(LogId, Span)>,
    pub baseline: BTreeSet<LogId>,
    /// Merges and splits that do not apply while a received report is open.
    pub suspended: Vec<Choice>,
}

#[derive(Serialize, Deserialize)]
struct Stored<W> {
    version: u32,
    workspace: W,
}

impl Workspace {
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Stored { version: VERSION, workspace: self }).expect("every key is a string")
    }

    /// `None` if it is damaged, or from a later version.
    pub fn from_json(json: &str) -> Option<Self> {
        let stored: Stored<Self> = serde_json::from_str(json).ok()?;
        (stored.version <= VERSION).then_some(stored.workspace)
    }

    pub fn input(&self, id: InputId) -> Option<&Input> {
        self.inputs.iter().find(|input| input.id == id)
    }

    pub fn is_open(&self, log: LogId) -> bool {
        self.input(log.input).is_some_and(|input| !input.closed.contains(&log))
    }

    pub fn open_logs(&self) -> usize {
        self.inputs.iter().map(|input| input.logs.difference(&input.closed).count().max(1)).sum()
    }

    pub fn arrangement(&self) -> Arrangement {
        let received = self.inputs.iter().filter_map(|input| input.received.as_ref());
        Arrangement {
            inputs: self.inputs.iter().map(|input| input.id).collect(),
            closed: self.inputs.iter().flat_map(|input| &input.closed).copied().collect(),
            causes: self.causes.clone(),
            baseline: self.baseline.clone(),
            suspended: received.flat_map(|received| &received.suspended).cloned().collect(),
        }
    }

    /// What the browser must remember and forget on the way from `earlier` to this workspace, be it by Undo.
    pub fn corrections_since(&self, earlier: &[Correction]) -> Vec<Correction> {
        let shared = earlier.iter().zip(&self.corrections).take_while(|(one, other)| one == other).count();
        let undone = earlier[shared..].iter().rev().cloned().map(|correction| match correction {
            Correction::Remember(choice) => Correction::Forget(choice),
            Correction::Forget(choice) => Correction::Remember(choice),
        });
        undone.chain(self.corrections[shared..].iter().cloned()).collect()
    }
}
