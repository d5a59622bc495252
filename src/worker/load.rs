//! Feeds the decoded text of each log to the engine and to the viewer's store.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::{AbortController, AbortSignal, Blob};

use super::helpers::{Helpers, Job};
use super::pace::Throttle;
use super::viewer::Text;
use super::{Call, Worker, breathe, sources, triage};
use crate::engine::Analyzer;
use crate::limits::{FEED_BYTES, HELPER_AFTER_MS, PROGRESS_MS, PUBLISH_MS};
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
    signal: AbortSignal,
    started: f64,
    logs: RefCell<Vec<LogId>>,
    helpers: Helpers,
    progress: Throttle,
    publishing: Throttle,
}

/// What is known of a log before its text.
#[derive(Default)]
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
    pub fn begin(&self, origin: Origin) -> LogWriter<'_> {
        let text = Rc::new(Text::new(origin.original));
        let (id, name) = self.worker.logs.add(&origin.name, origin.source, Some(text.clone()));
        let earlier = self.logs.borrow().len();
        self.logs.borrow_mut().push(id);
        let shared = earlier > 0 && Date::now() - self.started > HELPER_AFTER_MS && self.helpers.have_room();
        let analysis = if shared { Analysis::ByHelper } else { Analysis::Here(Box::new(Analyzer::new(&name))) };
        let progress = Progress { name, bytes: 0, size: origin.size, earlier };
        LogWriter {
            load: self,
            id,
            scan: Some(self.worker.triage.scan()),
            text,
            analysis: Some(analysis),
            notes: Vec::new(),
            progress,
        }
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
}

/// Where a log is analysed.
enum Analysis {
    Here(Box<Analyzer>),
    /// Once all its text is in the store.
    ByHelper,
}

/// Takes one log's decoded text. If it is dropped early, what it has taken is kept.
pub struct LogWriter<'a> {
    load: &'a Load,
    id: LogId,
    text: Rc<Text>,
    /// `None` once finished.
    analysis: Option<Analysis>,
    scan: Option<Scan>,
    notes: Vec<String>,
    progress: Progress,
}

impl LogWriter<'_> {
    /// `origin` is where these very bytes stand in [`Origin::original`], if they do.
    pub async fn push(&mut self, decoded: &[u8], origin: Option<u64>) -> Result<(), Cancelled> {
        for (chunk, offset) in decoded.chunks(FEED_BYTES).zip((0..).step_by(FEED_BYTES)) {
            if self.load.is_cancelled() {
                return Err(Cancelled);
            }
            // A log may be closed while it loads; the input's other logs are still wanted.
            if self.load.worker.logs.is_open(self.id) {
                self.feed(chunk, origin.map(|origin| origin + offset));
                self.report_progress();
            }
            breathe().await;
        }
        Ok(())
    }

    /// Tells the user what was cut, skipped or left out.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub async fn finish(mut self) -> LogId {
        self.close();
        breathe().await;
        self.id
    }

    fn feed(&mut self, chunk: &[u8], origin: Option<u64>) {
        self.text.push(chunk, origin);
        self.scan.iter_mut().for_each(|scan| scan.push(chunk));
        self.progress.bytes += chunk.len() as u64;
        if let Some(Analysis::Here(analyzer)) = &mut self.analysis {
            analyzer.push(chunk);
        }
    }

    fn report_progress(&mut self) {
        let worker = &self.load.worker;
        self.load.progress.run_if_due(|| worker.emit(Event::Progress(self.progress.clone())));
        self.load.publishing.run_if_due(|| {
            if let Some(Analysis::Here(analyzer)) = &mut self.analysis {
                worker.logs.update(self.id, |log| log.revise(analyzer.snapshot()));
            }
            worker.publish();
        });
    }

    fn close(&mut self) {
        let Some(analysis) = self.analysis.take() else { return };
        self.text.finish();
        self.scan.take().into_iter().for_each(|scan| self.load.worker.triage.scanned(self.id, scan));
        if self.load.is_cancelled() {
            self.note("Cancelled: only the start of this log was read.");
        }
        let job = Job { log: self.id, name: self.progress.name.clone(), notes: std::mem::take(&mut self.notes) };
        match analysis {
            Analysis::Here(analyzer) => job.complete(&self.load.worker, analyzer.finish()),
            Analysis::ByHelper => self.load.helpers.analyze(job, self.text.blob()),
        }
    }
}

impl Drop for LogWriter<'_> {
    fn drop(&mut self) {
        self.close();
    }
}

impl Handle<logs::Load> for Call {
    async fn handle(&self, logs::Load(input): logs::Load) -> Result<Vec<LogId>, Problem> {
        let controller = AbortController::new().expect("every supported browser has AbortController");
        self.loads.0.borrow_mut().push(controller.clone());
        let load = Load {
            worker: self.worker.clone(),
            files: self.files.clone(),
            signal: controller.signal(),
            started: Date::now(),
            logs: RefCell::default(),
            helpers: Helpers::new(self.worker.clone(), controller.signal()),
            progress: Throttle::new(PROGRESS_MS),
            publishing: Throttle::new(PUBLISH_MS),
        };
        sources::open(input, &load).await;
        load.helpers.finish(|| load.publishing.run_if_due(|| self.publish())).await;
        self.loads.0.borrow_mut().retain(|running| *running != controller);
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
