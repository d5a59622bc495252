//! One failure of one log, with the lines that prove it.

use serde::{Deserialize, Serialize};

use super::{Cause, Duplicate, Fault, KeyPart, Kind, KnownMatch, Novelty};

/// All occurrences in a log with one fingerprint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The version of the key scheme, a hyphen, and the hash of the counted parts of `key`.
    pub fingerprint: String,
    pub headline: String,
    /// Where the cause is stated, from 1.
    pub line: u64,
    pub kind: Kind,
    /// What is at fault, where that is not the code and the message says so.
    pub fault: Option<Fault>,
    /// A sentence on what to do about that fault.
    pub advice: Option<String>,
    pub tests: Vec<String>,
    pub occurrences: Vec<Occurrence>,
    /// Of the occurrence at `line`, in the order of the log.
    pub evidence: Vec<Evidence>,
    /// The title or pattern of each known issue that matches.
    pub known: Vec<String>,
    /// The same known issues, each with the lines that matched.
    pub matches: Vec<KnownMatch>,
    /// The tracker's issues that hold this failure, and then those that hold one like it.
    pub duplicates: Vec<Duplicate>,
    /// Set when the log was compared with a baseline.
    pub novelty: Option<Novelty>,
    /// The cause as parsed, from which later rules can make a key again.
    pub cause: Cause,
    /// Why these occurrences are one failure: what counts, and what was ignored.
    pub key: Vec<KeyPart>,
    /// Its other fingerprints: those of other spellings of its test, and those that an earlier release gave it.
    pub aliases: Vec<Alias>,
    pub confidence: Confidence,
    /// Why it ranks where it does. The weights add up to its score.
    pub reasons: Vec<Reason>,
    /// The command that reproduces it, where the log has one.
    pub command: Option<String>,
    /// The name of the step that it is in.
    pub step: Option<String>,
    /// Set on tolerated failures.
    pub tolerance: Option<Tolerance>,
}

impl Failure {
    /// Whether a fingerprint that was stored, by this release or an earlier one, means this failure.
    pub fn answers_to(&self, fingerprint: &str) -> bool {
        self.fingerprint == fingerprint || self.aliases.iter().any(|alias| alias.fingerprint == fingerprint)
    }

    /// The other spellings of its test, which the log itself ties to this one.
    pub fn test_aliases(&self) -> impl Iterator<Item = &Alias> {
        self.aliases.iter().filter(|alias| !alias.is_former())
    }
}

/// One time that it went wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Occurrence {
    pub line: u64,
    /// Where the same occurrence is printed again. Shown, never counted.
    pub copies: Vec<u64>,
    /// The block that states the cause.
    pub span: Span,
    pub test: Option<String>,
}

/// Lines `first` to `last`, both included, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub first: u64,
    pub last: u64,
}

impl Span {
    pub fn line(line: u64) -> Self {
        Self { first: line, last: line }
    }

    pub fn contains(self, line: u64) -> bool {
        self.first <= line && line <= self.last
    }
}

/// A line of the log, without CI prefix or colour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub line: u64,
    pub text: String,
    pub role: Role,
}

/// What a line of evidence shows, from the most useful to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// States why it failed.
    Cause,
    /// A runner's verdict: what failed.
    Runner,
    /// A telling stack frame.
    Frame,
    /// The rest of the cause's block: values, source, notes.
    #[default]
    Detail,
    /// The command that was run.
    Command,
    /// A line nearby.
    Context,
    /// A frame of the runtime or a library, or one far from the stack's top. Shown folded.
    Noise,
}

/// Another name of a failure's test, and the fingerprint that a log with only that name gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Alias {
    /// Empty if the fingerprint is the one that an earlier release gave.
    pub test: String,
    pub fingerprint: String,
}

impl Alias {
    /// Such a fingerprint finds the failure, but joins it to no other: the old key may have been too wide.
    pub fn is_former(&self) -> bool {
        self.test.is_empty()
    }
}

/// How the cause was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// Read from a format that Faultline knows.
    #[default]
    Parsed,
    /// Not stated in the log, but deduced from its stack.
    Inferred,
    /// Picked by the general finder.
    Guessed,
    /// Picked by the user.
    Chosen,
}

/// A ranking signal that holds for a failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// A phrase for the user, such as "in the step that failed".
    pub signal: String,
    pub weight: i32,
}

/// Why something that looks like a failure did not fail the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tolerance {
    /// It failed, then passed on retry.
    Flaky,
    PassingTest,
    PassingStep,
    PassingJob,
}

impl Tolerance {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Flaky => "flaky: passed on retry",
            Self::PassingTest => "printed by a test that passed",
            Self::PassingStep => "in a step that passed",
            Self::PassingJob => "the job passed",
        }
    }
}
