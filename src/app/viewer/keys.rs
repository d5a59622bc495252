//! The viewer's keys. `app/keys.rs` lists them for the user.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::layout::scale::ROW_PIXELS;
use super::{Viewer, clipboard, controls, filter_bar, history, screen};
use crate::app::{browser, keys};
use crate::report::Span;

pub fn listen(viewer: Viewer) {
    let options = EventListenerOptions::enable_prevent_default();
    StoredValue::new_local(EventListener::new_with_options(&window(), "keydown", options, move |event| {
        let Some(press) = event.dyn_ref::<KeyboardEvent>().filter(|_| browser::find("dialog[open]").is_none()) else {
            return;
        };
        let key = press.key();
        // On some keyboards a bracket takes AltGr, which reads as Ctrl and Alt.
        let is_handled = match (press.ctrl_key() || press.meta_key(), press.alt_key()) {
            // The browser cannot find text in rows that are not drawn.
            (true, false) => key == "f" && act(viewer, "/"),
            (false, true) if key != "[" && key != "]" => false,
            _ => !keys::is_typing(event) && act(viewer, &key),
        };
        if is_handled {
            event.prevent_default();
        }
    }));
}

/// Returns whether `key` is one of the viewer's. Its buttons come through here too.
pub fn act(viewer: Viewer, key: &str) -> bool {
    let model = viewer.model;
    let (cursor, selection) = model.with_untracked(|model| (model.cursor, model.selection));
    match key {
        "/" => controls::focus("#search"),
        "g" => controls::focus("#go-to-line"),
        "l" => controls::focus(".log"),
        "f" => filter_bar::open(viewer),
        "n" | "p" => model.write().next(key == "n"),
        "w" => model.update(|model| model.wrap = !model.wrap),
        "t" => model.write().toggle_prefixes(),
        "z" => model.write().fold(cursor, None),
        "Z" => model.write().fold_all(),
        "b" => viewer.toggle_bookmark(selection.map_or(cursor, |span| span.first)),
        "[" | "]" => {
            let bookmark = model.read_untracked().bookmarked().beside(cursor, key == "]");
            bookmark
                .into_iter()
                .for_each(|line| history::visit(viewer, &|model| model.select_and_go(Span::line(line))));
        }
        "y" if selection.is_some() || cursor > 0 => clipboard::copy(viewer, selection.unwrap_or(Span::line(cursor))),
        "Escape" if selection.is_some() => model.write().selection = None,
        _ => return false,
    }
    true
}

/// The keys that work while the list has the focus.
pub fn in_list(viewer: Viewer, screen: screen::Handle, press: &KeyboardEvent) {
    let page = screen.read_value().as_ref().map_or(1, |screen| (screen.list.height() / ROW_PIXELS) as i64 - 1);
    let model = viewer.model;
    let rows = match press.key().as_str() {
        _ if press.alt_key() => return,
        "a" if press.ctrl_key() || press.meta_key() => {
            model.update(|model| model.selection = Some(Span { first: 1, last: model.log.lines.max(1) }));
            return press.prevent_default();
        }
        "ArrowUp" => -1,
        "ArrowDown" => 1,
        "PageUp" => -page,
        "PageDown" => page,
        "Home" => i64::MIN,
        "End" => i64::MAX,
        _ => return,
    };
    press.prevent_default();
    model.write().step(rows, press.shift_key());
}
