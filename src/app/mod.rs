//! The page: Leptos views of the workspace and its report. It holds no engine, so a permalink shows before the worker
//! has downloaded. The handles in [`state`] are contexts, and a component takes those that it needs.

mod browser;
mod clipboard;
mod detail;
mod input;
mod keys;
mod landing;
mod log_bar;
mod manual;
mod notices;
mod queue;
mod rehearsal;
mod share;
mod shell;
mod sources;
mod state;
mod theme;
mod triage;
mod ui;
mod viewer;

use leptos::prelude::*;

use crate::report::format;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    if let Some(placeholder) = document().get_element_by_id("starting") {
        placeholder.remove();
    }
    mount_to_body(|| {
        state::provide();
        provide_context(clipboard::Clipboard::new());
        provide_view_state();
        sources::listen_for_handoff();
        input::listen();
        view! { <shell::Page /> }
    });
}

/// What the views of one report share.
fn provide_view_state() {
    provide_context(viewer::Viewer::new());
    provide_context(triage::Triage::new());
    provide_context(share::Sharing::new());
}
