//! Feeds the decoded text of each log to the engine and to the viewer's store.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::{Rc, Weak};

use futures::future::select;
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, AbortSignal, Blob};

use super::helpers::{Helpers, Job};
use super::viewer::Text;
use super::{Call, Worker, breathe, sources, triage};
use crate::engine::Analyzer;
use crate::limits::{FEED_BYTES, HELPER_AFTER_MS, PROGRESS_MS, PUBLISH_MS, PUBLISH_REST};
use crate::protocol::logs::{self, Cancel, Progress};
use crate::protocol::{Event, Handle, LogId, Problem};
use crate::report::{LogReport, Report};
use crate::triage::known::Scan;

/// The loads that are running.
#[derive(Default)]
pub(super) struct Loads(RefCell<Vec<AbortController>>);

/// The loading of one input, which may hold many logs.
pub struct Load {
    pub worker: Rc<Worker>,
    /// The files and blobs beside the question.
    pub files: Vec<JsValue>,
    controller: AbortController,
    signal: AbortSignal,
    started: f64,
    logs: RefCell<Vec<LogId>>,
    helpers: Helpers,
    /// The log that is being read.
    current: RefCell<Weak<Reading>>,
    /// Whether anything has been read or analysed since the last report.
    changed: Cell<bool>,
}

/// What is known of a log before its text.
#[derive(Clone, Default)]
pub struct Origin {
    pub name: String,
    /// The address that it is fetched from.
    pub source: Option<String>,
    /// The size of its decoded text.
    pub size: Option<u64>,
    /// The file, if it is not packed. The store keeps slices of it, and copies only what decoding has changed.
    pub original: Option<Blob>,
}

/// The user has cancelled the load.
#[derive(Debug)]
pub struct Cancelled;

impl Load {
    pub(super) fn new(worker: Rc<Worker>, files: Vec<JsValue>) -> Self {
        let controller = AbortController::new().expect("every supported browser has AbortController");
        Self {
            helpers: Helpers::new(worker.clone(), controller.signal()),
            worker,
            files,
            signal: controller.signal(),
            controller,
            started: Date::now(),
            logs: RefCell::default(),
            current: RefCell::default(),
            changed: Cell::default(),
        }
    }

    pub fn begin(&self, origin: Origin) -> LogWriter<'_> {
        let text = Rc::new(Text::new(origin.original));
        let (id, name) = self.worker.logs.add(&origin.name, origin.source, Some(text.clone()));
        let earlier = self.logs.borrow().len();
        self.logs.borrow_mut().push(id);
        let shared = earlier > 0 && Date::now() - self.started > HELPER_AFTER_MS && self.helpers.have_room();
        let analyzer = RefCell::new((!shared).then(|| Analyzer::new(&name)));
        let progress = RefCell::new(Progress { name, bytes: 0, size: origin.size, earlier });
        let reading = Rc::new(Reading { id, analyzer, progress });
        self.current.replace(Rc::downgrade(&reading));
        LogWriter { load: self, text, reading, scan: Some(self.worker.triage.scan()), notes: Vec::new() }
    }

    /// Adds the logs of a saved report as they are, each with its text if the file held it.
    pub fn adopt(&self, report: Report, texts: Vec<Option<Rc<Text>>>) {
        for (report, text) in report.logs.iter().zip(texts) {
            let (id, name) = self.worker.logs.add(&report.name, None, text);
            self.worker
                .logs
                .update(id, |log| (log.report, log.loading) = (LogReport { name, ..report.clone() }, false));
            self.logs.borrow_mut().push(id);
        }
        self.worker.triage.adopt(&report, &self.logs.borrow());
        self.worker.publish();
    }

    /// Shows the user an error. The load goes on.
    pub fn problem(&self, problem: Problem) {
        self.worker.emit(Event::Problem(problem));
    }

    pub fn is_cancelled(&self) -> bool {
        self.signal.aborted()
    }

    pub fn signal(&self) -> AbortSignal {
        self.signal.clone()
    }

    /// Tells the page how far the load has come and what it has found, also while a server keeps it waiting.
    async fn keep_reporting(&self) {
        let mut next_report = 0.0;
        loop {
            TimeoutFuture::new(PROGRESS_MS).await;
            let reading = self.current.borrow().upgrade();
            if let Some(reading) = &reading {
                self.worker.emit(Event::Progress(reading.progress.borrow().clone()));
            }
            let start = Date::now();
            if start < next_report || !self.changed.take() {
                continue;
            }
            if let Some(reading) = reading
                && let Some(analyzer) = &*reading.analyzer.borrow()
            {
                self.worker.logs.update(reading.id, |log| log.revise(analyzer.snapshot()));
            }
            self.worker.publish();
            next_report = Date::now() + PUBLISH_MS.max((Date::now() - start) * PUBLISH_REST);
        }
    }
}

