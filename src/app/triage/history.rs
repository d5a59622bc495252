//! A failure's past, and the dialog in which the user sees, exports, imports, switches off and erases the history.

use leptos::prelude::*;

use super::parts::{self, Feedback, day, small_button};
use crate::app::ui::{self, Tone};
use crate::app::{App, format};
use crate::protocol::triage::{ChangeHistory, ExportHistory, HistoryPage, ListHistory, Recollect};
use crate::report::{Evidence, Group, LogReport, Outcome, Report, Seen};

pub fn of_group(app: App, report: &Report, group: &Group) -> AnyView {
    let seen = app.triage.seen(&group.fingerprint).unwrap_or_default();
    let mut sections = Vec::new();
    if seen.flaky.is_empty() {
        sections.extend(unproven(report, group));
    } else {
        sections.push(ui::block("triage-section flaky", vec![parts::heading("Flaky"), proofs(&seen)]));
    }
    if seen.before > 0 {
        let latest = ui::fold("more", "Latest logs", vec![latest(&seen)]);
        sections.push(ui::block("triage-section", vec![parts::heading("History"), figures(&seen), latest]));
    }
    sections.into_any()
}

/// Why runs that pass among runs that fail have not made the failure flaky.
fn unproven(report: &Report, group: &Group) -> Option<AnyView> {
    let lacks_commit = |log: &&LogReport| log.facts.iter().all(|fact| fact.name != "commit");
    let passed = report.logs.iter().filter(|log| log.verdict.outcome == Outcome::Passed).filter(lacks_commit).count();
    (passed > 0 && group.logs.len() > 1 && report.baseline.is_none()).then(|| {
        let logs = format::count(passed as u64, "other log");
        ui::paragraph(
            "muted",
            format!("{logs} passed, naming no commit. If job and code were the same, this is flaky."),
        )
    })
}

pub fn storage_notice(app: App) -> AnyView {
    app.triage
        .past
        .read()
        .storage_problem
        .as_ref()
        .map_or_else(ui::nothing, |problem| parts::notice("notice warn", problem))
}

fn proofs(seen: &Seen) -> AnyView {
    let parts =
        seen.flaky.iter().flat_map(|proof| [ui::paragraph("", &proof.sentence), parts::quoted(&proof.lines, None)]);
    parts.collect::<Vec<_>>().into_any()
}

fn figures(seen: &Seen) -> AnyView {
    let span = format!(
        "In {}. First seen {}, last seen {}.",
        format::count(seen.total, "log"),
        day(seen.first),
        day(seen.last)
    );
    let axis = ui::block("chart-axis muted", vec![ui::text("", day(seen.chart_start)), ui::text("", "today")]);
    let counts = ui::block("history-counts", vec![parts::hit_counts(seen.hits), ui::paragraph("muted", span)]);
    ui::block("history-figures", vec![counts, ui::block("history-chart", vec![chart(seen), axis])])
}

fn latest(seen: &Seen) -> AnyView {
    seen.latest
        .iter()
        .map(|(time, name)| ui::paragraph("", format!("{} · {name}", day(*time))))
        .collect::<Vec<_>>()
        .into_any()
}

fn chart(seen: &Seen) -> AnyView {
    let highest = seen.chart.iter().max().map_or(1, |hits| *hits.max(&1));
    let mut bars = String::new();
    for (period, hits) in seen.chart.iter().enumerate().filter(|(_, hits)| **hits > 0) {
        bars += &format!("M{} 24h4v-{}h-4z", period * 5, (hits * 24 / highest).max(3));
    }
    let label = format!("Hits since {}, at most {highest} in a period", day(seen.chart_start));
    view! { <svg class="chart" viewBox="0 0 149 24" role="img" aria-label=label><path d=bars /></svg> }.into_any()
}

pub fn dialog(app: App) -> AnyView {
    let (feedback, sought, erasing) = (Feedback::new(), RwSignal::new(String::new()), RwSignal::new(false));
    let page = RwSignal::new(None::<HistoryPage>);
    ui::effect(move || {
        app.triage.revision.track();
        parts::quietly(app.ask(ListHistory(sought.get())), move |answer| _ = page.try_set(Some(answer)));
    });
    // With no log loaded, nothing else has asked whether storage works.
    parts::quietly(app.ask(Recollect), move |past| app.triage.past.set(past.into()));

    let change = move |change, files| feedback.follow(app, app.ask_with::<ChangeHistory>(change, files));
    let switch = move || {
        let on = page.read().as_ref().is_some_and(|page| page.on);
        parts::checkbox(
            "Remember failures in this browser",
            on,
            Box::new(move |on| change(ChangeHistory::Switch(on), Vec::new())),
        )
    };
    let erase = move || {
        erasing.set(false);
        change(ChangeHistory::Erase, Vec::new());
    };
    let confirm = move || {
        let question =
            ui::paragraph("notice-text", "Erase every remembered failure, merge and split? This cannot be undone.");
        ui::block(
            "notice warn",
            vec![question, small_button("Erase all", erase), small_button("Keep", move || erasing.set(false))],
        )
    };
    let tools = vec![
        ui::when(move || page.read().is_some(), switch),
        ui::block("spacer", Vec::new()),
        small_button("Export", move || {
            parts::then(app, app.ask(ExportHistory), |json| parts::download("faultline-history.json", &json))
        }),
        parts::file_button("Import…", Box::new(move |file| change(ChangeHistory::Import, file))),
        small_button("Erase…", move || erasing.set(true)),
    ];
    let rows = ui::live(move || match &*page.read() {
        Some(page) => {
            vec![parts::heading(&page.summary), ui::block("triage-list", page.rows.iter().map(row).collect())]
                .into_any()
        }
        None => ui::nothing(),
    });
    let parts = vec![
        ui::paragraph(
            "muted",
            "Each failure’s evidence is kept, with secrets masked, and never a whole log. It stays in this browser.",
        ),
        ui::block("triage-tools", tools),
        ui::when(move || erasing.get(), confirm),
        feedback.view(),
        ui::live(move || storage_notice(app)),
        parts::field("Find by headline, test or fingerprint", "", 1, sought),
        rows,
    ];
    ui::block("triage-dialog", parts)
}

fn row((seen, evidence): &(Seen, Vec<Evidence>)) -> AnyView {
    let flaky = if seen.flaky.is_empty() { ui::nothing() } else { ui::badge(Tone::Warn, "flaky") };
    let remark = ui::text("muted", format!("{} · last {}", format::count(seen.total, "log"), day(seen.last)));
    let head =
        vec![ui::block("near-text", vec![ui::paragraph("near-headline", &seen.headline), remark]), flaky, chart(seen)];
    let body = vec![
        parts::quoted(evidence, None),
        proofs(seen),
        figures(seen),
        latest(seen),
        ui::paragraph("mono muted", &seen.fingerprint),
    ];
    view! { <details class="remembered"><summary>{head}</summary>{ui::block("triage-section", body)}</details> }
        .into_any()
}
