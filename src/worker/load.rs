//! Feeds the decoded text of each log to the engine and to the viewer's store.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::{Rc, Weak};

use futures::future::{RemoteHandle, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, AbortSignal, Blob};

use super::analysis::{self, RunningAnalysis};
use super::helpers::Helpers;
use super::pace::start_task;
use super::viewer::Text;
use super::{Call, Worker, breathe, sources, triage};
use crate::limits::{FEED_BYTES, PROGRESS_MS, PUBLISH_MS, PUBLISH_REST};
use crate::protocol::logs::{self, Cancel, Progress};
use crate::protocol::{Event, Handle, LogId, Problem};
use crate::report::{LogReport, Shared};
use crate::triage::known::Scan;
use crate::workspace::InputId;

/// The loads that are running.
#[derive(Default)]
pub(super) struct Loads(RefCell<Vec<(InputId, AbortController)>>);

impl Loads {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn cancel(&self, is_unwanted: impl Fn(InputId) -> bool) {
        let running = self.0.borrow().clone();
        running.iter().filter(|(input, _)| is_unwanted(*input)).for_each(|(_, controller)| controller.abort());
    }
}

/// The loading of one input, which may hold many logs.
pub struct Load {
    input: InputId,
    pub worker: Rc<Worker>,
    /// The files and blobs beside the question.
    pub files: Vec<JsValue>,
    controller: AbortController,
    signal: AbortSignal,
    logs: RefCell<Vec<LogId>>,
    helpers: Rc<Helpers>,
    /// The logs that have been read, and wait for their reports.
    finishing: RefCell<Vec<RemoteHandle<()>>>,
    /// The log that is being read.
    current: RefCell<Weak<LoadingLog>>,
    /// Whether anything has been read or analysed since the last report.
    changed: Rc<Cell<bool>>,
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
    pub(super) fn new(worker: Rc<Worker>, input: InputId, files: Vec<JsValue>) -> Self {
        let controller = AbortController::new().expect("every supported browser has AbortController");
        let file_bytes = files.iter().filter_map(JsValue::dyn_ref).map(Blob::size).sum::<f64>();
        Self {
            helpers: Rc::new(Helpers::new(file_bytes as u64)),
            finishing: RefCell::default(),
            input,
            worker,
            files,
            signal: controller.signal(),
            controller,
            logs: RefCell::default(),
            current: RefCell::default(),
            changed: Rc::default(),
        }
    }

    pub fn begin(&self, origin: Origin) -> LogWriter<'_> {
        let text = Rc::new(Text::new(origin.original));
        let name = origin.name;
        let report = LogReport { name: name.clone(), source: origin.source, ..LogReport::default() };
        let id = self.worker.logs.add(self.input, &self.logs.borrow(), report, Some(text.clone()));
        let earlier = self.logs.borrow().len();
        self.logs.borrow_mut().push(id);
        let analysis = RunningAnalysis::new(id, &name, origin.size, self.helpers.clone(), self.worker.triage.options());
        let progress = RefCell::new(Progress { name, bytes: 0, size: origin.size, earlier });
        let log = Rc::new(LoadingLog { id, analysis, progress });
        self.current.replace(Rc::downgrade(&log));
        LogWriter { load: self, text, log, scan: self.worker.triage.scan() }
    }

    /// Waits until every log that has been read has its report.
    pub(super) async fn analysed(&self) {
        for log in self.finishing.take() {
            log.await;
        }
    }

    /// Adds the logs of a saved report as they are, each with its text if the file held it.
    pub fn adopt(&self, Shared { report, view, left_out }: Shared, texts: Vec<Option<Rc<Text>>>) {
        let earlier = self.logs.borrow().len();
        for (report, text) in report.logs.iter().zip(texts) {
            let id = self.worker.logs.add(self.input, &self.logs.borrow(), report.clone(), text);
            self.worker.logs.update(id, |log| log.loading = false);
            self.logs.borrow_mut().push(id);
        }
        let logs = self.logs.borrow()[earlier..].to_vec();
        self.worker.triage.adopt(&report, &logs);
        self.worker.emit(Event::Reopened(logs, view, left_out));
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
        let (began, mut next_report) = (Date::now(), 0.0);
        loop {
            TimeoutFuture::new(PROGRESS_MS).await;
            let current = self.current.borrow().upgrade();
            if let Some(current) = &current {
                self.worker.emit(Event::Progress(current.progress.borrow().clone()));
            }
            let start = Date::now();
            if start < next_report || !self.changed.take() {
                continue;
            }
            if let Some(current) = current
                && let Some(report) = current.analysis.snapshot().await
            {
                self.worker.logs.update(current.id, |log| {
                    if log.loading {
                        log.revise(report);
                    }
                });
            }
            self.worker.publish();
            // The first reports also wait for a helper to start, so no rest is longer than the load has lasted.
            let now = Date::now();
            next_report = now + ((now - start) * PUBLISH_REST).min(now - began).max(PUBLISH_MS);
        }
    }
}

