//! What the user gave, and the logs that came of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::report::{Choice, LeftOut};

/// Random, so that the inputs of all tabs can share one store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct InputId(pub u64);

/// A log has the same id each time that its input is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LogId {
    pub input: InputId,
    pub member: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub id: InputId,
    pub origin: Origin,
    /// Every log that it has given. Empty until it has loaded once.
    pub logs: BTreeSet<LogId>,
    pub closed: BTreeSet<LogId>,
    /// Set if it is a link or a saved report.
    pub received: Option<Received>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// A paste is a file too. `source` is the page from which the bookmarklet fetched them.
    Files {
        files: Vec<FileName>,
        source: Option<String>,
    },
    /// `agreed` is false if a link gave the address, and the user has not yet been asked.
    Address {
        address: String,
        agreed: bool,
    },
    /// A permalink, from its `#` on.
    Link(String),
    Example,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileName {
    pub path: String,
    pub size: u64,
}

/// What came with a report that someone sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Received {
    pub note: String,
    pub left_out: LeftOut,
    /// How many corrections the workspace had when it came.
    pub earlier_corrections: usize,
    /// The merges and splits that the reader has undone in it.
    pub suspended: Vec<Choice>,
}

impl Input {
    pub fn new(id: InputId, origin: Origin) -> Self {
        Self { id, origin, logs: BTreeSet::new(), closed: BTreeSet::new(), received: None }
    }
}

impl Origin {
    /// Whether both are one input, given twice. Of files, only their text can tell.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Address { address, .. }, Self::Address { address: other, .. }) => address == other,
            (Self::Files { .. }, _) => false,
            _ => self == other,
        }
    }

    pub fn has_file(&self, file: &FileName) -> bool {
        matches!(self, Self::Files { files, .. } if files.contains(file))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Files { files, .. } => files.first().map_or("files", |file| &file.path),
            Self::Address { address, .. } => address,
            Self::Link(_) => "a link",
            Self::Example => "the example",
        }
    }
}

impl FileName {
    /// A file chosen by itself has lost the folders that it had when they were dropped.
    pub fn may_be(&self, other: &Self) -> bool {
        self.size == other.size && self.path.rsplit('/').next() == other.path.rsplit('/').next()
    }
}
