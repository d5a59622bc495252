//! The ranked list of failure groups, beside the log.

mod card;
mod evidence;
mod explanation;
mod filter;
mod nothing_found;
mod occurrences;
mod tolerated;

use leptos::prelude::*;

use self::filter::Filter;
use super::ui::{self, Tone};
use super::{App, browser, format, keys, share, triage};
use crate::limits::{LIST_PAGE, LIST_WHILE_LOADING};
use crate::report::{Confidence, Failure, Kind};

const OPEN_HEAD: &str = ".failure.open > .failure-head";

pub fn panel(app: App) -> AnyView {
    let has_groups = move || !app.report.read().groups.is_empty();
    vec![
        ui::when(has_groups, move || list(app)),
        ui::when(
            move || !has_groups(),
            move || vec![triage::toolbar(app), ui::live(move || nothing_found::view(app))].into_any(),
        ),
        tolerated::list(app),
    ]
    .into_any()
}

fn list(app: App) -> AnyView {
    let filter = Filter::new();
    let matching = ui::memo(move || filter.apply(&app.report.get()));
    let chosen = ui::memo(move || app.chosen_group());
    let limit = RwSignal::new(if app.busy.get_untracked() { LIST_WHILE_LOADING } else { LIST_PAGE });
    ui::effect(move || {
        if !app.busy.get() && limit.get_untracked() < LIST_PAGE {
            limit.set(LIST_PAGE);
        }
    });
    keys::on_key("j", move || step(app, &matching.get_untracked(), 1));
    keys::on_key("k", move || step(app, &matching.get_untracked(), -1));

    // Only a page of rows is drawn, and the open one wherever it ranks.
    let rows = move || {
        let (report, limit, chosen) = (app.report.get(), limit.get(), chosen.get());
        let matching = matching.read();
        let drawn = matching.iter().enumerate().filter(|&(place, &group)| place < limit || Some(group) == chosen);
        drawn.filter_map(|(_, &group)| Some((group, report.groups.get(group)?.fingerprint.clone()))).collect::<Vec<_>>()
    };
    let foot = ui::live(move || match matching.read().len() {
        0 => {
            let clear = ui::styled_button("link", None, "Clear the filter", move || filter.clear());
            ui::block("list-foot", vec![ui::text("muted", "The filter hides every failure."), clear])
        }
        count if count > limit.get() => {
            let more = ui::button("Show more", move || *limit.write() += LIST_PAGE);
            let shown = format!("{} of {}", format::number(limit.get() as u64), format::number(count as u64));
            ui::block("list-foot", vec![more, ui::text("muted", shown)])
        }
        _ => ui::nothing(),
    });
    ui::effect(move || {
        app.chosen.track();
        request_animation_frame(|| _ = browser::find(OPEN_HEAD).map(|head| browser::scroll_into_view(&head)));
    });
    view! {
        <div class="findings-head"><h2>{ui::live(move || heading(app).into_any())}</h2>{filter.controls(app)}</div>
        {triage::toolbar(app)}
        <ol class="failures">
            <For each=ui::tidy(rows) key=Clone::clone children=move |(group, fingerprint)| row(app, group, fingerprint, chosen) />
        </ol>
        {foot}
    }
    .into_any()
}

fn heading(app: App) -> String {
    let report = app.report.get();
    let failures = format::count(report.groups.len() as u64, "failure");
    match report.logs.len() {
        _ if app.busy.get() => format!("{failures} so far"),
        1 => failures,
        logs => format!("{failures} in {}", format::count(logs as u64, "log")),
    }
}

/// Opens the next or the previous of the groups that the filter lets through.
fn step(app: App, matching: &[usize], by: isize) {
    let chosen = untrack(|| app.chosen_group());
    let place = matching.iter().position(|&group| Some(group) == chosen);
    let report = app.report.get_untracked();
    if let Some(group) = matching
        .get(place.map_or(0, |place| place.saturating_add_signed(by)))
        .and_then(|&group| report.groups.get(group))
    {
        app.choose(&group.fingerprint);
        // A screen reader then reads it out. In the log, the focus stays for the keys that work there.
        if browser::find(".log-side:focus-within").is_none() {
            ui::focus_when_drawn(OPEN_HEAD);
        }
    }
}

