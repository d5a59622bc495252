//! What is shared, and the sender's say in it.

use serde::{Deserialize, Serialize};

use super::{Report, View, format};

/// A report as its sender saw it: the content of a link or a saved file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shared {
    pub report: Report,
    pub view: View,
    pub left_out: LeftOut,
}

/// What a link had no room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftOut {
    pub logs: u64,
    pub failures: u64,
    pub tolerated: u64,
    /// Of the failures that the link holds, as are `tests` and `lines`.
    pub occurrences: u64,
    pub tests: u64,
    /// Lines of evidence.
    pub lines: u64,
    /// Selected and bookmarked lines.
    pub marked_lines: u64,
    /// Lines and messages that were cut short.
    pub long_texts: u64,
}

impl LeftOut {
    /// A sentence for the reader, if anything is missing.
    pub fn describe(&self) -> Option<String> {
        let counts = [
            (self.logs, "log", "logs"),
            (self.failures, "failure", "failures"),
            (self.tolerated, "tolerated failure", "tolerated failures"),
            (self.occurrences, "occurrence", "occurrences"),
            (self.tests, "test name", "test names"),
            (self.marked_lines, "selected or bookmarked line", "selected or bookmarked lines"),
            (self.lines, "line of minor evidence", "lines of minor evidence"),
            (self.long_texts, "end of a long line", "ends of long lines"),
        ];
        let mut sentence = String::new();
        for (count, one, many) in counts {
            if count > 0 {
                sentence += if sentence.is_empty() { "Left out to keep the link short: " } else { ", " };
                sentence += &format!("{} {}", format::number(count), if count == 1 { one } else { many });
            }
        }
        (!sentence.is_empty()).then(|| sentence + ".")
    }
}

/// How much of a report is shared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    /// The chosen failure, at the chosen occurrence, and the logs that have it.
    Failure,
    #[default]
    Everything,
}

/// How much of the logs' text a link holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// The evidence, and the lines that the sender marked.
    #[default]
    Evidence,
    /// Also the lines around each failure.
    Context,
    /// Every line.
    Whole,
}

/// The sender's corrections to what is masked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Masking {
    /// Text to mask wherever it stands.
    pub hide: Vec<String>,
    /// Text that a rule would mask, to be left as it is.
    pub show: Vec<String>,
}

/// Something that was masked, however often. Only the sender sees this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    pub kind: MaskKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MaskKind {
    Token,
    PrivateKey,
    Password,
    Signature,
    Email,
    User,
    /// Named by the sender.
    Chosen,
}

impl MaskKind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Token => "token",
            Self::PrivateKey => "private key",
            Self::Password => "password or secret",
            Self::Signature => "URL signature",
            Self::Email => "e-mail address",
            Self::User => "user name",
            Self::Chosen => "your choice",
        }
    }

    /// Whether something in `text` was masked.
    pub fn is_in(text: &str) -> bool {
        [Self::Token, Self::Email, Self::User].iter().any(|kind| text.contains(kind.placeholder()))
    }

    /// What the reader sees in its place.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Email => "[email]",
            Self::User => "[user]",
            _ => "[masked]",
        }
    }
}
