//! Small calls into the browser, and into `boot.js`.

use futures::channel::oneshot;
use js_sys::{Array, Date, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, Response, ScrollIntoViewOptions, ScrollLogicalPosition, Storage};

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

pub fn mark_busy(is_busy: bool) {
    find("main").map(|main| main.set_attribute("aria-busy", &is_busy.to_string()));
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

/// `None` where the browser refuses storage.
pub fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Returns whether it worked. An empty value is forgotten.
pub fn put(storage: Option<Storage>, key: &str, value: &str) -> bool {
    storage.is_some_and(|it| if value.is_empty() { it.remove_item(key) } else { it.set_item(key, value) }.is_ok())
}

/// A setting from local storage, or nothing.
pub fn stored(key: &str) -> String {
    local().and_then(|storage| storage.get_item(key).ok()?).unwrap_or_default()
}

/// With storage blocked, a setting lasts as long as the page.
pub fn store(key: &str, value: &str) {
    put(local(), key, value);
}

pub fn random() -> u64 {
    (js_sys::Math::random() * js_sys::Number::MAX_SAFE_INTEGER) as u64
}

/// Such as `2026-03-14`, in the user's time zone.
pub fn day(time: i64) -> String {
    let date = Date::new(&JsValue::from_f64(time as f64));
    format!("{}-{:02}-{:02}", date.get_full_year(), date.get_month() + 1, date.get_date())
}

/// Such as `2026-03-14 09:05`.
pub fn minute(time: i64) -> String {
    let date = Date::new(&JsValue::from_f64(time as f64));
    format!("{} {:02}:{:02}", day(time), date.get_hours(), date.get_minutes())
}

/// Moves the focus once the changes made so far are drawn. That is before the next event, so that, unlike a timer or
/// an animation frame, it never takes the focus from where the user has gone since.
pub fn focus_when_drawn(selector: &'static str) {
    // Tasks run in the order in which they woke, and a change has woken the views that read it.
    leptos::task::spawn_local(async move { _ = find(selector).map(|element| element.focus()) });
}

/// A file of this release.
pub async fn fetch_asset(name: &str) -> Result<web_sys::Blob, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(&asset(name))).await?.unchecked_into();
    if response.ok() { Ok(JsFuture::from(response.blob()?).await?.unchecked_into()) } else { Err(JsValue::NULL) }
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
