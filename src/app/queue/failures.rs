//! A row for each failure, and apart from them what looks like one but did not fail the job.

use leptos::prelude::*;

use super::rows::{Entry, Rows};
use super::{Listing, tone};
use crate::app::detail::{doubt, extent};
use crate::app::format;
use crate::app::state::{Navigation, Results, Store};
use crate::app::triage::Triage;
use crate::app::ui::{Button, Tone};
use crate::report::overview::{Remedy, roll_up_headline};
use crate::report::{Member, Tolerance};
use crate::workspace::{Found, ListView, Place, Row, Subject};

#[component]
pub fn Failures() -> impl IntoView {
    let (results, store, navigation): (Results, Store, Navigation) =
        (expect_context(), expect_context(), expect_context());
    let (listing, triage): (Listing, Triage) = (expect_context(), expect_context());
    let entry = move |index: usize| {
        let (report, row) = (results.report.get(), listing.failures.read().get(index)?.clone());
        let (groups, is_open) = match &row {
            Row::RollUp { groups, is_open } => (&groups[..], Some(*is_open)),
            row => (row.groups(), None),
        };
        let group = report.groups.get(groups[0])?;
        let (_, failure) = group.failures(&report.logs).next()?;
        let (remedy, mark) = (Remedy::of(failure), listing.mark_of(groups));
        let mut jobs: Vec<_> = groups.iter().flat_map(|&group| &report.groups[group].logs).collect();
        if is_open.is_some() {
            jobs.sort_unstable();
            jobs.dedup();
        }
        let mut labels = Vec::from_iter(doubt(failure.confidence));
        labels.extend(is_open.map_or_else(|| triage.labels(&report, group), |_| Vec::new()));
        let (aside, reach) = match (report.logs.len(), is_open) {
            (1, None) => (String::new(), extent(&report, group)),
            (1, Some(_)) => (String::new(), format::count(groups.len() as u64, "failure")),
            _ if jobs.len() == 1 => (String::new(), listing.name_jobs(jobs)),
            _ => (format::count(jobs.len() as u64, "job"), listing.name_jobs(jobs)),
        };
        let is_nested = matches!(row, Row::Nested(_));
        let file = failure.cause.location.as_ref().filter(|_| is_nested).map(ToString::to_string);
        Some(Entry {
            lead: Some(mark.map_or((tone(remedy), remedy.name().into()), |mark| (Tone::Accent, mark.name().into()))),
            title: if is_open.is_some() { roll_up_headline(&report, groups) } else { group.headline.clone() },
            aside,
            labels,
            remark: format!("{} · {reach}", file.as_deref().unwrap_or(group.kind.name())),
            is_faded: mark.is_some(),
            is_nested,
            is_open,
        })
    };
    let pick = move |index: usize| match listing.failures.read_untracked().get(index).cloned() {
        Some(Row::RollUp { groups, is_open }) => {
            let report = results.report.get_untracked();
            store.change_list(|list| match is_open {
                true => groups.iter().for_each(|&group| _ = list.unrolled.remove(&report.groups[group].fingerprint)),
                false => _ = list.unrolled.insert(report.groups[groups[0]].fingerprint.clone()),
            });
            if !is_open {
                navigation.choose(groups[0]);
            }
        }
        Some(Row::Single(group) | Row::Nested(group)) => navigation.choose(group),
        None => {}
    };
    let count = Memo::new(move |_| listing.failures.read().len());
    view! {
        <Show when=move || count.get() == 0 && !results.report.read().groups.is_empty()><AllHidden what="failure" /></Show>
        <Rows label="Failures" count current=Signal::derive(move || listing.current_failure())
            entry=Callback::new(entry) on_pick=Callback::new(pick) />
    }
}

#[component]
pub fn AllHidden(what: &'static str) -> impl IntoView {
    let store: Store = expect_context();
    view! {
        <div class="list-foot">
            <span class="muted">{format!("The filter hides every {what}.")}</span>
            <Button look="link" label="Clear the filter" on_click=move || store.change_list(ListView::show_all) />
        </div>
    }
}

#[component]
pub fn Tolerated() -> impl IntoView {
    let (results, navigation, listing): (Results, Navigation, Listing) =
        (expect_context(), expect_context(), expect_context());
    let members = Memo::new(move |_| {
        let report = results.report.get();
        let of_log = |log: usize| (0..report.logs[log].tolerated.len()).map(move |failure| Member { log, failure });
        (0..report.logs.len()).flat_map(of_log).collect::<Vec<_>>()
    });
    let entry = move |index: usize| {
        let report = results.report.get();
        let (log, failure) = Found::Tolerated(*members.read().get(index)?).failure(&report)?;
        let job = if report.logs.len() > 1 {
            format!(" · {}", listing.short_name(&report.logs[log].name))
        } else {
            String::new()
        };
        let remark = failure.tolerance.map(Tolerance::describe).unwrap_or_default().to_owned() + &job;
        Some(Entry { title: failure.headline.clone(), remark, ..Entry::default() })
    };
    let pick = move |index: usize| {
        let (report, member) = (results.report.get_untracked(), members.read_untracked()[index]);
        let subject =
            Found::Tolerated(member).failure(&report).map(|(_, it)| Subject::Tolerated(it.fingerprint.clone()));
        navigation.go(Place { log: untrack(|| results.id(member.log)), subject, ..Place::default() });
    };
    let current =
        Signal::derive(move || members.read().iter().position(|&it| navigation.found.get() == Found::Tolerated(it)));
    let (count, is_open) = (Memo::new(move |_| members.read().len()), RwSignal::new(false));
    view! {
        <Show when=move || { count.get() > 0 }>
            <details class="tolerated" on:toggle=move |_| is_open.set(true)>
                <summary>
                    {move || format!("{} tolerated", format::number(count.get() as u64))}
                    <span class="muted">"did not fail the job"</span>
                </summary>
                <Show when=move || is_open.get()>
                    <Rows label="Tolerated" count current entry=Callback::new(entry) on_pick=Callback::new(pick) />
                </Show>
            </details>
        </Show>
    }
}
