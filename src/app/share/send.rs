//! What the share buttons do.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::{REPOSITORY, dialog};
use crate::app::ui::{self, Icon};
use crate::app::{App, browser, format};
use crate::protocol::Problem;
use crate::protocol::share::{Draft, Format, Prepare, Prepared, Save};
use crate::report::{Extent, LeftOut, View};

#[derive(Clone, Copy)]
pub(super) enum Action {
    CopyLink,
    CopyMarkdown,
    CopySeenAgain,
    OpenIssue,
    SearchFingerprint,
    SearchHeadline,
    Save(Format),
}

pub(super) fn button(app: App, class: &'static str, icon: Icon, label: &'static str, action: Action) -> AnyView {
    ui::styled_button(class, Some(icon), label, move || run(app, action))
}

/// The current view and choices. Outside the dialog, a link is always the short one.
pub(super) fn draft(app: App) -> Draft {
    let state = app.share;
    let has_excerpt = app.logs.read().iter().any(|log| !log.has_text);
    Draft {
        view: View { note: state.note.read().trim().to_owned(), ..app.viewer.view(app) },
        left_out: if has_excerpt { state.left_out.get() } else { LeftOut::default() },
        masking: state.masking.get(),
        extent: if state.is_open.get() { state.extent.get() } else { Extent::Evidence },
        base: state.base().to_string(),
        repository: state.repository.get(),
        last_repository: browser::stored(REPOSITORY),
    }
}

pub(super) async fn prepare(app: App, draft: Draft) -> Result<Arc<Prepared>, Problem> {
    app.ask(Prepare(draft)).await.map(Arc::new)
}

pub(super) fn run(app: App, action: Action) {
    let state = app.share;
    let draft = untrack(|| draft(app));
    let ready = untrack(|| state.prepared.get().filter(|_| state.is_open.get() && state.is_current.get()));
    match (action, ready) {
        (Action::Save(format), _) => spawn_local(save(app, draft, format)),
        // Safari lets a page copy only within the click itself.
        (_, Some(prepared)) => finish(app, action, &prepared),
        (_, None) => spawn_local(async move {
            match prepare(app, draft).await {
                Ok(prepared) => finish(app, action, &prepared),
                Err(problem) => fail(app, problem),
            }
        }),
    }
}

fn finish(app: App, action: Action, prepared: &Prepared) {
    let copy = |text: &str, what: &str| {
        ui::copy(app, text, format!("{what} · {}", masked(prepared.masks.len() as u64)));
        app.share.warns_of_local_link.set(true);
    };
    let pages = match (action, &prepared.tracker) {
        (Action::CopyLink, _) => return copy(&prepared.link, "the link"),
        (Action::CopyMarkdown, _) => return copy(&prepared.markdown, "the Markdown"),
        (Action::CopySeenAgain, _) => return copy(&prepared.seen_again, "the comment"),
        (_, Err(_)) => return dialog::open_at(app, "#share-repository"),
        (_, Ok(pages)) => pages,
    };
    browser::store(REPOSITORY, &pages.repository);
    let address = match (action, &pages.searches) {
        (Action::SearchFingerprint, Some([address, _])) | (Action::SearchHeadline, Some([_, address])) => address,
        (Action::OpenIssue, _) => {
            app.share.warns_of_local_link.set(true);
            &pages.new_issue
        }
        _ => return app.toast("There is no failure to search for"),
    };
    window().open_with_url_and_target_and_features(address, "_blank", "noopener,noreferrer").ok();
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
