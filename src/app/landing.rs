//! The first screen, and the same inputs in a dialog once logs are open.

use leptos::html::{Input, Textarea};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{KeyboardEvent, Response, SubmitEvent};

use super::ui::{self, Icon};
use super::{App, browser, input};
use crate::protocol::Problem;

const PROMISES: [(&str, &str); 3] = [
    (
        "The cause, not the exit code",
        "The assertion, crash or compiler error under the runner's noise, with the lines that prove it.",
    ),
    (
        "One bug, one fingerprint",
        "Repeats are grouped within a log and across jobs, whatever their paths, times and addresses.",
    ),
    (
        "A link that outlives the log",
        "The evidence travels inside the link, so it still opens after the CI has deleted the run.",
    ),
];

pub fn first_screen(app: App) -> AnyView {
    let promise = |(title, text)| ui::block("", vec![ui::paragraph("promise", title), ui::paragraph("muted", text)]);
    let private = vec![ui::icon(Icon::Lock), ui::text("", "Nothing is uploaded. Logs are analysed in your browser.")];
    let example = ui::styled_button("link", None, "Try an example", move || open_example(app));
    let content = vec![
        view! { <h2>"See what really failed in a CI log."</h2> }.into_any(),
        inputs(app),
        ui::block("landing-foot", vec![ui::block("private", private), example]),
        ui::block("promises", PROMISES.map(promise).into()),
    ];
    ui::block("landing", vec![ui::block("landing-column", content)])
}

pub fn add_button(app: App) -> AnyView {
    let open = RwSignal::new(false);
    // Every input clears the alerts or adds one, and what comes of it must not be hidden behind the dialog.
    ui::effect(move || {
        app.messages.track_alerts();
        open.set(false);
    });
    let button = ui::styled_button("button quiet collapses", Some(Icon::Plus), "Add logs", move || open.set(true));
    vec![button, ui::dialog("Add logs", open, move || inputs(app))].into_any()
}

fn inputs(app: App) -> AnyView {
    let (text, url) = (NodeRef::<Textarea>::new(), NodeRef::<Input>::new());
    let analyse = move || input::open_text(app, &text.get_untracked().map(|area| area.value()).unwrap_or_default());
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            analyse();
        }
    };
    let load = move |event: SubmitEvent| {
        event.prevent_default();
        let address = url.get_untracked().map(|field| field.value()).unwrap_or_default();
        let scheme = if address.contains("://") { "" } else { "https://" };
        input::open_text(app, &[scheme, address.trim()].concat());
    };
    let buttons = vec![
        ui::styled_button("button", Some(Icon::File), "Choose files", || input::choose_files(false)),
        ui::styled_button("button quiet wide-only", None, "Choose a folder", || input::choose_files(true)),
        ui::block("spacer", Vec::new()),
        ui::styled_button("button primary", None, "Analyse", analyse),
    ];
    view! {
        <div class="paste-box">
            <textarea node_ref=text data-takes-logs aria-label="Log text" spellcheck="false" on:keydown=on_key
                placeholder="Paste a log or an issue thread, or drop files and archives here" />
            {ui::block("row", buttons)}
        </div>
        <form class="url-form" on:submit=load>
            <input node_ref=url class="field" data-takes-logs required inputmode="url" aria-label="URL of a log or a CI job"
                spellcheck="false" placeholder="…or the URL of a job, a run or a raw log" />
            <button class="button">"Load"</button>
        </form>
    }
    .into_any()
}

fn open_example(app: App) {
    async fn fetch() -> Result<JsValue, JsValue> {
        let response: Response =
            JsFuture::from(window().fetch_with_str(&browser::asset("example.log"))).await?.unchecked_into();
        if response.ok() { JsFuture::from(response.blob()?).await } else { Err(JsValue::NULL) }
    }
    app.while_busy(async move {
        match fetch().await {
            Ok(blob) => input::open_as_file(app, &blob, "example.log"),
            Err(_) => {
                app.alert(Problem::new("The example could not be downloaded", "Check the connection, then reload."))
            }
        }
    });
}
