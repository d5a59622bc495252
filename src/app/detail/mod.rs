//! The detail pane: all that is known of the chosen failure, and what can be done with it.

mod evidence;
mod explanation;
mod facts;
mod nothing_found;
mod occurrences;
mod source;

use leptos::prelude::*;

use self::evidence::{EvidenceLines, RestOfStack};
use self::explanation::Explanation;
use self::facts::{Difference, Facts, Remarks};
use self::nothing_found::NothingFound;
use self::occurrences::{Occurrences, OthersInLog};
use super::queue::{Listing, tone};
use super::state::{Navigation, Results, Store};
use super::triage::{self, Triage};
use super::ui::{Badge, Badges, Button, Label, Toggle, Tone};
use super::{browser, format, share};
use crate::protocol::LogId;
use crate::report::overview::Remedy;
use crate::report::{Confidence, Failure, Group, Member, Report, Tolerance};
use crate::workspace::{Action, Mark};

pub fn doubt(confidence: Confidence) -> Option<Label> {
    match confidence {
        Confidence::Parsed => None,
        Confidence::Inferred => Some((Tone::Warn, "inferred".into())),
        Confidence::Guessed => Some((Tone::Warn, "guessed".into())),
        Confidence::Chosen => Some((Tone::Accent, "chosen by hand".into())),
    }
}

/// Such as "5 occurrences · 5 tests · 2 of 30 logs".
pub fn extent(report: &Report, group: &Group) -> String {
    let tests =
        group.failures(&report.logs).map(|(_, it)| it.tests.len().saturating_sub(it.test_aliases().count())).max();
    let mut counts = vec![format::count(group.occurrences, "occurrence")];
    counts.extend(tests.filter(|tests| *tests > 1).map(|tests| format::count(tests as u64, "test")));
    let (hit, all) = (group.logs.len() as u64, report.logs.len() as u64);
    let share = if hit < all { format::number(hit) + " of " } else { String::new() };
    counts.extend((all > 1).then(|| share + &format::count(all, "log")));
    counts.join(" · ")
}

#[component]
pub fn Detail() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    // Most reports of a load leave it as it is.
    let subject = Memo::new(move |_| {
        let report = results.report.get();
        let (log, failure) = navigation.found.get().failure(&report)?;
        Some((results.id(log)?, failure.clone()))
    });
    view! {
        <Show when=move || subject.read().is_some() fallback=NothingFound><Card subject /></Show>
    }
}

#[component]
fn Card(subject: Memo<Option<(LogId, Failure)>>) -> impl IntoView {
    let (results, navigation, triage): (Results, Navigation, Triage) =
        (expect_context(), expect_context(), expect_context());
    let heading = Memo::new(move |_| {
        let (report, found) = (results.report.get(), navigation.found.get());
        let (_, failure) = found.failure(&report)?;
        let Some(group) = found.group().and_then(|index| report.groups.get(index)) else {
            let why = failure.tolerance.map(Tolerance::describe).unwrap_or_default().to_owned();
            return Some((failure.headline.clone(), (Tone::Neutral, "tolerated".into()), why, Vec::new()));
        };
        let labels = doubt(failure.confidence).into_iter().chain(triage.labels(&report, group)).collect();
        Some((
            group.headline.clone(),
            (tone(Remedy::of(failure)), failure.kind.name().to_owned()),
            extent(&report, group),
            labels,
        ))
    });
    let head = |(headline, (tone, text), extent, labels): (String, Label, String, Vec<Label>)| {
        view! {
            <h3 class="headline">{headline}</h3>
            <div class="failure-meta">
                <Badge tone text /><span class="muted">{extent}</span><span class="failure-labels"><Badges labels /></span>
            </div>
        }
    };
    let proof = |(log, failure): (LogId, Failure)| {
        view! {
            <Remarks failure=failure.clone() />
            <Difference cause=failure.cause.clone() />
            <EvidenceLines log lines=failure.evidence.clone() frames=failure.cause.frames.clone() />
            <RestOfStack log failure />
        }
    };
    let chosen = Memo::new(move |_| subject.read().as_ref().map(|(_, failure)| failure.fingerprint.clone()));
    let scroll_to_start = move || browser::find(".detail-scroll").iter().for_each(|pane| pane.set_scroll_top(0));
    Effect::watch(move || chosen.get(), move |_, _, _| scroll_to_start(), false);
    let is_group = move || navigation.found.get().group().is_some();
    view! {
        <article class="detail failure open" aria-label="Chosen failure">
            <div class="detail-scroll" tabindex="0" role="group" aria-label="Details">
                <div class="detail-head">{move || heading.get().map(head)}</div>
                <div class="failure-body">
                    <div class="proof">{move || subject.get().map(proof)}</div>
                    <div class="about">
                        {move || subject.get().map(|(log, failure)| view! { <Facts log failure /> })}
                        <Occurrences />
                        <triage::Sections />
                        <OthersInLog />
                        <div>{move || subject.get().map(|(_, failure)| view! { <Explanation failure /> })}</div>
                    </div>
                </div>
            </div>
            <Show when=is_group>
                <div class="failure-actions"><Marks /><TakeBack /><triage::Tools /><share::FailureActions /></div>
            </Show>
        </article>
    }
}

/// One failure is no queue, and needs no marks.
#[component]
fn Marks() -> impl IntoView {
    let (results, listing): (Results, Listing) = (expect_context(), expect_context());
    let groups = Memo::new(move |_| listing.chosen_groups());
    let current = Memo::new(move |_| listing.mark_of(&groups.read()));
    let button = move |(mark, label, hint)| {
        view! { <Toggle label hint is_on=Signal::derive(move || current.get() == Some(mark)) on_click=move || listing.toggle_mark(mark) /> }
    };
    let marks = [
        (Mark::Done, "Done", "Mark it as dealt with (d)"),
        (Mark::Retried, "Retried", "Mark its jobs as run again (r)"),
        (Mark::Noise, "Noise", "Mark it as of no interest (x)"),
    ];
    view! {
        <Show when=move || { listing.is_long.get() || results.report.read().groups.len() > 1 || current.get().is_some() }>
            <div class="segments" role="group" aria-label="Mark">
                {move || Some(groups.read().len()).filter(|all| *all > 1).map(|all| view! { <span class="muted">{format!("All {all}:")}</span> })}
                {marks.map(button)}
            </div>
        </Show>
    }
}

#[component]
fn TakeBack() -> impl IntoView {
    let (results, navigation, store): (Results, Navigation, Store) =
        (expect_context(), expect_context(), expect_context());
    let causes = store.select(|workspace| workspace.causes.clone());
    // A link's chosen cause is its sender's.
    let logs = Memo::new(move |_| {
        let report = results.report.get();
        let members =
            navigation.found.get().group().and_then(|index| report.groups.get(index)).map(|group| &group.members);
        let is_chosen =
            |member: &&Member| member.find(&report.logs).is_some_and(|(_, it)| it.confidence == Confidence::Chosen);
        let logs = members.into_iter().flatten().filter(is_chosen).filter_map(|member| results.id(member.log));
        logs.filter(|log| causes.read().iter().any(|(other, _)| other == log)).collect::<Vec<_>>()
    });
    view! {
        <Show when=move || !logs.read().is_empty()>
            <Button label="Not the cause" on_click=move || store.apply(Action::TakeBackCauses(logs.get_untracked())) />
        </Show>
    }
}
