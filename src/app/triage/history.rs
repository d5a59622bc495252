//! A failure's past, and the dialog in which the user sees, exports, imports, switches off and erases the history.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::parts::{self, Checkbox, Feedback, Field, FileButton, Hits, Outcome, Quoted, Warning};
use super::{ERASED, Triage};
use crate::app::browser::day;
use crate::app::format;
use crate::app::state::{Analyser, Loader, Messages, Navigation, Results};
use crate::app::ui::{Badge, Button, Fold, Tone};
use crate::protocol::triage::{ChangeHistory, ExportHistory, HistoryPage, ListHistory, Recollect};
use crate::report::{self, Evidence, FlakeProof, Group, LogReport, Report, Seen};

#[component]
pub fn OfChosenGroup() -> impl IntoView {
    let (results, navigation, triage): (Results, Navigation, Triage) =
        (expect_context(), expect_context(), expect_context());
    move || {
        let report = results.report.get();
        let group = report.groups.get(navigation.found.get().group()?)?;
        let seen = triage.seen(&group.fingerprint);
        let (proofs, latest) = (seen.flaky.clone(), seen.latest.clone());
        let flaky = match proofs.is_empty() {
            true => unproven(&report, group).map(|why| view! { <p class="muted">{why}</p> }).into_any(),
            false => view! { <div class="triage-section flaky"><h3 class="triage-heading">"Flaky"</h3><Proofs proofs /></div> }.into_any(),
        };
        let past = (seen.before > 0).then(|| {
            view! {
                <div class="triage-section">
                    <h3 class="triage-heading">"History"</h3>
                    <Figures seen />
                    <Fold look="more" summary="Latest logs"><Latest latest /></Fold>
                </div>
            }
        });
        Some((flaky, past))
    }
}

/// Why runs that pass among runs that fail have not made the failure flaky.
fn unproven(report: &Report, group: &Group) -> Option<String> {
    let lacks_commit = |log: &&LogReport| log.facts.iter().all(|fact| fact.name != "commit");
    let passed =
        report.logs.iter().filter(|log| log.verdict.outcome == report::Outcome::Passed).filter(lacks_commit).count();
    (passed > 0 && group.logs.len() > 1 && report.baseline.is_none()).then(|| {
        let logs = format::count(passed as u64, "other log");
        format!("{logs} passed, naming no commit. If job and code were the same, this is flaky.")
    })
}

#[component]
pub fn StorageNotice() -> impl IntoView {
    let triage: Triage = expect_context();
    move || triage.past.read().storage_problem.clone().map(|text| view! { <Warning text /> })
}

#[component]
fn Proofs(proofs: Vec<FlakeProof>) -> impl IntoView {
    proofs.into_iter().map(|FlakeProof { sentence, lines }| view! { <p>{sentence}</p><Quoted lines /> }).collect_view()
}

#[component]
fn Figures(seen: Seen) -> impl IntoView {
    let span = format!(
        "In {}. First seen {}, last seen {}.",
        format::count(seen.total, "log"),
        day(seen.first),
        day(seen.last)
    );
    let (hits, start) = (seen.hits, day(seen.chart_start));
    view! {
        <div class="history-figures">
            <div class="history-counts"><Hits hits /><p class="muted">{span}</p></div>
            <div class="history-chart"><Chart seen /><div class="chart-axis muted"><span>{start}</span><span>"today"</span></div></div>
        </div>
    }
}

#[component]
fn Latest(latest: Vec<(i64, String)>) -> impl IntoView {
    latest.into_iter().map(|(time, name)| view! { <p>{format!("{} · {name}", day(time))}</p> }).collect_view()
}

