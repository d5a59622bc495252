//! The bar above the viewer: which log it shows, and how that job ended.

use leptos::prelude::*;

use super::state::{Loader, Navigation, Results};
use super::ui::{Badge, Glyph, Icon, IconButton, Tone};
use super::{format, triage};
use crate::report::{LogReport, Outcome};

#[component]
pub fn LogBar() -> impl IntoView {
    let (results, navigation, loader): (Results, Navigation, Loader) =
        (expect_context(), expect_context(), expect_context());
    let about = Memo::new(move |_| {
        let about = |log: &LogReport| {
            let size = if log.bytes > 0 { format!(" · {}", format::bytes(log.bytes)) } else { String::new() };
            (log.name.clone(), log.verdict.outcome, format::count(log.lines, "line") + &size, log.notes.clone())
        };
        navigation.shown.get().and_then(|log| results.log(log, about)).unwrap_or_default()
    });
    let verdict = move || match about.read().1 {
        Outcome::Failed => Some(view! { <Badge tone=Tone::Danger text="failed" /> }),
        Outcome::Passed => Some(view! { <Badge tone=Tone::Ok text="passed" /> }),
        Outcome::Unknown => None,
    };
    let close = move || navigation.shown.get_untracked().into_iter().for_each(|log| loader.close(log));
    let has_many = move || results.logs.read().len() > 1;
    view! {
        <div class="log-bar">
            <Icon glyph=Glyph::File />
            <Show when=has_many fallback=move || view! { <span class="log-name">{move || about.get().0}</span> }>
                <Chooser />
            </Show>
            {verdict}
            <span class="log-size muted">{move || about.get().2}</span>
            <div class="spacer" />
            <triage::BaselineSwitch />
            <IconButton glyph=Glyph::Close label="Close this log" on_click=close />
        </div>
        <div class="log-notes">{move || about.get().3.into_iter().map(|note| view! { <p>{note}</p> }).collect_view()}</div>
    }
}

#[component]
fn Chooser() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    let node = NodeRef::<leptos::html::Select>::new();
    let labels = Memo::new(move |_| {
        let label = |log: &LogReport| format!("{} — {}", log.name, format::count(log.failures.len() as u64, "failure"));
        results.report.read().logs.iter().map(label).collect::<Vec<_>>()
    });
    // By hand, as a thousand options must not all be drawn again to move the choice.
    Effect::new(move |drawn: Option<Vec<String>>| {
        let Some(select) = node.get() else { return Vec::new() };
        if drawn.as_ref() != Some(&*labels.read()) {
            select.set_length(0);
            let options =
                labels.get().into_iter().filter_map(|label| web_sys::HtmlOptionElement::new_with_text(&label).ok());
            options.for_each(|option| _ = select.append_child(&option));
        }
        select.set_selected_index(navigation.shown.get().and_then(|log| results.index(log)).unwrap_or(0) as i32);
        labels.get()
    });
    let change = move |_| {
        let index = node.get_untracked().map_or(0, |select| select.selected_index());
        untrack(|| results.id(index as usize)).into_iter().for_each(|log| navigation.show_log(log));
    };
    view! { <select node_ref=node class="field log-name" aria-label="Log to show" on:change=change /> }
}
