//! Sending a report to someone, and opening one that was sent.

mod dialog;
mod masks;
mod received;
mod send;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::ui::{self, Icon};
use super::{App, browser};
use crate::link::Base;
use crate::protocol::share::{FindRepository, Prepared, Repository};
use crate::report::{Extent, LeftOut, Mask, Masking, Scope, View};
pub use received::{open_link, reopen};
use send::{Action, Page, Text};

/// In local storage.
const PUBLIC_ADDRESS: &str = "faultline.public-address";
const REPOSITORY: &str = "faultline.repository";

#[derive(Clone, Copy)]
pub struct State {
    is_open: RwSignal<bool>,
    scope: RwSignal<Scope>,
    extent: RwSignal<Extent>,
    /// About the open failure.
    note: RwSignal<String>,
    masking: RwSignal<Masking>,
    /// What the sender has unmasked, which the worker no longer lists.
    unmasked: RwSignal<Vec<Mask>>,
    public_address: RwSignal<String>,
    /// As typed, for the open failure's log.
    repository: RwSignal<String>,
    /// Where an issue about the open failure would go.
    destination: RwSignal<Option<Repository>>,
    /// What the dialog shows, and whether it follows every choice so far.
    prepared: RwSignal<Option<Arc<Prepared>>>,
    is_current: RwSignal<bool>,
    sent: RwSignal<Option<Sent>>,
    /// From the link or saved file that is open.
    received_note: RwSignal<String>,
    left_out: RwSignal<LeftOut>,
}

/// What to tell the sender about the link that has just left.
#[derive(Clone)]
struct Sent {
    scope: Scope,
    remarks: Vec<String>,
    warnings: Vec<String>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            is_open: RwSignal::default(),
            scope: RwSignal::default(),
            destination: RwSignal::default(),
            extent: RwSignal::default(),
            note: RwSignal::default(),
            masking: RwSignal::default(),
            unmasked: RwSignal::default(),
            public_address: RwSignal::new(browser::stored(PUBLIC_ADDRESS)),
            repository: RwSignal::default(),
            prepared: RwSignal::default(),
            is_current: RwSignal::default(),
            sent: RwSignal::default(),
            received_note: RwSignal::default(),
            left_out: RwSignal::default(),
        }
    }

    /// Forgets what was chosen for logs that are closed.
    fn reset(self) {
        self.extent.set(Extent::Evidence);
        self.masking.write().show.clear();
        self.unmasked.write().clear();
        self.sent.set(None);
        self.left_out.set(LeftOut::default());
        for text in [self.note, self.received_note, self.repository] {
            text.write().clear();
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
}

/// For the header. These share everything that is open.
pub fn actions(app: App) -> AnyView {
    let copy = move || send::run(app, Action::Copy(Text::Link), Scope::Everything);
    vec![
        ui::styled_button("button collapses", Some(Icon::Share), "Share…", move || {
            dialog::open(app, Scope::Everything)
        }),
        ui::styled_button("button primary", Some(Icon::Link), "Copy link", copy),
        ui::dialog("Share", app.share.is_open, move || dialog::body(app)),
    ]
    .into_any()
}

/// For the open failure. These share it alone, at the occurrence in view.
pub fn failure_actions(app: App) -> AnyView {
    let button = move |icon, label: &str, action| send::button(app, "button small", icon, label, action);
    let is_known = move || {
        let report = app.report.get();
        let group = app.chosen_group().and_then(|index| report.groups.get(index));
        group.is_some_and(|group| group.failures(&report.logs).any(|(_, failure)| !failure.known.is_empty()))
    };
    ui::block(
        "row share-actions",
        vec![
            button(Icon::Link, "Link to this failure", Action::Copy(Text::Link)),
            button(Icon::Copy, "Copy as Markdown", Action::Copy(Text::Markdown)),
            ui::when(is_known, move || button(Icon::Copy, SEEN_AGAIN, Action::Copy(Text::SeenAgain))),
            issue_button(app),
            button(Icon::Search, "Search for this", Action::Open(Page::HeadlineSearch)),
        ],
    )
}

/// It names the repository. Without one, it asks.
fn issue_button(app: App) -> AnyView {
    ui::live(move || {
        let place = app.share.destination.get().map(|found| format!(" in {}", found.name)).unwrap_or_default();
        let label = format!("Open an issue{place}");
        send::button(app, "button small share-issue", Icon::External, label, Action::Open(Page::NewIssue))
    })
}

/// What stands above the report: that it is an excerpt, the sender's note, and what to know of the link just copied.
pub fn banner(app: App) -> AnyView {
    let state = app.share;
    ui::effect(move || {
        if app.logs.read().is_empty() {
            state.reset();
        }
    });
    file_under(state.note, ui::memo(move || app.chosen.get()));
    follow_repository(app);
    let sent = ui::live(move || state.sent.get().map_or_else(ui::nothing, |sent| sent_notice(app, sent)));
    view! { <div class="share-notices" role="status">{vec![received::banner(app), sent]}</div> }.into_any()
}

/// Keeps a `text` for each `subject`, so that what was typed for one is never sent with another.
fn file_under<K: Clone + PartialEq + Send + Sync + 'static>(text: RwSignal<String>, subject: Memo<Option<K>>) {
    let (mut filed, mut current) = (Vec::<(K, String)>::new(), None);
    ui::effect(move || {
        let next = subject.get();
        filed.extend(std::mem::replace(&mut current, next.clone()).map(|subject| (subject, text.get_untracked())));
        let at = filed.iter().position(|(subject, _)| Some(subject) == next.as_ref());
        text.set(at.map(|at| filed.swap_remove(at).1).unwrap_or_default());
    });
}

