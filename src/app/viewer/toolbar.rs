//! Search, go to line, the switches, and what can be done with selected lines.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::controls::{self, PatternField, QUIET, ScanProblem, ScanSwitch, TextField};
use super::filter_bar::FilterSwitches;
use super::layout::model::Model;
use super::layout::scan::{Phase, Purpose};
use super::{Viewer, history, keys, row, screen};
use crate::app::format;
use crate::app::triage::{Taught, Triage};
use crate::app::ui::{Button, Glyph, IconButton, Toggle};
use crate::limits::TYPING_REST_MS;
use crate::protocol::Problem;
use crate::protocol::team::Sample;
use crate::protocol::triage::CheckCause;
use crate::report::{Pattern, Span};
use crate::workspace::Action;

#[component]
pub fn Toolbar() -> impl IntoView {
    let viewer @ Viewer { model, .. } = expect_context();
    let (place, place_problem) = (RwSignal::<Pattern>::default(), RwSignal::new(None));
    let go = move |_| {
        let lines = model.read_untracked().log.lines;
        let span = read_span(&place.read_untracked().text).filter(|span| span.first >= 1 && span.first <= lines);
        let advice = format!("Give a line from 1 to {}, or a range such as 10-20.", format::number(lines));
        place_problem.set(span.is_none().then(|| Problem::new("There is no such line", advice)));
        if let Some(span) = span {
            history::visit(viewer, &|model| model.select_and_go(span));
            place.write().text.clear();
            controls::focus(".log");
        }
    };
    let switch = move |label, hint, key: &'static str, is_on: fn(&Model) -> bool| {
        view! { <Toggle label hint is_on=Signal::derive(move || is_on(&model.read())) on_click=move || _ = keys::act(viewer, key) /> }
    };
    let has_folds = move || model.with(|model| model.rows.shown().is_none() && !model.log.steps().is_empty());
    let problem = Signal::derive(move || {
        let of_place = place_problem.get().filter(|_| !place.read().text.is_empty());
        controls::scan_problem(&model.read(), Purpose::Search).or(of_place)
    });
    view! {
        <div class="viewer-bar">
            <Search />
            <div class="viewer-tools">
                <TextField id="go-to-line" label="Go to line" value=place on_enter=Callback::new(go) />
                <FilterSwitches />
                {switch("Wrap", "Wrap long lines (w)", "w", |model| model.wrap)}
                <Show when=move || model.read().log.excerpt.is_none()>
                    {switch("Timestamps", "Show timestamps and other CI prefixes (t)", "t", |model| model.prefixes)}
                </Show>
                <Show when=has_folds>{switch("Unfold", "Open every step (Shift+Z)", "Z", Model::are_all_open)}</Show>
            </div>
            <ScanProblem problem />
        </div>
    }
}

/// `1,200` or `10-20`, with any `L` as in other viewers' addresses.
fn read_span(text: &str) -> Option<Span> {
    let number = |text: &str| text.replace([',', ' ', 'L', ':'], "").parse().ok();
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    Some(Span { first: number(first)?, last: number(last)? })
}

#[component]
fn Search() -> impl IntoView {
    let viewer @ Viewer { model, typed, .. } = expect_context();
    let begin = move || typed.try_get_untracked().map(|typed| model.write().search_for(typed));
    // Dropping the timeout that the last key set cancels it.
    Effect::new(move |_: Option<Timeout>| {
        // The end of a load must not take the user away from a match.
        if !typed.read().text.is_empty() {
            viewer.navigation.stop_following();
        }
        Timeout::new(TYPING_REST_MS, move || _ = begin())
    });
    let on_enter = move |backwards: bool| {
        if model.read_untracked().search != *typed.read_untracked() {
            begin();
        } else if !typed.read_untracked().text.is_empty() {
            model.write().next(!backwards);
        }
    };
    view! {
        <PatternField id="search" label="Search the log" value=typed on_enter=Callback::new(on_enter) />
        <Show when=move || { model.read().matches.count() > 0 }>
            <IconButton glyph=Glyph::Up label="Previous match" repeats=true on_click=move || _ = keys::act(viewer, "p") />
            <IconButton glyph=Glyph::Down label="Next match" repeats=true on_click=move || _ = keys::act(viewer, "n") />
        </Show>
        <span class="viewer-count" role="status">{move || model.with(|model| match_count(model) + &controls::scan_note(model, Purpose::Search))}</span>
        <ScanSwitch purpose=Purpose::Search />
    }
}

