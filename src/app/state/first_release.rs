//! A tab of release 1 that is reloaded into this one. It stored its files under one key, and its addresses as lines.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::shelf::{own, wanted_keys};
use super::{Analyser, Loader, Results, Store};
use crate::app::browser;
use crate::protocol::logs::{Discard, Recall};
use crate::workspace::Action;

/// In session storage.
const FILES_KEY: &str = "faultline.tab";
const ADDRESSES: &str = "faultline.addresses";

pub(super) fn files_key() -> Option<String> {
    own(FILES_KEY)
}

pub(super) fn reopen() {
    let (loader, analyser): (Loader, Analyser) = (expect_context(), expect_context());
    let (store, results): (Store, Results) = (expect_context(), expect_context());
    own(ADDRESSES).unwrap_or_default().lines().for_each(|address| _ = loader.add_address(address.to_owned(), true));
    browser::put(browser::session(), ADDRESSES, "");
    let Some(key) = files_key() else {
        browser::put(browser::session(), FILES_KEY, "");
        return;
    };
    analyser.while_busy(async move {
        let Ok((closed, files)) = analyser.ask_for_files(Recall(key.clone())).await else { return };
        let input = loader.add_files(files.into_iter().map(JsCast::unchecked_into).collect(), None);
        browser::put(browser::session(), FILES_KEY, "");
        let Some(input) = input else { return };
        let logs = loader.loaded(input).await;
        // Each is an archive's size and name, and on a second line the place in it of a log that was closed.
        let member = |closed: &String| {
            let (archive, place) = closed.split_once(' ')?.1.rsplit_once('\n')?;
            let is_inside = |log: &&_| results.log(**log, |log| log.name.starts_with(archive)) == Some(true);
            logs.iter().filter(is_inside).nth(place.parse().ok()?).copied()
        };
        untrack(|| closed.iter().filter_map(member).for_each(|log| store.apply(Action::Close(log))));
        loader.catch_up();
        analyser.tell(Discard { gone: vec![key], wanted: wanted_keys(store) });
    });
}
