//! The user's known issues: their own, and lists that follow an address.

use std::pin::pin;
use std::rc::Rc;

use futures::future::{Either, join_all, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::{IssueIntake, Settings, attached_text, settle};
use crate::limits::{LIST_WAIT_SECONDS, OWN_RULE_BYTES, TRIAGE_FILE_BYTES};
use crate::protocol::triage::{ChangeKnown, Changed, ExportKnown, ListKnown, Listed, StaleList};
use crate::protocol::{Handle, Problem};
use crate::report::KnownIssue;
use crate::report::format::{count, host};
use crate::triage::issues::listed_in;
use crate::triage::known::{as_list, read_usable};
use crate::worker::sources::{self, Document};
use crate::worker::viewer::Chunks;
use crate::worker::{Call, Worker, scope};

impl Handle<ListKnown> for Call {
    async fn handle(&self, _: ListKnown) -> Result<Vec<Listed>, Problem> {
        self.triage.read_settings().await;
        Ok(self.triage.settings.borrow().known.clone())
    }
}

impl Handle<ExportKnown> for Call {
    async fn handle(&self, _: ExportKnown) -> Result<String, Problem> {
        Ok(as_list(&self.triage.settings.borrow().clone().list(None).issues))
    }
}

impl Handle<ChangeKnown> for Call {
    async fn handle(&self, change: ChangeKnown) -> Result<Changed, Problem> {
        let state = &self.triage;
        let changed = match change {
            ChangeKnown::Add(text) if KnownIssue::is_address(text.trim()) && !text.trim().contains('\n') => {
                follow(self, text.trim()).await?
            }
            ChangeKnown::Add(text) => add_any(self, "pasted text", &text).await?,
            ChangeKnown::AddFile => {
                let text = attached_text(self).await?;
                add_any(self, &self.files[0].unchecked_ref::<File>().name(), &text).await?
            }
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
                    let issues = &mut settings.list(None).issues;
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
                state.store_issues(&url, false).await;
                state.stale_lists.borrow_mut().retain(|stale| stale.url != url);
                Changed::default()
            }
            ChangeKnown::Restore(removed) => {
                let restore = |settings: &mut Settings| {
                    let list = settings.list(removed.url.as_deref());
                    list.issues.retain(|issue| !removed.issues.contains(issue));
                    list.issues.extend(removed.issues.clone());
                    (list.loaded, list.tracked) = (removed.loaded, removed.tracked);
                };
                if let Some(url) = &removed.url {
                    state.store_issues(url, true).await;
                }
                state.change_settings(restore).await;
                Changed::default()
            }
        };
        settle(self).await;
        self.publish();
        Ok(changed)
    }
}

fn usable(text: &str) -> Result<(Vec<KnownIssue>, Vec<String>), Problem> {
    read_usable(text).map_err(|problems| Problem::new("No known issue was added", problems))
}

/// The issues in `text`, if it is a tracker's list.
async fn add_issues(worker: &Worker, name: &str, text: &str) -> Result<Option<Changed>, Problem> {
    let intake = IssueIntake::new(worker, false);
    if let Some(items) = listed_in(text).map_err(|problem| Problem::new("No issue was added", problem))? {
        intake.take_list(name, &items).await;
    }
    Ok(intake.finish().await)
}

async fn add_any(worker: &Worker, name: &str, text: &str) -> Result<Changed, Problem> {
    match add_issues(worker, name, text).await? {
        Some(changed) => Ok(changed),
        None => add(worker, text).await,
    }
}

async fn add(worker: &Worker, text: &str) -> Result<Changed, Problem> {
    let (issues, problems) = usable(text)?;
    let own = || worker.triage.settings.borrow().clone().list(None).issues.clone();
    let repeats = issues.iter().filter(|issue| own().iter().any(|old| old.looks_for_the_same(issue))).count();
    let add = |settings: &mut Settings| {
        let own = &mut settings.list(None).issues;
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

/// Gives up once nothing has come for a while.
async fn fetch(worker: &Worker, url: &str, intake: &IssueIntake<'_>) -> Document {
    let mut fetched = pin!(sources::fetch_document(worker, url, TRIAGE_FILE_BYTES, Some(intake)));
    loop {
        let before = intake.bytes.get();
        match select(fetched.as_mut(), TimeoutFuture::new(LIST_WAIT_SECONDS * 1000)).await {
            Either::Left((document, _)) => return document,
            Either::Right(_) if intake.bytes.get() > before => {}
            Either::Right(_) => {
                let title = format!("{} did not answer in {LIST_WAIT_SECONDS} seconds", host(url));
                let problem = Problem::new(title, "Try again later, or save the list and add the file.");
                return Document { text: String::new(), problem: Some(problem) };
            }
        }
    }
}

async fn follow(worker: &Worker, url: &str) -> Result<Changed, Problem> {
    let intake = IssueIntake::new(worker, false);
    let document = fetch(worker, url, &intake).await;
    let changed = match intake.finish().await {
        Some(mut changed) => {
            changed.problems.extend(document.problem.map(|Problem { title, advice }| format!("{title}. {advice}")));
            changed
        }
        None => replace_list(worker, url, &document.text()?).await?,
    };
    worker.triage.stale_lists.borrow_mut().retain(|stale| stale.url != url);
    Ok(changed)
}

async fn replace_list(worker: &Worker, url: &str, text: &str) -> Result<Changed, Problem> {
    if let Some(changed) = add_issues(worker, url, text).await? {
        return Ok(changed);
    }
    let ((issues, problems), loaded) = (usable(text)?, Some(Date::now() as i64));
    let replace = |settings: &mut Settings| {
        let list = settings.list(Some(url));
        (list.issues, list.tracked, list.loaded) = (issues.clone(), 0, loaded);
    };
    worker.triage.change_settings(replace).await;
    Ok(Changed { summary: format!("Loaded {}.", count(issues.len() as u64, "known issue")), problems })
}

/// A list that cannot be read stays as it was.
pub(super) async fn refresh(worker: &Worker, list: &Listed) {
    let Some(url) = list.url.as_ref().filter(|url| KnownIssue::is_address(url)) else { return };
    if let Err(problem) = follow(worker, url).await {
        let stale = StaleList { url: url.clone(), why: problem.title, loaded: list.loaded };
        worker.triage.stale_lists.borrow_mut().push(stale);
    }
}

/// Fetches the lists that an earlier visit loaded again, once a visit and in the background.
pub fn refresh_lists_once(worker: &Rc<Worker>) {
    if worker.triage.lists_refreshed.replace(true) {
        return;
    }
    let (worker, lists) = (worker.clone(), worker.triage.settings.borrow().known.clone());
    let visit = scope().performance().map_or(0.0, |performance| performance.time_origin()) as i64;
    spawn_local(async move {
        let is_old = |list: &&Listed| list.url.is_some() && list.loaded.map_or(!list.is_sites, |time| time < visit);
        let show_afresh = async |list: &Listed| {
            refresh(&worker, list).await;
            settle(&worker).await;
            worker.publish();
        };
        join_all(lists.iter().filter(is_old).map(show_afresh)).await;
    });
}
