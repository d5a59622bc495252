//! Sending a report to someone, and opening one that was sent.

mod dialog;
mod masks;
mod received;
mod send;

use std::sync::Arc;

use leptos::prelude::*;

use super::browser;
use super::clipboard::Clipboard;
use super::state::{Analyser, Messages, Navigation, Results, Store};
use super::ui::{Button, Dialog, Glyph, Notice};
use super::viewer::Viewer;
use crate::link::Base;
use crate::protocol::LogId;
use crate::protocol::share::{Digest, FindRepository, Prepared, Repository};
use crate::report::{Extent, Scope, View};
use send::{Action, Page, SendButton, Text};

/// In local storage.
const PUBLIC_ADDRESS: &str = "faultline.public-address";
const REPOSITORY: &str = "faultline.repository";

const SEEN_AGAIN: &str = "Copy a “seen again” comment";

const LOCAL_WARNING: &str = "The link points to this machine, so colleagues cannot open it, \
    except by pasting it into a Faultline of their own.";

#[derive(Clone, Copy)]
pub struct Sharing {
    store: Store,
    results: Results,
    navigation: Navigation,
    analyser: Analyser,
    messages: Messages,
    clipboard: Clipboard,
    viewer: Viewer,
    is_open: RwSignal<bool>,
    scope: RwSignal<Scope>,
    extent: RwSignal<Extent>,
    public_address: RwSignal<String>,
    /// Where an issue about the open failure would go.
    destination: RwSignal<Option<Repository>>,
    /// What the dialog shows, and whether it follows every choice so far.
    prepared: RwSignal<Option<Arc<Prepared>>>,
    is_current: RwSignal<bool>,
    sent: RwSignal<Option<Sent>>,
}

/// What to tell the sender about the link that has just left.
#[derive(Clone)]
struct Sent {
    scope: Scope,
    remarks: Vec<String>,
    warnings: Vec<String>,
}

impl Sharing {
    pub fn new() -> Self {
        Self {
            store: expect_context(),
            results: expect_context(),
            navigation: expect_context(),
            analyser: expect_context(),
            messages: expect_context(),
            clipboard: expect_context(),
            viewer: expect_context(),
            is_open: RwSignal::default(),
            scope: RwSignal::default(),
            extent: RwSignal::default(),
            public_address: RwSignal::new(browser::stored(PUBLIC_ADDRESS)),
            destination: RwSignal::default(),
            prepared: RwSignal::default(),
            is_current: RwSignal::default(),
            sent: RwSignal::default(),
        }
    }

    /// The page that links open: the one that the user set, else this one, unless it is local and the build names one.
    fn base(self) -> Base {
        Base::parse(&self.public_address.read()).unwrap_or_else(|_| {
            let location = window().location();
            let here = location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default();
            let here = Base::parse(&here).unwrap_or_else(|_| Base::local());
            Base::built_in().filter(|_| here.is_local()).unwrap_or(here)
        })
    }

    /// Each failure has its own, so that what was typed for one is never sent with another.
    fn note(self) -> String {
        let fingerprint = self.navigation.chosen().unwrap_or_default();
        self.store.read(|workspace| workspace.notes.get(&fingerprint).cloned()).unwrap_or_default()
    }

    /// The open failure's log, or else the shown one.
    fn log(self) -> Option<LogId> {
        let of_failure = self.navigation.found.get().failure(&self.results.report.read()).map(|(log, _)| log);
        of_failure.and_then(|log| self.results.id(log)).or(self.navigation.shown.get())
    }

    /// As typed for that log.
    fn repository(self) -> String {
        let log = self.log();
        let typed = |(other, typed): &(LogId, String)| (Some(*other) == log).then(|| typed.clone());
        self.store.read(|workspace| workspace.repositories.iter().find_map(typed)).unwrap_or_default()
    }

    fn open(self, scope: Scope) {
        if !self.is_open.get_untracked() {
            self.scope.set(scope);
            self.is_open.set(true);
        }
    }

    /// Opens the dialog with the cursor in a field.
    fn open_at(self, scope: Scope, field: &'static str) {
        self.open(scope);
        browser::focus_when_drawn(field);
    }
}

