//! What a team adds to the analysis: rules for its own tools, and its tracker's issues.

use serde::{Deserialize, Serialize};

use super::triage::Changed;
use super::{LogId, questions};
use crate::report::{Cause, Evidence, Lesson, Span};

questions! {
    Team {
        ListRules => Vec<RuleFile>,
        ChangeRules => Changed,
        ExportRules => String,
        DraftFormat => String,
        PreviewFormat => FormatPreview,
        FindDuplicates => Duplicates,
    }
}

/// Problem matchers, with Faultline's additions.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleFile {
    pub name: String,
    pub text: String,
    /// Whether the site's `team.json` names it, so that it is not the user's to change.
    pub is_sites: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ListRules;

/// Answered once the open logs have been analysed again.
#[derive(Serialize, Deserialize)]
pub enum ChangeRules {
    /// Adds one of the user's own, replaces one or removes one.
    Replace { old: Option<RuleFile>, new: Option<RuleFile> },
    /// Adds the file beside the question, in place of an earlier one of its name.
    AddFile,
}

/// The user's own rules as one file.
#[derive(Serialize, Deserialize)]
pub struct ExportRules;

/// Lines that a user selected.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub log: LogId,
    pub span: Span,
    /// The text that was dragged over, if any.
    pub dragged: String,
}

/// Answered with the text of a file of rules.
#[derive(Serialize, Deserialize)]
pub struct DraftFormat(pub Lesson, pub Sample);

/// What this text's rules make of the lines around a sample. Refused if they cannot be used.
#[derive(Serialize, Deserialize)]
pub struct PreviewFormat(pub String, pub Option<Sample>);

/// In each list, what is nearest to the sample comes first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FormatPreview {
    pub warnings: Vec<String>,
    /// What the matchers find, each with its line.
    pub causes: Vec<(u64, Cause)>,
    /// The lines that the other rules change, as they become.
    pub changed: Vec<Evidence>,
}

#[derive(Serialize, Deserialize)]
pub struct FindDuplicates;

/// The failures that more than one issue holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Duplicates {
    pub total: usize,
    /// The most often reported first.
    pub sets: Vec<DuplicateSet>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DuplicateSet {
    pub headline: String,
    /// The label and the address of each.
    pub issues: Vec<(String, Option<String>)>,
}
