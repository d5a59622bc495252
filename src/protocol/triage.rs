//! Questions across logs and runs: merges and splits, baselines, known issues and history.

use serde::{Deserialize, Serialize};

use super::{LogId, questions};
use crate::report::{Choice, ComparedRow, Evidence, KnownIssue, Member, Seen};

questions! {
    Triage {
        Choose => (),
        Undo => (),
        Compare => Vec<ComparedRow>,
        SetBaseline => (),
        ListKnown => Vec<Listed>,
        ChangeKnown => Changed,
        ExportKnown => String,
        DraftRule => KnownIssue,
        PreviewRule => Option<Preview>,
        Recollect => Recollection,
        ListHistory => HistoryPage,
        ChangeHistory => Changed,
        ExportHistory => String,
    }
}

/// Merges or splits groups, and remembers it.
#[derive(Serialize, Deserialize)]
pub struct Choose(pub Choice);

/// Drops the last of the report's choices.
#[derive(Serialize, Deserialize)]
pub struct Undo;

/// Two occurrences, each a failure and the index of one of its occurrences.
#[derive(Serialize, Deserialize)]
pub struct Compare(pub [(Member, usize); 2]);

/// Makes these logs the run that the others are compared with. None ends the comparison.
#[derive(Serialize, Deserialize)]
pub struct SetBaseline(pub Vec<LogId>);

#[derive(Serialize, Deserialize)]
pub struct ListKnown;

/// The user's own known issues, or those of a list that was loaded from an address.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub url: Option<String>,
    pub issues: Vec<KnownIssue>,
}

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a request is encoded as soon as it is made")]
pub enum ChangeKnown {
    /// Adds the rules in a text, or the list at an address.
    Add(String),
    /// Adds the rules in the file beside the question.
    AddFile,
    /// Adds the rules that a pasted thread holds.
    AddFrom(LogId),
    /// Adds one of the user's own, replaces one or removes one.
    Replace {
        old: Option<KnownIssue>,
        new: Option<KnownIssue>,
    },
    RemoveList(String),
}

/// What a change did, in sentences for the user.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Changed {
    pub summary: String,
    pub problems: Vec<String>,
}

/// The user's own known issues as a file.
#[derive(Serialize, Deserialize)]
pub struct ExportKnown;

#[derive(Serialize, Deserialize)]
pub struct DraftRule(pub Member);

/// What a rule would match. Answered with `None` if a newer preview was asked for meanwhile.
#[derive(Serialize, Deserialize)]
pub struct PreviewRule {
    pub issue: KnownIssue,
    /// The group that the rule is meant for.
    pub group: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Preview {
    /// Why the rule cannot be used.
    pub problem: Option<String>,
    pub warnings: Vec<String>,
    pub loaded: Vec<Caught>,
    pub remembered: Vec<Caught>,
    /// The block for an issue's body.
    pub dotnet: String,
}

/// A group, or a log without failures, that a rule matches.
#[derive(Clone, Serialize, Deserialize)]
pub struct Caught {
    pub headline: String,
    /// Such as "in 3 logs".
    pub extent: String,
    pub lines: Vec<Evidence>,
    /// Whether it is not the group that the rule is meant for.
    pub other: bool,
}

/// What history says about the report's groups.
#[derive(Serialize, Deserialize)]
pub struct Recollect;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recollection {
    /// Only for groups that have a past, a proof of flakiness or a look-alike.
    pub seen: Vec<Seen>,
    /// Why nothing is being stored.
    pub storage_problem: Option<String>,
}

/// The remembered failures whose headline, tests or fingerprint hold this text.
#[derive(Serialize, Deserialize)]
pub struct ListHistory(pub String);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HistoryPage {
    pub on: bool,
    /// Such as "12 failures from 40 logs".
    pub summary: String,
    /// The last seen first, each with its evidence.
    pub rows: Vec<(Seen, Vec<Evidence>)>,
}

#[derive(Serialize, Deserialize)]
pub enum ChangeHistory {
    Switch(bool),
    /// Adds the entries of the file beside the question.
    Import,
    /// Erases the entries, and the merges and splits.
    Erase,
}

#[derive(Serialize, Deserialize)]
pub struct ExportHistory;