/// For the header, while a log is open. These share everything that is open.
#[component]
pub fn Actions() -> impl IntoView {
    let sharing @ Sharing { analyser, results, navigation, destination, .. } = expect_context();
    on_cleanup(move || {
        sharing.extent.try_set(Extent::Evidence);
        sharing.sent.try_set(None);
    });
    let asked = Memo::new(move |_| {
        let log = sharing.log().filter(|_| !analyser.busy.get())?;
        Some((View { log: results.index(log)?, failure: navigation.chosen(), ..View::default() }, sharing.repository()))
    });
    Effect::new(move || {
        let Some((view, typed)) = asked.get() else { return };
        // A button that is drawn again loses a click that has begun.
        let take = move |found| destination.maybe_update(|old| std::mem::replace(old, found) != *old);
        analyser.quietly(FindRepository { view, typed }, take);
    });
    view! {
        <Button look="button collapses" icon=Glyph::Share label="Share…" on_click=move || sharing.open(Scope::Everything) />
        <Button look="button primary" icon=Glyph::Link label="Copy link" on_click=move || sharing.run(Action::Copy(Text::Link), Scope::Everything) />
        <Dialog title="Share" open=sharing.is_open><dialog::ShareDialog /></Dialog>
    }
}

/// For the open failure. These share it alone, at the occurrence in view.
#[component]
pub fn FailureActions() -> impl IntoView {
    let Sharing { results, navigation, .. } = expect_context();
    let is_known = move || {
        let report = results.report.get();
        let group = navigation.found.get().group().and_then(|index| report.groups.get(index));
        group.is_some_and(|group| group.failures(&report.logs).any(|(_, failure)| !failure.known.is_empty()))
    };
    view! {
        <div class="row share-actions">
            <SendButton icon=Glyph::Link label="Link to this failure" action=Action::Copy(Text::Link) />
            <SendButton icon=Glyph::Copy label="Copy as Markdown" action=Action::Copy(Text::Markdown) />
            <SendButton icon=Glyph::Copy label="Copy a brief" action=Action::CopyDigest(Digest::Brief) />
            <Show when=is_known><SendButton icon=Glyph::Copy label=SEEN_AGAIN action=Action::Copy(Text::SeenAgain) /></Show>
            <IssueButton />
            <SendButton icon=Glyph::Search label="Search for this" action=Action::Open(Page::HeadlineSearch) />
        </div>
    }
}

#[component]
pub fn CopyTrends() -> impl IntoView {
    let sharing: Sharing = expect_context();
    let copy = move || sharing.run(Action::CopyDigest(Digest::Trends), Scope::Everything);
    view! { <Button icon=Glyph::Copy label="Copy the report as Markdown" on_click=copy /> }
}

/// It names the repository. Without one, it asks.
#[component]
fn IssueButton() -> impl IntoView {
    let sharing: Sharing = expect_context();
    move || {
        let place = sharing.destination.get().map(|found| format!(" in {}", found.name)).unwrap_or_default();
        view! { <SendButton look="button small share-issue" icon=Glyph::External label=format!("Open an issue{place}") action=Action::Open(Page::NewIssue) /> }
    }
}

/// What stands above the report: that it is an excerpt, the sender's note, and what to know of the link just copied.
#[component]
pub fn Banner() -> impl IntoView {
    let sharing: Sharing = expect_context();
    let notice = move |Sent { scope, remarks, mut warnings }| {
        let button =
            move |label: &'static str, field| view! { <Button label on_click=move || sharing.open_at(scope, field) /> };
        let review = (!(remarks.is_empty() && warnings.is_empty())).then(|| button("Review", ".share-preview"));
        let publish = sharing.base().is_local().then(|| button("Set a public address", "#share-address"));
        warnings.extend(publish.is_some().then(|| LOCAL_WARNING.to_owned()));
        let (look, glyph) = if warnings.is_empty() { ("", Glyph::Link) } else { ("warn", Glyph::Alert) };
        let text = [warnings, remarks].concat().join(" ");
        (!text.is_empty()).then(|| view! {
            <Notice look glyph on_dismiss=move || sharing.sent.set(None)><p class="notice-text">{text}</p>{review}{publish}</Notice>
        })
    };
    view! { <div class="share-notices" role="status"><received::Notices />{move || sharing.sent.get().and_then(notice)}</div> }
}