fn row(app: App, index: usize, fingerprint: String, chosen: Memo<Option<usize>>) -> AnyView {
    // Most rows are the same in the next report of a load.
    let heading = ui::memo(move || {
        let report = app.report.get();
        let group = report.groups.get(index)?;
        let (_, first) = group.failures(&report.logs).next()?;
        let tests =
            group.failures(&report.logs).map(|(_, it)| it.tests.len().saturating_sub(it.test_aliases().count())).max();
        let mut counts = vec![format::count(group.occurrences, "occurrence")];
        counts.extend(tests.filter(|tests| *tests > 1).map(|tests| format::count(tests as u64, "test")));
        let (hit, all) = (group.logs.len() as u64, report.logs.len() as u64);
        let share = if hit < all { format::number(hit) + " of " } else { String::new() };
        counts.extend((all > 1).then(|| share + &format::count(all, "log")));
        Some((group.headline.clone(), first.kind, first.confidence, counts.join(" · ")))
    });
    let title = ui::live(move || {
        heading
            .get()
            .map_or_else(ui::nothing, |(text, kind, confidence, counts)| title(&text, kind, confidence, counts))
    });
    let body = move || {
        let failure = ui::memo(move || {
            let report = app.report.get();
            app.representative(&report, report.groups.get(index)?).map(|(log, failure)| (log, failure.clone()))
        });
        let part = |draw: fn(App, _, &Failure) -> AnyView| {
            ui::live(move || {
                failure.get().map_or_else(ui::nothing, |(log, failure)| untrack(|| draw(app, log, &failure)))
            })
        };
        vec![
            part(card::facts),
            ui::live(move || occurrences::of_group(app, index)),
            part(explanation::folds),
            triage::details(app, index),
            ui::block("failure-actions", vec![share::failure_actions(app)]),
        ]
    };
    let labels = ui::block("failure-labels", vec![triage::labels(app, index)]);
    item(
        title,
        labels,
        Signal::derive(move || chosen.get() == Some(index)),
        Box::new(move || app.choose(&fingerprint)),
        Box::new(body),
    )
}

/// A row of a list of failures, which opens into a card.
fn item(
    title: AnyView,
    labels: AnyView,
    open: Signal<bool>,
    on_click: Box<dyn Fn()>,
    body: Box<dyn Fn() -> Vec<AnyView> + Send>,
) -> AnyView {
    let either = |opened: &'static str, closed| ui::tidy(move || if open.get() { opened } else { closed });
    view! {
        <li class=either("failure open", "failure")>
            <button type="button" class="failure-head" aria-expanded=either("true", "false") on:click=move |_| on_click()>
                {title}
            </button>
            {labels}
            {ui::when(move || open.get(), move || ui::block("failure-body", body()))}
        </li>
    }
    .into_any()
}

fn title(headline: &str, kind: Kind, confidence: Confidence, remark: String) -> AnyView {
    let doubt = match confidence {
        Confidence::Parsed => ui::nothing(),
        Confidence::Inferred => ui::badge(Tone::Warn, "inferred"),
        Confidence::Guessed => ui::badge(Tone::Warn, "guessed"),
        Confidence::Chosen => ui::badge(Tone::Accent, "chosen by hand"),
    };
    let meta = vec![ui::badge(tone(kind), kind.name()), doubt, ui::text("muted", remark)];
    vec![ui::text("headline", headline), view! { <span class="failure-meta">{meta}</span> }.into_any()].into_any()
}

/// Red for what needs a fix, amber for what a retry may cure.
fn tone(kind: Kind) -> Tone {
    match kind {
        Kind::Crash | Kind::Assertion | Kind::Exception | Kind::Test | Kind::Build | Kind::Lint => Tone::Danger,
        Kind::Dependency | Kind::Infrastructure | Kind::Timeout => Tone::Warn,
        Kind::Unknown => Tone::Neutral,
    }
}
