//! Merging and splitting groups, and undoing either.

use leptos::prelude::*;

use super::Triage;
use super::parts::Field;
use crate::app::format;
use crate::app::state::{Loader, Navigation, Results, Store};
use crate::app::ui::{Button, once};
use crate::limits::TRIAGE_ROWS;
use crate::report::{Choice, Group};
use crate::workspace::Action;

pub fn merge(loader: Loader, ours: &str, other: &str) {
    loader.undoably(
        Action::Regroup(Choice::Merge { fingerprints: vec![ours.to_owned(), other.to_owned()] }),
        "Merged".into(),
    );
}

/// Takes back the last merge or split that shapes the report, whichever visit made it.
#[component]
pub fn Ungroup() -> impl IntoView {
    let (results, store): (Results, Store) = (expect_context(), expect_context());
    move || {
        let choice = results.report.read().choices.last()?.clone();
        let label = if matches!(choice, Choice::Merge { .. }) { "Undo merge" } else { "Undo split" };
        Some(view! { <Button label on_click=move || store.apply(Action::Ungroup(choice.clone())) /> })
    }
}

/// The ways to take the failure in view out of its group: with its whole fingerprint, or with its log alone.
#[component]
pub fn SplitButtons() -> impl IntoView {
    let (results, navigation, loader): (Results, Navigation, Loader) =
        (expect_context(), expect_context(), expect_context());
    move || {
        let (report, found) = (results.report.get(), navigation.found.get());
        let (group, (log, failure)) = (report.groups.get(found.group()?)?, found.failure(&report)?);
        let digest = &report.logs[log].digest;
        let button = |label: &'static str, digests: Vec<String>| {
            let choice = Choice::Split { fingerprint: failure.fingerprint.clone(), digests };
            view! { <Button label on_click=move || loader.undoably(Action::Regroup(choice.clone()), "Split".into()) /> }
        };
        let (mut has_other_logs, mut has_other_fingerprints) = (false, false);
        for (other_log, other) in group.failures(&report.logs) {
            has_other_fingerprints |= other.fingerprint != failure.fingerprint;
            has_other_logs |= other.fingerprint == failure.fingerprint && other_log.digest != *digest;
        }
        let by_fingerprint = has_other_fingerprints.then(|| button("Split off this fingerprint", Vec::new()));
        Some((by_fingerprint, has_other_logs.then(|| button("Split off this log", vec![digest.clone()]))))
    }
}

#[component]
pub fn MergeDialog() -> impl IntoView {
    let (results, triage, loader): (Results, Triage, Loader) = (expect_context(), expect_context(), expect_context());
    let (ours, sought) = (expect_context::<Navigation>().chosen().unwrap_or_default(), RwSignal::new(String::new()));
    let others = move || {
        let (report, sought) = (results.report.get(), sought.get().to_ascii_lowercase());
        let wanted =
            |group: &&Group| group.fingerprint != ours && group.headline.to_ascii_lowercase().contains(&sought);
        let row = |group: &Group| {
            let (ours, other) = (ours.clone(), group.fingerprint.clone());
            let pick = move || {
                triage.merge_open.set(false);
                merge(loader, &ours, &other);
            };
            view! {
                <button type="button" class="pick" on:click=once(pick.into())>
                    <span class="near-headline">{group.headline.clone()}</span>
                    <span class="muted">{format::count(group.logs.len() as u64, "log")}</span>
                </button>
            }
        };
        let rows = report.groups.iter().filter(wanted).take(TRIAGE_ROWS).map(row).collect_view();
        let none = rows.is_empty().then(|| view! { <p class="muted">"No other failure has that in its headline."</p> });
        view! { {none}<div class="triage-list">{rows}</div> }
    };
    view! {
        <div class="triage-dialog">
            <p class="muted">"The two then count as one bug: here, in later logs and in the links that you copy. You can undo it."</p>
            <Field label="Find a failure" value=sought />
            {others}
        </div>
    }
}
