//! Every way in: a paste, a drop, the file chooser and the address.

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, DragEvent, Element, Event, File, FileList, HtmlInputElement};

use super::{App, browser, kept, keys, share, sources};
use crate::limits::PASTED_ADDRESS_BYTES;
use crate::protocol::Problem;
use crate::protocol::sources::Input;

pub fn listen(app: App) {
    on("paste", move |event| paste(app, event.unchecked_ref()));
    on("hashchange", move |_| open_address(app));
    on("dragover", |event| {
        if !is_for_a_field(event) {
            event.prevent_default();
            mark_dragging(true);
        }
    });
    on("dragleave", |event| mark_dragging(event.unchecked_ref::<DragEvent>().related_target().is_some()));
    on("drop", move |event| drop_on_page(app, event.unchecked_ref()));

    open_address(app);
    kept::recall(app);
    for input in browser::take_early_input() {
        match input.as_string() {
            Some(text) => open_text(app, &text),
            None => sources::open_files(app, files(input.unchecked_ref())),
        }
    }
}

fn on(name: &'static str, handler: impl Fn(&Event) + 'static) {
    EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), handler).forget();
}

/// Whether the event is in a field that is meant for something other than a log.
fn is_for_a_field(event: &Event) -> bool {
    let takes_logs = event
        .target()
        .and_then(|it| it.dyn_into::<Element>().ok())
        .is_some_and(|it| it.has_attribute("data-takes-logs"));
    let has_files = event
        .dyn_ref::<DragEvent>()
        .and_then(DragEvent::data_transfer)
        .is_some_and(|data| data.types().includes(&"Files".into(), 0));
    keys::is_typing(event) && !takes_logs && !has_files
}

fn paste(app: App, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data().filter(|_| !is_for_a_field(event)) else { return };
    event.prevent_default();
    let text = data.get_data("text/plain").unwrap_or_default();
    // Text copied from an office program comes with a picture of itself.
    let is_wanted = |file: &File| text.is_empty() || !file.type_().starts_with("image/");
    let pasted: Vec<_> = data.files().iter().flat_map(files).filter(is_wanted).collect();
    if pasted.is_empty() { open_text(app, &text) } else { sources::open_files(app, pasted) }
}

fn drop_on_page(app: App, event: &DragEvent) {
    mark_dragging(false);
    let Some(data) = event.data_transfer().filter(|_| !is_for_a_field(event)) else { return };
    event.prevent_default();
    if data.files().is_some_and(|files| files.length() > 0) {
        sources::open_drop(app, data);
    } else {
        open_text(app, &data.get_data("text/plain").unwrap_or_default());
    }
}

fn mark_dragging(dragging: bool) {
    document().body().map(|body| body.class_list().toggle_with_force("dragging", dragging));
}

fn files(list: &FileList) -> Vec<File> {
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

fn open_address(app: App) {
    let location = window().location();
    let fragment = location.hash().unwrap_or_default();
    match sources::linked_url(&fragment) {
        Some(url) => sources::open_linked_url(app, url),
        None if fragment.len() > 1 => _ = share::open_link(app, &location.href().unwrap_or_default()),
        None => {}
    }
}

/// Opens a Faultline link, loads a URL or analyses a log, whichever the text is.
pub fn open_text(app: App, text: &str) {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        let advice = "There was no text in it. Copy a CI log, or its address, and paste again.";
        return app.alert(Problem::new("The paste was empty", advice));
    }
    let shown = untrack(|| app.shown_log());
    if share::open_link(app, trimmed) {
        // So that a reload brings the link back.
        if let Some(start) = trimmed.find('#').filter(|_| untrack(|| app.shown_log()) != shown) {
            browser::set_fragment(&trimmed[start..]);
        }
    } else if is_address(trimmed) {
        match sources::linked_url(trimmed) {
            Some(url) => sources::open_linked_url(app, url),
            None => sources::open_url(app, trimmed.to_owned()),
        }
    } else {
        open_as_file(app, &text.into(), "Pasted log");
    }
}

fn is_address(text: &str) -> bool {
    let has_scheme = |scheme: &str| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    (has_scheme("https://") || has_scheme("http://"))
        && text.len() <= PASTED_ADDRESS_BYTES
        && !text.contains(char::is_whitespace)
}

/// `content` is a string or a blob.
pub fn open_as_file(app: App, content: &JsValue, name: &str) {
    match File::new_with_str_sequence(&Array::of1(content), name) {
        Ok(file) => app.load(Input::Files, vec![file.into()]),
        Err(_) => app
            .alert(Problem::new("The browser could not hold that text", "Save it as a file, and drop the file here.")),
    }
}

/// The page's one file input. Buttons open it with [`choose_files`].
pub fn file_input(app: App) -> AnyView {
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let chosen: Vec<_> = input.files().iter().flat_map(files).collect();
        // Otherwise choosing the same file again is no change.
        input.set_value("");
        if !chosen.is_empty() {
            sources::open_files(app, chosen);
        }
    };
    view! { <input id="files" type="file" multiple hidden aria-label="Log files" on:change=chosen /> }.into_any()
}

pub fn choose_files(folder: bool) {
    if let Some(input) = browser::find("#files") {
        input.toggle_attribute_with_force("webkitdirectory", folder).ok();
        input.click();
    }
}
