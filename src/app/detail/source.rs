//! Links from the places that a log names to the source that its job ran.

use leptos::prelude::*;

use crate::app::browser;
use crate::app::state::{Results, Store};
use crate::app::ui::{Button, Glyph, Icon};
use crate::protocol::LogId;
use crate::report::Location;
use crate::repository::{Checkout, Tracker, TrackerError, path_in_repository};
use crate::workspace::Action;

/// Of the repository that the user named for this log, or else of the one that the log names.
pub fn checkout(log: LogId) -> Memo<Option<Checkout>> {
    let (results, store): (Results, Store) = (expect_context(), expect_context());
    let typed = store.select(|workspace| workspace.repositories.clone());
    Memo::new(move |_| {
        let named = typed.read().iter().find(|(it, _)| *it == log).and_then(|(_, typed)| Tracker::parse(typed).ok());
        results.log(log, |log| Checkout::of(log, named))?
    })
}

#[component]
pub fn SourceLink(checkout: Memo<Option<Checkout>>, place: Location) -> impl IntoView {
    move || {
        let (url, label) = (checkout.read().as_ref()?.url(&place)?, format!("Open {place} in the repository"));
        Some(view! {
            <a class="source-link" href=url target="_blank" rel="noreferrer" title=label.clone() aria-label=label>
                <Icon glyph=Glyph::External />
            </a>
        })
    }
}

/// Asks for the repository, if that is all that a link to `place` lacks.
#[component]
pub fn AskForRepository(log: LogId, checkout: Memo<Option<Checkout>>, place: Location) -> impl IntoView {
    let (store, is_asking, is_wrong): (Store, _, _) = (expect_context(), RwSignal::new(false), RwSignal::new(false));
    let has_path = path_in_repository(&place.file, None).is_some();
    let ask = move || {
        is_asking.set(true);
        browser::focus_when_drawn(".repository-field");
    };
    let name = move |event| match event_target_value(&event) {
        typed if Tracker::parse(&typed).is_ok() => store.apply(Action::NameRepository(log, typed)),
        typed => is_wrong.set(!typed.trim().is_empty()),
    };
    view! {
        <Show when=move || has_path && checkout.read().is_none()>
            <Show when=move || is_asking.get() fallback=move || view! { <Button look="link ask-repository" label="Link to the source…" on_click=ask /> }>
                <input class="field repository-field" aria-label="Repository" placeholder="owner/name, or its address" on:change=name />
                {move || is_wrong.get().then(|| view! { <p class="muted" role="alert">{format!("Please {TrackerError}.")}</p> })}
            </Show>
        </Show>
    }
}
