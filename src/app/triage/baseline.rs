//! Marking logs as the run to compare with, and what the comparison shows.

use leptos::prelude::*;

use super::parts::small_button;
use crate::app::{App, ui};
use crate::limits::TRIAGE_ROWS;
use crate::protocol::LogId;
use crate::protocol::triage::SetBaseline;
use crate::report::{LogReport, Outcome, Report};

pub fn holds(report: &Report, log: &LogReport) -> bool {
    report.baseline.as_ref().is_some_and(|baseline| baseline.logs.contains(&log.name))
}

/// Adds a log to the baseline, or takes it out. The baseline of a run with many jobs has many logs.
fn toggle(app: App, toggled: LogId) {
    let (report, logs) = (app.report.get_untracked(), app.logs.get_untracked());
    let chosen = report
        .logs
        .iter()
        .zip(&logs)
        .filter(|(log, status)| status.has_text && holds(&report, log) != (status.id == toggled));
    let answer = app.ask(SetBaseline(chosen.map(|(_, status)| status.id).collect()));
    app.while_busy(async move {
        match (answer.await, app.report.get_untracked().groups.first()) {
            (Err(problem), _) => app.alert(problem),
            (Ok(()), Some(first)) => app.choose(&first.fingerprint),
            (Ok(()), None) => {}
        }
    });
}

/// In the bar above the viewer.
pub fn log_actions(app: App, id: LogId) -> AnyView {
    ui::live(move || {
        let report = app.report.get();
        let label = app.log(id, |log| match holds(&report, log) {
            true => Some("Stop using as baseline"),
            false => (report.logs.len() > 1 || log.failures.is_empty()).then_some("Use as baseline"),
        });
        let label = label.flatten().filter(|_| app.has_text(id) && !app.is_loading(id));
        label.map_or_else(ui::nothing, |label| {
            ui::styled_button("button small quiet", None, label, move || toggle(app, id))
        })
    })
}

/// Offers the one log that passed, among logs that failed.
pub fn offer(app: App) -> AnyView {
    let report = app.report.get();
    let mut passed = report.logs.iter().enumerate().filter(|(_, log)| log.verdict.outcome == Outcome::Passed);
    let only =
        passed.next().filter(|_| passed.next().is_none() && report.baseline.is_none() && !report.groups.is_empty());
    match only.and_then(|(index, log)| Some((app.log_id(index).filter(|id| app.has_text(*id))?, log))) {
        Some((id, log)) => small_button(format!("Compare with {}, which passed", log.name), move || toggle(app, id)),
        None => ui::nothing(),
    }
}

pub fn summary(app: App) -> AnyView {
    let report = app.report.get();
    let Some(baseline) = &report.baseline else { return ui::nothing() };
    if report.logs.iter().all(|log| holds(&report, log)) {
        return ui::paragraph("baseline-summary", "This is the baseline. Paste or drop the log to compare with it.");
    }
    let mut parts = vec![ui::paragraph("", baseline.describe(&report))];
    if !baseline.gone.is_empty() {
        let gone = baseline.gone.iter().take(TRIAGE_ROWS).map(|gone| ui::paragraph("near-headline", &gone.headline));
        parts.push(ui::fold("more", "Gone: failed only in the baseline", gone.collect()));
    }
    ui::block("baseline-summary", parts)
}
