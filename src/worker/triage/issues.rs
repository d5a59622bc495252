//! The issues of the trackers that the user follows. Each list is cached, so a later visit fetches only what changed.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};

use js_sys::Date;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::State;
use super::store::Store;
use crate::limits::DUPLICATE_SETS;
use crate::protocol::logs::Progress;
use crate::protocol::team::{DuplicateSet, Duplicates, FindDuplicates};
use crate::protocol::triage::Changed;
use crate::protocol::{Event, Handle, Problem};
use crate::report::format::count;
use crate::report::{Group, Report};
use crate::source::service::{Feed, IssueSink, Pending};
use crate::triage::issues::{Catalog, Held, Index, duplicates_among};
use crate::worker::{Call, Worker, breathe};

#[derive(Default)]
pub(super) struct Issues {
    /// By the list's address or name. A removed list stays until the tab closes, for Undo.
    cached: RefCell<HashMap<String, Cached>>,
    /// The lists that `index` covers, each with the time that it was loaded.
    indexed: RefCell<Vec<(String, Option<i64>)>>,
    pub index: RefCell<Index>,
}

/// It is stored as JSON. Fields may be added, never changed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Cached {
    catalog: Catalog,
    /// For each of a repository's feeds, the time of the last change that was read.
    read_to: BTreeMap<String, String>,
    /// A hash of the team's rules that the posts were analysed with.
    rules: String,
    loaded: Option<i64>,
}

impl Issues {
    fn duplicates(&self) -> Report {
        let (cached, indexed) = (self.cached.borrow(), self.indexed.borrow());
        duplicates_among(indexed.iter().filter_map(|(name, _)| Some(&cached.get(name)?.catalog)))
    }
}

impl State {
    /// Makes the index that of the lists in the settings, which another tab may have changed.
    pub(super) async fn index_issues(&self) {
        let wanted = || -> Vec<_> {
            let settings = self.settings.borrow();
            settings
                .known
                .iter()
                .filter(|list| list.tracked > 0)
                .filter_map(|it| Some((it.url.clone()?, it.loaded)))
                .collect()
        };
        while *self.issues.indexed.borrow() != wanted() {
            let lists = wanted();
            for (name, loaded) in &lists {
                self.recall(name, *loaded).await;
            }
            let cached = self.issues.cached.borrow();
            self.issues.index.replace(Index::new(lists.iter().map(|(name, _)| &cached[name].catalog)));
            self.issues.indexed.replace(lists);
        }
    }

    /// Brings a list into memory, unless a copy is there that was loaded no earlier than this.
    async fn recall(&self, name: &str, loaded: Option<i64>) {
        let is_current = || self.issues.cached.borrow().get(name).is_some_and(|cached| cached.loaded >= loaded);
        if is_current() {
            return;
        }
        let json = async { Store::open().await?.issues(name).await }.await.unwrap_or_default();
        let mut stored: Cached = json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        stored.catalog.rekey();
        if !is_current() {
            self.issues.cached.borrow_mut().insert(name.to_owned(), stored);
        }
    }

    /// Stores what memory has of a list, or erases its stored copy.
    pub(super) async fn store_issues(&self, name: &str, is_wanted: bool) {
        let json =
            self.issues.cached.borrow().get(name).filter(|_| is_wanted).and_then(|it| serde_json::to_string(it).ok());
        if let Err(trouble) = async { Store::open().await?.change_issues(name, json).await }.await {
            self.trouble.set(Some(trouble));
        }
    }
}

/// Takes in the issues of one list.
pub struct IssueIntake<'a> {
    worker: &'a Worker,
    /// Whether the page is told how far it has come.
    is_awaited: bool,
    name: RefCell<Option<String>>,
    /// Of the posts that have been analysed.
    pub bytes: Cell<u64>,
}

impl<'a> IssueIntake<'a> {
    pub fn new(worker: &'a Worker, is_awaited: bool) -> Self {
        Self { worker, is_awaited, name: RefCell::default(), bytes: Cell::new(0) }
    }

