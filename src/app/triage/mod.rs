//! Across logs and runs: is a failure new, known or flaky? With one log and no past, next to nothing of this shows.

mod baseline;
mod compare;
mod details;
mod duplicates;
mod editor;
mod history;
mod known;
mod merge;
mod parts;
mod tools;
mod trends;

use std::sync::Arc;

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

pub use baseline::BaselineSwitch;
pub use details::{Sections, Tools};
pub use duplicates::IssuesLoaded;
pub use tools::Taught;
pub use trends::OverTimeButton;

use super::state::{Analyser, Loader, Results};
use super::ui::{Dialog, Glyph, IconButton};
use crate::protocol::triage::{Recollect, Recollection, Refresh};
use crate::report::{Member, Seen};

/// Tells other tabs that the history, the known issues or the merges have changed.
const CHANNEL: &str = "faultline.triage";
const ERASED: &str = "erased";

#[derive(Clone, Copy)]
pub struct Triage {
    past: RwSignal<Arc<Recollection>>,
    /// Counts the changes to history and known issues, so that what shows them asks again.
    revision: RwSignal<u32>,
    other_tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
    known_open: RwSignal<bool>,
    tools_open: RwSignal<bool>,
    teacher_open: RwSignal<bool>,
    trends_open: RwSignal<bool>,
    merge_open: RwSignal<bool>,
    editor_open: RwSignal<bool>,
    compare_open: RwSignal<bool>,
    /// The occurrences that may be compared, and the one to start with on the right.
    comparable: StoredValue<(Vec<(Member, usize)>, usize)>,
    edited: StoredValue<editor::Edited>,
    taught: StoredValue<Taught>,
}

impl Triage {
    pub fn new() -> Self {
        Self {
            past: RwSignal::default(),
            revision: RwSignal::default(),
            other_tabs: StoredValue::new_local(None),
            known_open: RwSignal::default(),
            tools_open: RwSignal::default(),
            teacher_open: RwSignal::default(),
            trends_open: RwSignal::default(),
            merge_open: RwSignal::default(),
            editor_open: RwSignal::default(),
            compare_open: RwSignal::default(),
            comparable: StoredValue::default(),
            edited: StoredValue::default(),
            taught: StoredValue::default(),
        }
    }

    fn seen(self, fingerprint: &str) -> Seen {
        self.past.read().seen.iter().find(|seen| seen.fingerprint == fingerprint).cloned().unwrap_or_default()
    }

    /// Call after a change to what the browser remembers.
    fn revise(self) {
        *self.revision.write() += 1;
        self.announce("");
    }

    fn announce(self, news: &str) {
        self.other_tabs.read_value().iter().for_each(|channel| _ = channel.post_message(&news.into()));
    }

    /// Keeps what is shown of the past up to date with the report, and with other tabs.
    fn follow(self) {
        let (analyser, results, loader): (Analyser, Results, Loader) =
            (expect_context(), expect_context(), expect_context());
        Effect::new(move || {
            self.revision.track();
            if !results.report.read().logs.is_empty() && !analyser.busy.get() {
                analyser.quietly(Recollect, move |past| {
                    self.past.maybe_update(|it| *std::mem::replace(it, Arc::new(past)) != **it)
                });
            }
        });
        Effect::watch(move || loader.regroupings.get(), move |_, _, _| self.announce(""), false);
        let Ok(channel) = BroadcastChannel::new(CHANNEL) else { return };
        let hear = move |event: &web_sys::Event| {
            if event.unchecked_ref::<MessageEvent>().data() == ERASED {
                loader.forget_corrections();
            }
            analyser.quietly(Refresh, move |()| *self.revision.write() += 1);
        };
        EventListener::new(&channel, "message", hear).forget();
        self.other_tabs.set_value(Some(channel));
    }
}

/// The header's buttons, and every dialog.
#[component]
pub fn HeaderButtons() -> impl IntoView {
    let (triage @ Triage { known_open, .. }, history_open) = (expect_context(), RwSignal::new(false));
    triage.follow();
    view! {
        <IconButton glyph=Glyph::Clock label="History" on_click=move || history_open.set(true) />
        <IconButton glyph=Glyph::Tag label="Known issues" on_click=move || known_open.set(true) />
        <Dialog title="History" open=history_open><history::HistoryDialog /></Dialog>
        <Dialog title="Known issues" open=known_open><known::KnownDialog /></Dialog>
        <Dialog title="Rule for a known issue" open=triage.editor_open><editor::Editor /></Dialog>
        <Dialog title="Your own tools" open=triage.tools_open><tools::ToolsDialog /></Dialog>
        <Dialog title="Teach Faultline" open=triage.teacher_open><tools::Teacher /></Dialog>
        <Dialog title="Failures over time" open=triage.trends_open><trends::OverTime /></Dialog>
        <Dialog title="Side by side" open=triage.compare_open><compare::SideBySide /></Dialog>
        <Dialog title="Merge with another failure" open=triage.merge_open><merge::MergeDialog /></Dialog>
    }
}

/// Above the list of failures.
#[component]
pub fn Toolbar() -> impl IntoView {
    view! {
        <div class="triage-bar">
            <div class="triage-tools"><baseline::Offer /><merge::Ungroup /></div>
            <baseline::Summary />
            <known::OfShownLog />
            <known::StaleLists />
            <history::StorageNotice />
        </div>
    }
}
