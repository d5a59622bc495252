//! Files and URLs.

use leptos::prelude::*;

use super::{App, ui};

pub fn start(_: App) {}

pub fn open_url(_: App, _: String) {}

pub fn open_files(app: App, files: Vec<web_sys::File>) {
    app.load(crate::protocol::sources::Input::Files, files.into_iter().map(Into::into).collect());
}

pub fn open_drop(app: App, data: web_sys::DataTransfer) {
    open_files(app, data.files().iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect());
}

pub fn prompts(_: App) -> AnyView {
    ui::nothing()
}
