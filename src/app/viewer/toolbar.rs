//! Search, go to line, the switches, and what can be done with selected lines.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::controls::{self, button, toggle};
use super::layout::model::Model;
use super::layout::scan::{Phase, Purpose};
use super::{filter_bar, history, keys};
use crate::app::ui::{self, Icon};
use crate::app::{App, format};
use crate::limits::TYPING_REST_MS;
use crate::protocol::Problem;
use crate::report::{Pattern, Span};

pub fn bar(app: App) -> AnyView {
    let model = app.viewer.model;
    let (place, place_problem) = (RwSignal::<Pattern>::default(), RwSignal::new(None));
    let go = move |_| {
        let lines = model.read_untracked().log.lines;
        let span = read_span(&place.read_untracked().text).filter(|span| span.first >= 1 && span.first <= lines);
        let advice = format!("Give a line from 1 to {}, or a range such as 10-20.", format::number(lines));
        place_problem.set(span.is_none().then(|| Problem::new("There is no such line", advice)));
        if let Some(span) = span {
            history::visit(app, &|model| model.select_and_go(span));
            place.write().text.clear();
            controls::focus(".log");
        }
    };
    let switch = move |label, hint, key, is_on: fn(&Model) -> bool| {
        toggle(label, hint, Box::new(move || is_on(&model.read())), Box::new(move || _ = keys::act(app, key)))
    };
    let has_text = move || model.read().log.excerpt.is_none();
    let has_folds = move || model.with(|model| model.rows.shown().is_none() && !model.log.steps().is_empty());
    let tools = vec![
        controls::field("go-to-line", "Go to line", place, Box::new(go)),
        filter_bar::switch(app),
        switch("Wrap", "Wrap long lines (w)", "w", |model| model.wrap),
        ui::when(has_text, move || {
            switch("Timestamps", "Show timestamps and other CI prefixes (t)", "t", |model| model.prefixes)
        }),
        ui::when(has_folds, move || switch("Unfold", "Open every step (Shift+Z)", "Z", Model::are_all_open)),
    ];
    let place_problem = move || place_problem.get().filter(|_| !place.read().text.is_empty());
    let problem = move || controls::scan_problem(app, Purpose::Search).or_else(place_problem);
    ui::block("viewer-bar", vec![search(app), ui::block("viewer-tools", tools), controls::problem(problem)])
}

/// `1,200` or `10-20`, with any `L` as in other viewers' addresses.
fn read_span(text: &str) -> Option<Span> {
    let number = |text: &str| text.replace([',', ' ', 'L', ':'], "").parse().ok();
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    Some(Span { first: number(first)?, last: number(last)? })
}

fn search(app: App) -> AnyView {
    let model = app.viewer.model;
    let typed = RwSignal::<Pattern>::default();
    let begin = move || typed.try_get_untracked().map(|typed| model.write().search_for(typed));
    // Dropping the timeout that the last key set cancels it.
    let mut waiting = None;
    ui::effect(move || {
        // The end of a load must not take the user away from a match.
        if !typed.read().text.is_empty() {
            app.loading.stop_following();
        }
        waiting.replace(Timeout::new(TYPING_REST_MS, move || _ = begin()));
    });
    let on_enter = move |backwards: bool| {
        if model.read_untracked().search != *typed.read_untracked() {
            begin();
        } else if !typed.read_untracked().text.is_empty() {
            model.write().next(!backwards);
        }
    };
    let count = move || match_count(&model.read()) + &controls::scan_note(app, Purpose::Search);
    let arrows = move || {
        let arrow = |icon, label, key| ui::icon_button(icon, label, move || _ = keys::act(app, key));
        vec![arrow(Icon::Up, "Previous match", "p"), arrow(Icon::Down, "Next match", "n")].into_any()
    };
    vec![
        controls::pattern_field("search", "Search the log", typed, Box::new(on_enter)),
        ui::when(move || model.read().matches.count() > 0, arrows),
        controls::status(Box::new(count)),
        controls::scan_switch(app, Purpose::Search),
    ]
    .into_any()
}

fn match_count(model: &Model) -> String {
    let lines = format::count(model.matches.count(), "line");
    match model.searching.phase {
        Phase::Off | Phase::Failed(_) => String::new(),
        Phase::Done if model.matches.count() == 0 => "No matches".into(),
        _ if model.matches.contains(model.cursor) => {
            format!("{} of {lines}", format::number(model.matches.before(model.cursor) + 1))
        }
        _ => lines,
    }
}

pub fn selection(app: App) -> AnyView {
    let model = app.viewer.model;
    let bar = move || {
        let name = move || match model.read().selection.unwrap_or_default() {
            Span { first, last } if first == last => format!("Line {}", format::number(first)),
            Span { first, last } => format!("Lines {}–{}", format::number(first), format::number(last)),
        };
        let is_bookmarked =
            move || model.with(|model| model.selection.is_some_and(|span| model.bookmarked().contains(span.first)));
        let choose = move || model.read_untracked().selection.into_iter().for_each(|span| app.choose_cause(span));
        let parts = vec![
            ui::live(move || ui::text("viewer-count", name())),
            ui::icon_button(Icon::Copy, "Copy the lines", move || _ = keys::act(app, "y")),
            toggle(
                "Bookmark",
                "Bookmark the line (b)",
                Box::new(is_bookmarked),
                Box::new(move || _ = keys::act(app, "b")),
            ),
            ui::when(move || model.read().log.excerpt.is_none(), move || button("This is the cause", choose)),
            ui::icon_button(Icon::Close, "Clear the selection", move || {
                _ = keys::act(app, "Escape") && keys::act(app, "l")
            }),
        ];
        ui::block("viewer-bar viewer-selection", parts)
    };
    ui::when(move || model.read().selection.is_some(), bar)
}
