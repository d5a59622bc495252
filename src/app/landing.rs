//! The first screen, and the same inputs in a dialog once logs are open.

use leptos::html;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, SubmitEvent};

use super::input::{self, Inlet};
use super::manual::{Manual, ManualLink};
use super::state::{Loader, Messages, Shelf, Shelved, Store};
use super::ui::{Button, Dialog, Glyph, Icon, IconButton};
use super::{browser, format};
use crate::workspace::Origin;

/// Earlier workspaces that are offered at once.
const OFFERED: usize = 3;

const READS: [(&str, &str); 3] = [
    (
        "Any build or test output",
        "pytest, Jest, cargo, go test, JUnit, Gradle, CTest, compilers, linters, sanitizers and stack traces. In other tools' output it makes a guess, and says so.",
    ),
    (
        "Jobs, files and threads",
        "Runs and jobs of GitHub Actions, GitLab, Azure and other services; archives and folders; JUnit, NUnit and TRX reports; issues that quote logs.",
    ),
    (
        "One log, or a morning's queue",
        "It names each cause, groups its repeats across jobs, tells retry from fix, and makes a link that outlives the log.",
    ),
];

#[component]
pub fn FirstScreen() -> impl IntoView {
    let (loader, manual): (Loader, _) = (expect_context(), RwSignal::new(None));
    let about = |(title, text): (&'static str, &'static str)| view! { <div><p class="promise">{title}</p><p class="muted">{text}</p></div> };
    view! {
        <div class="landing">
            <div class="landing-column">
                <h2>"See what really failed in a CI log."</h2>
                <Earlier />
                <Inputs />
                <div class="landing-foot">
                    <div class="private"><Icon glyph=Glyph::Lock />"Nothing is uploaded. Logs are analysed in your browser."</div>
                    <div class="landing-links">
                        <Button look="link" label="Try an example" on_click=move || _ = loader.add(Origin::Example) />
                        <ManualLink manual page="guide.md" label="Guide" />
                        <ManualLink manual page="command.md" label="The command" />
                    </div>
                </div>
                <div class="promises">{READS.map(about)}</div>
            </div>
        </div>
        <Manual manual />
    }
}

/// Offers what other tabs and earlier visits had open.
#[component]
fn Earlier() -> impl IntoView {
    let (shelf, store): (Shelf, Store) = (expect_context(), expect_context());
    let offer = move |earlier: Shelved| {
        let logs = format::count(earlier.workspace.open_logs() as u64, "log");
        let names: Vec<_> = earlier.workspace.inputs.iter().map(|input| input.origin.name()).collect();
        let (names, time, forgotten) = (names.join(", "), browser::minute(earlier.time as i64), earlier.clone());
        view! {
            <div class="earlier">
                <Icon glyph=Glyph::Clock />
                <p><span class="promise">{format!("{logs}, {time}")}</span><span class="muted">{names}</span></p>
                <Button label="Resume" on_click=move || shelf.resume(&earlier) />
                <IconButton glyph=Glyph::Close label="Forget these logs" on_click=move || shelf.forget(&forgotten) />
            </div>
        }
    };
    let is_unused = store.select(|workspace| workspace.inputs.is_empty());
    move || is_unused.get().then(|| shelf.earlier.get().into_iter().take(OFFERED).map(offer).collect_view())
}

#[component]
pub fn AddLogs() -> impl IntoView {
    let (messages, open): (Messages, _) = (expect_context(), RwSignal::new(false));
    // Every input clears the alerts or adds one, and what comes of it must not be hidden behind the dialog.
    Effect::new(move || {
        messages.alerts.track();
        open.set(false);
    });
    view! {
        <Button look="button quiet collapses" icon=Glyph::Plus label="Add logs" on_click=move || open.set(true) />
        <Dialog title="Add logs" open><Inputs /></Dialog>
    }
}

#[component]
fn Inputs() -> impl IntoView {
    let inlet = Inlet::new();
    let (text, url, mistake) = (NodeRef::<html::Textarea>::new(), NodeRef::<html::Input>::new(), RwSignal::new(None));
    let analyse = move || inlet.open_text(&text.get_untracked().map(|area| area.value()).unwrap_or_default());
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            analyse();
        }
    };
    let load = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = url.get_untracked().map(|field| field.value()).unwrap_or_default();
        match input::typed_address(&typed) {
            Some(address) => inlet.open_text(&address),
            None => mistake.set(Some(typed)),
        }
    };
    let explain = |typed: String| {
        let text = format!(
            "“{}” is not a web address. Give a whole one, such as https://ci.example.org/job/7, or put a log's text in the box above.",
            format::clip(typed.trim(), 60)
        );
        view! { <p class="url-mistake" role="alert">{text}</p> }
    };
    view! {
        <div class="paste-box">
            <textarea node_ref=text data-takes="logs" aria-label="Log text" spellcheck="false" on:keydown=on_key
                placeholder="Paste a log or an issue thread, or drop files and archives here" />
            <div class="row">
                <Button look="button" icon=Glyph::File label="Choose files" on_click=|| input::choose_files(false) />
                <Button look="button quiet wide-only" label="Choose a folder" on_click=|| input::choose_files(true) />
                <div class="spacer" />
                <Button look="button primary" label="Analyse" on_click=analyse />
            </div>
        </div>
        <form class="url-form" on:submit=load>
            <input node_ref=url class="field" data-takes="addresses" required inputmode="url" aria-label="URL of a log or a CI job"
                spellcheck="false" placeholder="…or the URL of a job, a run or a raw log" on:input=move |_| mistake.set(None) />
            <button class="button">"Load"</button>
        </form>
        {move || mistake.get().map(explain)}
    }
}