    /// Takes a whole list, in place of an earlier one of its name.
    pub(super) async fn take_list(&self, name: &str, items: &[Value]) {
        self.worker
            .triage
            .issues
            .cached
            .borrow_mut()
            .insert(name.to_owned(), Cached { loaded: now(), ..Cached::default() });
        self.analyse(name, items).await;
    }

    fn change<T>(&self, name: &str, change: impl FnOnce(&mut Cached) -> T) -> T {
        change(self.worker.triage.issues.cached.borrow_mut().entry(name.to_owned()).or_default())
    }

    async fn analyse(&self, name: &str, items: &[Value]) {
        self.name.replace(Some(name.to_owned()));
        let options = self.worker.triage.options();
        for post in self.change(name, |cached| cached.catalog.list(items)) {
            self.bytes.update(|bytes| bytes + post.text.len() as u64);
            let held = Held::of(post.text, &options);
            self.change(name, |cached| cached.catalog.file(post, held));
            breathe().await;
        }
        if self.is_awaited {
            let issues = count(self.change(name, |cached| cached.catalog.count()) as u64, "issue");
            let name = format!("{issues} of {name}");
            self.worker.emit(Event::Progress(Progress { name, bytes: self.bytes.get(), size: None, earlier: 0 }));
        }
    }

    /// Stores what has come, also if the list broke off. `None` if nothing has.
    pub async fn finish(&self) -> Option<Changed> {
        let (name, state, loaded) = (self.name.take()?, &self.worker.triage, now());
        let (rules, tracked, problems) = self.change(&name, |cached| {
            cached.loaded = loaded;
            (cached.catalog.rules(), cached.catalog.count(), cached.catalog.problems())
        });
        state.store_issues(&name, true).await;
        let change = state.change_settings(|settings| {
            let list = settings.list(Some(&name));
            (list.issues, list.tracked, list.loaded) = (rules.clone(), tracked, loaded);
        });
        change.await;
        let summary =
            format!("Loaded {} from {name}. A failure now names those that hold it.", count(tracked as u64, "issue"));
        Some(Changed { summary, problems })
    }
}

fn now() -> Option<i64> {
    Some(Date::now() as i64)
}

impl IssueSink for IssueIntake<'_> {
    fn read_to<'a>(&'a self, feed: Feed<'a>) -> Pending<'a, Option<String>> {
        Box::pin(async move {
            let state = &self.worker.triage;
            state.recall(feed.repository, None).await;
            let rules = xxh3_64(state.options().rules.texts().concat().as_bytes()).to_string();
            Ok(self.change(feed.repository, |cached| {
                // Other rules may find other failures in the same posts.
                if std::mem::replace(&mut cached.rules, rules) != cached.rules {
                    cached.read_to.clear();
                }
                cached.read_to.get(feed.list).cloned()
            }))
        })
    }

    fn take<'a>(&'a self, feed: Feed<'a>, items: &'a [Value], time: Option<&'a str>) -> Pending<'a, ()> {
        Box::pin(async move {
            self.analyse(feed.repository, items).await;
            let read_to = time.map(|time| (feed.list.to_owned(), time.to_owned()));
            self.change(feed.repository, |cached| cached.read_to.extend(read_to));
            Ok(())
        })
    }
}

impl Handle<FindDuplicates> for Call {
    async fn handle(&self, _: FindDuplicates) -> Result<Duplicates, Problem> {
        self.triage.read_settings().await;
        self.triage.index_issues().await;
        let report = self.triage.issues.duplicates();
        let set = |group: &Group| {
            let mut logs: Vec<_> = group.members.iter().map(|member| member.log).collect();
            logs.sort_unstable();
            let issues = logs.into_iter().map(|log| (report.logs[log].name.clone(), report.logs[log].source.clone()));
            DuplicateSet { headline: group.headline.clone(), issues: issues.collect() }
        };
        Ok(Duplicates {
            total: report.groups.len(),
            sets: report.groups.iter().take(DUPLICATE_SETS).map(set).collect(),
        })
    }
}
