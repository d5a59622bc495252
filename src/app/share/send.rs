//! What the share buttons do.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::{REPOSITORY, Sent, dialog};
use crate::app::ui::{self, Icon};
use crate::app::{App, browser, clipboard, format};
use crate::protocol::Problem;
use crate::protocol::share::{Draft, Format, Prepare, Prepared, Save};
use crate::report::{Extent, LeftOut, Scope, View};

/// A wait that is longer than this is explained.
const PATIENCE_MS: u32 = 500;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Copy(Text),
    Open(Page),
    Save(Format),
}

#[derive(Clone, Copy)]
pub(super) enum Text {
    Link,
    Markdown,
    SeenAgain,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Page {
    NewIssue,
    FingerprintSearch,
    HeadlineSearch,
}

/// A button that shares the open failure, or in the dialog whatever is chosen there.
pub(super) fn button(app: App, class: &'static str, icon: Icon, label: impl Into<String>, action: Action) -> AnyView {
    ui::styled_button(class, Some(icon), label, move || {
        let state = app.share;
        run(app, action, if state.is_open.get_untracked() { state.scope.get_untracked() } else { Scope::Failure });
    })
}

/// The current view and choices. Outside the dialog, a link is always the short one.
pub(super) fn draft(app: App, scope: Scope) -> Draft {
    let state = app.share;
    let has_excerpt = app.logs.read().iter().any(|log| !log.has_text);
    Draft {
        view: View { note: state.note.read().trim().to_owned(), ..app.viewer.view(app) },
        selected: app.viewer.selected_lines(),
        scope,
        left_out: if has_excerpt { state.left_out.get() } else { LeftOut::default() },
        masking: state.masking.get(),
        extent: if state.is_open.get() { state.extent.get() } else { Extent::Evidence },
        base: state.base().to_string(),
        repository: state.repository.get(),
    }
}

pub(super) async fn prepare(app: App, draft: Draft) -> Result<Arc<Prepared>, Problem> {
    app.ask(Prepare(draft)).await.map(Arc::new)
}

pub(super) fn run(app: App, action: Action, scope: Scope) {
    let draft = untrack(|| draft(app, scope));
    match action {
        Action::Save(format) => spawn_local(save(app, draft, format)),
        Action::Copy(text) => clipboard::copy_when_made(app, copy(app, draft, text)),
        Action::Open(page) => spawn_local(async move { _ = open(app, draft, page).await }),
    }
}

/// What the dialog shows, if that is up to date, or else the worker's answer.
async fn prepared(app: App, draft: Draft) -> Option<Arc<Prepared>> {
    let state = app.share;
    if let Some(ready) = untrack(|| state.prepared.get().filter(|_| state.is_open.get() && state.is_current.get())) {
        return Some(ready);
    }
    let _explains = Timeout::new(PATIENCE_MS, move || app.toast("Looking through the log for secrets…"));
    prepare(app, draft).await.map_err(|problem| fail(app, problem)).ok()
}

async fn copy(app: App, draft: Draft, text: Text) -> Option<(String, String)> {
    let scope = draft.scope;
    let prepared = prepared(app, draft).await?;
    let (text, what) = match text {
        Text::Link => (&prepared.link, "the link"),
        Text::Markdown => (&prepared.markdown, "the Markdown"),
        Text::SeenAgain => (&prepared.seen_again, "the comment"),
    };
    app.share.sent.set(Some(Sent { scope, remarks: prepared.remarks.clone(), warnings: prepared.warnings.clone() }));
    Some((text.clone(), format!("{what} · {}", masked(prepared.masks.len() as u64))))
}

async fn open(app: App, draft: Draft, page: Page) -> Option<()> {
    let scope = draft.scope;
    let prepared = prepared(app, draft).await?;
    let Ok(pages) = &prepared.tracker else {
        dialog::open_at(app, scope, "#share-repository");
        return None;
    };
    browser::store(REPOSITORY, &pages.repository.address);
    let address = match (page, &pages.searches) {
        (Page::NewIssue, _) => pages.new_issue.clone(),
        (Page::FingerprintSearch, Some([address, _])) | (Page::HeadlineSearch, Some([_, address])) => address.clone(),
        (_, None) => {
            app.toast("There is no failure to search for");
            return None;
        }
    };
    if page == Page::NewIssue {
        app.share.sent.set(Some(Sent { scope, remarks: pages.remarks.clone(), warnings: prepared.warnings.clone() }));
    }
    let open = move || _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener,noreferrer");
    // A browser lets a page open a tab only for a moment after the click.
    if window().navigator().user_activation().is_active() {
        open();
    } else {
        app.toast_with(format!("Ready for {}", pages.repository.name), "Open", open);
    }
    Some(())
}

async fn save(app: App, draft: Draft, format: Format) {
    app.toast("Making the file…");
    let (saved, files) = match app.ask_for_files(Save(draft, format)).await {
        Ok(answer) => answer,
        Err(problem) => return fail(app, problem),
    };
    if let Some(file) = files.first() {
        browser::download(&saved.name, file.unchecked_ref());
        app.toast(format!("Saved {} · {}", saved.name, masked(saved.masked)));
    }
}

/// Alerts stand behind the dialog, so it closes.
pub(super) fn fail(app: App, problem: Problem) {
    app.share.is_open.set(false);
    app.alert(problem);
}

pub(super) fn masked(count: u64) -> String {
    if count == 0 { "nothing masked".to_owned() } else { format::count(count, "item") + " masked" }
}
