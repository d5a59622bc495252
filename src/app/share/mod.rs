//! Sending a report to someone, and opening one that was sent.

mod dialog;
mod masks;
mod received;
mod send;

use std::sync::Arc;

use leptos::prelude::*;

use super::ui::{self, Icon};
use super::{App, browser};
use crate::link::Base;
use crate::protocol::share::Prepared;
use crate::report::{Extent, LeftOut, Mask, Masking};
pub use received::{open_link, reopen};
use send::Action;

/// In local storage.
const PUBLIC_ADDRESS: &str = "faultline.public-address";
const REPOSITORY: &str = "faultline.repository";

#[derive(Clone, Copy)]
pub struct State {
    is_open: RwSignal<bool>,
    extent: RwSignal<Extent>,
    note: RwSignal<String>,
    masking: RwSignal<Masking>,
    /// What the sender has unmasked, which the worker no longer lists.
    unmasked: RwSignal<Vec<Mask>>,
    public_address: RwSignal<String>,
    repository: RwSignal<String>,
    /// What the dialog shows, and whether it follows every choice so far.
    prepared: RwSignal<Option<Arc<Prepared>>>,
    is_current: RwSignal<bool>,
    warns_of_local_link: RwSignal<bool>,
    /// From the link or saved file that is open.
    received_note: RwSignal<String>,
    left_out: RwSignal<LeftOut>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            is_open: RwSignal::default(),
            extent: RwSignal::default(),
            note: RwSignal::default(),
            masking: RwSignal::default(),
            unmasked: RwSignal::default(),
            public_address: RwSignal::new(browser::stored(PUBLIC_ADDRESS)),
            repository: RwSignal::default(),
            prepared: RwSignal::default(),
            is_current: RwSignal::default(),
            warns_of_local_link: RwSignal::default(),
            received_note: RwSignal::default(),
            left_out: RwSignal::default(),
        }
    }

    /// Forgets what was chosen for logs that are closed.
    fn reset(self) {
        self.extent.set(Extent::Evidence);
        self.masking.write().show.clear();
        self.unmasked.write().clear();
        self.warns_of_local_link.set(false);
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

/// For the header.
pub fn actions(app: App) -> AnyView {
    let open = app.share.is_open;
    vec![
        ui::styled_button("button collapses", Some(Icon::Share), "Share…", move || open.set(true)),
        ui::styled_button("button primary", Some(Icon::Link), "Copy link", move || send::run(app, Action::CopyLink)),
        ui::dialog("Share", open, move || dialog::body(app)),
    ]
    .into_any()
}

/// For the open failure.
pub fn failure_actions(app: App) -> AnyView {
    let button = |icon, label, action| send::button(app, "button small", icon, label, action);
    ui::block(
        "row share-actions",
        vec![
            button(Icon::Copy, "Copy as Markdown", Action::CopyMarkdown),
            button(Icon::External, "Open an issue", Action::OpenIssue),
            button(Icon::Search, "Search for this", Action::SearchHeadline),
        ],
    )
}

/// What stands above the report: that it is an excerpt, the sender's note, and a warning about the link just copied.
pub fn banner(app: App) -> AnyView {
    let state = app.share;
    ui::effect(move || {
        if app.logs.read().is_empty() {
            state.reset();
        }
    });
    let warning = ui::when(
        move || state.warns_of_local_link.get() && state.base().is_local(),
        move || {
            let set = ui::styled_button("button small", None, "Set a public address", move || {
                dialog::open_at(app, "#share-address");
            });
            let dismiss = ui::icon_button(Icon::Close, "Dismiss", move || state.warns_of_local_link.set(false));
            ui::block(
                "notice warn",
                vec![ui::icon(Icon::Alert), ui::paragraph("notice-text", LOCAL_WARNING), set, dismiss],
            )
        },
    );
    view! { <div class="share-notices" role="status">{vec![received::banner(app), warning]}</div> }.into_any()
}

const LOCAL_WARNING: &str = "The link points to this machine, so colleagues cannot open it, \
    except by pasting it into a Faultline of their own.";
