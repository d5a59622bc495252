//! Known issues: the matches on a failure, and the dialog that lists and adds them.

use leptos::prelude::*;

use super::editor::{self, Edited};
use super::parts::{self, Feedback, small_button};
use crate::app::ui::{self, Icon};
use crate::app::{App, format};
use crate::protocol::LogId;
use crate::protocol::triage::{ChangeKnown, ExportKnown, ListKnown, Listed};
use crate::report::{Group, KnownIssue, KnownMatch, Report};

/// Each issue that matches any of the group's failures, once, with the lines of the shown log if it has them.
pub fn of_group(app: App, report: &Report, group: &Group) -> AnyView {
    let shown = app.shown_log().and_then(|log| app.log_index(log));
    let members = group.members.iter().filter(|member| Some(member.log) == shown).chain(&group.members);
    let (mut labels, mut sections) = (Vec::new(), Vec::new());
    for member in members {
        for found in member.find(&report.logs).map_or(&[][..], |(_, failure)| &failure.matches) {
            if !labels.contains(&&found.label) {
                labels.push(&found.label);
                sections.push(section(app, app.log_id(member.log), found));
            }
        }
    }
    sections.into_any()
}

/// The matches that belong to no group: on a tolerated failure, or on a log in which nothing was found.
pub fn of_shown_log(app: App) -> AnyView {
    let Some(id) = app.shown_log() else { return ui::nothing() };
    let sections = app.log(id, |log| {
        let matches = log.matches.iter().chain(log.tolerated.iter().flat_map(|failure| &failure.matches));
        matches.take(3).map(|found| section(app, Some(id), found)).collect::<Vec<_>>()
    });
    sections.unwrap_or_default().into_any()
}

fn section(app: App, log: Option<LogId>, found: &KnownMatch) -> AnyView {
    let title = if found.own { "This thread’s own rule" } else { "Known issue" };
    let mut parts = vec![parts::heading(title), parts::issue_link(&found.label, found.url.as_ref())];
    parts.push(match found.lines.as_slice() {
        [] => ui::paragraph(
            "muted",
            if found.own { "It matches no line of this text." } else { "Matched by fingerprint." },
        ),
        lines => parts::quoted(lines, log.map(|log| (app, log))),
    });
    parts.extend(found.hits.map(parts::hit_counts));
    if let Some(log) = log.filter(|log| found.own && app.has_text(*log)) {
        parts.push(small_button("Add to my known issues", move || {
            parts::then(app, app.ask(ChangeKnown::AddFrom(log)), move |changed| app.toast(changed.summary));
        }));
    }
    ui::block("triage-section known", parts)
}

pub fn dialog(app: App) -> AnyView {
    let (feedback, text) = (Feedback::new(), RwSignal::new(String::new()));
    let lists = RwSignal::new(Vec::<Listed>::new());
    ui::effect(move || {
        app.triage.revision.track();
        parts::quietly(app.ask(ListKnown), move |answer| _ = lists.try_set(answer));
    });
    let add = move || {
        let added = text.get_untracked();
        let answer = app.ask(ChangeKnown::Add(added.clone()));
        feedback.follow(app, async move {
            let changed = answer.await?;
            // A list may take a while to load, and what the user has typed since is kept.
            if text.try_get_untracked() == Some(added) {
                text.set(String::new());
            }
            Ok(changed)
        });
    };
    let buttons = vec![
        ui::styled_button("button small primary", None, "Add", add),
        parts::file_button(
            "Add from a file…",
            Box::new(move |file| feedback.follow(app, app.ask_with(ChangeKnown::AddFile, file))),
        ),
        small_button("Write a rule", move || editor::open(app, Edited::default())),
    ];
    let hint = r#"{"ErrorMessage": "connection reset by peer"}"#;
    let parts = vec![
        ui::paragraph(
            "muted",
            "A failure that matches a known issue is labelled, never hidden. Rules are in dotnet’s Known Build Error format.",
        ),
        parts::field("Rules as JSON, an issue’s text, or the address of your team’s list", hint, 3, text),
        ui::block("triage-tools", buttons),
        feedback.view(),
        ui::live(move || super::history::storage_notice(app)),
        ui::live(move || lists.read().iter().map(|list| listed(app, feedback, list)).collect::<Vec<_>>().into_any()),
    ];
    ui::block("triage-dialog", parts)
}

fn listed(app: App, feedback: Feedback, list: &Listed) -> AnyView {
    let change = move |change| feedback.follow(app, app.ask::<ChangeKnown>(change));
    let count = format::count(list.issues.len() as u64, "known issue");
    let head = match list.url.clone() {
        None if list.issues.is_empty() => return ui::nothing(),
        None => {
            let export =
                move || parts::then(app, app.ask(ExportKnown), |json| parts::download("known-issues.json", &json));
            vec![parts::heading(format!("Yours: {count}")), small_button("Export", export)]
        }
        Some(url) => {
            let (title, again) = (format!("{count} from {url}"), url.clone());
            let reload = small_button("Reload", move || change(ChangeKnown::Add(again.clone())));
            vec![
                parts::heading(title),
                reload,
                small_button("Remove list", move || change(ChangeKnown::RemoveList(url.clone()))),
            ]
        }
    };
    let row = |issue: &KnownIssue| {
        let mut about = vec![parts::issue_link(&issue.label(), issue.url.as_ref())];
        about.extend(
            issue.steps().iter().filter(|_| issue.title.is_some()).map(|step| ui::paragraph("mono muted", step)),
        );
        let mut row = vec![ui::block("near-text", about)];
        if list.url.is_none() {
            let (edited, removed) = (Edited { issue: issue.clone(), is_saved: true, group: None }, issue.clone());
            row.push(small_button("Edit", move || editor::open(app, edited.clone())));
            let remove = move || change(ChangeKnown::Replace { old: Some(removed.clone()), new: None });
            row.push(ui::icon_button(Icon::Close, format!("Remove {}", issue.label()), remove));
        }
        ui::block("near", row)
    };
    vec![ui::block("list-head", head), ui::block("triage-list", list.issues.iter().map(row).collect())].into_any()
}
