//! Failures over many runs, as Markdown for a weekly report.

use super::markdown::code;
use crate::report::format::count;
use crate::report::{Direction, Trends};

/// Failures that are described under the table.
const DESCRIBED: usize = 10;
const ROWS: usize = 30;

pub(super) fn markdown(trends: &Trends) -> String {
    let mut text = format!("### CI failures over time\n\n{}. The costliest come first.\n", trends.summary());
    if !trends.failures.is_empty() {
        text += "\n| | Failure | Over time | How often | Trend | Cost |\n|---|---|---|---|---|---|\n";
    }
    for (rank, trend) in (1..).zip(&trends.failures).take(ROWS) {
        let direction = if trend.direction == Direction::Rising { "**rising**" } else { trend.direction.name() };
        // A bar ends a table's cell even inside a code span.
        let (headline, chart) = (code(&trend.headline).replace('|', "¦"), code(&trend.sparkline()));
        text += &format!(
            "| {rank} | {headline} | {chart} | {} | {direction} | {} |\n",
            trends.frequency(trend),
            trend.cost()
        );
    }
    if let more @ 1.. = trends.failures.len().saturating_sub(ROWS) + trends.left_out {
        text += &format!("\nNot shown here: {}.\n", count(more as u64, "cheaper failure"));
    }
    for (rank, trend) in (1..).zip(&trends.failures).take(DESCRIBED) {
        text += &format!("\n#### {rank}. {}\n\n", code(&trend.headline));
        for (label, value) in trends.history(trend).into_iter().chain([("Fingerprint", trend.fingerprint.clone())]) {
            text += &format!("- **{label}:** {}\n", code(&value));
        }
    }
    text
}
