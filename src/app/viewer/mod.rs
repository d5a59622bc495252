//! The log, as a virtual list.

use leptos::prelude::*;

use super::{App, ui};

#[derive(Clone, Copy, Default)]
pub struct State {}

impl State {
    pub fn new() -> Self {
        Self {}
    }
}

pub fn pane(_: App) -> AnyView {
    ui::nothing()
}
