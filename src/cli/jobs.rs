//! `--jobs`, `--csv` and `--kind`: a row for each log, and only the failures of some kinds.

use std::io::{self, Write};

use anstyle::Style;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::terminal::{BOLD, DIM, GREEN, PLAIN, RED, Styled, YELLOW};
use crate::export::defuse;
use crate::report::format::{clip, input_name};
use crate::report::overview::{Job, Remedy, totals};
use crate::report::{Kind, Report};

const HEADINGS: [&str; 6] = ["Next", "Job", "Verdict", "Failed step", "Kind", "First cause"];
/// The most characters in a cell of each column. A job's name is never cut, as it is what the user acts on.
const WIDTHS: [usize; 6] = [7, usize::MAX, 7, 28, 14, 100];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Many logs")]
#[group(skip)]
pub(super) struct Options {
    /// Print a row for each log: retry or fix, its verdict, failed step and first cause
    #[arg(long, group = "format")]
    pub jobs: bool,

    /// Print the same rows as CSV
    #[arg(long, group = "format")]
    pub csv: bool,

    /// Report only failures of these kinds, and the logs that have one
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind_parser())]
    #[arg(conflicts_with_all = ["link", "markdown", "seen_again", "issue", "html", "save", "for_others"])]
    kind: Vec<Kind>,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name))
        .map(|name| Kind::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or_default())
}

impl Options {
    /// The report without the failures of other kinds, if `--kind` is given.
    pub(super) fn narrow(&self, report: &Report) -> Option<Report> {
        (!self.kind.is_empty()).then(|| {
            let mut logs = report.logs.clone();
            for log in &mut logs {
                log.failures.retain(|failure| self.kind.contains(&failure.kind));
                log.tolerated.retain(|failure| self.kind.contains(&failure.kind));
            }
            logs.retain(|log| !log.failures.is_empty());
            Report { baseline: report.baseline.clone(), ..crate::triage::group_with(logs, &report.choices) }
        })
    }
}

/// Those to retry first, and those with one cause together.
fn in_order(report: &Report) -> Vec<Job<'_>> {
    let mut jobs: Vec<_> = report.logs.iter().map(Job).collect();
    jobs.sort_by_key(|job| (job.remedy(), job.first_cause().map(|cause| &cause.headline), &job.0.name));
    jobs
}

fn cells(job: Job<'_>) -> [&str; 6] {
    let (kind, cause) = job.first_cause().map_or(("", ""), |cause| (cause.kind.name(), &cause.headline));
    [job.remedy().name(), input_name(&job.0.name), job.verdict(), job.failed_step().unwrap_or_default(), kind, cause]
}

pub(super) fn write_table(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let shown = |cells: [&str; 6]| std::array::from_fn(|column| clip(&defuse(cells[column]), WIDTHS[column]));
    let colour = |remedy| match remedy {
        Remedy::Retry => YELLOW,
        Remedy::Fix => RED,
        Remedy::Inspect => PLAIN,
        Remedy::Nothing => GREEN,
    };
    let mut rows: Vec<([String; 6], [Style; 6])> = vec![(shown(HEADINGS), [BOLD; 6])];
    rows.extend(
        in_order(report)
            .into_iter()
            .map(|job| (shown(cells(job)), [colour(job.remedy()), PLAIN, DIM, DIM, DIM, PLAIN])),
    );
    let width = |column: usize| rows.iter().map(|(cells, _)| cells[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 6] = std::array::from_fn(width);
    for (cells, styles) in &rows {
        let last = cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0);
        for column in 0..=last {
            let gap = if column < last { widths[column] - cells[column].chars().count() + 2 } else { 0 };
            write!(out, "{}{:gap$}", Styled(styles[column], &cells[column]), "")?;
        }
        writeln!(out)?;
    }
    writeln!(out, "\n{}", Styled(BOLD, &totals(report)))?;
    let of_kind = |kind: Kind| {
        let jobs = report.logs.iter().filter(|log| Job(log).kind() == Some(kind)).count();
        (jobs > 0).then(|| format!("{jobs} {}", kind.name()))
    };
    match Kind::ALL.into_iter().filter_map(of_kind).collect::<Vec<_>>().join(", ") {
        kinds if kinds.is_empty() => Ok(()),
        kinds => writeln!(out, "{}", Styled(DIM, &format!("First causes: {kinds}"))),
    }
}

pub(super) fn write_csv(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "next,job,verdict,failed_step,kind,first_cause,line,fingerprint,failures")?;
    for job in in_order(report) {
        let (line, fingerprint) =
            job.first_cause().map_or((String::new(), ""), |cause| (cause.line.to_string(), &cause.fingerprint));
        let texts = cells(job).map(csv_text).join(",");
        writeln!(out, "{texts},{line},{},{}", csv_text(fingerprint), job.0.failures.len())?;
    }
    Ok(())
}

/// A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first.
fn csv_text(text: &str) -> String {
    let text = defuse(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
