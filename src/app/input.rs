//! Every way in: a paste, a drop, the file chooser and the address.

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Element, Event, File, FileList, HtmlInputElement, Url};

use super::state::{Analyser, Leftovers, Loader, Messages, Store};
use super::{browser, keys, sources};
use crate::limits::PASTED_ADDRESS_BYTES;
use crate::protocol::Problem;
use crate::workspace::Origin;

/// Turns what the user gives into inputs of the workspace.
#[derive(Clone, Copy)]
pub struct Inlet {
    pub loader: Loader,
    pub messages: Messages,
    pub analyser: Analyser,
}

pub fn listen() {
    let (inlet, store): (_, Store) = (Inlet::new(), expect_context());
    on("paste", move |event| inlet.paste(event.unchecked_ref()));
    on("hashchange", move |_| inlet.open_fragment());
    on("dragover", |event| {
        if !is_for_a_field(event) {
            event.prevent_default();
            mark_dragging(true);
        }
    });
    on("dragleave", |event| mark_dragging(event.unchecked_ref::<DragEvent>().related_target().is_some()));
    on("drop", move |event| inlet.drop_on_page(event.unchecked_ref()));
    keys::on_key("o", || choose_files(false));

    inlet.open_fragment();
    // Once what the address names has been closed, a reload must not bring it back.
    let leftovers: Leftovers = expect_context();
    let inputs = store.select(|workspace| workspace.arrangement().inputs);
    Effect::watch(
        move || inputs.get(),
        move |_, _, was_open: Option<bool>| {
            let is_open = named_by_fragment().is_some_and(|origin| inlet.loader.find(&origin).is_some());
            // An address that was never loaded stays, as its notice may have sent the user to mend something and reload.
            let is_asking = !leftovers.obstacles.read_untracked().is_empty();
            if was_open == Some(true) && !is_open && !is_asking {
                browser::set_fragment("");
            }
            is_open
        },
        true,
    );
    for input in browser::take_early_input() {
        match input.as_string() {
            Some(text) => inlet.open_text(&text),
            None => sources::open_files(inlet, files(input.unchecked_ref())),
        }
    }
}

fn on(name: &'static str, handler: impl Fn(&Event) + 'static) {
    EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), handler).forget();
}

fn takes(event: &Event) -> Option<String> {
    event.target()?.dyn_into::<Element>().ok()?.get_attribute("data-takes")
}

/// Whether the event is in a field that is meant for something other than a log.
fn is_for_a_field(event: &Event) -> bool {
    let has_files = event
        .dyn_ref::<DragEvent>()
        .and_then(DragEvent::data_transfer)
        .is_some_and(|data| data.types().includes(&"Files".into(), 0));
    keys::is_typing(event) && takes(event).is_none() && !has_files
}

impl Inlet {
    pub fn new() -> Self {
        Self { loader: expect_context(), messages: expect_context(), analyser: expect_context() }
    }

    fn paste(self, event: &ClipboardEvent) {
        let Some(data) = event.clipboard_data().filter(|_| !is_for_a_field(event)) else { return };
        let text = data.get_data("text/plain").unwrap_or_default();
        // Text copied from an office program comes with a picture of itself.
        let is_wanted = |file: &File| text.is_empty() || !file.type_().starts_with("image/");
        let pasted: Vec<_> = data.files().iter().flat_map(files).filter(is_wanted).collect();
        if takes(event).as_deref() == Some("addresses") && pasted.is_empty() && !text.trim().contains('\n') {
            let is_empty = event_target::<HtmlInputElement>(event).value().is_empty();
            // A part of an address goes into the field.
            if let Some(address) = typed_address(&text).filter(|_| is_empty && has_scheme(text.trim())) {
                event.prevent_default();
                self.open_text(&address);
            }
            return;
        }
        event.prevent_default();
        if pasted.is_empty() { self.open_text(&text) } else { sources::open_files(self, pasted) }
    }

