//! A line that is too long for the list, in a dialog, a part at a time.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::controls::QUIET;
use super::{Viewer, clipboard, row};
use crate::app::ui::Button;
use crate::app::{browser, format};
use crate::protocol::viewer::LinePart;
use crate::report::Span;

#[component]
pub fn LongLine() -> impl IntoView {
    let viewer: Viewer = expect_context();
    let line = viewer.model.read_untracked().cursor;
    let node = NodeRef::<Div>::new();
    // Which part shows, and how many there are.
    let place = RwSignal::new((0, 1));
    let show = move |part, seek| {
        let model = viewer.model.read_untracked();
        let Some(log) = model.log.id else { return };
        let answer = viewer.analyser.ask(LinePart { log, line, part, search: model.search.clone(), seek });
        spawn_local(async move {
            match (answer.await, node.try_get_untracked().flatten()) {
                (Ok(answer), Some(text)) => {
                    place.set((answer.part, answer.parts));
                    text.set_text_content(None);
                    row::write(&text, &answer.shown);
                    text.set_scroll_top(0);
                    browser::find(".long-line mark").iter().for_each(|mark| browser::scroll_into_view(mark));
                }
                (Err(problem), _) => viewer.messages.alert(problem),
                _ => {}
            }
        });
    };
    show(0, true);
    let name = move || {
        let (part, parts) = place.get();
        format!("Line {}, part {} of {}", format::number(line), format::number(part + 1), format::number(parts))
    };
    let turn = move |label: &'static str, to: fn(u64) -> u64| {
        view! { <button type="button" class=QUIET on:click=move |_| show(to(place.get_untracked().0), false)>{label}</button> }
    };
    view! {
        <div class="row">
            <span class="viewer-count" role="status">{name}</span>
            <Show when=move || { place.get().1 > 1 }>
                {turn("First", |_| 0)}
                {turn("Previous", |part| part.saturating_sub(1))}
                {turn("Next", |part| part + 1)}
                {turn("Last", |_| u64::MAX)}
            </Show>
            <div class="spacer" />
            <Button look=QUIET label="Copy the line" on_click=move || clipboard::copy(viewer, Span::line(line)) />
        </div>
        <div node_ref=node class="long-line" role="group" aria-label="Text" tabindex="0" />
    }
}
