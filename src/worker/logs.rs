//! The logs that are loaded, and the report on those that the workspace has open.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::viewer::Text;
use super::{Call, Worker, analysis, triage};
use crate::engine::ToolRules;
use crate::protocol::logs::{Adopt, Arrange, LogStatus, Snapshot};
use crate::protocol::{Event, Handle, LogId, Problem};
use crate::report::{LogReport, Report};
use crate::workspace::{Arrangement, InputId, Supersession};

#[derive(Default)]
pub(super) struct Logs {
    /// A closed log stays while its input does, so that Undo need not read the input again.
    loaded: RefCell<Vec<Log>>,
    pub arrangement: RefCell<Arrangement>,
    /// The last report that the page was sent, and the id of each of its logs.
    published: RefCell<(Rc<Report>, Vec<LogId>)>,
}

pub(super) struct Log {
    id: LogId,
    /// `None` for a link's excerpt.
    text: Option<Rc<Text>>,
    /// As the engine made it, before triage.
    pub report: LogReport,
    pub loading: bool,
    /// The team's rules that it was analysed with. `None` if its report is as a sender saw it.
    pub rules: Option<Arc<ToolRules>>,
    /// On what was cut, skipped or left out while it loaded.
    pub loading_notes: Vec<String>,
}

impl Logs {
    /// Opens a log that is still loading, in place of what an earlier load of its input gave for it.
    /// `siblings` are the logs that this load has given so far.
    pub fn add(&self, input: InputId, siblings: &[LogId], report: LogReport, text: Option<Rc<Text>>) -> LogId {
        let path = format!("{} {}", report.source.as_deref().unwrap_or_default(), report.name);
        let mut id = LogId { input, member: xxh3_64(path.as_bytes()) as u32 };
        while siblings.contains(&id) {
            id.member = id.member.wrapping_add(1);
        }
        self.insert(Log { loading: true, ..Log::new(id, text, report) });
        id
    }

    fn insert(&self, log: Log) {
        let mut loaded = self.loaded.borrow_mut();
        match loaded.iter_mut().find(|earlier| earlier.id == log.id) {
            Some(earlier) => *earlier = log,
            None if self.arrangement.borrow().inputs.contains(&log.id.input) => loaded.push(log),
            None => {}
        }
    }

    /// Does nothing if the log's input has been closed.
    pub fn update(&self, id: LogId, change: impl FnOnce(&mut Log)) {
        if let Some(log) = self.loaded.borrow_mut().iter_mut().rfind(|log| log.id == id) {
            change(log);
        }
    }

    pub fn close(&self, ids: &[LogId]) {
        self.loaded.borrow_mut().retain(|log| !ids.contains(&log.id));
    }

    pub fn is_open(&self, id: LogId) -> bool {
        self.loaded.borrow().iter().rev().any(|log| log.id == id)
    }

    /// Tells one text from another once the log has been read.
    pub fn digest(&self, id: LogId) -> Option<String> {
        let loaded = self.loaded.borrow();
        loaded.iter().find(|log| log.id == id && !log.loading).map(|log| log.report.digest.clone())
    }

    /// The places in `loaded` of the logs to report on, in the order of their inputs, and those left out as repeats.
    fn listed(&self) -> (Vec<usize>, Vec<Supersession>) {
        let (loaded, arrangement) = (self.loaded.borrow(), self.arrangement.borrow());
        let mut listed: Vec<usize> =
            (0..loaded.len()).filter(|&at| !arrangement.closed.contains(&loaded[at].id)).collect();
        listed.sort_by_cached_key(|&at| arrangement.inputs.iter().position(|&input| input == loaded[at].id.input));

        let mut by_digest: HashMap<&str, Vec<&Log>> = HashMap::new();
        let logs = || listed.iter().map(|&at| &loaded[at]).filter(|log| !log.loading && !log.report.digest.is_empty());
        let mut repeats = Vec::new();
        for log in logs().filter(|log| log.text.is_some()).chain(logs().filter(|log| log.text.is_none())) {
            let alike = by_digest.entry(&log.report.digest).or_default();
            match alike.iter().find(|heir| heir.supersedes(log)) {
                Some(heir) => repeats.push(Supersession { old: log.id, heir: heir.id }),
                None => alike.push(log),
            }
        }
        listed.retain(|&at| repeats.iter().all(|repeat| repeat.old != loaded[at].id));
        (listed, repeats)
    }
}

impl Log {
    fn new(id: LogId, text: Option<Rc<Text>>, report: LogReport) -> Self {
        Self { id, text, report, loading: false, rules: None, loading_notes: Vec::new() }
    }

    /// Takes a newer report from the engine, and keeps what the engine does not know.
    pub fn revise(&mut self, report: LogReport) {
        self.report = LogReport { source: self.report.source.take(), ..report };
        self.report.notes.extend(self.loading_notes.iter().cloned());
    }

