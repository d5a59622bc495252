//! Two short reports for a terminal: the failures over time, and the issues that are duplicates of each other.

use std::io::{self, Write};

use super::terminal::{BOLD, DIM, GREEN, PLAIN, RED, Styled};
use crate::report::format::count;
use crate::report::{Direction, Report, Trends};

/// Without `--all`.
const TRENDS_SHOWN: usize = 10;

pub(super) fn write_trends(out: &mut dyn Write, trends: &Trends, all: bool) -> io::Result<()> {
    writeln!(out, "{}", Styled(BOLD, &trends.summary()))?;
    let shown = if all { trends.failures.len() } else { trends.failures.len().min(TRENDS_SHOWN) };
    for (rank, trend) in (1..).zip(&trends.failures[..shown]) {
        let style = match trend.direction {
            Direction::Rising => RED,
            Direction::Falling => GREEN,
            Direction::Steady | Direction::Unclear => PLAIN,
        };
        writeln!(out, "\n{RED}{rank:>2}.{RED:#} {}", Styled(BOLD, &trend.headline))?;
        let (chart, direction) = (trend.sparkline(), Styled(style, trend.direction.name()));
        writeln!(out, "    {chart}  {direction} · {} · {}", trends.frequency(trend), trend.cost())?;
        for (label, text) in trends.history(trend) {
            writeln!(out, "    {DIM}{label:<19}{DIM:#}  {}", Styled(PLAIN, &text))?;
        }
    }
    match trends.failures.len() - shown + trends.left_out {
        0 => Ok(()),
        more => {
            let hint = if all { "" } else { "; --all shows more" };
            writeln!(out, "\n    {DIM}and {}{hint}{DIM:#}", count(more as u64, "cheaper failure"))
        }
    }
}

/// Each log of `report` is an issue.
pub(super) fn write_duplicates(out: &mut dyn Write, report: &Report, issues: usize) -> io::Result<()> {
    let (sets, issues) = (count(report.groups.len() as u64, "failure"), count(issues as u64, "issue"));
    match report.groups.len() {
        0 => writeln!(out, "{BOLD}No duplicates among {issues}{BOLD:#}")?,
        _ => writeln!(out, "{BOLD}{sets} reported more than once, among {issues}{BOLD:#}")?,
    }
    for (rank, group) in (1..).zip(&report.groups) {
        writeln!(out, "\n{RED}{rank:>2}.{RED:#} {}", Styled(BOLD, &group.headline))?;
        let mut logs: Vec<_> = group.members.iter().map(|member| member.log).collect();
        logs.sort_unstable();
        for log in logs.into_iter().map(|log| &report.logs[log]) {
            writeln!(
                out,
                "    {}  {}",
                Styled(PLAIN, &log.name),
                Styled(DIM, log.source.as_deref().unwrap_or_default())
            )?;
        }
    }
    Ok(())
}
