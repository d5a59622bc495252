//! Each failure over the runs that the open logs come from.

use leptos::prelude::*;

use super::Triage;
use crate::app::notices::Toast;
use crate::app::share::CopyTrends;
use crate::app::state::{Analyser, Navigation, Results};
use crate::app::ui::{Badge, Button, Tone};
use crate::protocol::triage::FollowOverTime;
use crate::report::{Direction, Trend, Trends};

const CHART_HEIGHT: u8 = 32;

#[component]
pub fn OverTimeButton() -> impl IntoView {
    let triage: Triage = expect_context();
    view! { <Button look="button small quiet" label="Over time…" on_click=move || triage.trends_open.set(true) /> }
}

#[component]
pub fn OverTime() -> impl IntoView {
    let (analyser, results): (Analyser, Results) = (expect_context(), expect_context());
    let trends = RwSignal::new(None::<Trends>);
    Effect::new(move || {
        results.report.track();
        analyser.quietly(FollowOverTime, move |answer| _ = trends.try_set(Some(answer)));
    });
    let all = |trends: Trends| {
        let more = (trends.left_out > 0).then(|| format!(" The {} cheapest are left out.", trends.left_out));
        view! {
            <div class="list-head">
                <p class="near-text muted">{trends.summary()}". The costliest come first."{more}</p>
                <CopyTrends />
            </div>
            <ol class="triage-list trends">{trends.failures.iter().map(|trend| row(&trends, trend)).collect_view()}</ol>
        }
    };
    view! { <div class="triage-dialog over-time">{move || trends.get().map(all)}<Toast /></div> }
}

fn row(trends: &Trends, trend: &Trend) -> impl IntoView + use<> {
    let (triage, results, navigation): (Triage, Results, Navigation) =
        (expect_context(), expect_context(), expect_context());
    let fingerprint = trend.fingerprint.clone();
    let show = move || {
        triage.trends_open.set(false);
        let index = results.report.read_untracked().groups.iter().position(|group| group.fingerprint == fingerprint);
        index.into_iter().for_each(|index| navigation.choose(index));
    };
    let tone = match trend.direction {
        Direction::Rising => Tone::Danger,
        Direction::Falling => Tone::Ok,
        Direction::Steady | Direction::Unclear => Tone::Neutral,
    };
    let fact = |(label, text): (&'static str, String)| view! { <dt>{label}</dt><dd>{text}</dd> };
    let (label, text) = (trend.headline.clone(), trend.direction.name());
    view! {
        <li class="trend">
            <div class="near-text">
                <Button look="link near-headline" label on_click=show />
                <p><Badge tone text />" "<span class="muted">{format!("{} · {}", trends.frequency(trend), trend.cost())}</span></p>
                <dl class="facts">{trends.history(trend).into_iter().map(fact).collect_view()}</dl>
            </div>
            {chart(trends, trend)}
        </li>
    }
}

/// A bar for each run, or for each few runs, as high as the share of them that has the failure.
fn chart(trends: &Trends, trend: &Trend) -> impl IntoView + use<> {
    let bars = |height: fn(u8) -> u32| -> String {
        let bar = |(at, share): (usize, &u8)| format!("M{} {CHART_HEIGHT}h8v-{}h-8z", at * 10 + 1, height(*share));
        trend.chart.iter().enumerate().map(bar).collect()
    };
    let hits = bars(|share| (u32::from(share) * u32::from(CHART_HEIGHT)).div_ceil(100));
    let ends =
        [trends.runs.first(), trends.runs.last()].map(|run| run.map(|run| run.day.clone().unwrap_or(run.name.clone())));
    view! {
        <div class="trend-chart">
            <svg viewBox=format!("0 0 {} {CHART_HEIGHT}", trend.chart.len() * 10) preserveAspectRatio="none" role="img"
                aria-label=format!("It is {}, and {}", trends.frequency(trend), trend.direction.name())>
                <path class="runs" d=bars(|_| CHART_HEIGHT.into()) /><path d=hits />
            </svg>
            <div class="chart-axis muted">{ends.map(|end| view! { <span>{end}</span> })}</div>
        </div>
    }
}
