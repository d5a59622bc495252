//! What is said of a report that was sent: that it is an excerpt, the way to its full log, and the sender's note.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::format;
use crate::app::state::{Loader, Messages, Navigation, Results, Store};
use crate::app::ui::{Button, Glyph, Notice};
use crate::protocol::{LogId, Problem};
use crate::report::{LeftOut, MaskKind};

#[component]
pub(super) fn Notices() -> impl IntoView {
    let (results, navigation, store): (Results, Navigation, Store) =
        (expect_context(), expect_context(), expect_context());
    let received = Memo::new(move |_| {
        let input = navigation.shown.get()?.input;
        store.read(|workspace| workspace.input(input)?.received.clone())
    });
    let excerpt = Memo::new(move |_| {
        let id = navigation.shown.get().filter(|&id| !results.has_text(id))?;
        let left_out = received.read().as_ref().map(|received| received.left_out).unwrap_or_default();
        results.log(id, |log| (id, log.quoted_lines().len() as u64, log.lines, log.source.clone(), left_out))
    });
    let note = |note: String| view! { <div class="notice sender-note"><span class="notice-title">"The sender's note"</span><p class="notice-text">{note}</p></div> };
    view! {
        {move || excerpt.get().map(|(log, held, lines, source, left_out)| view! { <Excerpt log held lines source left_out /> })}
        {move || received.get().map(|received| received.note).filter(|note| !note.is_empty()).map(note)}
    }
}

#[component]
fn Excerpt(log: LogId, held: u64, lines: u64, source: Option<String>, left_out: LeftOut) -> impl IntoView {
    let (loader, store, messages): (Loader, Store, Messages) = (expect_context(), expect_context(), expect_context());
    let (is_whole, lines) = (held >= lines, format::count(lines, "line"));
    let mut text = if is_whole {
        format!("Shared report. It holds all {lines} of the log, without colour or timestamps.")
    } else {
        format!("This is an excerpt: {} of the log's {lines}.", format::number(held))
    };
    let address = source.clone().filter(|source| !MaskKind::is_in(source));
    match &address {
        Some(address) => text += &format!(" It came from {}.", format::host(address)),
        None if is_whole => {}
        None => {
            text += if source.is_some() { " The log's address held something private, which was masked." } else { "" };
            text += " If you have the log, drop it here.";
        }
    }
    // The full log takes the excerpt's place by itself, if it is still the same text.
    let load = move |address: String| {
        let input = loader.add_address(address, true);
        spawn_local(async move {
            if !loader.loaded(input).await.is_empty() && store.peek(|workspace| workspace.is_open(log)) {
                let advice = "Its job may have gone on or run again, so line numbers may differ. The link's excerpt stays open beside it.";
                messages.alert(Problem::new("The log has changed since the link was made", advice));
            }
        });
    };
    view! {
        <Notice look="excerpt" glyph=Glyph::Link>
            <div class="notice-text"><span>{text + " "}</span><span class="muted">{left_out.describe()}</span></div>
            {address.map(|address| view! { <Button icon=Glyph::Download label="Load the full log" on_click=move || load(address.clone()) /> })}
        </Notice>
    }
}
