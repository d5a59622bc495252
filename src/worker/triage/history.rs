//! Keeps the history in memory and in the browser's storage alike, and answers the page from it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use futures::lock::MutexGuard;
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;

use super::{Settings, State, Store, Trouble, attached_text};
use crate::engine::redact::Redactor;
use crate::limits::{HISTORY_AWAITED_BYTES, TRIAGE_ROWS};
use crate::protocol::triage::{
    Caught, ChangeHistory, Changed, ExportHistory, HistoryPage, ListHistory, Recollect, Recollection,
};
use crate::protocol::{Handle, LogId, Problem};
use crate::report::format::count;
use crate::report::{Failure, Masking, Role, Seen};
use crate::triage::history::{Entry, History, export, import, import_choices};
use crate::triage::known::Rules;
use crate::worker::pace::stand_back;
use crate::worker::share::survey;
use crate::worker::{Call, Worker};

/// More new entries than this are read in one request with all the others.
const READ_SINGLY: usize = 50;

#[derive(Default)]
pub(super) struct Memory {
    history: History,
    /// The entries that storage refused, each with its digest.
    unsaved: Vec<(String, String)>,
}

fn now() -> i64 {
    Date::now() as i64
}

/// The history, with what other tabs have added and erased.
async fn memory(state: &State) -> MutexGuard<'_, Memory> {
    let mut memory = state.history.lock().await;
    if state.trouble.get() != Some(Trouble::Blocked)
        && let Err(trouble) = memory.catch_up().await
    {
        state.trouble.set(Some(trouble));
    }
    memory
}

impl Memory {
    async fn catch_up(&mut self) -> Result<(), Trouble> {
        let store = Store::open().await?;
        let stored = store.digests().await?;
        let kept: HashSet<&str> =
            stored.iter().chain(self.unsaved.iter().map(|(digest, _)| digest)).map(String::as_str).collect();
        self.history.retain(|digest| kept.contains(digest));
        let missing: Vec<&String> = stored.iter().filter(|digest| !self.history.holds(digest)).collect();
        let entries = store.entries((missing.len() <= READ_SINGLY).then_some(&missing)).await?;
        entries.iter().filter_map(|json| Entry::parse(json)).for_each(|entry| self.history.add(entry));
        Ok(())
    }

    /// Returns how many were new.
    async fn add(&mut self, state: &State, entries: Vec<Entry>) -> usize {
        let before = self.unsaved.len();
        for entry in entries {
            if !self.history.holds(&entry.log.digest) {
                self.unsaved.push((entry.log.digest.clone(), entry.to_json()));
                self.history.add(entry);
            }
        }
        let added = self.unsaved.len() - before;
        if added > 0 && state.trouble.get() != Some(Trouble::Blocked) {
            match async { Store::open().await?.change_history(&self.unsaved, &self.history.surplus()).await }.await {
                Ok(()) => self.unsaved.clear(),
                Err(trouble) => state.trouble.set(Some(trouble)),
            }
        }
        added
    }
}

/// Adds logs that were loaded together, and are in the last report, to the history.
pub fn remember(worker: &Rc<Worker>, logs: &[LogId]) {
    if worker.triage.settings.borrow().history_off {
        return;
    }
    let (report, logs, added) = (worker.report(), logs.iter().collect::<HashSet<_>>(), now());
    let loaded = worker.log_ids().into_iter().enumerate().filter(|(_, id)| logs.contains(id));
    let loaded: Vec<_> = loaded.map(|(index, id)| (index, worker.text(id).ok())).collect();
    let is_quick = loaded.iter().map(|(index, _)| report.logs[*index].bytes).sum::<u64>() <= HISTORY_AWAITED_BYTES;
    let (rules, worker) = (worker.triage.options().rules, worker.clone());
    spawn_local(async move {
        // The page's next question waits for the lock, and so for these entries.
        let held = if is_quick { Some(memory(&worker.triage).await) } else { None };
        let mut entries = Vec::new();
        for (log, text) in loaded.iter().map(|(index, text)| (&report.logs[*index], text)) {
            if !Entry::is_wanted(log) || held.as_ref().is_some_and(|memory| memory.history.holds(&log.digest)) {
                continue;
            }
            let learnt = match text {
                Some(text) => survey(text, &rules, stand_back).await,
                None => Ok(Rc::default()),
            };
            let Ok(learnt) = learnt else { continue };
            entries.extend(Entry::masked(
                log,
                added,
                &mut Redactor::knowing(&Masking::default(), [&*learnt]).following(&rules),
            ));
        }
        let mut memory = match held {
            Some(memory) => memory,
            None => memory(&worker.triage).await,
        };
        memory.add(&worker.triage, entries).await;
    });
}

