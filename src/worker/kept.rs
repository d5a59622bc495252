//! Keeps what a tab has open in IndexedDB, so that a reload brings it back.

use std::cell::RefCell;

use idb::{Database, DatabaseEvent, Factory, KeyRange, ObjectStoreParams, Query, TransactionMode};
use js_sys::{Array, Date};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{Call, Worker};
use crate::limits::KEPT_MS;
use crate::protocol::logs::{Keep, Recall};
use crate::protocol::{Handle, LogId, Problem};

const DATABASE: &str = "faultline-tabs";
/// A tab's id to `[time stored, ...files, ...keys of closed members]`.
const STORE: &str = "inputs";

/// The logs that came out of archives. An archive is stored whole, so a reload must be told which of them were closed.
///
/// A key is the archive's and the log's place in it. One without an id was closed before the reload.
#[derive(Default)]
pub(super) struct Members(RefCell<Vec<(String, Option<LogId>)>>);

fn archive_key(file: &File) -> String {
    format!("{} {}\n", file.size() as u64, file.name())
}

impl Members {
    /// Notes the logs that a file gave, and closes those that were closed before the reload.
    pub fn unpacked(&self, worker: &Worker, file: &File, logs: &[LogId]) {
        if logs.len() < 2 {
            return;
        }
        let (archive, mut members) = (archive_key(file), self.0.borrow_mut());
        members.retain(|(key, id)| id.is_none() || !key.starts_with(&archive));
        let earlier = members.len();
        for (place, &id) in logs.iter().enumerate() {
            let key = format!("{archive}{place}");
            match members[..earlier].iter_mut().find(|member| member.0 == key) {
                Some(closed) => {
                    closed.1 = Some(id);
                    worker.logs.close(&[id]);
                }
                None => members.push((key, Some(id))),
            }
        }
    }

    /// The keys of these files' closed logs. Other files are forgotten, so that they open whole if given again.
    fn closed(&self, worker: &Worker, files: &[JsValue]) -> Vec<JsValue> {
        let archives: Vec<_> = files.iter().map(|file| archive_key(file.unchecked_ref())).collect();
        let mut members = self.0.borrow_mut();
        members.retain(|(key, _)| archives.iter().any(|archive| key.starts_with(archive)));
        let closed = members.iter().filter(|(_, id)| id.is_none_or(|id| !worker.logs.is_open(id)));
        closed.map(|(key, _)| key.into()).collect()
    }
}

async fn open() -> Result<Database, idb::Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // If this fails, so does the transaction that follows, and that is reported.
        event.database().and_then(|database| database.create_object_store(STORE, ObjectStoreParams::new())).ok();
    });
    request.await
}

async fn keep(database: &Database, tab: &JsValue, files: &[JsValue]) -> Result<(), idb::Error> {
    let transaction = database.transaction(&[STORE], TransactionMode::ReadWrite)?;
    let store = transaction.object_store(STORE)?;
    if files.is_empty() {
        store.delete(Query::KeyRange(KeyRange::only(tab)?))?.await?;
    } else {
        let entry: Array = [&Date::now().into()].into_iter().chain(files).collect();
        store.put(&entry, Some(tab))?.await?;
    }
    if transaction.await?.is_committed() { Ok(()) } else { Err(idb::Error::TransactionAbortError(JsValue::NULL)) }
}

/// Also erases what other tabs left long ago, as a tab is not told when it closes for good.
async fn recall(database: &Database, tab: &JsValue) -> Result<Vec<JsValue>, idb::Error> {
    let transaction = database.transaction(&[STORE], TransactionMode::ReadWrite)?;
    let store = transaction.object_store(STORE)?;
    let mut files = Vec::new();
    for key in store.get_all_keys(None, None)?.await? {
        let Some(entry) = store.get(key.clone())?.await?.and_then(|it| it.dyn_into::<Array>().ok()) else { continue };
        if key == *tab {
            files = entry.iter().skip(1).collect();
        } else if entry.get(0).as_f64().is_none_or(|stored| Date::now() - stored > KEPT_MS) {
            store.delete(key)?.await?;
        }
    }
    Ok(files)
}

/// A copy that does not depend on the database. In Firefox, a stored file may stop being readable once it is replaced.
async fn detach(stored: &JsValue) -> Option<JsValue> {
    let file: &File = stored.dyn_ref()?;
    let bytes = JsFuture::from(file.array_buffer()).await.ok()?;
    File::new_with_buffer_source_sequence(&Array::of1(&bytes), &file.name()).ok().map(JsValue::from)
}

fn blocked(_: idb::Error) -> Problem {
    Problem::new("A reload will not bring this log back", "The browser's storage is full or blocked for this site.")
}

impl Handle<Keep> for Call {
    async fn handle(&self, Keep { tab }: Keep) -> Result<(), Problem> {
        let mut entry = self.files.clone();
        entry.append(&mut self.sources.members.closed(self, &self.files));
        let database = open().await.map_err(blocked)?;
        let kept = keep(&database, &tab.into(), &entry).await;
        database.close();
        kept.map_err(blocked)
    }
}

impl Handle<Recall> for Call {
    async fn handle(&self, Recall { tab }: Recall) -> Result<(), Problem> {
        let database = open().await.map_err(blocked)?;
        let files = recall(&database, &tab.into()).await;
        for file in files.iter().flatten() {
            match file.as_string() {
                Some(key) => self.sources.members.0.borrow_mut().push((key, None)),
                None => self.attach(detach(file).await.unwrap_or_else(|| file.clone())),
            }
        }
        database.close();
        if files.as_ref().is_ok_and(|files| !files.is_empty()) {
            self.triage.expect_restore();
        }
        files.map(drop).map_err(blocked)
    }
}
