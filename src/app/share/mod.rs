//! Links.

use leptos::prelude::*;

use super::{App, ui};

pub fn open_link(_: App, _: &str) -> bool {
    false
}

pub fn actions(_: App) -> AnyView {
    ui::nothing()
}

pub fn banner(_: App) -> AnyView {
    ui::nothing()
}

pub fn failure_actions(_: App, _group: usize) -> AnyView {
    ui::nothing()
}