#[component]
fn Chart(seen: Seen) -> impl IntoView {
    let highest = seen.chart.iter().max().map_or(1, |hits| *hits.max(&1));
    let mut bars = String::new();
    for (period, hits) in seen.chart.iter().enumerate().filter(|(_, hits)| **hits > 0) {
        bars += &format!("M{} 24h4v-{}h-4z", period * 5, (hits * 24 / highest).max(3));
    }
    let label = format!("Hits since {}, at most {highest} in a period", day(seen.chart_start));
    view! { <svg class="chart" viewBox="0 0 149 24" role="img" aria-label=label><path d=bars /></svg> }
}

#[component]
pub fn HistoryDialog() -> impl IntoView {
    let (triage, analyser): (Triage, Analyser) = (expect_context(), expect_context());
    let (messages, loader): (Messages, Loader) = (expect_context(), expect_context());
    let (feedback, sought, erasing) = (Feedback::new(), RwSignal::new(String::new()), RwSignal::new(false));
    let page = RwSignal::new(None::<HistoryPage>);
    Effect::new(move || {
        triage.revision.track();
        analyser.quietly(ListHistory(sought.get()), move |answer| _ = page.try_set(Some(answer)));
    });
    // With no log loaded, nothing else has asked whether storage works.
    analyser.quietly(Recollect, move |past| triage.past.set(past.into()));

    let change =
        move |change: ChangeHistory, files: &[JsValue]| feedback.follow("Working…", analyser.ask_with(change, files));
    let is_on = Memo::new(move |_| page.read().as_ref().map(|page| page.on));
    let switch = move |checked| {
        let on_change = Callback::new(move |on| change(ChangeHistory::Switch(on), &[]));
        view! { <Checkbox label="Remember failures in this browser" checked on_change /> }
    };
    let erase = move || {
        erasing.set(false);
        loader.forget_corrections();
        triage.announce(ERASED);
        change(ChangeHistory::Erase, &[]);
    };
    let export =
        move || messages.then(analyser.ask(ExportHistory), |json| parts::download("faultline-history.json", &json));
    let rows = |HistoryPage { summary, rows, .. }| {
        let rows = rows.into_iter().map(|(seen, lines)| view! { <Remembered seen lines /> }).collect_view();
        view! { <h3 class="triage-heading">{summary}</h3><div class="triage-list">{rows}</div> }
    };
    view! {
        <div class="triage-dialog">
            <p class="muted">"Each failure’s evidence is kept, with secrets masked, and never a whole log. It stays in this browser."</p>
            <div class="triage-tools">
                {move || is_on.get().map(switch)}
                <div class="spacer" />
                <Button label="Export" on_click=export />
                <FileButton label="Import…" on_file=move |file| change(ChangeHistory::Import, &[file]) />
                <Button label="Erase…" on_click=move || erasing.set(true) />
            </div>
            <Show when=move || erasing.get()>
                <div class="notice warn">
                    <p class="notice-text">"Erase every remembered failure, merge and split? This cannot be undone."</p>
                    <Button label="Erase all" on_click=erase />
                    <Button label="Keep" on_click=move || erasing.set(false) />
                </div>
            </Show>
            <Outcome feedback />
            <StorageNotice />
            <Field label="Find by headline, test or fingerprint" value=sought />
            {move || page.get().map(rows)}
        </div>
    }
}

#[component]
fn Remembered(seen: Seen, lines: Vec<Evidence>) -> impl IntoView {
    let remark = format!("{} · last {}", format::count(seen.total, "log"), day(seen.last));
    let Seen { headline, fingerprint, flaky: proofs, latest, .. } = seen.clone();
    let (is_flaky, charted) = (!proofs.is_empty(), seen.clone());
    view! {
        <details class="remembered">
            <summary>
                <div class="near-text"><p class="near-headline">{headline}</p><span class="muted">{remark}</span></div>
                {is_flaky.then(|| view! { <Badge tone=Tone::Warn text="flaky" /> })}
                <Chart seen=charted />
            </summary>
            <div class="triage-section">
                <Quoted lines /><Proofs proofs /><Figures seen /><Latest latest /><p class="mono muted">{fingerprint}</p>
            </div>
        </details>
    }
}
