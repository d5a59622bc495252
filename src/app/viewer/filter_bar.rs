//! Adding and removing filters.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::controls::{self, button, toggle};
use super::layout::model::Model;
use super::layout::scan::Purpose;
use crate::app::ui::{self, Icon};
use crate::app::{App, browser, format};
use crate::limits::CONTEXT_LINES;
use crate::protocol::viewer::{Scan, Source};
use crate::report::{Filter, Pattern};

/// The bar stays while anything is hidden.
fn is_shown(app: App) -> bool {
    app.viewer.shows_filters.get() || !app.viewer.model.read().filters.is_empty() || app.viewer.model.read().only_new
}

pub fn open(app: App) {
    app.viewer.shows_filters.set(true);
    // The field is there at once, for the keys that follow, but the effect that shows it runs later.
    if let Some(bar) = browser::find("#filters") {
        bar.set_hidden(false);
    }
    controls::focus("#filter");
}

/// The toolbar's buttons.
pub fn switch(app: App) -> AnyView {
    let model = app.viewer.model;
    let flip = move || {
        if app.viewer.shows_filters.get_untracked() && !model.read_untracked().is_filtered() {
            app.viewer.shows_filters.set(false);
        } else {
            open(app);
        }
    };
    let can_compare = move || app.report.read().baseline.is_some() && model.read().log.excerpt.is_none();
    let only_new = move || {
        let flip = move || app.viewer.show_only_new(!untrack(|| model.read().only_new));
        toggle(
            "Only new lines",
            "Hide the lines that the baseline has too",
            Box::new(move || model.read().only_new),
            Box::new(flip),
        )
    };
    let filter = toggle("Filter", "Show or hide lines that match (f)", Box::new(move || is_shown(app)), Box::new(flip));
    vec![filter, ui::when(can_compare, only_new)].into_any()
}

fn change(app: App, change: &dyn Fn(&mut Model)) {
    let mut model = app.viewer.model.write();
    change(&mut model);
    model.refilter();
}

/// `filters` with `added`, in place of any that has its pattern.
fn with(filters: &[Filter], added: &Filter) -> Vec<Filter> {
    filters.iter().filter(|other| other.pattern != added.pattern).chain([added]).cloned().collect()
}

pub fn bar(app: App) -> AnyView {
    let model = app.viewer.model;
    let (typed, problem) = (RwSignal::<Pattern>::default(), RwSignal::new(None));
    let add = move |exclude| {
        let filter = Filter { pattern: typed.get_untracked(), exclude };
        if filter.pattern.text.is_empty() {
            return controls::focus("#filter");
        }
        let filters = with(&model.read_untracked().filters, &filter);
        // A scan of nothing tells whether the filters are sound, before they hide anything.
        let source = Source::Excerpt(Vec::new());
        let check = app.ask(Scan { source, from: 1, filters, only_new: false, prefixes: false });
        spawn_local(async move {
            let found = check.await.err();
            if found.is_none() {
                // The user may have typed, or added, another since.
                if typed.try_get_untracked().as_ref() == Some(&filter.pattern) {
                    typed.write().text.clear();
                }
                change(app, &|model| model.filters = with(&model.filters, &filter));
            }
            problem.try_set(found);
        });
    };
    let count = move || {
        let note = controls::scan_note(app, Purpose::Filter);
        let model = model.read();
        let (passed, lines) = (format::number(model.passed.count()), format::count(model.log.held_lines(), "line"));
        if model.is_filtered() { format!("{passed} of {lines}{note}") } else { String::new() }
    };
    let problem = move || problem.get().filter(|_| !typed.read().text.is_empty());
    let parts = vec![
        controls::pattern_field("filter", "Filter lines", typed, Box::new(add)),
        ui::styled_button("button small", None, "Include", move || add(false)),
        ui::styled_button("button small", None, "Exclude", move || add(true)),
        context(app),
        chips(app),
        controls::status(Box::new(count)),
        controls::scan_switch(app, Purpose::Filter),
        ui::when(
            move || model.read().filters.len() > 1,
            move || button("Remove all", move || change(app, &|model| model.filters.clear())),
        ),
        controls::problem(move || problem().or_else(|| controls::scan_problem(app, Purpose::Filter))),
    ];
    view! { <div id="filters" class="viewer-bar" hidden=ui::tidy(move || !is_shown(app))>{parts}</div> }.into_any()
}

fn context(app: App) -> AnyView {
    let lines = move || app.viewer.model.read().context.to_string();
    let on_input = move |event| {
        let lines = event_target_value(&event).parse().unwrap_or(0);
        change(app, &|model| model.context = lines);
    };
    view! {
        <label class="viewer-context">
            "Context"
            <input type="number" min="0" max=CONTEXT_LINES.to_string() prop:value=ui::tidy(lines) on:input=on_input />
        </label>
    }
    .into_any()
}

fn chips(app: App) -> AnyView {
    let chip = move |filter: Filter| {
        let Pattern { text, regex, .. } = &filter.pattern;
        let (class, verb) = if filter.exclude { ("viewer-chip exclude", "without") } else { ("viewer-chip", "with") };
        let shown = if *regex { format!("/{text}/") } else { text.clone() };
        let label = format!("Remove the filter {shown}");
        let remove = move || {
            change(app, &|model| model.filters.retain(|other| *other != filter));
            open(app);
        };
        ui::block(class, vec![ui::text("", verb), ui::text("mono", shown), ui::icon_button(Icon::Close, label, remove)])
    };
    controls::keyed(
        move || app.viewer.model.read().filters.clone(),
        move |filters| filters.into_iter().map(chip).collect::<Vec<_>>().into_any(),
    )
}