/// The remembered failures that `rules` match. `ours` are those that they are meant for.
pub(super) async fn caught(worker: &Worker, rules: &Rules, ours: &[&Failure]) -> Vec<Caught> {
    let (memory, report) = (memory(&worker.triage).await, worker.report());
    let past = memory.history.at(now(), &worker.choices());
    let mut loaded: HashMap<&str, usize> = HashMap::new();
    for failure in report.logs.iter().flat_map(|log| &log.failures) {
        *loaded.entry(&failure.fingerprint).or_default() += 1;
    }
    let caught = |(seen, failure): (Seen, &Failure)| {
        // A failure whose hits are all loaded has been listed already.
        let is_listed = loaded.get(failure.fingerprint.as_str()).is_some_and(|logs| *logs as u64 >= seen.total);
        (!is_listed).then(|| Caught {
            headline: seen.headline,
            extent: format!("in {}", count(seen.total, "log")),
            lines: failure.evidence.iter().filter(|line| line.role == Role::Cause).take(1).cloned().collect(),
            other: !ours.is_empty() && ours.iter().all(|ours| ours.fingerprint != failure.fingerprint),
        })
    };
    past.matching(rules).into_iter().filter_map(caught).collect()
}

impl Handle<Recollect> for Call {
    async fn handle(&self, _: Recollect) -> Result<Recollection, Problem> {
        let state = &self.triage;
        state.read_settings().await;
        let is_off = state.settings.borrow().history_off;
        let seen = if is_off {
            // The loaded logs can still show a failure to be flaky.
            let (report, mut loaded, now) = (self.report(), History::default(), now());
            report.logs.iter().filter_map(|log| Entry::new(log, now)).for_each(|entry| loaded.add(entry));
            let flaky = |seen: Seen| Seen { fingerprint: seen.fingerprint, flaky: seen.flaky, ..Seen::default() };
            loaded.at(now, &self.choices()).recall(&report).into_iter().map(flaky).collect()
        } else {
            memory(state).await.history.at(now(), &self.choices()).recall(&self.report())
        };
        let storage_problem = state.trouble.get().map(|trouble| trouble.describe().to_owned());
        Ok(Recollection { seen, storage_problem, stale_lists: state.stale_lists.borrow().clone() })
    }
}

impl Handle<ListHistory> for Call {
    async fn handle(&self, ListHistory(sought): ListHistory) -> Result<HistoryPage, Problem> {
        self.triage.read_settings().await;
        let memory = memory(&self.triage).await;
        let past = memory.history.at(now(), &self.choices());
        let mut rows = past.all();
        let mut summary =
            format!("{} from {}", count(rows.len() as u64, "failure"), count(memory.history.len() as u64, "log"));
        let sought = sought.trim().to_lowercase();
        rows.retain(|(seen, failure)| {
            let mut texts = [&seen.headline, &seen.fingerprint].into_iter().chain(&failure.tests);
            texts.any(|text| text.to_lowercase().contains(&sought))
        });
        if rows.len() > TRIAGE_ROWS {
            summary += &format!("; the latest {TRIAGE_ROWS} are listed");
        }
        let rows = rows.into_iter().take(TRIAGE_ROWS).map(|(seen, failure)| (seen, failure.evidence.clone())).collect();
        Ok(HistoryPage { on: !self.triage.settings.borrow().history_off, summary, rows })
    }
}

impl Handle<ChangeHistory> for Call {
    async fn handle(&self, change: ChangeHistory) -> Result<Changed, Problem> {
        let state = &self.triage;
        let mut changed = Changed::default();
        match change {
            ChangeHistory::Switch(on) => state.change_settings(|settings| settings.history_off = !on).await,
            ChangeHistory::Import => {
                let text = attached_text(self).await?;
                let imported = import(&text);
                let (entries, damaged) =
                    imported.map_err(|advice| Problem::new("The file was not imported", advice))?;
                let choices = import_choices(&text);
                let restore = |settings: &mut Settings| {
                    let own = settings.choices.clone();
                    choices.iter().filter(|choice| !own.contains(choice)).for_each(|it| settings.remember(it.clone()));
                };
                state.change_settings(restore).await;
                self.publish();
                let given = entries.len();
                let added = memory(state).await.add(state, entries).await;
                let repeated =
                    if added < given { format!("; {} you had already", given - added) } else { String::new() };
                changed.summary = format!("Imported the failures of {}{repeated}.", count(added as u64, "log"));
                changed
                    .problems
                    .extend((damaged > 0).then(|| format!("{} could not be read.", count(damaged as u64, "log"))));
            }
            ChangeHistory::Erase => {
                *state.history.lock().await = Memory::default();
                let erased = async { Store::open().await?.erase_history().await }.await;
                state.change_settings(|settings| settings.choices.clear()).await;
                self.publish();
                let refused = "The browser refused. Clear this site’s data in its settings.";
                erased.map_err(|_| Problem::new("Only this tab’s history was erased", refused))?;
                changed.summary = "Erased the history.".into();
            }
        }
        Ok(changed)
    }
}

impl Handle<ExportHistory> for Call {
    async fn handle(&self, _: ExportHistory) -> Result<String, Problem> {
        let memory = memory(&self.triage).await;
        let mut entries = async { Store::open().await?.entries(None).await }.await.unwrap_or_default();
        entries.extend(memory.unsaved.iter().map(|(_, entry)| entry.clone()));
        self.triage.read_settings().await;
        Ok(export(&entries, &self.triage.settings.borrow().choices))
    }
}
