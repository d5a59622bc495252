//! Known issues: the matches on a failure, and the dialog that lists and adds them.

use leptos::prelude::*;

use super::editor::Edited;
use super::history::StorageNotice;
use super::parts::{self, Feedback, Field, FileButton, Hits, IssueLink, Outcome, Quoted, Warning};
use super::{Triage, duplicates};
use crate::app::state::{Analyser, Messages, Navigation, Results};
use crate::app::ui::{Button, Glyph, IconButton};
use crate::app::{browser, format};
use crate::protocol::LogId;
use crate::protocol::triage::{ChangeKnown, ExportKnown, ListKnown, Listed, Recollect, StaleList};
use crate::report::{KnownIssue, KnownMatch};
use crate::workspace::Found;

/// Each issue that matches any of the group's failures, once, with the lines of the shown log if it has them.
#[component]
pub fn OfChosenGroup() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    move || {
        let (report, Found::Group(group, in_view)) = (results.report.get(), navigation.found.get()) else {
            return None;
        };
        let (mut labels, mut sections) = (Vec::new(), Vec::new());
        for member in [&in_view].into_iter().chain(&report.groups.get(group)?.members) {
            for found in &member.find(&report.logs)?.1.matches {
                if !labels.contains(&&found.label) {
                    labels.push(&found.label);
                    sections.push(view! { <Section log=results.id(member.log)? found=found.clone() /> });
                }
            }
        }
        Some(sections)
    }
}

/// The matches that belong to no group: on a tolerated failure, or on a log in which nothing was found.
#[component]
pub fn OfShownLog() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    move || {
        let id = navigation.shown.get()?;
        results.log(id, |log| {
            let matches = log.matches.iter().chain(log.tolerated.iter().flat_map(|failure| &failure.matches));
            matches.take(3).map(|found| view! { <Section log=id found=found.clone() /> }).collect_view()
        })
    }
}

#[component]
fn Section(log: LogId, found: KnownMatch) -> impl IntoView {
    let (analyser, messages, triage): (Analyser, Messages, Triage) =
        (expect_context(), expect_context(), expect_context());
    let KnownMatch { label, url, lines, hits, own } = found;
    let no_lines =
        lines.is_empty().then_some(if own { "It matches no line of this text." } else { "Matched by fingerprint." });
    let add = move || {
        messages.then(analyser.ask(ChangeKnown::AddFrom(log)), move |changed| {
            triage.revise();
            messages.toast(changed.summary);
        });
    };
    let can_add = own && expect_context::<Results>().has_text(log);
    view! {
        <div class="triage-section known">
            <h3 class="triage-heading">{if own { "This thread’s own rule" } else { "Known issue" }}</h3>
            <IssueLink label url />
            {no_lines.map(|text| view! { <p class="muted">{text}</p> })}
            <Quoted lines log=Some(log) />
            {hits.map(|hits| view! { <Hits hits /> })}
            {can_add.then(|| view! { <Button label="Add to my known issues" on_click=add /> })}
        </div>
    }
}

#[component]
pub fn StaleLists() -> impl IntoView {
    let triage: Triage = expect_context();
    let warning = |StaleList { url, why, loaded }| {
        let copy = loaded.map_or("Its last copy".into(), |time| format!("The copy of {}", browser::minute(time)));
        view! { <Warning text=format!("The known issues at {url} could not be refreshed: {why}. {copy} is used.") /> }
    };
    move || triage.past.read().stale_lists.iter().cloned().map(warning).collect_view()
}

