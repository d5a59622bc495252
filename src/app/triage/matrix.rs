//! Which log has which failure: a row for each log, a column for each group.

use leptos::prelude::*;

use super::baseline;
use crate::app::ui::{self, Tone};
use crate::app::{App, format};
use crate::limits::{MATRIX_COLUMNS, TRIAGE_ROWS};
use crate::report::{Group, Member, Outcome, Report};

pub fn dialog(app: App) -> AnyView {
    let (first_row, first_column) = (RwSignal::new(0), RwSignal::new(0));
    let table = ui::live(move || {
        let report = app.report.get();
        let groups: Vec<&Group> = report.groups.iter().skip(first_column.get()).take(MATRIX_COLUMNS).collect();
        let heads: Vec<_> = groups.iter().map(|group| column_head(group)).collect();
        let rows: Vec<_> = order(&report)
            .into_iter()
            .skip(first_row.get())
            .take(TRIAGE_ROWS)
            .map(|log| row(app, &report, &groups, log))
            .collect();
        view! { <table class="matrix"><thead><tr><th scope="col">"Log"</th>{heads}</tr></thead><tbody>{rows}</tbody></table> }.into_any()
    });
    let pagers = vec![
        ui::live(move || pager("logs", app.report.read().logs.len(), TRIAGE_ROWS, first_row)),
        ui::live(move || pager("failures", app.report.read().groups.len(), MATRIX_COLUMNS, first_column)),
    ];
    ui::block("triage-dialog wide", vec![ui::block("matrix-frame", vec![table]), ui::block("triage-tools", pagers)])
}

/// Logs by their best-ranked group, so that those with one bug stand together, and those with none last.
fn order(report: &Report) -> Vec<usize> {
    let mut placed = vec![false; report.logs.len()];
    let by_group = report.groups.iter().flat_map(|group| &group.members).map(|member| member.log);
    by_group
        .chain(0..placed.len())
        .filter(|log| placed.get_mut(*log).is_some_and(|placed| !std::mem::replace(placed, true)))
        .collect()
}

fn column_head(group: &Group) -> AnyView {
    let mut parts = vec![
        ui::text("matrix-headline", &group.headline),
        ui::text("muted", format::count(group.logs.len() as u64, "log")),
    ];
    parts.extend(group.traits.first().map(|held| ui::badge(Tone::Neutral, held.describe())));
    view! { <th scope="col" title=group.headline.clone()>{parts}</th> }.into_any()
}

fn row(app: App, report: &Report, groups: &[&Group], index: usize) -> AnyView {
    let log = &report.logs[index];
    let cell = |group: &&Group| {
        let here = || group.members.iter().filter(|member| member.log == index);
        let count: usize =
            here().filter_map(|member| member.find(&report.logs)).map(|(_, failure)| failure.occurrences.len()).sum();
        let content = here().next().map_or_else(ui::nothing, |&member| {
            let label = format!("{} in {}: {}", format::count(count as u64, "occurrence"), log.name, group.headline);
            let fingerprint = group.fingerprint.clone();
            ui::plain_button(
                "matrix-hit",
                Some(label),
                vec![ui::text("", count.to_string())],
                Box::new(move || open(app, member, &fingerprint)),
            )
        });
        view! { <td>{content}</td> }.into_any()
    };
    let remark = match log.verdict.outcome {
        _ if baseline::holds(report, log) => ui::badge(Tone::Accent, "baseline"),
        Outcome::Passed => ui::badge(Tone::Ok, "passed"),
        _ => ui::nothing(),
    };
    let cells: Vec<_> = groups.iter().map(cell).collect();
    view! { <tr><th scope="row">{ui::text("", &log.name)}{remark}</th>{cells}</tr> }.into_any()
}

fn open(app: App, member: Member, fingerprint: &str) {
    app.triage.matrix_open.set(false);
    if let Some(log) = untrack(|| app.log_id(member.log)) {
        app.show_log(log);
    }
    app.choose(fingerprint);
}

fn pager(what: &str, total: usize, page: usize, first: RwSignal<usize>) -> AnyView {
    let start = first.get();
    if total <= page && start == 0 {
        return ui::nothing();
    }
    let number = |value: usize| format::number(value as u64);
    let parts = vec![
        ui::icon_button(ui::Icon("m10 4-4 4 4 4"), format!("Previous {what}"), move || {
            first.set(start.saturating_sub(page))
        }),
        ui::text(
            "muted",
            format!("{}–{} of {} {what}", number(start + 1), number(total.min(start + page)), number(total)),
        ),
        ui::icon_button(ui::Icon::Right, format!("Next {what}"), move || {
            first.set(if start + page < total { start + page } else { start })
        }),
    ];
    ui::block("triage-tools", parts)
}
