//! Keeps the files of a workspace in IndexedDB, so that a reload or a later visit brings them back.

use std::sync::LazyLock;

use futures::future::join_all;
use futures::lock::Mutex;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use js_sys::{Array, Date};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::Call;
use super::pace::stand_back;
use crate::limits::ORPHAN_MS;
use crate::protocol::logs::{Discard, Keep, Recall};
use crate::protocol::{Handle, Problem};

const DATABASE: &str = "faultline-tabs";
/// An input's key to `[time stored, ...files]`, each file as `[name, bytes]`, since Safari's private windows store no
/// `File`. Release 1 had a key for each tab, and stored each `File` itself, and texts after them.
const STORE: &str = "inputs";

/// Reading the files takes a while, and erasing them must not come before their storing.
static TURN: LazyLock<Mutex<()>> = LazyLock::new(Mutex::default);

async fn open() -> Result<(Transaction, ObjectStore), idb::Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // If this fails, so does the transaction that follows, and that is reported.
        event.database().and_then(|database| database.create_object_store(STORE, ObjectStoreParams::new())).ok();
    });
    let database: Database = request.await?;
    let transaction = database.transaction(&[STORE], TransactionMode::ReadWrite)?;
    // It closes when the transaction has ended.
    database.close();
    let store = transaction.object_store(STORE)?;
    Ok((transaction, store))
}

async fn keep(key: &str, files: &[JsValue]) -> Result<(), idb::Error> {
    let files = join_all(files.iter().map(pack)).await;
    let entry: Array = [Date::now().into()].into_iter().chain(files.into_iter().flatten()).collect();
    let (transaction, store) = open().await?;
    store.put(&entry, Some(&key.into()))?.await?;
    if transaction.await?.is_committed() { Ok(()) } else { Err(idb::Error::TransactionAbortError(JsValue::NULL)) }
}

async fn entry(store: &ObjectStore, key: &str) -> Result<Array, idb::Error> {
    Ok(store.get(JsValue::from_str(key))?.await?.and_then(|entry| entry.dyn_into().ok()).unwrap_or_default())
}

async fn discard(Discard { gone, wanted }: Discard) -> Result<(), idb::Error> {
    let (_, store) = open().await?;
    let keys = store.get_all_keys(None, None)?.await?;
    for key in keys.iter().filter_map(JsValue::as_string).filter(|key| !wanted.contains(key)) {
        let is_old = |entry: Array| entry.get(0).as_f64().is_none_or(|stored| Date::now() - stored > ORPHAN_MS);
        if gone.contains(&key) || is_old(entry(&store, &key).await?) {
            store.delete(JsValue::from(key))?.await?;
        }
    }
    Ok(())
}

async fn pack(file: &JsValue) -> Option<JsValue> {
    let file: &File = file.dyn_ref()?;
    Some(Array::of2(&file.name().into(), &JsFuture::from(file.array_buffer()).await.ok()?).into())
}

fn unpack(stored: &JsValue) -> Option<JsValue> {
    let stored: &Array = stored.dyn_ref()?;
    File::new_with_buffer_source_sequence(&Array::of1(&stored.get(1)), &stored.get(0).as_string()?)
        .ok()
        .map(JsValue::from)
}

fn blocked(_: idb::Error) -> Problem {
    Problem::new("A reload will not bring this log back", "The browser's storage is full or blocked for this site.")
}

impl Handle<Keep> for Call {
    async fn handle(&self, Keep(key): Keep) -> Result<(), Problem> {
        let _turn = TURN.lock().await;
        stand_back().await;
        keep(&key, &self.files).await.map_err(blocked)
    }
}

impl Handle<Recall> for Call {
    async fn handle(&self, Recall(key): Recall) -> Result<Vec<String>, Problem> {
        let _turn = TURN.lock().await;
        let stored = async { entry(&open().await?.1, &key).await }.await.map_err(blocked)?;
        let mut texts = Vec::new();
        for item in stored.iter().skip(1) {
            match item.as_string() {
                Some(text) => texts.push(text),
                None => unpack(&pack(&item).await.unwrap_or(item)).into_iter().for_each(|file| self.attach(file)),
            }
        }
        Ok(texts)
    }
}

impl Handle<Discard> for Call {
    async fn handle(&self, question: Discard) -> Result<(), Problem> {
        let _turn = TURN.lock().await;
        discard(question).await.map_err(blocked)
    }
}