    /// Of two logs of one text. Two jobs may print the same, so only their names tell that they are one.
    fn supersedes(&self, other: &Self) -> bool {
        match (&self.text, &other.text) {
            (Some(_), Some(_)) => {
                (&self.report.name, &self.report.source) == (&other.report.name, &other.report.source)
            }
            (Some(_), None) => true,
            (None, _) => self.report == other.report,
        }
    }

    fn status(&self) -> LogStatus {
        LogStatus { id: self.id, has_text: self.text.is_some(), loading: self.loading }
    }
}

/// Gives a number to each name that an earlier log has.
fn number_namesakes(logs: &mut [LogReport]) {
    let mut seen: HashMap<String, u32> = HashMap::new();
    for log in logs {
        let count = seen.entry(log.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            log.name += &format!(" ({count})");
        }
    }
}

impl Worker {
    pub fn text(&self, id: LogId) -> Result<Rc<Text>, Problem> {
        let loaded = self.logs.loaded.borrow();
        let log = loaded.iter().find(|log| log.id == id);
        let log = log.ok_or_else(|| Problem::new("That log has been closed", "Open it again."))?;
        let excerpt = || Problem::new("A link holds only an excerpt of its log", "Load the full log first.");
        log.text.clone().ok_or_else(excerpt)
    }

    /// Analyses each log again whose report was made under other rules than today's.
    pub(super) async fn apply_rules(&self) {
        loop {
            let options = self.triage.options();
            let is_stale = |log: &&Log| log.rules.as_ref().is_some_and(|rules| !Arc::ptr_eq(rules, &options.rules));
            let describe = |log: &Log| Some((log.id, log.report.name.clone(), log.text.clone()?));
            let Some((id, name, text)) = self.logs.loaded.borrow().iter().filter(is_stale).find_map(describe) else {
                return;
            };
            let wanted = || self.logs.is_open(id) && Arc::ptr_eq(&self.triage.options().rules, &options.rules);
            let report = analysis::again(&name, &text.blob(), &options, wanted).await;
            if wanted() {
                // An address may have been loaded afresh meanwhile.
                self.logs.update(id, |log| {
                    if log.text.as_ref().is_some_and(|now| Rc::ptr_eq(now, &text)) {
                        log.rules = Some(options.rules.clone());
                        log.revise(report);
                    }
                });
            }
        }
    }

    /// The report that the page has.
    pub fn report(&self) -> Rc<Report> {
        self.logs.published.borrow().0.clone()
    }

    /// The id of each log in [`Self::report`].
    pub fn log_ids(&self) -> Vec<LogId> {
        self.logs.published.borrow().1.clone()
    }

    /// Groups the logs' failures again, and sends the page the report.
    pub fn publish(&self) {
        let (listed, repeats) = self.logs.listed();
        let describe = |at: usize| {
            let log = &self.logs.loaded.borrow()[at];
            (log.report.clone(), log.status())
        };
        let (mut reports, logs): (Vec<_>, Vec<_>) = listed.into_iter().map(describe).unzip();
        number_namesakes(&mut reports);
        let ids: Vec<_> = logs.iter().map(|log| log.id).collect();
        self.send_report(Snapshot { report: triage::group(self, reports, &ids), logs, repeats });
    }

    fn send_report(&self, snapshot: Snapshot) {
        let event = Event::Report(snapshot);
        self.send(&event);
        if let Event::Report(Snapshot { report, logs, .. }) = event {
            self.logs.published.replace((Rc::new(report), logs.iter().map(|log| log.id).collect()));
        }
    }
}

impl Handle<Arrange> for Call {
    async fn handle(&self, Arrange(new): Arrange) -> Result<(), Problem> {
        self.loads.cancel(|input| !new.inputs.contains(&input));
        self.logs.loaded.borrow_mut().retain(|log| new.inputs.contains(&log.id.input));
        let old = self.logs.arrangement.replace(new.clone());
        let listed: Vec<_> = self.logs.listed().0.into_iter().map(|at| self.logs.loaded.borrow()[at].id).collect();
        // An input that has given nothing yet leaves the page as it was, and with it a link as its sender saw it.
        if listed != self.log_ids()
            || (old.causes, old.baseline, old.suspended) != (new.causes, new.baseline, new.suspended)
        {
            triage::settle(self).await;
            self.publish();
        }
        Ok(())
    }
}

impl Handle<Adopt> for Call {
    async fn handle(&self, Adopt(snapshot): Adopt) -> Result<(), Problem> {
        let ids: Vec<_> = snapshot.logs.iter().map(|log| log.id).collect();
        for (&id, report) in ids.iter().zip(&snapshot.report.logs) {
            self.logs.insert(Log::new(id, None, report.clone()));
        }
        self.triage.adopt(&snapshot.report, &ids);
        let alone = Arrangement { inputs: ids.iter().take(1).map(|log| log.input).collect(), ..Arrangement::default() };
        if *self.logs.arrangement.borrow() == alone {
            self.send_report(snapshot);
        } else {
            triage::settle(self).await;
            self.publish();
        }
        Ok(())
    }
}
