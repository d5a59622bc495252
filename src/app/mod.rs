//! The page: Leptos views of the report. It holds no engine, so a permalink shows before the worker has downloaded.

pub mod browser;
mod clipboard;
mod failures;
mod input;
mod kept;
pub mod keys;
mod landing;
mod loading;
mod log_bar;
mod messages;
mod rehearsal;
pub mod share;
mod shell;
pub mod sources;
mod state;
mod theme;
pub mod triage;
pub mod ui;
pub mod viewer;

use leptos::prelude::*;

pub use crate::report::format;
pub use state::{App, Reveal};

pub fn start() {
    std::panic::set_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    if let Some(placeholder) = document().get_element_by_id("starting") {
        placeholder.remove();
    }
    mount_to_body(|| {
        let app = App::new();
        sources::start(app);
        triage::start(app);
        keys::on_key("o", || input::choose_files(false));
        input::listen(app);
        shell::page(app)
    });
}
