//! `team.json` beside the page, in which a hosted copy names its team's rules and known issues.

use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{join_all, select};
use gloo::timers::future::TimeoutFuture;
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{RequestCache, RequestInit, Response};

use super::{Settings, compiled, known, settle};
use crate::limits::{TEAM_FILE_WAIT_MS, TOOL_RULE_BYTES};
use crate::protocol::team::RuleFile;
use crate::protocol::{Event, Problem};
use crate::worker::{Worker, beside_page, scope, sources};

const NAME: &str = "team.json";

/// Each is an address, which may be relative to the page.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TeamFile {
    rules: Vec<String>,
    known: Vec<String>,
}

/// Takes up the stored settings and the site's file, once a visit. A slow site holds up no log for long.
pub async fn prepare(worker: &Rc<Worker>) {
    let start = || {
        let (worker, (done, wait)) = (worker.clone(), oneshot::channel());
        spawn_local(async move {
            worker.triage.read_settings().await;
            let before = worker.triage.settings.borrow().clone();
            if let Err(Problem { title, advice }) = take_up(&worker).await {
                let advice = format!("{title}. {advice} Tell whoever hosts this page.");
                worker.emit(Event::Problem(Problem::new(format!("This site’s {NAME} could not all be used"), advice)));
            }
            if done.send(()).is_err() && before != *worker.triage.settings.borrow() {
                settle(&worker).await;
                worker.publish();
            }
        });
        select(wait, TimeoutFuture::new(TEAM_FILE_WAIT_MS)).map(drop).boxed_local().shared()
    };
    worker.triage.prepared.get_or_init(start).clone().await;
}

async fn take_up(worker: &Worker) -> Result<(), Problem> {
    // With no network, what the last visit stored holds.
    let Some(text) = fetch_own().await else { return Ok(()) };
    let TeamFile { rules, known } = match text.trim_start_matches('\u{feff}').trim() {
        "" => TeamFile::default(),
        text => serde_json::from_str(text).map_err(|error| Problem::new("It is not valid", format!("{error}.")))?,
    };
    let fetched = join_all(rules.iter().map(|name| fetch_rules(worker, name))).await;
    let lists: Vec<String> = known.iter().map(|name| beside_page(name)).collect();
    let change = |settings: &mut Settings| {
        let earlier: Vec<_> = settings.rules.extract_if(.., |file| file.is_sites).collect();
        let last_copy = |name: &String| earlier.iter().find(|file| file.name == *name).cloned();
        settings
            .rules
            .extend(rules.iter().zip(&fetched).filter_map(|(name, file)| file.clone().ok().or(last_copy(name))));
        settings.known.retain(|list| !list.is_sites || lists.iter().any(|url| list.url.as_ref() == Some(url)));
        lists.iter().for_each(|url| settings.list(Some(url)).is_sites = true);
    };
    let mut changed = worker.triage.settings.borrow().clone();
    change(&mut changed);
    if changed != *worker.triage.settings.borrow() {
        worker.triage.change_settings(change).await;
    }
    // The others have a copy, and are refreshed in the background.
    let new = changed.known.iter().filter(|list| list.is_sites && list.loaded.is_none());
    join_all(new.map(|list| known::refresh(worker, list))).await;
    fetched.into_iter().try_for_each(|file| file.map(drop))
}

/// Empty if the site has none. Some hosts answer with the page itself then.
async fn fetch_own() -> Option<String> {
    let init = RequestInit::new();
    init.set_cache(RequestCache::NoCache);
    let response: Response =
        JsFuture::from(scope().fetch_with_str_and_init(&beside_page(NAME), &init)).await.ok()?.unchecked_into();
    let text = JsFuture::from(response.text().ok()?).await.ok()?.as_string()?;
    (response.status() < 500).then(|| if response.ok() && !text.starts_with('<') { text } else { String::new() })
}

async fn fetch_rules(worker: &Worker, name: &str) -> Result<RuleFile, Problem> {
    let text = sources::fetch_document(worker, &beside_page(name), TOOL_RULE_BYTES, None).await.text()?;
    compiled(&text).map_err(|problem| Problem::new(format!("The rules in {name} cannot be used"), problem.advice))?;
    Ok(RuleFile { name: name.to_owned(), text, is_sites: true })
}
