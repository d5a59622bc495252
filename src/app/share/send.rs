//! What the share buttons do.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::{REPOSITORY, Sent, Sharing};
use crate::app::ui::{Button, Glyph};
use crate::app::{browser, format};
use crate::protocol::Problem;
use crate::protocol::share::{Digest, Draft, Format, Prepare, Prepared, Save, Write};
use crate::report::{Extent, Scope, View};

/// A wait that is longer than this is explained.
const PATIENCE_MS: u32 = 500;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Copy(Text),
    CopyDigest(Digest),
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
#[component]
pub(super) fn SendButton(
    #[prop(default = "button small")] look: &'static str,
    icon: Glyph,
    #[prop(into)] label: String,
    action: Action,
) -> impl IntoView {
    let sharing: Sharing = expect_context();
    let scope = move || if sharing.is_open.get_untracked() { sharing.scope.get_untracked() } else { Scope::Failure };
    view! { <Button look icon label on_click=move || sharing.run(action, scope()) /> }
}

impl Sharing {
    /// The current view and choices. Outside the dialog, a link is always the short one.
    pub(super) fn draft(self, scope: Scope) -> Draft {
        let excerpt = self.navigation.shown.get().filter(|&log| !self.results.has_text(log));
        let excerpt = excerpt.or_else(|| self.results.logs.read().iter().find(|log| !log.has_text).map(|log| log.id));
        let received = self.store.read(|workspace| workspace.input(excerpt?.input)?.received.clone());
        Draft {
            view: View { note: self.note().trim().to_owned(), ..self.navigation.view() },
            selected: self.viewer.selected_lines(),
            scope,
            left_out: received.unwrap_or_default().left_out,
            masking: self.store.read(|workspace| workspace.masks.masking.clone()),
            extent: if self.is_open.get() { self.extent.get() } else { Extent::Evidence },
            base: self.base().to_string(),
            repository: self.repository(),
        }
    }

    pub(super) async fn prepare(self, draft: Draft) -> Result<Arc<Prepared>, Problem> {
        self.analyser.ask(Prepare(draft)).await.map(Arc::new)
    }

    pub(super) fn run(self, action: Action, scope: Scope) {
        let draft = untrack(|| self.draft(scope));
        match action {
            Action::Save(format) => spawn_local(self.save(draft, format)),
            Action::Copy(text) => self.clipboard.copy_when_made(self.copy(draft, text)),
            Action::CopyDigest(digest) => self.clipboard.copy_when_made(self.digest(draft, digest)),
            Action::Open(page) => spawn_local(async move { _ = self.open_page(draft, page).await }),
        }
    }

    /// What the dialog shows, if that is up to date, or else the worker's answer.
    async fn prepared(self, draft: Draft) -> Option<Arc<Prepared>> {
        if let Some(ready) = untrack(|| self.prepared.get().filter(|_| self.is_open.get() && self.is_current.get())) {
            return Some(ready);
        }
        let _explains = Timeout::new(PATIENCE_MS, move || self.messages.toast("Looking through the log for secrets…"));
        self.prepare(draft).await.map_err(|problem| self.fail(problem)).ok()
    }

    async fn copy(self, draft: Draft, text: Text) -> Option<(String, String)> {
        let scope = draft.scope;
        let prepared = self.prepared(draft).await?;
        let (text, what) = match text {
            Text::Link => (&prepared.link, "the link"),
            Text::Markdown => (&prepared.markdown, "the Markdown"),
            Text::SeenAgain => (&prepared.seen_again, "the comment"),
        };
        self.sent.set(Some(Sent { scope, remarks: prepared.remarks.clone(), warnings: prepared.warnings.clone() }));
        Some((text.clone(), format!("{what} · {}", masked(prepared.masks.len() as u64))))
    }

    async fn digest(self, draft: Draft, digest: Digest) -> Option<(String, String)> {
        let written = self.analyser.ask(Write(draft, digest)).await.map_err(|problem| self.fail(problem)).ok()?;
        let what = match digest {
            Digest::Brief => "the brief",
            Digest::Trends => "the Markdown",
        };
        Some((written.text, format!("{what} · {}", masked(written.masked))))
    }

    async fn open_page(self, draft: Draft, page: Page) -> Option<()> {
        let scope = draft.scope;
        let prepared = self.prepared(draft).await?;
        let Ok(pages) = &prepared.tracker else {
            self.open_at(scope, "#share-repository");
            return None;
        };
        browser::store(REPOSITORY, &pages.repository.address);
        let address = match (page, &pages.searches) {
            (Page::NewIssue, _) => pages.new_issue.clone(),
            (Page::FingerprintSearch, Some([address, _])) | (Page::HeadlineSearch, Some([_, address])) => {
                address.clone()
            }
            (_, None) => {
                self.messages.toast("There is no failure to search for");
                return None;
            }
        };
        if page == Page::NewIssue {
            self.sent.set(Some(Sent { scope, remarks: pages.remarks.clone(), warnings: prepared.warnings.clone() }));
        }
        let open =
            move || _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener,noreferrer");
        // A browser lets a page open a tab only for a moment after the click.
        if window().navigator().user_activation().is_active() {
            open();
        } else {
            self.messages.toast_with(format!("Ready for {}", pages.repository.name), "Open", open);
        }
        Some(())
    }

    async fn save(self, draft: Draft, format: Format) {
        self.messages.toast("Making the file…");
        let (saved, files) = match self.analyser.ask_for_files(Save(draft, format)).await {
            Ok(answer) => answer,
            Err(problem) => return self.fail(problem),
        };
        if let Some(file) = files.first() {
            browser::download(&saved.name, file.unchecked_ref());
            self.messages.toast(format!("Saved {} · {}", saved.name, masked(saved.masked)));
        }
    }

    /// Alerts stand behind the dialog, so it closes.
    pub(super) fn fail(self, problem: Problem) {
        self.is_open.set(false);
        self.messages.alert(problem);
    }
}

pub(super) fn masked(count: u64) -> String {
    if count == 0 { "nothing masked".to_owned() } else { format::count(count, "item") + " masked" }
}
