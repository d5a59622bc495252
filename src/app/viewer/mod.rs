//! The log viewer. One [`Model`] holds what it draws; the list is drawn by hand, as it must measure what it draws.

mod clipboard;
mod controls;
mod filter_bar;
mod follow;
mod history;
mod keys;
mod layout;
mod lines;
mod list;
mod long_line;
mod overview;
mod row;
mod screen;
mod toolbar;

use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::controls::{PatternField, ScanProblem};
use self::layout::model::Model;
use self::layout::scan::Purpose;
use super::clipboard::Clipboard;
use super::state::{Analyser, Messages, Navigation, Results, Store};
use super::ui::Dialog;
use crate::report::{Pattern, Span};
use crate::workspace::{Action, LineFilters};

#[derive(Clone, Copy)]
pub struct Viewer {
    store: Store,
    results: Results,
    navigation: Navigation,
    analyser: Analyser,
    messages: Messages,
    clipboard: Clipboard,
    /// Its bookmarks, filters and selection are copies of the workspace's.
    model: RwSignal<Model>,
    history: StoredValue<history::History>,
    /// What the search field holds.
    typed: RwSignal<Pattern>,
    shows_filters: RwSignal<bool>,
    /// Whether the line at the cursor is open in a dialog.
    shows_line: RwSignal<bool>,
}

impl Viewer {
    pub fn new() -> Self {
        Self {
            store: expect_context(),
            results: expect_context(),
            navigation: expect_context(),
            analyser: expect_context(),
            messages: expect_context(),
            clipboard: expect_context(),
            model: RwSignal::default(),
            history: StoredValue::default(),
            typed: RwSignal::default(),
            shows_filters: RwSignal::default(),
            shows_line: RwSignal::default(),
        }
    }

    /// The selected lines that no filter hides.
    pub fn selected_lines(self) -> Vec<Span> {
        let model = self.model.read();
        model.selection.map(|span| model.unhidden(span)).unwrap_or_default()
    }

    pub fn search_for(self, pattern: Pattern) {
        self.typed.set(pattern.clone());
        self.model.write().search_for(pattern);
    }

    fn toggle_bookmark(self, line: u64) {
        if let Some(log) = self.navigation.shown.get_untracked().filter(|_| line > 0) {
            self.store.apply(Action::ToggleBookmark(log, line));
        }
    }

    fn change_filters(self, change: impl FnOnce(&mut LineFilters)) {
        let mut filters = self.store.peek(|workspace| workspace.filters.clone());
        change(&mut filters);
        self.store.apply(Action::FilterLines(filters));
    }

    /// Asks for the next stretch of a scan, if one is due. The answer changes the model, and so leads here again.
    fn scan(self, purpose: Purpose) {
        let Some((run, question)) = self.model.write_untracked().ask(purpose) else { return };
        let answer = self.analyser.ask(question);
        spawn_local(async move {
            let answer = answer.await;
            self.model.try_update(|model| model.answer(purpose, run, answer));
        });
    }
}

#[component]
pub fn Pane() -> impl IntoView {
    let viewer: Viewer = expect_context();
    follow::start(viewer);
    history::listen(viewer);
    keys::listen(viewer);
    Effect::new(move || {
        viewer.model.track();
        viewer.scan(Purpose::Search);
        viewer.scan(Purpose::Filter);
    });
    on_cleanup(move || {
        viewer.model.try_update_untracked(Model::clear);
        viewer.typed.try_set(Pattern::default());
        viewer.shows_filters.try_set(false);
        viewer.shows_line.try_set(false);
    });
    let (node, screen) = screen::open(viewer);
    view! {
        <div class="viewer">
            <toolbar::Toolbar />
            <filter_bar::FilterBar />
            <overview::Timeline />
            <div class="viewer-body">
                <div node_ref=node class="log" role="group" aria-label="Log lines" tabindex="0" />
                <overview::Strip screen />
                <toolbar::SelectionBar screen />
            </div>
            <Dialog title="The whole line" open=viewer.shows_line><long_line::LongLine /></Dialog>
        </div>
    }
}
