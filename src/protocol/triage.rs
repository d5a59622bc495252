//! Questions across logs and runs: merges and splits, baselines, known issues and history.

use serde::{Deserialize, Serialize};

use super::{LogId, questions};
use crate::report::{ComparedRow, Evidence, KnownIssue, Member, Seen, Span, Trends};
use crate::workspace::Correction;

questions! {
    Triage {
        Correct => (),
        CheckCause => (),
        Refresh => (),
        Compare => Vec<ComparedRow>,
        ListKnown => Vec<Listed>,
        ChangeKnown => Changed,
        ExportKnown => String,
        DraftRule => KnownIssue,
        PreviewRule => Option<Preview>,
        FollowOverTime => Trends,
        Recollect => Recollection,
        ListHistory => HistoryPage,
        ChangeHistory => Changed,
        ExportHistory => String,
    }
}

/// Remembers and forgets merges and splits.
#[derive(Serialize, Deserialize)]
pub struct Correct(pub Vec<Correction>);

/// Refused if these lines cannot be a cause.
#[derive(Serialize, Deserialize)]
pub struct CheckCause(pub LogId, pub Span);

/// Takes up the known issues and merges that another tab has changed.
#[derive(Serialize, Deserialize)]
pub struct Refresh;

/// Two occurrences, each a failure and the index of one of its occurrences.
#[derive(Serialize, Deserialize)]
pub struct Compare(pub [(Member, usize); 2]);

#[derive(Serialize, Deserialize)]
pub struct FollowOverTime;

#[derive(Serialize, Deserialize)]
pub struct ListKnown;

/// The user's own known issues, or those of a list that was loaded.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    /// The list's address, or the name of its file.
    pub url: Option<String>,
    pub issues: Vec<KnownIssue>,
    /// How many of a tracker's issues it has. They are stored apart.
    pub tracked: usize,
    /// Whether the site's `team.json` names it.
    pub is_sites: bool,
    /// When the list was last loaded, in milliseconds since 1970.
    pub loaded: Option<i64>,
}

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a request is encoded as soon as it is made")]
pub enum ChangeKnown {
    /// Adds the rules or the issues in a text, the list at an address, or a repository's issues.
    Add(String),
    /// Adds the rules or the issues in the file beside the question.
    AddFile,
    /// Adds the rules that a pasted thread holds.
    AddFrom(LogId),
    /// Adds one of the user's own, replaces one or removes one.
    Replace {
        old: Option<KnownIssue>,
        new: Option<KnownIssue>,
    },
    RemoveList(String),
    /// Puts back what was removed.
    Restore(Listed),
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
    pub stale_lists: Vec<StaleList>,
}

/// A list of known issues that could not be loaded again, so that its last copy is used.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StaleList {
    pub url: String,
    pub why: String,
    pub loaded: Option<i64>,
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
