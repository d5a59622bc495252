//! The frame of the page.

use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use super::detail::Detail;
use super::notices::{Alerts, Progress, Toast};
use super::queue::{Listing, Queue};
use super::state::{Analyser, Loader, Navigation, Results, Store};
use super::ui::{Button, Glyph, Icon, aria};
use super::{
    browser, clipboard, format, input, keys, landing, log_bar, rehearsal, share, sources, theme, triage, viewer,
};
use crate::workspace::Timeline;

#[component]
pub fn Page() -> impl IntoView {
    let (analyser, results, navigation): (Analyser, Results, Navigation) =
        (expect_context(), expect_context(), expect_context());
    Effect::new(move || {
        let report = results.report.get();
        let headline = navigation.found.get().group().and_then(|index| report.groups.get(index));
        document().set_title(&headline.map_or("Faultline".into(), |group| format!("{} · Faultline", group.headline)));
    });
    // What a screen reader says when a load has ended.
    let announcement = move || {
        let report = results.report.get();
        let (groups, logs) = (report.groups.len() as u64, report.logs.len() as u64);
        (!analyser.busy.get() && logs > 0)
            .then(|| format!("Found {} in {}.", format::count(groups, "failure"), format::count(logs, "log")))
    };
    view! {
        <Header />
        <main aria-busy=aria(analyser.busy.get_untracked())>
            <Show when=move || analyser.busy.get()><Progress /></Show>
            <Alerts />
            <sources::Prompts />
            <share::Banner />
            <Show when=move || !results.is_empty() fallback=landing::FirstScreen>
                <Outcome />
            </Show>
        </main>
        <div class="visually-hidden" role="status">{announcement}</div>
        <Toast />
        <clipboard::Refusal />
        <rehearsal::Stage />
    }
}

#[component]
fn Header() -> impl IntoView {
    let (results, loader): (Results, Loader) = (expect_context(), expect_context());
    view! {
        <header class="top">
            <h1 class="brand"><Icon glyph=Glyph::Brand /><span>"Faultline"</span></h1>
            <input::FileInput />
            <Show when=move || !results.is_empty()>
                <landing::AddLogs />
                <Button look="button quiet collapses" icon=Glyph::Close label="Clear" on_click=move || loader.clear() />
            </Show>
            <UndoAndRedo />
            <div class="spacer" />
            <Show when=move || !results.is_empty()><share::Actions /></Show>
            <sources::TokenButton />
            <triage::HeaderButtons />
            <keys::Help />
            <theme::Switch />
        </header>
    }
}

#[component]
fn UndoAndRedo() -> impl IntoView {
    let store: Store = expect_context();
    keys::on_undo(move |is_redo| if is_redo { store.redo() } else { store.undo() });
    let button = move |verb, glyph, name: fn(&Timeline) -> Option<&'static str>, act: fn(Store)| {
        let step = Memo::new(move |_| name(&store.timeline.read()));
        let label = move || format!("{verb}: {}", step.get().unwrap_or("nothing"));
        view! {
            <button type="button" class="button quiet square" title=label aria-label=label
                disabled=move || step.get().is_none() on:click=move |_| act(store)>
                <Icon glyph />
            </button>
        }
    };
    view! {
        <Show when=move || store.timeline.with(|timeline| timeline.undo_name().or(timeline.redo_name()).is_some())>
            {button("Undo", Glyph::Undo, Timeline::undo_name, Store::undo)}
            {button("Redo", Glyph::Redo, Timeline::redo_name, Store::redo)}
        </Show>
    }
}

#[component]
fn Outcome() -> impl IntoView {
    let (analyser, listing): (Analyser, _) = (expect_context(), Listing::provide());
    // Of a log that has just come, the failures are painted first.
    let is_due = RwSignal::new(!analyser.busy.get_untracked());
    if !is_due.get_untracked() {
        analyser.while_busy(async move {
            browser::painted().await;
            is_due.try_set(true);
        });
    }
    view! {
        <div class="result" class:many=move || listing.is_long.get()>
            <section class="findings" aria-label="Failures" on:click=bring_into_sight><Queue /><Detail /></section>
            <section class="log-side" aria-label="Log">
                <Show when=move || is_due.get()><log_bar::LogBar /><viewer::Pane /></Show>
            </section>
        </div>
    }
}

/// On a narrow screen the panes stand one below the other, where the effect of a click would go unseen.
fn bring_into_sight(click: MouseEvent) {
    let is_in = |selector| event_target::<Element>(&click).closest(selector).is_ok_and(|found| found.is_some());
    let pane = if is_in(".chip, .evidence-number, .quoted-number, .rest-of-stack, .hits .failure-head") {
        ".log-side"
    } else if is_in(".failure-head:not([aria-expanded])") {
        ".detail .headline"
    } else {
        return;
    };
    request_animation_frame(move || _ = browser::find(pane).map(|pane| browser::scroll_into_view(&pane)));
}
