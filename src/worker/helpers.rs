//! More workers, which analyse some of an input's logs while this one reads the rest.

use std::cell::RefCell;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::oneshot;
use futures::stream::FuturesUnordered;
use gloo::events::EventListener;
use js_sys::Reflect;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortSignal, Blob};

use super::viewer::Chunks;
use super::{Call, Worker, breathe, scope};
use crate::engine::Analyzer;
use crate::limits::{FEED_BYTES, HELPER_QUEUE, HELPERS};
use crate::protocol::logs::Analyze;
use crate::protocol::{Channel, Handle, LogId, Problem, Question, decode, encode};
use crate::report::LogReport;

/// A log whose text has been read, and which waits for its report.
pub(super) struct Job {
    pub log: LogId,
    pub name: String,
    pub notes: Vec<String>,
}

impl Job {
    pub fn complete(self, worker: &Worker, mut report: LogReport) {
        report.notes.extend(self.notes);
        worker.logs.update(self.log, |log| {
            log.revise(report);
            log.loading = false;
        });
    }
}

/// The helpers of one load. They start when needed, and end with it.
pub(super) struct Helpers {
    worker: Rc<Worker>,
    signal: AbortSignal,
    /// Each job holds a count of its helper's `Rc`, which so tells the length of that helper's queue.
    running: Rc<RefCell<Vec<Rc<Channel>>>>,
    most: usize,
    jobs: RefCell<FuturesUnordered<oneshot::Receiver<()>>>,
    _on_cancel: EventListener,
}

impl Helpers {
    pub fn new(worker: Rc<Worker>, signal: AbortSignal) -> Self {
        let running: Rc<RefCell<Vec<Rc<Channel>>>> = Rc::default();
        let to_stop = running.clone();
        let on_cancel = EventListener::new(&signal, "abort", move |_| to_stop.take().iter().for_each(|it| it.close()));
        let cores = scope().navigator().hardware_concurrency() as usize;
        let most = cores.saturating_sub(1).min(HELPERS);
        Self { worker, signal, running, most, jobs: RefCell::default(), _on_cancel: on_cancel }
    }

    /// Whether a helper would get to another log soon. If not, this worker had better analyse it.
    pub fn have_room(&self) -> bool {
        let running = self.running.borrow();
        running.len() < self.most || running.iter().any(|helper| queue_length(helper) < HELPER_QUEUE)
    }

    pub fn analyze(&self, mut job: Job, text: Blob) {
        let (worker, signal, helper) = (self.worker.clone(), self.signal.clone(), self.least_busy());
        let (done, pending) = oneshot::channel();
        self.jobs.borrow_mut().push(pending);
        spawn_local(async move {
            let mut report = ask(helper, &job.name, &text).await;
            // A helper may fail to start, where memory is short or workers cannot nest.
            if report.is_err() {
                report = analyze_blob(&job.name, &text, || signal.aborted()).await;
            }
            let report = report.unwrap_or_else(|problem| {
                job.notes.push(format!("{}. {}", problem.title, problem.advice));
                LogReport { name: job.name.clone(), ..LogReport::default() }
            });
            job.complete(&worker, report);
            done.send(()).ok();
        });
    }

    /// Waits for every job.
    pub async fn finish(&self, after_each: impl Fn()) {
        let mut jobs = self.jobs.take();
        while jobs.next().await.is_some() {
            after_each();
        }
    }

    fn least_busy(&self) -> Option<Rc<Channel>> {
        let mut running = self.running.borrow_mut();
        let all_busy = running.iter().all(|helper| queue_length(helper) > 0);
        if all_busy && running.len() < self.most && !self.signal.aborted() {
            running.extend(own_script().and_then(|script| Channel::open(&script, |_| {}).ok()));
        }
        running.iter().min_by_key(|helper| queue_length(helper)).cloned()
    }
}

fn queue_length(helper: &Rc<Channel>) -> usize {
    Rc::strong_count(helper) - 1
}

fn own_script() -> Option<String> {
    let location = Reflect::get(&scope(), &"location".into()).ok()?;
    Reflect::get(&location, &"href".into()).ok()?.as_string()
}

async fn ask(helper: Option<Rc<Channel>>, name: &str, text: &Blob) -> Result<LogReport, Problem> {
    let helper = helper.ok_or_else(Channel::stopped)?;
    let request = encode(&Analyze { name: name.to_owned() }.into_request())?;
    decode(&helper.send(&request, &[text.into()]).await?.0)
}

async fn analyze_blob(name: &str, text: &Blob, is_cancelled: impl Fn() -> bool) -> Result<LogReport, Problem> {
    let mut analyzer = Analyzer::new(name);
    let mut chunks = Chunks::new(text);
    while let Some(bytes) = chunks.next().await? {
        for chunk in bytes.chunks(FEED_BYTES) {
            if is_cancelled() {
                return Err(Problem::new("Cancelled", "This log was not analysed."));
            }
            analyzer.push(chunk);
            breathe().await;
        }
    }
    Ok(analyzer.finish())
}

impl Handle<Analyze> for Call {
    async fn handle(&self, Analyze { name }: Analyze) -> Result<LogReport, Problem> {
        let text = self.files.first().expect("the text is beside the question");
        analyze_blob(&name, text.unchecked_ref(), || false).await
    }
}
