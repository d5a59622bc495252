//! The list beside the detail pane: the failures, the jobs, or what a search of all logs finds.

mod failures;
mod jobs;
mod listing;
mod rows;
mod search;

use leptos::prelude::*;

pub use listing::Listing;

use super::state::{Analyser, Results, Store};
use super::ui::{Badge, Toggle, Tone, aria};
use super::{format, keys, triage};
use crate::report::overview::{Job, Remedy};
use crate::report::{Confidence, Kind};
use crate::workspace::{JobOrder, ListView, Mark, Tab};

const ORDERS: [(JobOrder, &str); 6] = [
    (JobOrder::Remedy, "By next step"),
    (JobOrder::Name, "By name"),
    (JobOrder::Verdict, "By verdict"),
    (JobOrder::Step, "By failed step"),
    (JobOrder::Cause, "By first cause"),
    (JobOrder::Kind, "By kind"),
];

/// Red for what needs a fix, amber for what a retry may cure.
pub fn tone(remedy: Remedy) -> Tone {
    match remedy {
        Remedy::Fix => Tone::Danger,
        Remedy::Retry => Tone::Warn,
        Remedy::Inspect => Tone::Neutral,
        Remedy::Nothing => Tone::Ok,
    }
}

#[component]
pub fn Queue() -> impl IntoView {
    let (results, analyser, listing): (Results, Analyser, Listing) =
        (expect_context(), expect_context(), expect_context());
    keys::on_key("j", move || listing.step(1));
    keys::on_key("k", move || listing.step(-1));
    for (key, mark) in [("d", Mark::Done), ("r", Mark::Retried), ("x", Mark::Noise)] {
        keys::on_key(key, move || listing.toggle_mark(mark));
    }
    let heading = move || {
        let report = results.report.get();
        let failures = format::count(report.groups.len() as u64, "failure");
        match report.logs.len() {
            _ if analyser.busy.get() => format!("{failures} so far"),
            1 => failures,
            logs => format!("{failures} in {}", format::count(logs as u64, "log")),
        }
    };
    let has_jobs = move || results.logs.read().len() > 1;
    let has_rows = move || has_jobs() || results.report.read().groups.len() > 1;
    view! {
        <div class="queue">
            <Show when=move || has_jobs() || !results.report.read().groups.is_empty()>
                <div class="findings-head">
                    <h2>{heading}</h2>
                    <Show when=has_jobs><Tabs /><triage::OverTimeButton /></Show>
                </div>
            </Show>
            <Show when=has_jobs><Totals /></Show>
            <Show when=move || listing.tab.get() != Tab::Search && has_rows()><Filters /></Show>
            <triage::Toolbar />
            <Show when=has_rows>
                {move || match listing.tab.get() {
                    Tab::Failures => view! { <failures::Failures /> }.into_any(),
                    Tab::Jobs => view! { <jobs::Jobs /> }.into_any(),
                    Tab::Search => view! { <search::Search /> }.into_any(),
                }}
            </Show>
            <Show when=move || listing.tab.get() == Tab::Failures><failures::Tolerated /></Show>
        </div>
    }
}

#[component]
fn Tabs() -> impl IntoView {
    let (store, listing): (Store, Listing) = (expect_context(), expect_context());
    let tab = |(tab, label, hint)| {
        view! { <Toggle label hint is_on=Signal::derive(move || listing.tab.get() == tab) on_click=move || store.change_list(|list| list.tab = tab) /> }
    };
    let tabs = [
        (Tab::Failures, "By failure", "A row for each failure"),
        (Tab::Jobs, "By job", "A row for each log"),
        (Tab::Search, "Search all", "Search the text of every open log"),
    ];
    view! { <div class="segments" role="group" aria-label="What the list shows">{tabs.map(tab)}</div> }
}