fn match_count(model: &Model) -> String {
    let lines = format::count(model.matches.count(), "line");
    let hidden = match model.hidden_matches() {
        0 => String::new(),
        hidden => format!(" · {} hidden by the filter", format::number(hidden)),
    };
    let count = match model.searching.phase {
        Phase::Off | Phase::Failed(_) => return String::new(),
        Phase::Done if model.matches.count() == 0 => "No matches".into(),
        _ if model.matches.contains(model.cursor) => {
            format!("{} of {lines}", format::number(model.matches.before(model.cursor) + 1))
        }
        _ => lines,
    };
    count + &hidden
}

/// For lines that were selected by their numbers, or whose text was dragged over.
#[component]
pub fn SelectionBar(screen: screen::Handle) -> impl IntoView {
    let viewer @ Viewer { model, store, analyser, messages, .. } = expect_context();
    let dragged = RwSignal::new(None);
    StoredValue::new_local(EventListener::new(&document(), "selectionchange", move |_| {
        dragged.set(screen::dragged_lines(screen).map(|(span, _)| span));
    }));
    let span = Memo::new(move |_| dragged.get().or(model.read().selection));
    let name = move || match span.get().unwrap_or_default() {
        Span { first, last } if first == last => format!("Line {}", format::number(first)),
        Span { first, last } => format!("Lines {}–{}", format::number(first), format::number(last)),
    };
    let is_bookmarked =
        Signal::derive(move || span.get().is_some_and(|span| model.read().bookmarked().contains(span.first)));
    let with_span =
        move |act: fn(Viewer, Span)| move || span.get_untracked().into_iter().for_each(|span| act(viewer, span));
    let clear = move || {
        window().get_selection().ok().flatten().map(|text| text.remove_all_ranges());
        model.write().selection = None;
    };
    let choose = move || {
        let Some((log, span)) = model.read_untracked().log.id.zip(span.get_untracked()) else { return };
        messages.then(analyser.ask(CheckCause(log, span)), move |()| {
            clear();
            store.apply(Action::ChooseCause(log, span));
        });
    };
    let triage: Triage = expect_context();
    let teach = move || {
        let Some((log, span)) = model.read_untracked().log.id.zip(span.get_untracked()) else { return };
        let dragged = row::text_selection().map(|text| text.to_string().into()).unwrap_or_default();
        triage.teach(Taught { saved: None, sample: Some(Sample { log, span, dragged }) });
    };
    let dismiss = move || {
        clear();
        controls::focus(".log");
    };
    view! {
        <Show when=move || span.get().is_some()>
            // A press would otherwise end the selection of text before the click came.
            <div class="viewer-bar viewer-selection" on:mousedown=|press| press.prevent_default()>
                <span class="viewer-count">{name}</span>
                <IconButton glyph=Glyph::Copy label="Copy the lines" on_click=with_span(super::clipboard::copy) />
                <Toggle label="Bookmark" hint="Bookmark the line (b)" is_on=is_bookmarked
                    on_click=with_span(|viewer, span| viewer.toggle_bookmark(span.first)) />
                <Show when=move || model.read().log.excerpt.is_none()>
                    <Button look=QUIET label="This is the cause" on_click=choose />
                    <Button look=QUIET label="Teach…" on_click=teach />
                </Show>
                <IconButton glyph=Glyph::Close label="Clear the selection" on_click=dismiss />
            </div>
        </Show>
    }
}
