//! Each time that a failure happened, as buttons that show it in the log.

use leptos::prelude::*;

use crate::app::{App, format, ui};
use crate::limits::OCCURRENCES_SHOWN;
use crate::protocol::LogId;
use crate::report::{Failure, Occurrence};

pub fn of_group(app: App, index: usize) -> AnyView {
    let report = app.report.get();
    let Some(group) = report.groups.get(index) else { return ui::nothing() };
    let members = group.members.iter().filter_map(|member| {
        let (log, failure) = member.find(&report.logs)?;
        Some((app.log_id(member.log)?, (report.logs.len() > 1).then_some(&log.name), failure))
    });
    list(app, members.collect())
}

/// Each failure comes with its log, and that log's name if it needs telling apart.
pub fn list(app: App, failures: Vec<(LogId, Option<&String>, &Failure)>) -> AnyView {
    let mut all = Vec::new();
    for (log, name, failure) in failures {
        all.extend(
            failure
                .occurrences
                .iter()
                .enumerate()
                .map(|(nth, it)| (log, name.filter(|_| nth == 0).cloned(), it.clone())),
        );
    }
    let limit = RwSignal::new(OCCURRENCES_SHOWN);
    ui::live(move || {
        let mut parts = vec![ui::text("occurrences-title muted", "Seen at")];
        for (log, name, occurrence) in all.iter().take(limit.get()) {
            parts.extend(name.as_ref().map(|name| ui::text("occurrences-log", name)));
            parts.push(chip(app, *log, occurrence));
            let copy = |&line: &u64| {
                let log = *log;
                ui::styled_button("chip copy", None, format!("reprinted {line}"), move || app.show_line(log, line))
            };
            parts.extend(occurrence.copies.iter().take(OCCURRENCES_SHOWN).map(copy));
        }
        if all.len() > limit.get() {
            let label = format!("{} more", format::number((all.len() - limit.get()) as u64));
            parts.push(ui::styled_button("link", None, label, move || *limit.write() *= 5));
        }
        ui::block("occurrences", parts)
    })
}

fn chip(app: App, log: LogId, occurrence: &Occurrence) -> AnyView {
    let (line, test, occurrence) = (occurrence.line, occurrence.test.clone(), occurrence.clone());
    let current = move || app.reveal.get().filter(|shown| shown.log == log && shown.line == line).map(|_| "true");
    view! {
        <button type="button" class="chip" title=test aria-current=ui::tidy(current) on:click=move |_| app.show_occurrence(log, &occurrence)>
            {format!("line {line}")}
        </button>
    }
    .into_any()
}
