//! The IndexedDB database. Every write is one transaction that touches only its own records, so tabs lose nothing.

use std::pin::pin;

use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::limits::{CHOICES, STORAGE_WAIT_MS};
use crate::protocol::team::RuleFile;
use crate::protocol::triage::Listed;
use crate::report::Choice;

const DATABASE: &str = "faultline-triage";
/// A log's digest to its entry, as JSON.
const HISTORY: &str = "history";
/// Holds [`Settings`] under the same name, and the issues of each list under a key of their own. All are JSON.
const SETTINGS: &str = "settings";

/// All that is remembered besides history. Fields may be added, never changed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub choices: Vec<Choice>,
    pub known: Vec<Listed>,
    pub history_off: bool,
    pub rules: Vec<RuleFile>,
}

impl Settings {
    /// The list with this address, or the user's own. It is made if need be.
    pub fn list(&mut self, url: Option<&str>) -> &mut Listed {
        let index = self.known.iter().position(|list| list.url.as_deref() == url).unwrap_or_else(|| {
            self.known.push(Listed { url: url.map(str::to_owned), ..Listed::default() });
            self.known.len() - 1
        });
        &mut self.known[index]
    }

    pub fn remember(&mut self, choice: Choice) {
        self.choices.push(choice);
        self.choices.drain(..self.choices.len().saturating_sub(CHOICES));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    Blocked,
    Full,
}

impl Trouble {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Blocked => {
                "The browser’s storage is blocked for this site, so history, known issues and merges last only until \
                 this tab closes."
            }
            Self::Full => {
                "The browser’s storage is full, so new history, known issues and merges last only until this tab \
                 closes. Export and erase the history to make room."
            }
        }
    }
}

impl From<idb::Error> for Trouble {
    fn from(error: idb::Error) -> Self {
        if format!("{error:?}").contains("Quota") { Self::Full } else { Self::Blocked }
    }
}

type Stored<T> = Result<T, Trouble>;

/// A connection for one piece of work, so that it never holds up another tab's upgrade or the erasing of site data.
pub struct Store(Database);

impl Drop for Store {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Store {
    pub async fn open() -> Stored<Self> {
        let mut request = Factory::new()?.open(DATABASE, Some(1))?;
        request.on_upgrade_needed(|event| {
            for name in [HISTORY, SETTINGS] {
                // If this fails, so does the transaction that follows, and that is reported.
                event.database().and_then(|database| database.create_object_store(name, ObjectStoreParams::new())).ok();
            }
        });
        match select(pin!(request.into_future()), TimeoutFuture::new(STORAGE_WAIT_MS)).await {
            Either::Left((database, _)) => Ok(Self(database?)),
            Either::Right(_) => Err(Trouble::Blocked),
        }
    }

    fn begin(&self, name: &str, mode: TransactionMode) -> Stored<(Transaction, ObjectStore)> {
        let transaction = self.0.transaction(&[name], mode)?;
        let store = transaction.object_store(name)?;
        Ok((transaction, store))
    }

    pub async fn settings(&self) -> Stored<Settings> {
        read_settings(&self.begin(SETTINGS, TransactionMode::ReadOnly)?.1).await
    }

    /// Changes the settings as they are now, which another tab may have changed, and returns the result.
    pub async fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Stored<Settings> {
        let (transaction, store) = self.begin(SETTINGS, TransactionMode::ReadWrite)?;
        let mut settings = read_settings(&store).await?;
        change(&mut settings);
        store.put(&serde_json::to_string(&settings).unwrap_or_default().into(), Some(&SETTINGS.into()))?;
        commit(transaction).await.map(|()| settings)
    }

    pub async fn issues(&self, list: &str) -> Stored<Option<String>> {
        let (_, store) = self.begin(SETTINGS, TransactionMode::ReadOnly)?;
        Ok(store.get(issues_key(list))?.await?.and_then(|value| value.as_string()))
    }

    /// With no `json`, it erases them.
    pub async fn change_issues(&self, list: &str, json: Option<String>) -> Stored<()> {
        let (transaction, store) = self.begin(SETTINGS, TransactionMode::ReadWrite)?;
        match json {
            Some(json) => drop(store.put(&json.into(), Some(&issues_key(list)))?),
            None => drop(store.delete(issues_key(list))?),
        }
        commit(transaction).await
    }

    pub async fn digests(&self) -> Stored<Vec<String>> {
        let (_, store) = self.begin(HISTORY, TransactionMode::ReadOnly)?;
        Ok(store.get_all_keys(None, None)?.await?.iter().filter_map(JsValue::as_string).collect())
    }

    /// The entries with these digests, or all of them.
    pub async fn entries(&self, digests: Option<&[&String]>) -> Stored<Vec<String>> {
        let (_, store) = self.begin(HISTORY, TransactionMode::ReadOnly)?;
        let mut values = if digests.is_none() { store.get_all(None, None)?.await? } else { Vec::new() };
        for digest in digests.into_iter().flatten() {
            values.extend(store.get(JsValue::from_str(digest))?.await?);
        }
        Ok(values.iter().filter_map(JsValue::as_string).collect())
    }

    /// Stores entries, each under its digest, and drops others.
    pub async fn change_history(&self, added: &[(String, String)], dropped: &[String]) -> Stored<()> {
        let (transaction, store) = self.begin(HISTORY, TransactionMode::ReadWrite)?;
        for (digest, entry) in added {
            store.put(&entry.into(), Some(&digest.into()))?;
        }
        for digest in dropped {
            store.delete(JsValue::from_str(digest))?;
        }
        commit(transaction).await
    }

    pub async fn erase_history(&self) -> Stored<()> {
        let (transaction, store) = self.begin(HISTORY, TransactionMode::ReadWrite)?;
        store.clear()?;
        commit(transaction).await
    }
}

fn issues_key(list: &str) -> JsValue {
    format!("issues {list}").into()
}

async fn read_settings(store: &ObjectStore) -> Stored<Settings> {
    let Some(json) = store.get(JsValue::from_str(SETTINGS))?.await?.and_then(|value| value.as_string()) else {
        return Ok(Settings::default());
    };
    // What a later version wrote, and this one cannot read, must not be written over.
    serde_json::from_str(&json).map_err(|_| Trouble::Blocked)
}

/// A browser aborts a transaction at its end only for lack of room.
async fn commit(transaction: Transaction) -> Stored<()> {
    if transaction.await?.is_committed() { Ok(()) } else { Err(Trouble::Full) }
}
