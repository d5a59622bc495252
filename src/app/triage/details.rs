//! What triage adds to a group in the list: badges in its row, and sections in its open card.

use leptos::prelude::*;

use super::parts::{self, small_button};
use super::{compare, editor, history, known, merge};
use crate::app::ui::{self, Tone};
use crate::app::{App, format};
use crate::report::{Group, NearMatch, Novelty, Report};

pub fn labels(app: App, index: usize) -> AnyView {
    ui::live(move || {
        let report = app.report.get();
        let Some(group) = report.groups.get(index) else { return ui::nothing() };
        let mut badges = Vec::new();
        match group.novelty(&report.logs) {
            Some(Novelty::New) => badges.push(ui::badge(Tone::Accent, Novelty::New.describe())),
            Some(Novelty::Shared) => badges.push(ui::badge(Tone::Neutral, Novelty::Shared.describe())),
            None => {}
        }
        let known = group.failures(&report.logs).filter(|(_, failure)| !failure.known.is_empty()).count();
        if known > 0 {
            let all = group.members.len();
            badges.push(ui::badge(
                Tone::Ok,
                if known < all { format!("known in {known} of {all}") } else { "known issue".into() },
            ));
        } else if group.failures(&report.logs).any(|(_, failure)| !failure.matches.is_empty()) {
            badges.push(ui::badge(Tone::Neutral, "the thread has a rule for it"));
        }
        let seen = app.triage.seen(&group.fingerprint).unwrap_or_default();
        if !seen.flaky.is_empty() {
            badges.push(ui::badge(Tone::Warn, "flaky"));
        }
        if seen.before > 0 {
            badges.push(ui::badge(Tone::Neutral, format!("seen {} before", format::count(seen.before, "time"))));
        }
        for held in &group.traits {
            let (hit, spared) = (group.logs.len(), held.spared);
            let share = if spared > 0 { format!(" ({hit} of {})", hit.saturating_add(spared)) } else { String::new() };
            badges.push(ui::badge(Tone::Neutral, held.describe() + &share));
        }
        badges.into_any()
    })
}

pub fn details(app: App, index: usize) -> AnyView {
    let part = |draw: fn(App, &Report, &Group) -> AnyView| {
        ui::live(move || {
            let report = app.report.get();
            report.groups.get(index).map_or_else(ui::nothing, |group| draw(app, &report, group))
        })
    };
    ui::block("triage-details", vec![part(known::of_group), part(history::of_group), part(near_matches), part(actions)])
}

fn near_matches(app: App, report: &Report, group: &Group) -> AnyView {
    let suggestion = |headline: &str, reason: String, other: &str, look: AnyView| {
        let (ours, other) = (group.fingerprint.clone(), other.to_owned());
        let about =
            ui::block("near-text", vec![ui::paragraph("near-headline", headline), ui::paragraph("muted", reason)]);
        ui::block("near", vec![about, look, small_button("Merge", move || merge::merge(app, &ours, &other))])
    };
    let loaded = |near: &NearMatch| {
        let other = report.groups.iter().find(|other| other.fingerprint == near.fingerprint)?;
        let look = compare::button(app, report, &[group, other]);
        Some(suggestion(&other.headline, near.reason.clone(), &near.fingerprint, look))
    };
    let mut rows: Vec<_> = group.near.iter().filter_map(loaded).collect();
    for similar in app.triage.seen(&group.fingerprint).unwrap_or_default().similar {
        let reason = format!("{}; last seen {}", similar.reason, parts::day(similar.last));
        rows.push(suggestion(&similar.headline, reason, &similar.fingerprint, ui::nothing()));
    }
    if rows.is_empty() {
        return ui::nothing();
    }
    rows.insert(0, parts::heading("May be the same bug"));
    ui::block("triage-section", rows)
}

fn actions(app: App, report: &Report, group: &Group) -> AnyView {
    let Some(member) = app.member_in_view(group) else { return ui::nothing() };
    let fingerprint = group.fingerprint.clone();
    let mut buttons = vec![small_button("Make a rule", move || editor::draft(app, member, fingerprint.clone()))];
    buttons.push(compare::button(app, report, &[group]));
    if report.groups.len() > 1 {
        buttons.push(small_button("Merge with…", move || app.triage.merge_open.set(true)));
    }
    buttons.extend(merge::split_buttons(app, report, group, member));
    ui::block("triage-tools", buttons)
}
