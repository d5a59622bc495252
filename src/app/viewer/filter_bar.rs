//! Adding and removing filters.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Viewer;
use super::controls::{self, PatternField, QUIET, ScanProblem, ScanSwitch};
use super::layout::scan::Purpose;
use crate::app::ui::{Button, Glyph, IconButton, Toggle};
use crate::app::{browser, format};
use crate::limits::CONTEXT_LINES;
use crate::protocol::viewer::{Scan, Source};
use crate::report::{Filter, Pattern};

/// The bar stays while anything is hidden.
fn is_shown(viewer: Viewer) -> bool {
    viewer.shows_filters.get() || viewer.model.read().is_filtered()
}

pub fn open(viewer: Viewer) {
    viewer.shows_filters.set(true);
    // The field is there at once, for the keys that follow, but the effect that shows it runs later.
    if let Some(bar) = browser::find("#filters") {
        bar.set_hidden(false);
    }
    controls::focus("#filter");
}

/// The toolbar's buttons.
#[component]
pub fn FilterSwitches() -> impl IntoView {
    let viewer @ Viewer { model, results, .. } = expect_context();
    let flip = move || {
        if viewer.shows_filters.get_untracked() && !model.read_untracked().is_filtered() {
            viewer.shows_filters.set(false);
        } else {
            open(viewer);
        }
    };
    view! {
        <Toggle label="Filter" hint="Show or hide lines that match (f)" is_on=Signal::derive(move || is_shown(viewer)) on_click=flip />
        <Show when=move || results.report.read().baseline.is_some() && model.read().log.excerpt.is_none()>
            <Toggle label="Only new lines" hint="Hide the lines that the baseline has too" is_on=Signal::derive(move || model.read().only_new)
                on_click=move || viewer.change_filters(|filters| filters.only_new ^= true) />
        </Show>
    }
}

/// `filters` with `added`, in place of any that has its pattern.
fn with(filters: &[Filter], added: &Filter) -> Vec<Filter> {
    filters.iter().filter(|other| other.pattern != added.pattern).chain([added]).cloned().collect()
}

#[component]
pub fn FilterBar() -> impl IntoView {
    let viewer @ Viewer { model, analyser, store, .. } = expect_context();
    let (typed, problem) = (RwSignal::<Pattern>::default(), RwSignal::new(None));
    let filters = store.select(|workspace| workspace.filters.patterns.clone());
    let add = move |exclude| {
        let filter = Filter { pattern: typed.get_untracked(), exclude };
        if filter.pattern.text.is_empty() {
            return controls::focus("#filter");
        }
        // A scan of nothing tells whether the filters are sound, before they hide anything.
        let (source, filters) = (Source::Excerpt(Vec::new()), with(&filters.read_untracked(), &filter));
        let check = analyser.ask(Scan { source, from: 1, filters, only_new: false, prefixes: false });
        spawn_local(async move {
            let found = check.await.err();
            if found.is_none() {
                // The user may have typed, or added, another since.
                if typed.try_get_untracked().as_ref() == Some(&filter.pattern) {
                    typed.write().text.clear();
                }
                viewer.change_filters(|filters| filters.patterns = with(&filters.patterns, &filter));
            }
            problem.try_set(found);
        });
    };
    let count = move || {
        let model = model.read();
        let (passed, lines) = (format::number(model.passed.count()), format::count(model.log.held_lines(), "line"));
        model.is_filtered().then(|| format!("{passed} of {lines}{}", controls::scan_note(&model, Purpose::Filter)))
    };
    let problem = Signal::derive(move || {
        let own = problem.get().filter(|_| !typed.read().text.is_empty());
        own.or_else(|| controls::scan_problem(&model.read(), Purpose::Filter))
    });
    let set_context = move |event| {
        let lines = event_target_value(&event).parse().unwrap_or(0).min(CONTEXT_LINES);
        viewer.change_filters(|filters| filters.context = lines);
    };
    view! {
        <div id="filters" class="viewer-bar" hidden=move || !is_shown(viewer)>
            <PatternField id="filter" label="Filter lines" value=typed on_enter=Callback::new(add) />
            <Button label="Include" on_click=move || add(false) />
            <Button label="Exclude" on_click=move || add(true) />
            <label class="viewer-context">
                "Context"
                <input type="number" min="0" max=CONTEXT_LINES.to_string() prop:value=move || model.read().context.to_string() on:input=set_context />
            </label>
            {move || filters.get().into_iter().map(|filter| view! { <Chip filter /> }).collect_view()}
            <span class="viewer-count" role="status">{count}</span>
            <ScanSwitch purpose=Purpose::Filter />
            <Show when=move || { filters.read().len() > 1 }>
                <Button look=QUIET label="Remove all" on_click=move || viewer.change_filters(|filters| filters.patterns.clear()) />
            </Show>
            <ScanProblem problem />
        </div>
    }
}

#[component]
fn Chip(filter: Filter) -> impl IntoView {
    let (viewer, exclude): (Viewer, _) = (expect_context(), filter.exclude);
    let Pattern { text, regex, .. } = &filter.pattern;
    let shown = if *regex { format!("/{text}/") } else { text.clone() };
    let label = format!("Remove the filter {shown}");
    let remove = move || {
        viewer.change_filters(|filters| filters.patterns.retain(|other| *other != filter));
        open(viewer);
    };
    view! {
        <div class="viewer-chip" class:exclude=exclude>
            <span>{if exclude { "without" } else { "with" }}</span>
            <span class="mono">{shown}</span>
            <IconButton glyph=Glyph::Close label on_click=remove />
        </div>
    }
}
