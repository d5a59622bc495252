//! Small calls into the browser, and into `boot.js`.

use futures::channel::oneshot;
use js_sys::{Array, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::protocol::give_way;

/// How long a saved file's address stays valid. The browser has begun to read it long before.
const DOWNLOAD_MS: u32 = 60_000;

#[wasm_bindgen(js_namespace = faultlineBoot)]
extern "C" {
    /// The address of a file of this release.
    pub fn asset(name: &str) -> String;

    /// The text and files that were given before the page had started.
    #[wasm_bindgen(js_name = takeEarlyInput)]
    pub fn take_early_input() -> Array;

    #[wasm_bindgen(js_name = reportCrash)]
    pub fn report_crash(message: &str);
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn mark_busy() {
    find("main").map(|main| main.set_attribute("aria-busy", "true"));
}

/// Waits until what has been drawn so far is on the screen.
pub async fn painted() {
    let (frame, started) = oneshot::channel();
    request_animation_frame(|| _ = frame.send(()));
    started.await.ok();
    give_way().await;
}

pub fn scroll_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Changes what follows the address's path, with no navigation. `fragment` starts with `#`, or is empty.
pub fn set_fragment(fragment: &str) {
    let location = window().location();
    if let (Ok(history), Ok(path), Ok(query)) = (window().history(), location.pathname(), location.search()) {
        let state = history.state().unwrap_or(JsValue::NULL);
        history.replace_state_with_url(&state, "", Some(&[&path, &query, fragment].concat())).ok();
    }
}

/// A setting from local storage, or nothing.
pub fn stored(key: &str) -> String {
    window().local_storage().ok().flatten().and_then(|storage| storage.get_item(key).ok()?).unwrap_or_default()
}

/// An empty value is forgotten. With storage blocked, a setting lasts as long as the page.
pub fn store(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        _ = if value.is_empty() { storage.remove_item(key) } else { storage.set_item(key, value) };
    }
}

/// Whether the page was reloaded, or reached by Back or Forward.
pub fn is_return_visit() -> bool {
    let entry = window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    entry.and_then(|entry| Reflect::get(&entry, &"type".into()).ok()).is_some_and(|kind| kind != "navigate")
}

/// Saves `blob` as a file.
pub fn download(name: &str, blob: &web_sys::Blob) {
    if let (Ok(address), Ok(anchor)) = (web_sys::Url::create_object_url_with_blob(blob), document().create_element("a"))
    {
        let anchor: web_sys::HtmlAnchorElement = anchor.unchecked_into();
        anchor.set_href(&address);
        anchor.set_download(name);
        anchor.click();
        let release = move || _ = web_sys::Url::revoke_object_url(&address);
        gloo::timers::callback::Timeout::new(DOWNLOAD_MS, release).forget();
    }
}
