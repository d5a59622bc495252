//! What the page says above and over the report: errors, inputs that lack something, progress and confirmations.

use std::collections::HashMap;

use gloo::timers::callback::Interval;
use leptos::prelude::*;

use super::state::{Analyser, Gap, Loader, Message, Messages};
use super::ui::{Button, Notice};
use super::{format, input};
use crate::limits::{ALERTS_SHOWN, HOST_NAMED_SECONDS};
use crate::protocol::Problem;
use crate::protocol::logs::Cancel;
use crate::workspace::InputId;

/// The latest first, so that a new one is never out of sight.
#[component]
pub fn Alerts() -> impl IntoView {
    let (messages, loader): (Messages, Loader) = (expect_context(), expect_context());
    let (alerts, shows_all) = (messages.alerts, RwSignal::new(false));
    let alert = move |problem: Problem| {
        let Problem { title, advice } = problem.clone();
        view! {
            <Notice look="danger" is_error=true on_dismiss=move || alerts.write().retain(|other| *other != problem)>
                <div class="notice-text"><p class="notice-title">{title}</p><p class="advice">{advice}</p></div>
            </Notice>
        }
    };
    let most = move || if shows_all.get() { usize::MAX } else { ALERTS_SHOWN };
    let rest = move || {
        let count = alerts.read().len();
        (count > ALERTS_SHOWN).then(|| {
            let label = if shows_all.get() { "Show fewer".to_owned() } else { format!("Show all {count} errors") };
            view! {
                <div class="row">
                    <Button look="link" label on_click=move || *shows_all.write() ^= true />
                    <Button look="link" label="Dismiss all" on_click=move || loader.dismiss_notices() />
                </div>
            }
        })
    };
    let gaps = Memo::new(move |_| loader.gaps());
    view! {
        <div class="alerts">
            {rest}
            {move || alerts.get().into_iter().rev().take(most()).map(alert).collect_view()}
            {move || gaps.get().into_iter().map(|(input, name, gap)| view! { <Placeholder input name gap /> }).collect_view()}
        </div>
    }
}

/// Keeps the place of an input that could not be loaded, with all that the user did to its logs.
#[component]
fn Placeholder(input: InputId, name: String, gap: Gap) -> impl IntoView {
    let loader: Loader = expect_context();
    let is_file = matches!(gap, Gap::Files(_));
    let (title, advice, label) = match &gap {
        Gap::Files(files) => (
            format!(
                "The browser did not keep {}",
                format::clip(&files.iter().map(|file| &*file.path).collect::<Vec<_>>().join(", "), 200)
            ),
            "A very large file is not stored. Choose or drop it again: its bookmarks and its place are kept.",
            "Choose it again",
        ),
        Gap::Unavailable => {
            (format!("{name} could not be loaded again"), "Its bookmarks and its place are kept.", "Load it again")
        }
        Gap::Unanalysed => (format!("{name} was not analysed"), "It has been kept.", "Try it again"),
    };
    let again = move || if is_file { input::choose_files(false) } else { loader.load_again(input) };
    let close = move || loader.leave_out(input);
    view! {
        <Notice look="warn placeholder" is_error=true>
            <div class="notice-text"><p class="notice-title">{title}</p><p class="advice">{advice}</p></div>
            <Button label on_click=again />
            <Button look="button small quiet" label="Leave it out" on_click=close />
        </Notice>
    }
}

#[component]
pub fn Toast() -> impl IntoView {
    let toast = expect_context::<Messages>().toast;
    let act = move || {
        let message = toast.write().take();
        message.and_then(|message| message.action).into_iter().for_each(|(_, action)| action());
    };
    let content = move |Message { text, action }| {
        let label = action.map(|(label, _)| label);
        view! { <div class="toast"><span>{text}</span>{label.map(|label| view! { <Button label on_click=act /> })}</div> }
    };
    view! { <div class="toasts" role="status">{move || toast.get().map(content)}</div> }
}

#[component]
pub fn Progress() -> impl IntoView {
    let (analyser, loader): (Analyser, Loader) = (expect_context(), expect_context());
    let (progress, silent_seconds) = (analyser.progress, RwSignal::new(0));
    StoredValue::new_local(Interval::new(1000, move || *silent_seconds.write() += 1));
    // Each running load keeps telling how far it has come, also when that is no further.
    let mut read = HashMap::new();
    Effect::new(move || {
        if progress.get().is_some_and(|it| read.insert(it.name, it.bytes) != Some(it.bytes)) {
            silent_seconds.set(0);
        }
    });
    let text = move || {
        let (hosts, seconds) = (loader.hosts(), silent_seconds.get());
        if seconds >= HOST_NAMED_SECONDS && !hosts.is_empty() {
            return format!("Waiting for {}: silent for {seconds} s", hosts.join(", "));
        }
        let Some(progress) = progress.get() else { return "Reading…".to_owned() };
        let total = progress.size.map(|size| format!(" of {}", format::bytes(size))).unwrap_or_default();
        let earlier = match progress.earlier {
            0 => String::new(),
            count => format!("{} read · ", format::count(count as u64, "log")),
        };
        format!("{earlier}{}{total} · {}", format::bytes(progress.bytes), progress.name)
    };
    // With no value, the bar shows that the end is unknown.
    let done =
        move || progress.get().and_then(|it| (it.bytes * 1000).checked_div(it.size?)).map(|done| done.to_string());
    view! {
        <div class="progress">
            <progress max="1000" value=done aria-label="Progress" />
            <span class="progress-text">{text}</span>
            <Button label="Cancel" on_click=move || analyser.tell(Cancel) />
        </div>
    }
}