fn follow_repository(app: App) {
    let state = app.share;
    let log = ui::memo(move || {
        let report = app.report.get();
        let failure = app.chosen_group().and_then(|index| app.representative(&report, &report.groups[index]));
        failure.map(|(log, _)| log).or(app.shown_log())
    });
    file_under(state.repository, log);
    ui::effect(move || {
        let (typed, is_busy) = (state.repository.get(), app.busy.get());
        let Some(log) = log.get().filter(|_| !is_busy) else { return };
        let view =
            untrack(|| View { log: app.log_index(log).unwrap_or(0), failure: app.chosen.get(), ..View::default() });
        let answer = app.ask(FindRepository { view, typed });
        spawn_local(async move {
            let found = answer.await.ok().flatten();
            // A button that is drawn again loses a click that has begun.
            if state.destination.get_untracked() != found {
                state.destination.set(found);
            }
        });
    });
}

fn sent_notice(app: App, Sent { scope, remarks, mut warnings }: Sent) -> AnyView {
    let button =
        |label, field| ui::styled_button("button small", None, label, move || dialog::open_at(app, scope, field));
    let mut buttons = Vec::new();
    if !(remarks.is_empty() && warnings.is_empty()) {
        buttons.push(button("Review", ".share-preview"));
    }
    if app.share.base().is_local() {
        warnings.push(LOCAL_WARNING.to_owned());
        buttons.push(button("Set a public address", "#share-address"));
    }
    if buttons.is_empty() {
        return ui::nothing();
    }
    let (class, icon) = if warnings.is_empty() { ("notice", Icon::Link) } else { ("notice warn", Icon::Alert) };
    let text = ui::paragraph("notice-text", [warnings, remarks].concat().join(" "));
    let dismiss = ui::icon_button(Icon::Close, "Dismiss", move || app.share.sent.set(None));
    ui::block(class, vec![ui::icon(icon), text, buttons.into_any(), dismiss])
}

const SEEN_AGAIN: &str = "Copy a “seen again” comment";

const LOCAL_WARNING: &str = "The link points to this machine, so colleagues cannot open it, \
    except by pasting it into a Faultline of their own.";
