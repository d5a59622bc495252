//! Brings back, on a reload, what was pasted or dropped.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, Storage};

use super::{App, browser};
use crate::limits::{KEPT_AT_ONCE_BYTES, KEPT_BYTES};
use crate::protocol::Channel;
use crate::protocol::logs::{Keep, Recall};
use crate::protocol::sources::Input;

/// In session storage, while this tab has files stored under that value.
const TAB: &str = "faultline.tab";

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

fn stored_tab() -> Option<String> {
    session()?.get_item(TAB).ok()?
}

/// Stores the newest of these files that fit.
pub fn keep(app: App, files: impl DoubleEndedIterator<Item = JsValue>) {
    let Some(session) = session() else { return };
    let mut room = KEPT_BYTES as f64;
    let mut fits = |file: &JsValue| {
        let size = file.dyn_ref::<File>().map(|file| file.size()).filter(|size| *size <= room);
        size.inspect(|size| room -= size).is_some()
    };
    let mut files: Vec<_> = files.rev().filter(|file| fits(file)).collect();
    files.reverse();
    if files.is_empty() && stored_tab().is_none() {
        return;
    }
    let tab = stored_tab().unwrap_or_else(|| js_sys::Math::random().to_bits().to_string());
    let marked = if files.is_empty() { session.remove_item(TAB) } else { session.set_item(TAB, &tab) };
    if marked.is_ok() {
        let (wanted, answer) = (!files.is_empty(), app.ask_with(Keep { tab }, files));
        let stored = async move {
            if let Err(problem) = answer.await
                && wanted
                && problem != Channel::stopped()
            {
                app.toast(format!("{}. {}", problem.title, problem.advice));
            }
        };
        if wanted && KEPT_BYTES - room as u64 <= KEPT_AT_ONCE_BYTES {
            app.while_busy(stored)
        } else {
            spawn_local(stored)
        }
    }
}

pub fn recall(app: App) {
    let Some(tab) = stored_tab().filter(|_| browser::is_return_visit()) else {
        // A fresh visit starts empty, but old tabs' files are still erased.
        session().map(|session| session.remove_item(TAB));
        return app.tell(Recall { tab: String::new() });
    };
    app.while_busy(async move {
        if let Ok(((), files)) = app.ask_for_files(Recall { tab }).await
            && !files.is_empty()
        {
            app.load(Input::Files, files);
        }
    });
}