struct LoadingLog {
    id: LogId,
    analysis: RunningAnalysis,
    progress: RefCell<Progress>,
}

/// Takes one log's decoded text.
pub struct LogWriter<'a> {
    load: &'a Load,
    text: Rc<Text>,
    log: Rc<LoadingLog>,
    scan: Scan,
}

impl LogWriter<'_> {
    /// `origin` is where these very bytes stand in [`Origin::original`], if they do.
    pub async fn push(&mut self, decoded: &[u8], origin: Option<u64>) {
        for (chunk, offset) in decoded.chunks(FEED_BYTES).zip((0..).step_by(FEED_BYTES)) {
            // A log may be closed while it loads; the input's other logs are still wanted.
            if self.load.worker.logs.is_open(self.log.id) {
                self.text.push(chunk, origin.map(|origin| origin + offset));
                self.scan.push(chunk);
                self.log.progress.borrow_mut().bytes += chunk.len() as u64;
                self.load.changed.set(true);
                self.log.analysis.push(chunk).await;
            }
            breathe().await;
        }
    }

    /// Ends the text. The report follows, with `notes` on what was cut, skipped or left out.
    pub fn finish(self, mut notes: Vec<String>) -> LogId {
        let Self { load, text, log, scan } = self;
        let (id, worker, signal, changed) = (log.id, load.worker.clone(), load.signal(), load.changed.clone());
        text.finish();
        worker.triage.scanned(id, scan);
        if load.is_cancelled() {
            notes.push("Cancelled: only the start of this log was read.".to_owned());
        }
        load.current.take();
        load.finishing.borrow_mut().push(start_task(async move {
            let name = log.progress.borrow().name.clone();
            let options = &log.analysis.options;
            let report = match log.analysis.finish().await {
                Some(report) => report,
                None => analysis::again(&name, &text.blob(), options, || !signal.aborted()).await,
            };
            worker.logs.update(id, |log| {
                (log.loading, log.rules, log.loading_notes) = (false, Some(options.rules.clone()), notes);
                log.revise(report);
            });
            changed.set(true);
        }));
        id
    }
}

impl Handle<logs::Load> for Call {
    async fn handle(&self, logs::Load { id, input, remember }: logs::Load) -> Result<Vec<LogId>, Problem> {
        let load = Load::new(self.worker.clone(), id, self.files.clone());
        self.loads.0.borrow_mut().push((id, load.controller.clone()));
        let work = async {
            triage::prepare(self).await;
            sources::open(input, &load).await;
            load.analysed().await;
        };
        select(pin!(work), pin!(load.keep_reporting())).await;
        self.loads.0.borrow_mut().retain(|(_, running)| *running != load.controller);
        // An input that held no log leaves the page as it was, and with it a link's excerpt as its sender saw it.
        if !load.logs.borrow().is_empty() {
            triage::settle(self).await;
            self.publish();
            if remember && !load.is_cancelled() {
                triage::remember(self, &load.logs.borrow());
            }
        }
        Ok(load.logs.take())
    }
}

impl Handle<Cancel> for Call {
    async fn handle(&self, _: Cancel) -> Result<(), Problem> {
        self.loads.cancel(|_| true);
        Ok(())
    }
}
