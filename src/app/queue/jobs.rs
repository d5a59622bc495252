//! A row for each log: whether to retry or fix it, its verdict, its failed step and its first cause.

use leptos::prelude::*;

use super::failures::AllHidden;
use super::rows::{Entry, Rows};
use super::{Listing, tone};
use crate::app::detail::doubt;
use crate::app::format;
use crate::app::state::{Navigation, Results, Store};
use crate::app::ui::Tone;
use crate::report::overview::Job;

#[component]
pub fn Jobs() -> impl IntoView {
    let (results, navigation, listing): (Results, Navigation, Listing) =
        (expect_context(), expect_context(), expect_context());
    let baseline = expect_context::<Store>().select(|workspace| workspace.baseline.clone());
    let entry = move |index: usize| {
        let (report, log) = (results.report.get(), *listing.jobs.read().get(index)?);
        let job = Job(report.logs.get(log)?);
        let (cause, remedy) = (job.first_cause(), job.remedy());
        let mark = cause.and_then(|cause| listing.marks.read().get(&cause.fingerprint).copied());
        let mut labels =
            Vec::from_iter(baseline.read().contains(&results.id(log)?).then(|| (Tone::Accent, "baseline".into())));
        labels.extend(job.kind().map(|kind| (Tone::Neutral, kind.name().into())));
        labels.extend(cause.and_then(|cause| doubt(cause.confidence)));
        let ending = match (job.verdict(), job.failed_step()) {
            (_, Some(step)) => format!("failed in {step}"),
            ("unknown", None) => "no verdict".to_owned(),
            (verdict, None) => verdict.to_owned(),
        };
        let more = match job.0.failures.len() {
            0 | 1 => String::new(),
            all => format!("{} · ", format::count(all as u64, "failure")),
        };
        Some(Entry {
            lead: Some(mark.map_or((tone(remedy), remedy.name().into()), |mark| (Tone::Accent, mark.name().into()))),
            title: listing.short_name(&job.0.name).to_owned(),
            aside: more + &ending,
            labels,
            remark: cause.map_or("No failure found", |cause| &cause.headline).to_owned(),
            is_faded: mark.is_some(),
            ..Entry::default()
        })
    };
    let pick = move |index: usize| {
        untrack(|| results.id(*listing.jobs.read().get(index)?)).into_iter().for_each(|log| navigation.show_log(log));
    };
    let count = Memo::new(move |_| listing.jobs.read().len());
    view! {
        <Show when=move || count.get() == 0><AllHidden what="job" /></Show>
        <div class="jobs">
            <Rows label="Jobs" count current=Signal::derive(move || listing.current_job())
                entry=Callback::new(entry) on_pick=Callback::new(pick) />
        </div>
    }
}
