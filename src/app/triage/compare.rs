//! Two occurrences side by side, with what differs marked.

use leptos::prelude::*;

use super::parts;
use crate::app::{App, format, ui};
use crate::limits::TRIAGE_ROWS;
use crate::protocol::triage::Compare;
use crate::report::{ComparedLine, ComparedRow, Group, Member, Report};

/// Compares occurrences of one group, or those of the first group with those of the second.
pub fn button(app: App, report: &Report, groups: &[&Group]) -> AnyView {
    let (mut occurrences, mut right) = (Vec::new(), 1);
    for group in groups {
        right = right.max(occurrences.len());
        // Each log's first occurrence comes before any log's second.
        let count = |member: &Member| member.find(&report.logs).map_or(0, |(_, failure)| failure.occurrences.len());
        let firsts = group.members.iter().filter(|member| count(member) > 0).map(|member| (*member, 0));
        let later = group.members.iter().flat_map(|member| (1..count(member)).map(|index| (*member, index)));
        occurrences.extend(firsts.chain(later).take(10 * TRIAGE_ROWS));
    }
    if occurrences.len() <= right {
        return ui::nothing();
    }
    parts::small_button("Compare", move || {
        app.triage.comparable.set_value((occurrences.clone(), right));
        app.triage.compare_open.set(true);
    })
}

pub fn dialog(app: App) -> AnyView {
    let (occurrences, right) = app.triage.comparable.get_value();
    let report = app.report.get_untracked();
    let picks = [RwSignal::new(0), RwSignal::new(right)];
    let chooser = |label: &'static str, pick: RwSignal<usize>| {
        let option = |(place, (member, index)): (usize, &(Member, usize))| {
            let (log, failure) = member.find(&report.logs)?;
            let text = format!("{}, line {}", log.name, failure.occurrences.get(*index)?.line);
            Some(
                view! { <option value=place.to_string() prop:selected={place == pick.get_untracked()}>{text}</option> }
                    .into_any(),
            )
        };
        let options: Vec<_> = occurrences.iter().enumerate().filter_map(option).collect();
        let change = move |event| pick.set(event_target_value(&event).parse().unwrap_or(0));
        view! { <select class="field" aria-label=label on:change=change>{options}</select> }.into_any()
    };
    let head =
        ui::block("compared-head", vec![chooser("Left occurrence", picks[0]), chooser("Right occurrence", picks[1])]);

    let rows = RwSignal::new(Vec::<ComparedRow>::new());
    ui::effect(move || {
        let pair = picks.map(|pick| occurrences[pick.get()]);
        parts::then(app, app.ask(Compare(pair)), move |answer| _ = rows.try_set(answer));
    });
    let body = ui::live(move || {
        let rows = rows.read();
        let row = |row: &ComparedRow| {
            ui::block(
                if row.alike { "compared-row alike" } else { "compared-row" },
                vec![side(row.left.as_ref()), side(row.right.as_ref())],
            )
        };
        let verdict = match rows.iter().filter(|row| !row.alike).count() {
            _ if rows.is_empty() => "Comparing…".to_owned(),
            0 => "They differ in nothing but times, ids, addresses, paths and numbers.".to_owned(),
            count => format!(
                "Besides times, ids, addresses, paths and numbers, they differ in {}.",
                format::count(count as u64, "line")
            ),
        };
        vec![ui::paragraph("muted", verdict), ui::block("compared", rows.iter().map(row).collect())].into_any()
    });
    ui::block("triage-dialog wide", vec![head, body])
}

fn side(line: Option<&ComparedLine>) -> AnyView {
    let Some(line) = line else { return ui::block("compared-side absent", Vec::new()) };
    let piece = |(text, differs): &(String, bool)| {
        if *differs { view! { <mark>{text.clone()}</mark> }.into_any() } else { ui::text("", text) }
    };
    let text = ui::block("quoted-text", line.pieces.iter().map(piece).collect());
    ui::block("compared-side", vec![ui::text("quoted-number", line.line.to_string()), text])
}