#[component]
pub fn KnownDialog() -> impl IntoView {
    let (triage, analyser): (Triage, Analyser) = (expect_context(), expect_context());
    let (feedback, text) = (Feedback::new(), RwSignal::new(String::new()));
    let (lists, removed) = (RwSignal::new(Vec::<Listed>::new()), RwSignal::new(Vec::<Listed>::new()));
    Effect::new(move || {
        triage.revision.track();
        analyser.quietly(ListKnown, move |answer| _ = lists.try_set(answer));
        analyser.quietly(Recollect, move |past| triage.past.set(past.into()));
    });
    let add = move || {
        let added = text.get_untracked();
        let answer = analyser.ask(ChangeKnown::Add(added.clone()));
        feedback.follow(&waiting_for(added.trim()), async move {
            let changed = answer.await?;
            // A list may take a while to load, and what the user has typed since is kept.
            if text.try_get_untracked() == Some(added) {
                text.set(String::new());
            }
            Ok(changed)
        });
    };
    let restore = move || {
        let last = removed.write().pop();
        last.into_iter().for_each(|list| feedback.follow("Working…", analyser.ask(ChangeKnown::Restore(list))));
    };
    let undo = move || {
        let last = removed.read().last()?.clone();
        let name = last.url.or_else(|| last.issues.first().map(KnownIssue::label))?;
        Some(
            view! { <div class="notice"><p class="notice-text">{format!("Removed {name}")}</p><Button label="Undo" on_click=restore /></div> },
        )
    };
    view! {
        <div class="triage-dialog">
            <p class="muted">
                "A failure that matches a known issue is labelled, never hidden. Give your repository’s address, and its "
                "issues are matched as they are. Rules are in dotnet’s Known Build Error format."
            </p>
            <Field label="Rules as JSON, an issue’s text, or the address of your team’s list"
                hint=r#"{"ErrorMessage": "connection reset by peer"}"# rows=3 value=text />
            <div class="triage-tools">
                <Button look="button small primary" label="Add" on_click=add />
                <FileButton label="Add from a file…" on_file=move |file| feedback.follow("Working…", analyser.ask_with(ChangeKnown::AddFile, &[file])) />
                <Button label="Write a rule" on_click=move || triage.edit(Edited::default()) />
                <div class="spacer" />
                <Button look="button small quiet" label="Your own tools…" on_click=move || triage.tools_open.set(true) />
            </div>
            <Outcome feedback />
            {undo}
            <StaleLists />
            <StorageNotice />
            {move || lists.get().into_iter().map(|list| view! { <List list feedback removed /> }).collect_view()}
            <Show when=move || lists.read().iter().any(|list| list.tracked > 0)><duplicates::Sets /></Show>
        </div>
    }
}

fn waiting_for(text: &str) -> String {
    if KnownIssue::is_address(text) {
        format!("Waiting for {}…", format::host(text))
    } else {
        "Working…".to_owned()
    }
}

#[component]
fn List(list: Listed, feedback: Feedback, removed: RwSignal<Vec<Listed>>) -> impl IntoView {
    let (triage, analyser, messages): (Triage, Analyser, Messages) =
        (expect_context(), expect_context(), expect_context());
    let remove = move |list: Listed, change: ChangeKnown| {
        removed.write().push(list);
        feedback.follow("Working…", analyser.ask(change));
    };
    let count = match list.tracked {
        0 => format::count(list.issues.len() as u64, "known issue"),
        issues => format::count(issues as u64, "issue"),
    };
    let head = match list.url.clone() {
        None if list.issues.is_empty() => return ().into_any(),
        None => {
            let export =
                move || messages.then(analyser.ask(ExportKnown), |json| parts::download("known-issues.json", &json));
            view! { <h3 class="triage-heading">{format!("Yours: {count}")}</h3><Button label="Export" on_click=export /> }.into_any()
        }
        Some(url) => {
            let loaded = list.loaded.map(|time| format!(", loaded {}", browser::minute(time))).unwrap_or_default();
            let (title, again, list) = (format!("{count} from {url}{loaded}"), url.clone(), list.clone());
            let reload = move || feedback.follow(&waiting_for(&again), analyser.ask(ChangeKnown::Add(again.clone())));
            let reload = KnownIssue::is_address(&url).then(|| view! { <Button label="Reload" on_click=reload /> });
            let remove = (!list.is_sites).then(|| {
                view! { <Button label="Remove list" on_click=move || remove(list.clone(), ChangeKnown::RemoveList(url.clone())) /> }
            });
            view! { <h3 class="triage-heading">{title}</h3>{reload}{remove} }.into_any()
        }
    };
    let is_own = list.url.is_none();
    let row = |issue: KnownIssue| {
        let steps = issue.steps().iter().filter(|_| issue.title.is_some());
        let steps = steps.map(|step| view! { <p class="mono muted">{step.clone()}</p> }).collect_view();
        let (label, url, edited) =
            (issue.label(), issue.url.clone(), Edited { issue: issue.clone(), is_saved: true, group: None });
        let drop = move || {
            remove(
                Listed { issues: vec![issue.clone()], ..Listed::default() },
                ChangeKnown::Replace { old: Some(issue.clone()), new: None },
            )
        };
        let tools = is_own.then(|| {
            view! {
                <Button label="Edit" on_click=move || triage.edit(edited.clone()) />
                <IconButton glyph=Glyph::Close label=format!("Remove {label}") on_click=drop />
            }
        });
        view! { <div class="near"><div class="near-text"><IssueLink label url />{steps}</div>{tools}</div> }
    };
    view! { <div class="list-head">{head}</div><div class="triage-list">{list.issues.into_iter().map(row).collect_view()}</div> }.into_any()
}