    fn drop_on_page(self, event: &DragEvent) {
        mark_dragging(false);
        let Some(data) = event.data_transfer().filter(|_| !is_for_a_field(event)) else { return };
        event.prevent_default();
        if data.files().is_some_and(|files| files.length() > 0) {
            sources::open_drop(self, data);
        } else {
            self.open_text(&data.get_data("text/plain").unwrap_or_default());
        }
    }

    fn open_fragment(self) {
        match named_by_fragment() {
            // A reload has brought it back already.
            Some(origin) if self.loader.find(&origin).is_some() => {}
            Some(Origin::Link(_)) => _ = self.loader.add_link(&window().location().href().unwrap_or_default()),
            Some(address) => _ = self.loader.add(address),
            None => {}
        }
    }

    /// Opens a Faultline link, loads a URL or analyses a log, whichever the text is.
    pub fn open_text(self, text: &str) {
        let trimmed = text.trim();
        if trimmed.is_empty() {
            let advice = "There was no text in it. Copy a CI log, or its address, and paste again.";
            return self.messages.alert(Problem::new("The paste was empty", advice));
        }
        if self.loader.add_link(trimmed) {
            return;
        }
        if has_scheme(trimmed) && trimmed.len() <= PASTED_ADDRESS_BYTES && !trimmed.contains(char::is_whitespace) {
            let linked = linked_url(trimmed);
            self.loader.add_address(linked.clone().unwrap_or_else(|| trimmed.to_owned()), linked.is_none());
            return;
        }
        match File::new_with_str_sequence(&Array::of1(&text.into()), "Pasted log") {
            Ok(file) => _ = self.loader.add_files(vec![file], None),
            Err(_) => {
                let advice = "Save it as a file, and drop the file here.";
                self.messages.alert(Problem::new("The browser could not hold that text", advice));
            }
        }
    }
}

fn mark_dragging(dragging: bool) {
    document().body().map(|body| body.class_list().toggle_with_force("dragging", dragging));
}

fn files(list: &FileList) -> Vec<File> {
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

fn named_by_fragment() -> Option<Origin> {
    let fragment = window().location().hash().ok().filter(|fragment| fragment.len() > 1)?;
    Some(linked_url(&fragment).map_or(Origin::Link(fragment), |address| Origin::Address { address, agreed: false }))
}

/// The address that a link to Faultline, or its fragment, asks to open.
fn linked_url(link: &str) -> Option<String> {
    let (_, encoded) = link.split_once("#url=")?;
    // One written by hand is often not encoded, and then its own escapes must stay.
    Some(if has_scheme(encoded) {
        encoded.into()
    } else {
        percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into()
    })
}

fn has_scheme(text: &str) -> bool {
    ["https://", "http://"]
        .iter()
        .any(|scheme| text.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)))
}

/// The web address that the text of the URL field stands for. Its scheme may be left out, and its path may hold spaces.
pub fn typed_address(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let whole = if has_scheme(typed) { typed.to_owned() } else { format!("https://{typed}") };
    let host = super::format::host(&whole);
    // Without a scheme, a bare word is more likely a part of a path.
    let is_host = has_scheme(typed) || (host.contains(['.', ':']) && !host.ends_with(':')) || host == "localhost";
    (is_host && !host.contains(char::is_whitespace)).then(|| Url::new(&whole).ok())?.map(|url| url.href())
}

/// The page's one file input. Buttons open it with [`choose_files`].
#[component]
pub fn FileInput() -> impl IntoView {
    let inlet = Inlet::new();
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let chosen: Vec<_> = input.files().iter().flat_map(files).collect();
        // Otherwise choosing the same file again is no change.
        input.set_value("");
        if !chosen.is_empty() {
            sources::open_files(inlet, chosen);
        }
    };
    view! { <input id="files" type="file" multiple hidden aria-label="Log files" on:change=chosen /> }
}

pub fn choose_files(folder: bool) {
    if let Some(input) = browser::find("#files") {
        input.toggle_attribute_with_force("webkitdirectory", folder).ok();
        input.click();
    }
}
