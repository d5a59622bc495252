//! The user's known issues: their own, and lists that follow an address.

use std::pin::pin;
use std::rc::Rc;

use futures::future::{Either, join_all, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;

use super::{Settings, attached_text, settle};
use crate::limits::{LIST_WAIT_SECONDS, OWN_RULE_BYTES, TRIAGE_FILE_BYTES};
use crate::protocol::triage::{ChangeKnown, Changed, ExportKnown, ListKnown, Listed, StaleList};
use crate::protocol::{Handle, Problem};
use crate::report::KnownIssue;
use crate::report::format::{count, host};
use crate::triage::known::{as_list, read_usable};
use crate::worker::viewer::Chunks;
use crate::worker::{Call, Worker, sources};

impl Handle<ListKnown> for Call {
    async fn handle(&self, _: ListKnown) -> Result<Vec<Listed>, Problem> {
        self.triage.read_settings().await;
        Ok(self.triage.settings.borrow().known.clone())
    }
}

impl Handle<ExportKnown> for Call {
    async fn handle(&self, _: ExportKnown) -> Result<String, Problem> {
        Ok(as_list(&list(&mut self.triage.settings.borrow().clone(), None).issues))
    }
}

impl Handle<ChangeKnown> for Call {
    async fn handle(&self, change: ChangeKnown) -> Result<Changed, Problem> {
        let state = &self.triage;
        let changed = match change {
            ChangeKnown::Add(text) if KnownIssue::is_address(text.trim()) && !text.trim().contains('\n') => {
                follow(self, text.trim()).await?
            }
            ChangeKnown::Add(text) => add(self, &text).await?,
            ChangeKnown::AddFile => add(self, &attached_text(self).await?).await?,
            ChangeKnown::AddFrom(log) => {
                let (mut head, mut chunks) = (Vec::new(), Chunks::new(&self.text(log)?.blob()));
                while head.len() < OWN_RULE_BYTES
                    && let Some(chunk) = chunks.next().await?
                {
                    head.extend_from_slice(chunk);
                }
                add(self, &String::from_utf8_lossy(&head)).await?
            }
            ChangeKnown::Replace { old, new } => {
                let replace = |settings: &mut Settings| {
                    let issues = &mut list(settings, None).issues;
                    let is_replaced =
                        |issue: &KnownIssue| old.iter().chain(&new).any(|it| it.looks_for_the_same(issue));
                    // A second draft of a saved rule does not take away what it was called.
                    let saved = issues.iter().find(|issue| old.is_none() && is_replaced(issue)).cloned();
                    let (title, url) = saved.map(|saved| (saved.title, saved.url)).unwrap_or_default();
                    let new =
                        new.clone().map(|new| KnownIssue { title: new.title.or(title), url: new.url.or(url), ..new });
                    let place = issues.iter().position(is_replaced).unwrap_or(issues.len());
                    issues.retain(|issue| !is_replaced(issue));
                    issues.splice(place..place, new);
                };
                state.change_settings(replace).await;
                Changed::default()
            }
            ChangeKnown::RemoveList(url) => {
                state.change_settings(|settings| settings.known.retain(|list| list.url.as_ref() != Some(&url))).await;
                state.stale_lists.borrow_mut().retain(|stale| stale.url != url);
                Changed::default()
            }
            ChangeKnown::Restore(removed) => {
                let restore = |settings: &mut Settings| {
                    let list = list(settings, removed.url.as_deref());
                    list.issues.retain(|issue| !removed.issues.contains(issue));
                    list.issues.extend(removed.issues.clone());
                    list.loaded = removed.loaded;
                };
                state.change_settings(restore).await;
                Changed::default()
            }
        };
        settle(self).await;
        self.publish();
        Ok(changed)
    }
}

/// The list with this address, or the user's own. It is made if need be.
fn list<'a>(settings: &'a mut Settings, url: Option<&str>) -> &'a mut Listed {
    let index = settings.known.iter().position(|list| list.url.as_deref() == url).unwrap_or_else(|| {
        settings.known.push(Listed { url: url.map(str::to_owned), ..Listed::default() });
        settings.known.len() - 1
    });
    &mut settings.known[index]
}

fn usable(text: &str) -> Result<(Vec<KnownIssue>, Vec<String>), Problem> {
    read_usable(text).map_err(|problems| Problem::new("No known issue was added", problems))
}

async fn add(worker: &Worker, text: &str) -> Result<Changed, Problem> {
    let (issues, problems) = usable(text)?;
    let own = || list(&mut worker.triage.settings.borrow().clone(), None).issues.clone();
    let repeats = issues.iter().filter(|issue| own().iter().any(|old| old.looks_for_the_same(issue))).count();
    let add = |settings: &mut Settings| {
        let own = &mut list(settings, None).issues;
        for issue in &issues {
            if !own.iter().any(|old| old.looks_for_the_same(issue)) {
                own.push(issue.clone());
            }
        }
    };
    worker.triage.change_settings(add).await;
    let repeated = if repeats > 0 { format!("; {repeats} you had already") } else { String::new() };
    Ok(Changed {
        summary: format!("Added {}{repeated}.", count((issues.len() - repeats) as u64, "known issue")),
        problems,
    })
}

async fn follow(worker: &Worker, url: &str) -> Result<Changed, Problem> {
    let fetched = pin!(sources::fetch_text(worker, url, TRIAGE_FILE_BYTES));
    let Either::Left((text, _)) = select(fetched, TimeoutFuture::new(LIST_WAIT_SECONDS * 1000)).await else {
        let title = format!("{} did not answer in {LIST_WAIT_SECONDS} seconds", host(url));
        return Err(Problem::new(title, "Try again later, or save the list and add the file."));
    };
    let (issues, problems) = usable(&text?)?;
    let fresh = Listed { url: Some(url.to_owned()), issues, loaded: Some(Date::now() as i64) };
    worker.triage.change_settings(|settings| list(settings, Some(url)).clone_from(&fresh)).await;
    worker.triage.stale_lists.borrow_mut().retain(|stale| stale.url != url);
    Ok(Changed { summary: format!("Loaded {}.", count(fresh.issues.len() as u64, "known issue")), problems })
}

/// Fetches the followed lists again, once a visit and in the background. One that cannot be read stays as it was.
pub fn refresh_lists_once(worker: &Rc<Worker>) {
    if worker.triage.lists_refreshed.replace(true) {
        return;
    }
    let (worker, lists) = (worker.clone(), worker.triage.settings.borrow().known.clone());
    spawn_local(async move {
        let refresh = async |list: &Listed| {
            let Some(url) = &list.url else { return };
            if let Err(problem) = follow(&worker, url).await {
                let stale = StaleList { url: url.clone(), why: problem.title, loaded: list.loaded };
                worker.triage.stale_lists.borrow_mut().push(stale);
            }
            settle(&worker).await;
            worker.publish();
        };
        join_all(lists.iter().map(refresh)).await;
    });
}
