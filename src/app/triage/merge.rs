//! Merging and splitting groups, and undoing either.

use leptos::prelude::*;

use super::parts::{self, small_button};
use crate::app::{App, format, ui};
use crate::limits::TRIAGE_ROWS;
use crate::protocol::triage::{Choose, Undo};
use crate::report::{Choice, Group, Member, Report};

pub fn merge(app: App, ours: &str, other: &str) {
    choose(app, Choice::Merge { fingerprints: vec![ours.to_owned(), other.to_owned()] }, "Merged");
}

fn choose(app: App, choice: Choice, done: &'static str) {
    let open = open_member(app);
    parts::then(app, app.ask(Choose(choice)), move |()| {
        reopen(app, open);
        app.toast_with(done, "Undo", move || undo(app));
    });
}

fn undo(app: App) {
    let open = open_member(app);
    parts::then(app, app.ask(Undo), move |()| reopen(app, open));
}

/// The failure that the user is looking at. Its group may get another fingerprint, but it keeps its place.
fn open_member(app: App) -> Option<Member> {
    untrack(|| app.member_in_view(app.report.get().groups.get(app.chosen_group()?)?))
}

fn reopen(app: App, member: Option<Member>) {
    let report = app.report.get_untracked();
    if let Some(group) = report.groups.iter().find(|group| member.is_some_and(|member| group.members.contains(&member)))
    {
        app.chosen.set(Some(group.fingerprint.clone()));
    }
}

pub fn undo_button(app: App) -> AnyView {
    match app.report.read().choices.last() {
        Some(Choice::Merge { .. }) => small_button("Undo merge", move || undo(app)),
        Some(Choice::Split { .. }) => small_button("Undo split", move || undo(app)),
        None => ui::nothing(),
    }
}

/// The ways to take `member` out of its group: with its whole fingerprint, or with its log alone.
pub fn split_buttons(app: App, report: &Report, group: &Group, member: Member) -> Vec<AnyView> {
    let Some((log, failure)) = member.find(&report.logs) else { return Vec::new() };
    let button = |label, digests: Vec<String>| {
        let choice = Choice::Split { fingerprint: failure.fingerprint.clone(), digests };
        small_button(label, move || choose(app, choice.clone(), "Split"))
    };
    let (mut has_other_logs, mut has_other_fingerprints) = (false, false);
    for (other_log, other) in group.failures(&report.logs) {
        has_other_fingerprints |= other.fingerprint != failure.fingerprint;
        has_other_logs |= other.fingerprint == failure.fingerprint && other_log.digest != log.digest;
    }
    let by_fingerprint = has_other_fingerprints.then(|| button("Split off this fingerprint", Vec::new()));
    by_fingerprint
        .into_iter()
        .chain(has_other_logs.then(|| button("Split off this log", vec![log.digest.clone()])))
        .collect()
}

pub fn dialog(app: App) -> AnyView {
    let sought = RwSignal::new(String::new());
    let ours = app.chosen.get_untracked().unwrap_or_default();
    let others = ui::live(move || {
        let (report, sought) = (app.report.get(), sought.get().to_ascii_lowercase());
        let wanted =
            |group: &&Group| group.fingerprint != ours && group.headline.to_ascii_lowercase().contains(&sought);
        let row = |group: &Group| {
            let (ours, other) = (ours.clone(), group.fingerprint.clone());
            let content = vec![
                ui::text("near-headline", &group.headline),
                ui::text("muted", format::count(group.logs.len() as u64, "log")),
            ];
            let pick = move || {
                app.triage.merge_open.set(false);
                merge(app, &ours, &other);
            };
            ui::plain_button("pick", None, content, Box::new(pick))
        };
        let rows: Vec<_> = report.groups.iter().filter(wanted).take(TRIAGE_ROWS).map(row).collect();
        if rows.is_empty() {
            ui::paragraph("muted", "No other failure has that in its headline.")
        } else {
            ui::block("triage-list", rows)
        }
    });
    let about = "The two then count as one bug: here, in later logs and in the links that you copy. You can undo it.";
    ui::block(
        "triage-dialog",
        vec![ui::paragraph("muted", about), parts::field("Find a failure", "", 1, sought), others],
    )
}
