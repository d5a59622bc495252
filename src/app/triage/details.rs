//! What triage adds to a group: badges in its row, and sections and tools in the detail pane.

use leptos::prelude::*;

use super::compare::CompareButton;
use super::editor::Edited;
use super::{Triage, duplicates, history, known, merge};
use crate::app::state::{Analyser, Loader, Messages, Navigation, Results};
use crate::app::ui::{Button, Label, Tone};
use crate::app::{browser, format};
use crate::protocol::triage::DraftRule;
use crate::report::{Group, NearMatch, Novelty, Report};
use crate::workspace::Found;

impl Triage {
    pub fn labels(self, report: &Report, group: &Group) -> Vec<Label> {
        let tone = |novelty| if novelty == Novelty::New { Tone::Accent } else { Tone::Neutral };
        let mut labels = Vec::from_iter(group.novelty(&report.logs).map(|it| (tone(it), it.describe().to_owned())));
        let (known, all) =
            (group.failures(&report.logs).filter(|(_, it)| !it.known.is_empty()).count(), group.members.len());
        let issue = group.duplicates(&report.logs).first().map(|issue| duplicates::label(issue));
        if let Some(label) = issue.filter(|(tone, _)| known == 0 || *tone != Tone::Neutral) {
            labels.push(label);
        } else if known > 0 {
            labels.push((
                Tone::Ok,
                if known < all { format!("known in {known} of {all}") } else { "known issue".into() },
            ));
        } else if group.failures(&report.logs).any(|(_, failure)| !failure.matches.is_empty()) {
            labels.push((Tone::Neutral, "the thread has a rule for it".into()));
        }
        let seen = self.seen(&group.fingerprint);
        labels.extend((!seen.flaky.is_empty()).then(|| (Tone::Warn, "flaky".into())));
        labels.extend(
            (seen.before > 0).then(|| (Tone::Neutral, format!("seen {} before", format::count(seen.before, "time")))),
        );
        for held in &group.traits {
            let (hit, spared) = (group.logs.len(), held.spared);
            let share = if spared > 0 { format!(" ({hit} of {})", hit.saturating_add(spared)) } else { String::new() };
            labels.push((Tone::Neutral, held.describe() + &share));
        }
        labels
    }
}

#[component]
pub fn Sections() -> impl IntoView {
    view! { <duplicates::OfChosenGroup /><known::OfChosenGroup /><history::OfChosenGroup /><NearMatches /> }
}

#[component]
fn NearMatches() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    let (triage, loader): (Triage, Loader) = (expect_context(), expect_context());
    move || {
        let (report, index) = (results.report.get(), navigation.found.get().group()?);
        let group = report.groups.get(index)?;
        let suggestion = |headline: String, reason: String, fingerprint: String, loaded: Option<usize>| {
            let ours = group.fingerprint.clone();
            view! {
                <div class="near">
                    <div class="near-text"><p class="near-headline">{headline}</p><p class="muted">{reason}</p></div>
                    {loaded.map(|other| view! { <CompareButton groups=vec![index, other] /> })}
                    <Button label="Merge" on_click=move || merge::merge(loader, &ours, &fingerprint) />
                </div>
            }
        };
        let loaded = |NearMatch { fingerprint, reason }: NearMatch| {
            let other = report.groups.iter().position(|other| other.fingerprint == fingerprint)?;
            Some(suggestion(report.groups[other].headline.clone(), reason, fingerprint, Some(other)))
        };
        let mut rows: Vec<_> = group.near.iter().cloned().filter_map(loaded).collect();
        for similar in triage.seen(&group.fingerprint).similar {
            let reason = format!("{}; last seen {}", similar.reason, browser::day(similar.last));
            rows.push(suggestion(similar.headline, reason, similar.fingerprint, None));
        }
        (!rows.is_empty()).then(
            || view! { <div class="triage-section"><h3 class="triage-heading">"May be the same bug"</h3>{rows}</div> },
        )
    }
}

#[component]
pub fn Tools() -> impl IntoView {
    let (results, navigation, triage): (Results, Navigation, Triage) =
        (expect_context(), expect_context(), expect_context());
    let (analyser, messages): (Analyser, Messages) = (expect_context(), expect_context());
    let draft = move || {
        let (Found::Group(_, member), group) = (navigation.found.get_untracked(), untrack(|| navigation.chosen()))
        else {
            return;
        };
        messages
            .then(analyser.ask(DraftRule(member)), move |issue| triage.edit(Edited { issue, is_saved: false, group }));
    };
    let compare = move || {
        results.report.track();
        navigation.found.get().group().map(|group| view! { <CompareButton groups=vec![group] /> })
    };
    view! {
        <div class="triage-tools triage-details">
            <Button label="Make a rule" on_click=draft />
            {compare}
            <Show when=move || { results.report.read().groups.len() > 1 }>
                <Button label="Merge with…" on_click=move || triage.merge_open.set(true) />
            </Show>
            <merge::SplitButtons />
        </div>
    }
}
