//! The bar above the viewer: which log it shows, and how that job ended.

use leptos::prelude::*;

use super::ui::{self, Icon, Tone};
use super::{App, format, triage};
use crate::protocol::LogId;
use crate::report::{LogReport, Outcome};

pub fn bar(app: App) -> AnyView {
    let actions = ui::live(move || {
        let Some(id) = app.shown_log() else { return ui::nothing() };
        untrack(|| {
            vec![triage::log_actions(app, id), ui::icon_button(Icon::Close, "Close this log", move || app.close(id))]
        })
        .into_any()
    });
    let has_many = move || app.logs.read().len() > 1;
    let name = move || ui::live(move || ui::text("log-name", shown(app, |log| log.name.clone()).unwrap_or_default()));
    let bar = vec![
        ui::icon(Icon::File),
        ui::when(has_many, move || chooser(app)),
        ui::when(move || !has_many(), name),
        ui::live(move || shown(app, summary).unwrap_or_else(ui::nothing)),
        ui::block("spacer", Vec::new()),
        actions,
    ];
    let notes = ui::live(move || {
        let notes = shown(app, |log| log.notes.iter().map(|note| ui::paragraph("", note)).collect());
        ui::block("log-notes", notes.unwrap_or_default())
    });
    vec![ui::block("log-bar", bar), notes].into_any()
}

fn shown<T>(app: App, read: impl FnOnce(&LogReport) -> T) -> Option<T> {
    app.log(app.shown_log()?, read)
}

fn chooser(app: App) -> AnyView {
    let options = ui::live(move || {
        let shown = app.shown_log();
        let option = |(log, id): (&LogReport, LogId)| {
            let label = format!("{} — {}", log.name, format::count(log.failures.len() as u64, "failure"));
            view! { <option value=id.0.to_string() prop:selected={shown == Some(id)}>{label}</option> }.into_any()
        };
        app.report
            .get()
            .logs
            .iter()
            .zip(app.logs.read().iter().map(|log| log.id))
            .map(option)
            .collect::<Vec<_>>()
            .into_any()
    });
    let change = move |event| {
        if let Ok(id) = event_target_value(&event).parse() {
            app.choose_among(&[LogId(id)]);
        }
    };
    view! { <select class="field log-name" aria-label="Log to show" on:change=change>{options}</select> }.into_any()
}

fn summary(log: &LogReport) -> AnyView {
    let verdict = match log.verdict.outcome {
        Outcome::Failed => ui::badge(Tone::Danger, "failed"),
        Outcome::Passed => ui::badge(Tone::Ok, "passed"),
        Outcome::Unknown => ui::nothing(),
    };
    let mut size = format::count(log.lines, "line");
    if log.bytes > 0 {
        size = format!("{size} · {}", format::bytes(log.bytes));
    }
    vec![verdict, ui::text("log-size muted", size)].into_any()
}
