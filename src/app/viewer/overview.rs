//! The whole log at a glance: the strip of marks beside the scrollbar, and the timeline.

use std::fmt::Write;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use super::layout::line_set::LineSet;
use super::layout::model::{Jump, Model};
use super::layout::rows::Row;
use super::layout::scale::ROW_PIXELS;
use super::layout::timeline::{self, Period};
use super::{Viewer, controls, history, screen};
use crate::app::format;
use crate::app::format::duration;
use crate::protocol::viewer::Times;

/// The strip's height in its own units, each about two pixels.
const SLOTS: u64 = 400;
/// How many slots a click may miss a mark by.
const REACH: u64 = 3;

/// How many rows the strip stands for. Beside a short log, marks line up with their rows.
fn extent(model: &Model, screen: screen::Handle) -> u64 {
    let height = screen.read_value().as_ref().map_or(0.0, |screen| screen.height);
    model.rows.count().max((height / ROW_PIXELS) as u64).max(1)
}

/// The first line that is in `slot` or below it.
fn first_line(model: &Model, extent: u64, slot: u64) -> u64 {
    let index = (slot as f64 * extent as f64 / SLOTS as f64).ceil() as u64;
    if index < model.rows.count() { model.rows.at(index).line() } else { u64::MAX }
}

/// An SVG path with a dash in each slot that holds one of `lines`.
fn dashes(model: &Model, extent: u64, lines: &LineSet, left: u8, width: u8) -> String {
    let mut path = String::new();
    let mut next = lines.nth(0);
    while let Some(line) = next.filter(|&line| line <= model.log.lines) {
        let index = model.rows.index_of(Row::Line(line));
        let slot = (index as f64 * SLOTS as f64 / extent as f64) as u64;
        write!(path, "M{left} {}h{width}", (slot + SLOTS / extent / 2).clamp(1, SLOTS - 1)).ok();
        next = lines
            .at_or_after(first_line(model, extent, slot + 1).max(line.saturating_add(1)))
            .filter(|&next| next > line);
    }
    path
}

#[component]
pub fn Strip(screen: screen::Handle) -> impl IntoView {
    let viewer @ Viewer { model, .. } = expect_context();
    let marks = |class: &'static str, draw: fn(&Model, u64) -> String| {
        view! { <path class=class d=move || model.with(|model| draw(model, extent(model, screen))) /> }
    };
    let layers = [
        marks("matches", |model, extent| dashes(model, extent, &model.matches, 0, 5)),
        marks("faults", |model, extent| dashes(model, extent, &model.log.failures, 5, 7)),
        marks("bookmarks", |model, extent| dashes(model, extent, &model.bookmarked(), 0, 8)),
    ];
    let on_click = move |event: MouseEvent| {
        let Some(strip) = event.current_target() else { return };
        let bounds = strip.unchecked_ref::<Element>().get_bounding_client_rect();
        let slot = ((f64::from(event.client_y()) - bounds.top()) / bounds.height() * SLOTS as f64) as u64;
        history::visit(viewer, &|model| {
            let line = |slot| first_line(model, extent(model, screen), slot);
            let (from, to) = (line(slot.saturating_sub(REACH + SLOTS / extent(model, screen))), line(slot + REACH));
            let near = |lines: &LineSet| lines.at_or_after(from).filter(|&line| line < to);
            match near(&model.log.failures).or(near(&model.bookmarked())).or(near(&model.matches)) {
                Some(line) => model.go(line),
                None => model.jump = Some(Jump::Show(Row::Line(line(slot)))),
            }
        });
    };
    // Keys reach all that it marks.
    view! {
        <svg class="log-strip" viewBox="0 0 12 400" preserveAspectRatio="none" aria-hidden="true" on:click=on_click>{layers}</svg>
    }
}

#[component]
pub fn Timeline() -> impl IntoView {
    let viewer @ Viewer { model, .. } = expect_context();
    let periods = RwSignal::<Vec<Period>>::default();
    let read_log = move || model.with(|model| model.log.id.filter(|_| !model.log.is_loading));
    controls::on_change(read_log, move |&log| {
        let steps = log.map(|_| timeline::of_steps(model.read_untracked().log.steps())).unwrap_or_default();
        if let Some(log) = log.filter(|&log| steps.len() < 2 && viewer.results.has_text(log)) {
            let failure = viewer.results.log(log, |log| log.failures.first().map(|failure| failure.line)).flatten();
            spawn_local(async move {
                let moments = viewer.analyser.ask(Times { log }).await.unwrap_or_default();
                if !model.is_disposed() && untrack(read_log) == Some(log) && moments.len() > 2 {
                    periods.try_set(timeline::of_moments(&moments, failure));
                }
            });
        }
        periods.set(steps);
    });
    move || {
        let total = periods.read().iter().fold(0, |total: u64, period| total.saturating_add(period.ms));
        (total > 0).then(|| view! {
            <div class="timeline" role="group" aria-label="Timeline">
                <div class="timeline-bars">{periods.get().into_iter().map(|period| view! { <Bar period total /> }).collect_view()}</div>
                <span class="viewer-count">{duration(total)}</span>
            </div>
        })
    }
}

#[component]
fn Bar(period: Period, total: u64) -> impl IntoView {
    let (viewer, Period { name, span, ms, failed }): (Viewer, _) = (expect_context(), period);
    let (time, verdict) = (duration(ms), if failed { "Failed: " } else { "" });
    let name = if name.is_empty() {
        format!("Lines {}–{}", format::number(span.first), format::number(span.last))
    } else {
        name
    };
    let label = format!("{verdict}{time} · {name}");
    let go = move |_| {
        history::visit(viewer, &|model| {
            let failure = model.log.failures.at_or_after(span.first).filter(|&line| failed && line <= span.last);
            model.go(failure.unwrap_or(span.first));
        });
    };
    // Tab stops only at the bars that matter; the steps' headings lead to the rest.
    let tab_index = if failed || ms >= total / 10 { "0" } else { "-1" };
    view! {
        <button
            type="button"
            class={if failed { "failed" } else { "" }}
            style:flex-grow=ms.to_string()
            tabindex=tab_index
            title=label.clone()
            aria-label=label.clone()
            on:click=go
        >
            <span>{label.clone()}</span>
        </button>
    }
}
