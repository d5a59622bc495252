//! Known issues, and where they match.

use serde::{Deserialize, Serialize};

use super::Evidence;

/// A dotnet Known Build Error rule, a list of fingerprints, or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownIssue {
    pub title: Option<String>,
    /// The address of the issue that tracks it: `http` or `https`.
    pub url: Option<String>,
    /// dotnet's `ErrorMessage`: text to find, each on a later line than the one before.
    pub messages: Vec<String>,
    /// dotnet's `ErrorPattern`, in .NET's dialect. If there is one, `messages` are ignored.
    pub patterns: Vec<String>,
    pub fingerprints: Vec<String>,
    pub build_retry: bool,
    pub exclude_console_log: bool,
    /// As stated in the thread that holds the rule.
    pub hits: Option<HitCounts>,
}

impl KnownIssue {
    /// The patterns if there are any, else the messages.
    pub fn steps(&self) -> &[String] {
        if self.patterns.is_empty() { &self.messages } else { &self.patterns }
    }

    /// Whether both would match the same failures, whatever they are called.
    pub fn looks_for_the_same(&self, other: &Self) -> bool {
        self.steps() == other.steps() && self.patterns == other.patterns && self.fingerprints == other.fingerprints
    }

    /// Whether `text` may be an issue's `url`, and so be shown as a link.
    pub fn is_address(text: &str) -> bool {
        text.starts_with("https://") || text.starts_with("http://")
    }

    /// Its title, or else what it looks for.
    pub fn label(&self) -> String {
        let looks_for = if self.steps().is_empty() { &self.fingerprints } else { self.steps() };
        self.title.clone().unwrap_or_else(|| looks_for.join(" … "))
    }
}

/// How often a failure was seen lately.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HitCounts {
    pub day: u64,
    pub week: u64,
    pub month: u64,
}

/// A known issue that matches a failure or a log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownMatch {
    /// The issue's title or pattern.
    pub label: String,
    pub url: Option<String>,
    /// The line that each step of the rule matched. Empty for a match by fingerprint.
    pub lines: Vec<Evidence>,
    pub hits: Option<HitCounts>,
    /// Whether the rule stands in the log itself, as in a pasted issue thread.
    pub own: bool,
}
