//! Across logs and runs: is a failure new, known or flaky? With one log and no past, next to nothing of this shows.

mod baseline;
mod compare;
mod details;
mod editor;
mod history;
mod known;
mod matrix;
mod merge;
mod parts;

use std::sync::Arc;

use leptos::prelude::*;

pub use baseline::log_actions;
pub use details::{details, labels};

use super::App;
use super::ui::{self, Icon};
use crate::protocol::triage::{Recollect, Recollection};
use crate::report::{Member, Seen};

#[derive(Clone, Copy, Default)]
pub struct State {
    past: RwSignal<Arc<Recollection>>,
    /// Counts the changes to history and known issues, so that what shows them asks again.
    revision: RwSignal<u32>,
    matrix_open: RwSignal<bool>,
    merge_open: RwSignal<bool>,
    history_open: RwSignal<bool>,
    known_open: RwSignal<bool>,
    editor_open: RwSignal<bool>,
    compare_open: RwSignal<bool>,
    /// The occurrences that may be compared, and the one to start with on the right.
    comparable: StoredValue<(Vec<(Member, usize)>, usize)>,
    edited: StoredValue<editor::Edited>,
}

impl State {
    fn seen(self, fingerprint: &str) -> Option<Seen> {
        self.past.read().seen.iter().find(|seen| seen.fingerprint == fingerprint).cloned()
    }

    fn revise(self) {
        *self.revision.write() += 1;
    }
}

pub fn start(app: App) {
    ui::effect(move || {
        app.triage.revision.track();
        if !app.report.read().logs.is_empty() && !app.busy.get() {
            parts::quietly(app.ask(Recollect), move |past| app.triage.past.set(Arc::new(past)));
        }
    });
}

/// The header's buttons, and every dialog.
pub fn header(app: App) -> AnyView {
    let state = app.triage;
    vec![
        ui::icon_button(Icon::Clock, "History", move || state.history_open.set(true)),
        ui::icon_button(Icon("M2 2h5.5L14 8.5 8.5 14 2 7.5zM5 5h.01"), "Known issues", move || {
            state.known_open.set(true)
        }),
        ui::dialog("History", state.history_open, move || history::dialog(app)),
        ui::dialog("Known issues", state.known_open, move || known::dialog(app)),
        ui::dialog("Rule for a known issue", state.editor_open, move || editor::dialog(app)),
        ui::dialog("Failures by log", state.matrix_open, move || matrix::dialog(app)),
        ui::dialog("Side by side", state.compare_open, move || compare::dialog(app)),
        ui::dialog("Merge with another failure", state.merge_open, move || merge::dialog(app)),
    ]
    .into_any()
}

/// Above the list of failures.
pub fn toolbar(app: App) -> AnyView {
    let has_matrix = move || app.report.with(|report| report.logs.len() > 1 && !report.groups.is_empty());
    let matrix = move || {
        let grid = Icon("M2.5 2.5h11v11h-11zM2.5 6h11M2.5 9.8h11M6.5 2.5v11");
        ui::styled_button("button small", Some(grid), "Matrix", move || app.triage.matrix_open.set(true))
    };
    let tools = vec![
        ui::when(has_matrix, matrix),
        ui::live(move || baseline::offer(app)),
        ui::live(move || merge::undo_button(app)),
    ];
    let parts = vec![
        ui::block("triage-tools", tools),
        ui::live(move || baseline::summary(app)),
        ui::live(move || known::of_shown_log(app)),
        ui::live(move || history::storage_notice(app)),
    ];
    ui::block("triage-bar", parts)
}
