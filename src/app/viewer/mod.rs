//! The log viewer. One [`Model`] holds its state; the list is drawn by hand, as it must measure what it draws.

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

use self::layout::model::Model;
use self::layout::scan::Purpose;
use super::{App, ui};
use crate::report::{Span, View};

#[derive(Clone, Copy)]
pub struct State {
    model: RwSignal<Model>,
    history: StoredValue<history::History>,
    shows_filters: RwSignal<bool>,
    /// Whether the line at the cursor is open in a dialog.
    shows_line: RwSignal<bool>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            model: RwSignal::default(),
            history: StoredValue::default(),
            shows_filters: RwSignal::default(),
            shows_line: RwSignal::default(),
        }
    }

    /// What the user is looking at. The note is left empty.
    pub fn view(&self, app: App) -> View {
        follow::view(app)
    }

    /// The selected lines that no filter hides.
    pub fn selected_lines(&self) -> Vec<Span> {
        let model = self.model.read();
        model.selection.map(|span| model.unhidden(span)).unwrap_or_default()
    }

    /// Goes to a link's view of the report that has just been shown.
    pub fn restore(&self, app: App, view: &View) {
        follow::restore(app, view);
    }

    /// Shows only the lines that the baseline lacks, or all again.
    pub fn show_only_new(&self, only_new: bool) {
        let mut model = self.model.write();
        model.only_new = only_new;
        model.refilter();
    }
}

pub fn pane(app: App) -> AnyView {
    follow::start(app);
    history::listen(app);
    keys::listen(app);
    ui::effect(move || {
        app.viewer.model.track();
        scan(app, Purpose::Search);
        scan(app, Purpose::Filter);
    });
    on_cleanup(move || {
        app.viewer.model.try_update_untracked(Model::clear);
        app.viewer.shows_filters.try_set(false);
        app.viewer.shows_line.try_set(false);
    });
    let (list, screen) = screen::open(app);
    let body = vec![list, overview::strip(app, screen), toolbar::selection(app)];
    let parts = vec![
        toolbar::bar(app),
        filter_bar::bar(app),
        overview::timeline(app),
        ui::block("viewer-body", body),
        long_line::dialog(app),
    ];
    ui::block("viewer", parts)
}

/// Asks for the next stretch of a scan, if one is due. The answer changes the model, and so leads here again.
fn scan(app: App, purpose: Purpose) {
    let model = app.viewer.model;
    let Some((run, question)) = model.write_untracked().ask(purpose) else { return };
    spawn_local(async move {
        let answer = app.ask(question).await;
        model.write().answer(purpose, run, answer);
    });
}
