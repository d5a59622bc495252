//! The one way to put text on the clipboard.
//!
//! Safari lets a page write there only during the click itself. So the browser is handed a promise at once, and the
//! text follows when the worker has made it.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{Array, Object, Promise, Reflect};
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, BlobPropertyBag, ClipboardEvent};

use super::state::Messages;
use super::ui::{Dialog, Glyph, IconButton};

const PLAIN: &str = "text/plain";

#[derive(Clone, Copy)]
pub struct Clipboard {
    messages: Messages,
    /// The text that the browser refused to copy, and whether it is on show.
    refused: StoredValue<String>,
    is_shown: RwSignal<bool>,
}

impl Clipboard {
    pub fn new() -> Self {
        Self { messages: expect_context(), refused: StoredValue::default(), is_shown: RwSignal::default() }
    }

    /// Puts `text` on the clipboard, and says "Copied `what`". Call it straight from a click.
    pub fn copy(self, text: String, what: &str) {
        self.copy_when_made(std::future::ready(Some((text, what.to_owned()))));
    }

    /// As [`Self::copy`], for a text and its name that are still being made. With `None`, the clipboard stays as it is.
    pub fn copy_when_made(self, made: impl Future<Output = Option<(String, String)>> + 'static) {
        let (deliver, delivered) = futures::channel::oneshot::channel::<String>();
        let content = future_to_promise(async { blob(&delivered.await.map_err(|_| JsValue::NULL)?) });
        // A browser that refuses at once never looks at the promise, and would report its rejection as an error.
        drop(JsFuture::from(content.clone()));
        let written = promise_text(&content).map(JsFuture::from);
        spawn_local(async move {
            let Some((text, what)) = made.await else { return };
            deliver.send(text.clone()).ok();
            let is_written = match written {
                Ok(written) => written.await.is_ok(),
                Err(_) => false,
            };
            if is_written || copy_by_command(&text) {
                return self.messages.toast(format!("Copied {what}"));
            }
            self.refused.set_value(text);
            self.is_shown.set(true);
        });
    }
}

#[component]
pub fn CopyButton(text: String, what: &'static str) -> impl IntoView {
    let clipboard: Clipboard = expect_context();
    view! { <IconButton glyph=Glyph::Copy label=format!("Copy {what}") on_click=move || clipboard.copy(text.clone(), what) /> }
}

/// Shows the text selected, if the browser has refused to copy it.
#[component]
pub fn Refusal() -> impl IntoView {
    let (Clipboard { refused, is_shown, .. }, field) = (expect_context(), NodeRef::<Textarea>::new());
    Effect::new(move || {
        if let Some(field) = field.get() {
            // By then the dialog has opened, and has moved the focus.
            request_animation_frame(move || {
                field.focus().ok();
                field.select();
            });
        }
    });
    view! {
        <Dialog title="Copy it yourself" open=is_shown>
            <p>"The browser would not let Faultline copy. The text is selected: press Ctrl+C or ⌘C."</p>
            <textarea node_ref=field class="field mono uncopied" readonly rows="8" aria-label="The text to copy" prop:value=refused.get_value() />
        </Dialog>
    }
}

fn blob(text: &str) -> Result<JsValue, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(PLAIN);
    Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options).map(Into::into)
}

/// Fails on a page served over plain HTTP, which has no clipboard.
fn promise_text(content: &Promise) -> Result<Promise, JsValue> {
    let formats = Object::new();
    Reflect::set(&formats, &PLAIN.into(), content)?;
    write(&Array::of1(&ClipboardItem::new(&formats)?.into()))
}

/// The older way to copy, which needs neither HTTPS nor a permission.
fn copy_by_command(text: &str) -> bool {
    let text = text.to_owned();
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let _listener = EventListener::new_with_options(&window(), "copy", options, move |event| {
        event.prevent_default();
        event.stop_immediate_propagation();
        event.unchecked_ref::<ClipboardEvent>().clipboard_data().map(|data| data.set_data(PLAIN, &text));
    });
    exec_command("copy")
}

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(formats: &Object) -> Result<ClipboardItem, JsValue>;

    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], catch)]
    fn write(items: &Array) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(name: &str) -> bool;
}
