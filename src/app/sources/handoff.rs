//! The bookmarklet, and this page's end of its conversation.
//!
//! It opens the page at `#handoff`. The page says that it is ready, and gets `[source, ...files]` once.

use gloo::events::EventListener;
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, MessageEvent, MouseEvent, Window};

use crate::app::browser;
use crate::app::state::{Loader, Messages};

const FRAGMENT: &str = "#handoff";
const READY: &str = "faultline-ready";

/// One function expression, which takes this page's address.
const SCRIPT: &str = include_str!("bookmarklet.js");

#[component]
pub(super) fn Bookmarklet() -> impl IntoView {
    let messages: Messages = expect_context();
    let location = window().location();
    let site = [location.origin(), location.pathname()].map(Result::unwrap_or_default).concat();
    let script: String = SCRIPT.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let call = format!("void {}(\"{site}{FRAGMENT}\")", script.trim_end_matches(';'));
    let href = format!("javascript:{}", String::from(js_sys::encode_uri_component(&call)));
    let explain = move |event: MouseEvent| {
        event.prevent_default();
        messages.toast("Drag this to the bookmarks bar, and click it there");
    };
    view! { <a class="button small bookmarklet" href=href on:click=explain>"Open in Faultline"</a> }
}

pub fn listen_for_handoff() {
    let loader: Loader = expect_context();
    if window().location().hash().unwrap_or_default() != FRAGMENT {
        return;
    }
    browser::set_fragment("");
    let opener = window().opener().ok().filter(JsValue::is_truthy);
    let Some(sender) = opener.or_else(|| window().parent().ok()?.map(Into::into)) else { return };
    // The message holds nothing, so any origin may have it.
    sender.unchecked_ref::<Window>().post_message(&READY.into(), "*").ok();

    let mut is_waiting = true;
    let receive = move |event: &web_sys::Event| {
        let event: &MessageEvent = event.unchecked_ref();
        let is_from_sender = event.source().is_some_and(|source| *source == sender);
        let Some(message) = event.data().dyn_into::<Array>().ok().filter(|_| is_waiting && is_from_sender) else {
            return;
        };
        is_waiting = false;
        // A page may name no address but its own as the source.
        let source = message.get(0).as_string().filter(|source| source.starts_with(&(event.origin() + "/")));
        let files = message.iter().skip(1).filter_map(|file| file.dyn_into::<File>().ok()).collect();
        loader.add_files(files, source.filter(|source| source.starts_with("http")));
    };
    EventListener::new(&window(), "message", receive).forget();
}
