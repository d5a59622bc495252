//! What one log says as a whole: its verdict, its steps and its failures.

use serde::{Deserialize, Serialize};

use super::{Evidence, Failure, KnownMatch, Span};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogReport {
    /// The input as given.
    pub name: String,
    /// The address that the log was fetched from.
    pub source: Option<String>,
    pub lines: u64,
    /// The size of the decoded text.
    pub bytes: u64,
    /// A hash of the decoded text, which tells whether two inputs are one log.
    pub digest: String,
    pub verdict: Verdict,
    /// Ranked, the likeliest root cause first.
    pub failures: Vec<Failure>,
    /// Whether the log has more failures than are listed.
    pub is_cut: bool,
    /// What looks like a failure but did not fail the job.
    pub tolerated: Vec<Failure>,
    /// The job's steps, in order and without overlap.
    pub steps: Vec<Step>,
    /// The last lines of the failed step, or of the log: what to show when nothing was found.
    pub ending: Vec<Evidence>,
    /// Sentences for the user on what was cut, skipped or left out.
    pub notes: Vec<String>,
    /// The log's first dated timestamp, in milliseconds since 1970.
    pub started: Option<i64>,
    pub facts: Vec<Fact>,
    /// Known issues that match the log, but none of its failures.
    pub matches: Vec<KnownMatch>,
    /// In a shared report, the lines that it holds beside the evidence: selected, bookmarked or nearby. In order.
    pub excerpt: Vec<Evidence>,
}

impl LogReport {
    /// What the log states under this name, such as `commit`.
    pub fn fact(&self, name: &str) -> Option<&str> {
        self.facts.iter().find(|fact| fact.name == name).map(|fact| fact.value.as_str())
    }

    /// Every line whose text the report holds, in order and each once.
    pub fn quoted_lines(&self) -> Vec<&Evidence> {
        let failures = || self.failures.iter().chain(&self.tolerated);
        let matches = failures().flat_map(|failure| &failure.matches).chain(&self.matches);
        let evidence = failures().flat_map(|failure| &failure.evidence).chain(matches.flat_map(|known| &known.lines));
        let mut lines: Vec<_> =
            evidence.chain(&self.verdict.evidence).chain(&self.ending).chain(&self.excerpt).collect();
        lines.sort_by_key(|quoted| quoted.line);
        lines.dedup_by_key(|quoted| quoted.line);
        lines
    }
}

/// How the log says that the job ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub outcome: Outcome,
    /// The line that says so.
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    #[default]
    Unknown,
}

/// A step of the job, or a section that the CI service folds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub name: String,
    pub span: Span,
    pub outcome: Outcome,
    /// Known where the log has timestamps or states it.
    pub duration_ms: Option<u64>,
}

/// Something that a log states about its job, such as `os`: `Windows` or `commit`: a hash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

impl Fact {
    /// A commit's whole hash. The fact `commit` holds its start, which is all that most logs give.
    pub const FULL_COMMIT: &str = "full commit";
}
