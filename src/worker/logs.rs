//! The logs that are open, and the report on all of them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::viewer::Text;
use super::{Call, Worker, triage};
use crate::engine;
use crate::limits::CHOSEN_CAUSE_LINES;
use crate::protocol::logs::{Adopt, ChooseCause, Close, LogStatus, NumberFrom, Snapshot};
use crate::protocol::{Event, Handle, LogId, Problem};
use crate::report::{Confidence, LogReport, Report, Span};

#[derive(Default)]
pub(super) struct Logs {
    open: RefCell<Vec<Log>>,
    next_id: Cell<u32>,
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
}

impl Logs {
    /// Opens a log that is still loading. Its name gets a number if another log has it.
    pub fn add(&self, name: &str, source: Option<String>, text: Option<Rc<Text>>) -> (LogId, String) {
        let id = LogId(self.next_id.replace(self.next_id.get() + 1));
        let mut open = self.open.borrow_mut();
        let mut unique = name.to_owned();
        if open.iter().any(|log| log.report.name == name) {
            let number =
                |log: &Log| log.report.name.strip_prefix(name)?.strip_prefix(" (")?.strip_suffix(')')?.parse().ok();
            let highest: u32 = open.iter().filter_map(number).max().unwrap_or(1);
            unique = format!("{name} ({})", u64::from(highest) + 1);
        }
        let report = LogReport { name: unique.clone(), source, ..LogReport::default() };
        open.push(Log { id, text, report, loading: true });
        (id, unique)
    }

    /// Does nothing if the log has been closed.
    pub fn update(&self, id: LogId, change: impl FnOnce(&mut Log)) {
        if let Some(log) = self.open.borrow_mut().iter_mut().rfind(|log| log.id == id) {
            change(log);
        }
    }

    pub fn close(&self, ids: &[LogId]) {
        self.open.borrow_mut().retain(|log| !ids.contains(&log.id));
    }

    pub fn is_open(&self, id: LogId) -> bool {
        self.open.borrow().iter().rev().any(|log| log.id == id)
    }
}

impl Log {
    /// Takes a newer report from the engine, and keeps what the engine does not know.
    pub fn revise(&mut self, report: LogReport) {
        let old = std::mem::replace(&mut self.report, report);
        self.report.source = old.source;
        let chosen = old.failures.into_iter().filter(|failure| failure.confidence == Confidence::Chosen);
        for failure in chosen.rev() {
            self.report.failures.retain(|other| other.fingerprint != failure.fingerprint);
            self.report.failures.insert(0, failure);
        }
    }
}

impl Worker {
    pub fn text(&self, id: LogId) -> Result<Rc<Text>, Problem> {
        let open = self.logs.open.borrow();
        let log = open.iter().find(|log| log.id == id);
        let log = log.ok_or_else(|| Problem::new("That log has been closed", "Open it again."))?;
        let excerpt = || Problem::new("A link holds only an excerpt of its log", "Load the full log first.");
        log.text.clone().ok_or_else(excerpt)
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
        let describe = |log: &Log| {
            (log.report.clone(), LogStatus { id: log.id, has_text: log.text.is_some(), loading: log.loading })
        };
        let (reports, logs): (_, Vec<_>) = self.logs.open.borrow().iter().map(describe).unzip();
        // Triage may ask for the ids of the logs that it groups.
        self.logs.published.borrow_mut().1 = logs.iter().map(|log| log.id).collect();
        let event = Event::Report(Snapshot { report: triage::group(self, reports), logs });
        self.send(&event);
        if let Event::Report(snapshot) = event {
            self.logs.published.borrow_mut().0 = Rc::new(snapshot.report);
        }
    }
}

impl Handle<Close> for Call {
    async fn handle(&self, Close(ids): Close) -> Result<(), Problem> {
        self.logs.close(&ids);
        self.publish();
        Ok(())
    }
}

impl Handle<Adopt> for Call {
    async fn handle(&self, Adopt(Snapshot { report, logs }): Adopt) -> Result<(), Problem> {
        let ids: Vec<_> = logs.iter().map(|log| log.id).collect();
        let adopt =
            |(&id, report): (&LogId, &LogReport)| Log { id, text: None, report: report.clone(), loading: false };
        self.logs.open.replace(ids.iter().zip(&report.logs).map(adopt).collect());
        self.triage.adopt(&report, &ids);
        self.logs.published.replace((Rc::new(report), ids));
        Ok(())
    }
}

impl Handle<NumberFrom> for Call {
    async fn handle(&self, NumberFrom(LogId(first)): NumberFrom) -> Result<(), Problem> {
        self.logs.next_id.set(first);
        Ok(())
    }
}

impl Handle<ChooseCause> for Call {
    async fn handle(&self, ChooseCause { log, span }: ChooseCause) -> Result<String, Problem> {
        let span = Span { last: span.last.min(span.first + CHOSEN_CAUSE_LINES - 1), ..span };
        let lines = self.text(log)?.raw_lines(span).await?;
        let lines: Vec<_> = lines.iter().map(|(number, bytes)| (*number, &bytes[..])).collect();
        let mut failure = engine::choose_cause(&lines).ok_or_else(|| {
            Problem::new("The selected lines hold no text", "Select the lines that say what went wrong.")
        })?;
        let fingerprint = failure.fingerprint.clone();
        self.logs.update(log, |log| {
            let failures = &mut log.report.failures;
            // If the engine had found it too, its other occurrences still count.
            if let Some(index) = failures.iter().position(|found| found.fingerprint == fingerprint) {
                failure = failures.remove(index);
                failure.confidence = Confidence::Chosen;
            }
            failures.insert(0, failure);
        });
        self.publish();
        Ok(fingerprint)
    }
}
