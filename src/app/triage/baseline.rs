//! Marking logs as the run to compare with, and what the comparison shows.

use leptos::prelude::*;

use crate::app::state::{Navigation, Results, Store};
use crate::app::ui::{Button, Fold};
use crate::limits::TRIAGE_ROWS;
use crate::protocol::LogId;
use crate::report::Outcome;
use crate::workspace::{Action, Place};

/// The baseline of a run with many jobs has many logs.
fn set(store: Store, navigation: Navigation, log: LogId, is_baseline: bool) {
    store.apply(Action::SetBaseline(log, is_baseline));
    // On to the first of the logs that are compared with it.
    let other = store.peek(|workspace| {
        let mut logs = workspace.inputs.iter().flat_map(|input| input.logs.difference(&input.closed));
        logs.find(|log| !workspace.baseline.contains(log)).copied()
    });
    if is_baseline && other.is_some() {
        navigation.go(Place { log: other, ..Place::default() });
    }
}

/// In the bar above the viewer.
#[component]
pub fn BaselineSwitch() -> impl IntoView {
    let (results, store, navigation): (Results, Store, Navigation) =
        (expect_context(), expect_context(), expect_context());
    let offer = Memo::new(move |_| {
        let log = navigation.shown.get().filter(|&log| results.has_text(log) && !results.is_loading(log))?;
        let is_baseline = store.read(|workspace| workspace.baseline.contains(&log));
        (is_baseline || results.logs.read().len() > 1 || results.log(log, |log| log.failures.is_empty())?)
            .then_some((log, is_baseline))
    });
    move || {
        offer.get().map(|(log, is_baseline)| {
            let label = if is_baseline { "Stop using as baseline" } else { "Use as baseline" };
            view! { <Button look="button small quiet" label on_click=move || set(store, navigation, log, !is_baseline) /> }
        })
    }
}

/// Offers the one log that passed, among logs that failed.
#[component]
pub fn Offer() -> impl IntoView {
    let (results, store, navigation): (Results, Store, Navigation) =
        (expect_context(), expect_context(), expect_context());
    let offer = Memo::new(move |_| {
        let report = results.report.get();
        let mut passed = report.logs.iter().enumerate().filter(|(_, log)| log.verdict.outcome == Outcome::Passed);
        let is_useful = report.baseline.is_none() && !report.groups.is_empty();
        let (index, log) = passed.next().filter(|_| passed.next().is_none() && is_useful)?;
        Some((
            results.id(index).filter(|&id| results.has_text(id))?,
            format!("Compare with {}, which passed", log.name),
        ))
    });
    move || {
        offer.get().map(|(log, label)| view! { <Button label on_click=move || set(store, navigation, log, true) /> })
    }
}

#[component]
pub fn Summary() -> impl IntoView {
    let results: Results = expect_context();
    move || {
        let report = results.report.get();
        let baseline = report.baseline.as_ref()?;
        let text = match report.logs.iter().all(|log| baseline.logs.contains(&log.name)) {
            true => "This is the baseline. Paste or drop the log to compare with it.".to_owned(),
            false => baseline.describe(&report),
        };
        let gone = baseline
            .gone
            .iter()
            .take(TRIAGE_ROWS)
            .map(|gone| view! { <p class="near-headline">{gone.headline.clone()}</p> });
        let gone = gone.collect_view();
        let gone = (!gone.is_empty())
            .then(|| view! { <Fold look="more" summary="Gone: failed only in the baseline">{gone}</Fold> });
        Some(view! { <div class="baseline-summary"><p>{text}</p>{gone}</div> })
    }
}
