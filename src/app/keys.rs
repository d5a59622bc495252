//! The page's own keys, and the list of all of them.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use super::browser;
use super::ui::{Dialog, Glyph, IconButton};

/// Keys, apart by spaces, and what they do.
const KEYS: &[(&str, &str)] = &[
    ("j k", "Next and previous failure, or job"),
    ("d r x", "Mark it done, retried or noise"),
    ("Ctrl+Z", "Undo; with Shift, redo"),
    ("/ Ctrl+F", "Search the log"),
    ("n p", "Next and previous match; without a search, failure in the log"),
    ("f", "Filter lines"),
    ("g", "Go to a line"),
    ("l", "Move to the log's lines"),
    ("↑ ↓ Home End", "In the log: select a line; with Shift, a range"),
    ("y", "Copy the selected lines, or the match"),
    ("b", "Bookmark the line"),
    ("[ ]", "Previous and next bookmark"),
    ("z Z", "Fold or unfold the step; all steps"),
    ("w t", "Wrap lines; show timestamps"),
    ("o", "Open files"),
    ("Ctrl+V", "Add a log, a URL or a link"),
    ("?", "This list"),
    ("Esc", "Close a dialog"),
];

/// Whether the event comes from a field that takes text.
pub fn is_typing(event: &Event) -> bool {
    let fields =
        "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=file], [type=button])";
    event.target().and_then(|target| target.dyn_into::<Element>().ok()?.matches(fields).ok()) == Some(true)
}

/// Runs `action` when this key is pressed by itself, outside any field or dialog, while the calling view lives.
pub fn on_key(key: &'static str, action: impl Fn() + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    StoredValue::new_local(EventListener::new_with_options(&window(), "keydown", options, move |event| {
        let Some(press) = event.dyn_ref::<KeyboardEvent>().filter(|press| press.key() == key) else { return };
        let modified = press.ctrl_key() || press.meta_key() || press.alt_key();
        if !modified && !is_typing(event) && browser::find("dialog[open]").is_none() {
            event.prevent_default();
            action();
        }
    }));
}

/// Runs `action` on Ctrl+Z, and tells it whether Redo was meant. A field keeps the key for its own text.
pub fn on_undo(action: impl Fn(bool) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    StoredValue::new_local(EventListener::new_with_options(&window(), "keydown", options, move |event| {
        let Some(press) = event.dyn_ref::<KeyboardEvent>().filter(|it| it.key().eq_ignore_ascii_case("z")) else {
            return;
        };
        if (press.ctrl_key() || press.meta_key()) && !is_typing(event) && browser::find("dialog[open]").is_none() {
            event.prevent_default();
            action(press.shift_key());
        }
    }));
}

/// The button that shows the list of keys.
#[component]
pub fn Help() -> impl IntoView {
    let open = RwSignal::new(false);
    on_key("?", move || open.set(true));
    let row = |&(keys, action): &(&'static str, &'static str)| {
        view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{action}</dd> }
    };
    view! {
        <span class="wide-only"><IconButton glyph=Glyph::Keyboard label="Keyboard shortcuts" on_click=move || open.set(true) /></span>
        <Dialog title="Keyboard shortcuts" open><dl class="keys">{KEYS.iter().map(row).collect_view()}</dl></Dialog>
    }
}
