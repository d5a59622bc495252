//! Across runs.

use leptos::prelude::*;

use super::{App, ui};

#[derive(Clone, Copy, Default)]
pub struct State {}

impl State {
    pub fn new() -> Self {
        Self {}
    }
}

pub fn start(_: App) {}

pub fn toolbar(_: App) -> AnyView {
    ui::nothing()
}

pub fn labels(_: App, _group: usize) -> AnyView {
    ui::nothing()
}

pub fn details(_: App, _group: usize) -> AnyView {
    ui::nothing()
}

pub fn log_actions(_: App, _: crate::protocol::LogId) -> AnyView {
    ui::nothing()
}