struct Reading {
    id: LogId,
    /// `None` if a helper is to analyse the log, once all its text is in the store.
    analyzer: RefCell<Option<Analyzer>>,
    progress: RefCell<Progress>,
}

/// Takes one log's decoded text. If it is dropped early, what it has taken is kept.
pub struct LogWriter<'a> {
    load: &'a Load,
    text: Rc<Text>,
    reading: Rc<Reading>,
    /// `None` once finished.
    scan: Option<Scan>,
    notes: Vec<String>,
}

impl LogWriter<'_> {
    /// `origin` is where these very bytes stand in [`Origin::original`], if they do.
    pub async fn push(&mut self, decoded: &[u8], origin: Option<u64>) {
        for (chunk, offset) in decoded.chunks(FEED_BYTES).zip((0..).step_by(FEED_BYTES)) {
            if self.load.is_cancelled() {
                return;
            }
            // A log may be closed while it loads; the input's other logs are still wanted.
            if self.load.worker.logs.is_open(self.reading.id) {
                self.feed(chunk, origin.map(|origin| origin + offset));
            }
            breathe().await;
        }
    }

    /// `notes` tell the user what was cut, skipped or left out.
    pub async fn finish(mut self, notes: Vec<String>) -> LogId {
        self.notes = notes;
        let id = self.reading.id;
        drop(self);
        breathe().await;
        id
    }

    fn feed(&mut self, chunk: &[u8], origin: Option<u64>) {
        self.text.push(chunk, origin);
        self.scan.iter_mut().for_each(|scan| scan.push(chunk));
        self.reading.progress.borrow_mut().bytes += chunk.len() as u64;
        self.load.changed.set(true);
        if let Some(analyzer) = &mut *self.reading.analyzer.borrow_mut() {
            analyzer.push(chunk);
        }
    }
}

impl Drop for LogWriter<'_> {
    fn drop(&mut self) {
        self.text.finish();
        self.scan.take().into_iter().for_each(|scan| self.load.worker.triage.scanned(self.reading.id, scan));
        if self.load.is_cancelled() {
            self.notes.push("Cancelled: only the start of this log was read.".to_owned());
        }
        let name = self.reading.progress.borrow().name.clone();
        let job = Job { log: self.reading.id, name, notes: std::mem::take(&mut self.notes) };
        match self.reading.analyzer.take() {
            Some(analyzer) => job.complete(&self.load.worker, analyzer.finish()),
            None => self.load.helpers.analyze(job, self.text.blob()),
        }
        self.load.changed.set(true);
    }
}

impl Handle<logs::Load> for Call {
    async fn handle(&self, logs::Load(input): logs::Load) -> Result<Vec<LogId>, Problem> {
        let load = Load::new(self.worker.clone(), self.files.clone());
        self.loads.0.borrow_mut().push(load.controller.clone());
        let work = async {
            sources::open(input, &load).await;
            load.helpers.finish(|| load.changed.set(true)).await;
        };
        select(pin!(work), pin!(load.keep_reporting())).await;
        self.loads.0.borrow_mut().retain(|running| *running != load.controller);
        // An input that held no log leaves the page as it was, and with it a link's excerpt as its sender saw it.
        if !load.logs.borrow().is_empty() {
            triage::settle(self).await;
            self.publish();
            if !load.is_cancelled() {
                triage::remember(self, &load.logs.borrow());
            }
        }
        Ok(load.logs.take())
    }
}

impl Handle<Cancel> for Call {
    async fn handle(&self, _: Cancel) -> Result<(), Problem> {
        self.loads.0.take().iter().for_each(AbortController::abort);
        Ok(())
    }
}
