//! Failures over many runs.

use serde::{Deserialize, Serialize};

use super::Kind;
use super::format::{count, duration, number};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trends {
    /// The oldest first.
    pub runs: Vec<Run>,
    /// Whether every run states its time. If not, they stand in the order of their names.
    pub is_dated: bool,
    /// The costliest first.
    pub failures: Vec<Trend>,
    /// How many cheaper failures are not listed.
    pub left_out: usize,
}

/// The jobs that one push or one night started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    /// `2026-01-31`, in UTC.
    pub day: Option<String>,
    pub commit: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    pub fingerprint: String,
    pub headline: String,
    pub kind: Kind,
    /// The runs that have it, as places in [`Trends::runs`]. Never empty.
    pub runs: Vec<usize>,
    /// The last run without it before it first appeared.
    pub last_without: Option<usize>,
    /// The jobs that it hit, the most often hit first.
    pub jobs: Vec<String>,
    /// How many logs have it as their first cause.
    pub failed_jobs: u64,
    /// How long those jobs ran, where their logs tell.
    pub lost_ms: u64,
    pub direction: Direction,
    /// The percentage of runs that have it, in equal parts of the runs.
    pub chart: Vec<u8>,
}

/// The later half of the runs against the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Rising,
    #[default]
    Steady,
    Falling,
    /// There are too few runs or hits to tell.
    Unclear,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rising => "rising",
            Self::Steady => "steady",
            Self::Falling => "falling",
            Self::Unclear => "too few to tell",
        }
    }
}

impl Run {
    /// Such as "run 7 (2026-01-31, commit 1a2b3c4)".
    pub fn describe(&self) -> String {
        let commit = self.commit.as_ref().map(|commit| format!("commit {commit}"));
        match self.day.iter().chain(&commit).map(String::as_str).collect::<Vec<_>>().join(", ") {
            details if details.is_empty() => self.name.clone(),
            details => format!("{} ({details})", self.name),
        }
    }
}

impl Trends {
    /// Such as "3 failures in 14 runs, from 2026-01-01 to 2026-01-14".
    pub fn summary(&self) -> String {
        let day = |run: Option<&Run>| run.and_then(|run| run.day.clone()).unwrap_or_default();
        let order = match self.is_dated {
            true => format!("from {} to {}", day(self.runs.first()), day(self.runs.last())),
            false => "in the order of their names, as some state no time".to_owned(),
        };
        let failures = count((self.failures.len() + self.left_out) as u64, "failure");
        format!("{failures} in {}, {order}", count(self.runs.len() as u64, "run"))
    }

    /// Such as "in 5 of 14 runs".
    pub fn frequency(&self, trend: &Trend) -> String {
        format!("in {} of {}", number(trend.runs.len() as u64), count(self.runs.len() as u64, "run"))
    }

    /// When it came and where, each with its label. These texts come from the logs.
    pub fn history(&self, trend: &Trend) -> Vec<(&'static str, String)> {
        let run = |index: Option<usize>| Some(self.runs.get(index?)?.describe());
        let more = trend.jobs.len().saturating_sub(JOBS_NAMED);
        let jobs = trend.jobs[..trend.jobs.len() - more].join(", ");
        let rows = [
            ("First seen", run(trend.runs.first().copied())),
            ("Last run without it", run(trend.last_without)),
            ("Last seen", run(trend.runs.last().copied()).filter(|_| trend.runs.len() > 1)),
            ("Jobs", (!jobs.is_empty()).then(|| if more > 0 { format!("{jobs} and {more} more") } else { jobs })),
        ];
        rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }
}

const JOBS_NAMED: usize = 5;

impl Trend {
    /// Such as "failed 5 jobs, which ran 1 h 20 min".
    pub fn cost(&self) -> String {
        match (self.failed_jobs, self.lost_ms) {
            (0, _) => "never the first cause".to_owned(),
            (jobs, 0..1000) => format!("failed {}", count(jobs, "job")),
            (jobs, ms) => format!("failed {}, which ran {}", count(jobs, "job"), duration(ms)),
        }
    }

    /// The chart, in block characters.
    pub fn sparkline(&self) -> String {
        let bars = ['·', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        self.chart.iter().map(|percent| bars[(usize::from(*percent) * 7).div_ceil(100).min(7)]).collect()
    }
}
