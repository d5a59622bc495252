//! Saves the workspace as it changes: in session storage for a reload, and in local storage for a later visit.
//!
//! Both take a write at once, so that no reload can come between an action and its saving. The worker keeps the files.

use js_sys::{Date, Object};
use leptos::prelude::*;

use super::{Analyser, Messages, Store};
use crate::app::browser;
use crate::limits::{KEPT_MS, KEPT_WORKSPACES};
use crate::protocol::logs::Discard;
use crate::workspace::{Action, InputId, Origin, Workspace};

/// In session storage: this tab's workspace, and the key of its copy in local storage.
const OWN: &str = "faultline.workspace";
const OWN_KEY: &str = "faultline.workspace-key";
/// Starts the keys in local storage. A value is the time of saving, a line break and the workspace.
const SHELVED: &str = "faultline.workspace.";

#[derive(Clone, Copy)]
pub struct Shelf {
    store: Store,
    analyser: Analyser,
    /// The workspaces of other tabs and earlier visits, the latest first.
    pub earlier: RwSignal<Vec<Shelved>>,
}

#[derive(Clone)]
pub struct Shelved {
    key: String,
    pub time: f64,
    pub workspace: Workspace,
}

/// What this tab put in session storage before it was reloaded.
pub(super) fn own(key: &str) -> Option<String> {
    browser::session().filter(|_| browser::is_return_visit())?.get_item(key).ok()?
}

/// A fresh visit starts empty.
pub(super) fn before_reload() -> Workspace {
    own(OWN).and_then(|json| Workspace::from_json(&json)).unwrap_or_default()
}

/// What a later version wrote is not among them, and so is left alone.
fn shelved() -> Vec<Shelved> {
    let keys = browser::local().map(|storage| Object::keys(&storage)).unwrap_or_default();
    let read = |key: String| {
        let value = browser::stored(&key);
        let (time, json) = value.split_once('\n')?;
        Some(Shelved { time: time.parse::<u64>().ok()? as f64, workspace: Workspace::from_json(json)?, key })
    };
    let keys = keys.iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(SHELVED));
    let mut all: Vec<_> = keys.filter_map(read).collect();
    all.sort_by(|one, other| other.time.total_cmp(&one.time));
    all
}

pub(super) fn file_key(input: InputId) -> String {
    format!("input-{}", input.0)
}

/// The keys of the files that this workspace or another has.
pub(super) fn wanted_keys(store: Store) -> Vec<String> {
    let others = shelved().into_iter().flat_map(|it| it.workspace.arrangement().inputs);
    let inputs = store.peek(Workspace::arrangement).inputs.into_iter().chain(others);
    inputs.map(file_key).chain(super::first_release::files_key()).collect()
}

impl Shelf {
    pub fn new() -> Self {
        let (store, messages): (Store, Messages) = (expect_context(), expect_context());
        let shelf = Self { store, analyser: expect_context(), earlier: RwSignal::default() };
        // A key of its own, since a duplicated tab starts with the session storage of the first.
        let key = format!("{SHELVED}{}", browser::random());
        if let Some(replaced) = own(OWN_KEY).filter(|_| store.peek(|workspace| !workspace.inputs.is_empty())) {
            browser::store(&replaced, "");
        }
        browser::put(browser::session(), OWN_KEY, &key);

        let is_current = |(nth, it): &(usize, Shelved)| *nth < KEPT_WORKSPACES && Date::now() - it.time < KEPT_MS;
        let (current, expired): (Vec<_>, Vec<_>) = shelved().into_iter().enumerate().partition(is_current);
        shelf.earlier.set(current.into_iter().map(|(_, it)| it).collect());
        expired.iter().for_each(|(_, it)| browser::store(&it.key, ""));
        shelf.discard(expired.iter().flat_map(|(_, it)| it.workspace.arrangement().inputs).collect());

        let mut has_warned = false;
        Effect::new(move |earlier: Option<Vec<InputId>>| {
            let (is_saved, inputs) =
                store.read(|it| (save(it, &key), it.inputs.iter().map(|it| it.id).collect::<Vec<_>>()));
            if !is_saved && !inputs.is_empty() && !std::mem::replace(&mut has_warned, true) {
                messages.toast("The browser's storage is full or blocked, so a reload will not bring this back");
            }
            let gone: Vec<_> = earlier.into_iter().flatten().filter(|input| !inputs.contains(input)).collect();
            if !gone.is_empty() {
                shelf.discard(gone);
            }
            inputs
        });
        shelf
    }

    pub fn resume(self, earlier: &Shelved) {
        self.take_off(earlier);
        self.store.apply(Action::Resume(Box::new(earlier.workspace.clone())));
    }

    pub fn forget(self, earlier: &Shelved) {
        self.take_off(earlier);
        self.discard(earlier.workspace.arrangement().inputs);
    }

    fn take_off(self, earlier: &Shelved) {
        browser::store(&earlier.key, "");
        self.earlier.write().retain(|other| other.key != earlier.key);
    }

    /// Erases the files of these inputs, but for those that a workspace still has.
    fn discard(self, gone: Vec<InputId>) {
        self.analyser.tell(Discard { gone: gone.into_iter().map(file_key).collect(), wanted: wanted_keys(self.store) });
    }
}

/// Returns whether a reload would bring it back.
fn save(workspace: &Workspace, key: &str) -> bool {
    let json = workspace.to_json();
    // A link or the example is a click away, and would only crowd the first screen.
    let has_own_logs = workspace.inputs.iter().any(|input| !matches!(input.origin, Origin::Link(_) | Origin::Example));
    browser::store(key, &if has_own_logs { format!("{}\n{json}", Date::now() as u64) } else { String::new() });
    // An older workspace must not come back in place of one that did not fit.
    browser::put(browser::session(), OWN, "");
    browser::put(browser::session(), OWN, &json)
}