/// Which jobs to retry and which to fix. A line narrows the list to them.
#[component]
fn Totals() -> impl IntoView {
    let (results, store, listing): (Results, Store, Listing) = (expect_context(), expect_context(), expect_context());
    let line = move |remedy: Remedy| {
        let total = Memo::new(move |_| {
            let report = results.report.get();
            let jobs: Vec<_> =
                report.logs.iter().filter(|log| Job(log).remedy() == remedy).map(|log| &log.name).collect();
            (!jobs.is_empty()).then(|| (remedy.total(jobs.len()), listing.name_jobs(jobs)))
        });
        let is_on = move || listing.view.read().remedy == Some(remedy);
        let narrow = move |_| {
            let is_on = untrack(is_on);
            store.change_list(|list| (list.remedy, list.tab) = ((!is_on).then_some(remedy), Tab::Jobs));
        };
        move || {
            total.get().map(|(text, jobs)| {
                view! {
                    <button type="button" class="total" aria-pressed=move || aria(is_on()) on:click=narrow>
                        <Badge tone=tone(remedy) text /><span class="total-jobs">{jobs}</span>
                    </button>
                }
            })
        }
    };
    view! { <div class="totals" role="group" aria-label="Jobs by next step">{Remedy::ALL.map(line)}</div> }
}

#[component]
fn Filters() -> impl IntoView {
    let (results, store, listing): (Results, Store, Listing) = (expect_context(), expect_context(), expect_context());
    let (view, is_by_job) = (listing.view, move || listing.tab.get() == Tab::Jobs);
    let kinds = Memo::new(move |_| {
        let (report, chosen, is_by_job) = (results.report.get(), view.read().kind, is_by_job());
        let count = |kind| match is_by_job {
            true => report.logs.iter().filter(|log| Job(log).kind() == Some(kind)).count(),
            false => report.groups.iter().filter(|group| group.kind == kind).count(),
        };
        let all = Kind::ALL.into_iter().map(|kind| (kind, count(kind), chosen == Some(kind)));
        all.filter(|&(_, count, is_chosen)| count > 0 || is_chosen).collect::<Vec<_>>()
    });
    let kind = |(kind, count, is_chosen): (Kind, usize, bool)| {
        view! { <option value=kind.name() selected=is_chosen>{format!("{} ({})", kind.name(), format::number(count as u64))}</option> }
    };
    let choose_kind = move |event| {
        let name = event_target_value(&event);
        store.change_list(|list| list.kind = Kind::ALL.into_iter().find(|kind| kind.name() == name));
    };
    let order = move |(order, label): (JobOrder, &'static str)| view! { <option prop:selected=move || view.read().order == order>{label}</option> };
    let choose_order = move |event| {
        let label = event_target_value(&event);
        ORDERS
            .iter()
            .filter(|(_, other)| *other == label)
            .for_each(|&(order, _)| store.change_list(|list| list.order = order));
    };
    let switch = move |label, hint, flag: fn(&mut ListView) -> &mut bool| {
        view! { <Toggle label hint is_on=Signal::derive(move || *flag(&mut view.get())) on_click=move || store.change_list(|list| *flag(list) ^= true) /> }
    };
    let has_guesses = Memo::new(move |_| {
        results.report.read().logs.iter().flat_map(|log| &log.failures).any(|it| it.confidence == Confidence::Guessed)
    });
    view! {
        <div class="filters">
            <input class="field" type="search" placeholder="Filter" aria-label=move || if is_by_job() { "Filter jobs" } else { "Filter failures" }
                prop:value=move || view.read().text.clone()
                on:input=move |event| store.change_list(|list| list.text = event_target_value(&event)) />
            <select class="field" aria-label="Kind of failure" on:change=choose_kind
                prop:value=move || view.read().kind.map_or("", Kind::name)>
                <option value="">"All kinds"</option>
                {move || kinds.get().into_iter().map(kind).collect_view()}
            </select>
            <Show when=is_by_job>
                <select class="field" aria-label="Order of jobs" on:change=choose_order>{ORDERS.map(order)}</select>
            </Show>
            <Show when=move || has_guesses.get() || view.read().hide_guesses>
                {switch("Hide guesses", "Hide what no tool that Faultline knows printed", |list| &mut list.hide_guesses)}
            </Show>
            <Show when=move || !listing.marks.read().is_empty() || view.read().hide_marked>
                {switch("Hide marked", "Hide what is marked done, retried or noise", |list| &mut list.hide_marked)}
            </Show>
        </div>
    }
}
