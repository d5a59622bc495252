//! The page's side of the worker: asking it, loading and closing logs, and replacing it when it dies.

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use super::{App, browser, format, kept};
use crate::protocol::logs::{Adopt, Cancel, Close, Load, LogStatus, NumberFrom, Progress, Snapshot};
use crate::protocol::sources::Input;
use crate::protocol::{Channel, LogId, Problem, Question, Signal, decode, encode};
use crate::report::Report;

/// The page numbers a link's logs from here, and each worker its own from a multiple of `IDS_PER_WORKER`.
const FIRST_EXCERPT_ID: u32 = 1 << 31;
const IDS_PER_WORKER: u32 = 1 << 22;

#[derive(Clone, Copy)]
pub(super) struct Loading {
    pub progress: RwSignal<Option<Progress>>,
    session: StoredValue<Session, LocalStorage>,
}

#[derive(Default)]
struct Session {
    channel: Option<Rc<Channel>>,
    /// The inputs that are loading, or whose logs are open.
    opened: Vec<Rc<Opened>>,
    running: usize,
    excerpt_logs: u32,
    /// Whether the view should move to what is being loaded. It stops once the user goes elsewhere.
    following: bool,
    /// The logs that were open before the load that is followed.
    before: Vec<LogId>,
}

/// An input, kept so that it can be loaded again.
struct Opened {
    request: Vec<u8>,
    files: RefCell<Vec<JsValue>>,
    /// Empty while it loads.
    logs: RefCell<Vec<LogId>>,
}

impl Loading {
    pub fn new() -> Self {
        Self { progress: RwSignal::default(), session: StoredValue::new_local(Session::default()) }
    }

    pub fn stop_following(&self) {
        self.session.write_value().following = false;
    }

    /// The log to show while a load streams in.
    pub fn followed_log(&self, logs: &[LogStatus]) -> Option<LogId> {
        let session = self.session.read_value();
        logs.iter().map(|log| log.id).find(|id| session.following && !session.before.contains(id))
    }
}

impl App {
    pub fn ask<Q: Question>(&self, question: Q) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        self.ask_with(question, Vec::new())
    }

    /// Passes files or blobs beside the question. It is sent at once, whether or not the answer is awaited.
    pub fn ask_with<Q: Question>(
        &self,
        question: Q,
        files: Vec<JsValue>,
    ) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        let answer = self.send(encode(&question.into_request()), &files);
        async { decode(&answer.await?.0) }
    }

    /// Also returns the files that the worker attached to its answer.
    pub fn ask_for_files<Q: Question>(
        &self,
        question: Q,
    ) -> impl Future<Output = Result<(Q::Answer, Vec<JsValue>), Problem>> + use<Q> {
        let answer = self.send(encode(&question.into_request()), &[]);
        async { answer.await.and_then(|(body, files)| Ok((decode(&body)?, files))) }
    }

    /// Asks a question whose answer is of no interest.
    pub fn tell(&self, question: impl Question) {
        drop(self.ask(question));
    }

    fn send(
        &self,
        request: Result<Vec<u8>, Problem>,
        files: &[JsValue],
    ) -> impl Future<Output = Result<(Vec<u8>, Vec<JsValue>), Problem>> + use<> {
        let answer = request.and_then(|request| Ok(self.channel()?.send(&request, files)));
        async { answer?.await }
    }

    /// The worker, started if there is none.
    pub(super) fn channel(&self) -> Result<Rc<Channel>, Problem> {
        if let Some(channel) = self.loading.session.read_value().channel.clone() {
            return Ok(channel);
        }
        let app = *self;
        let channel = Channel::open(&browser::asset("worker_loader.js"), move |signal| match signal {
            Signal::Event(event) => app.receive(*event),
            Signal::Died { reason, had_started } => app.recover(&reason, had_started),
        })?;
        self.loading.session.write_value().channel = Some(channel.clone());
        let restarts = self.restarts.get_untracked();
        if restarts > 0 {
            self.tell(NumberFrom(LogId(restarts.wrapping_mul(IDS_PER_WORKER) % FIRST_EXCERPT_ID)));
            let logs = self.logs.get_untracked();
            if logs.iter().all(|log| !log.has_text) {
                self.tell(Adopt(Snapshot { report: Report::clone(&self.report.get_untracked()), logs }));
            }
        }
        Ok(channel)
    }

    /// Adds an input's logs to those that are open.
    pub fn load(&self, input: Input, files: Vec<JsValue>) {
        self.dismiss_alerts();
        match encode(&Load(input).into_request()) {
            Ok(request) => self.open(&Opened { request, files: files.into(), logs: RefCell::default() }),
            Err(problem) => self.alert(problem),
        }
    }

    fn open(&self, Opened { request, files, .. }: &Opened) {
        let input = Rc::new(Opened { request: request.clone(), files: files.clone(), logs: RefCell::default() });
        self.loading.session.update_value(|session| {
            session.following = true;
            session.before = self.logs.read_untracked().iter().map(|log| log.id).collect();
            session.opened.push(input.clone());
        });
        self.keep_for_reload();
        let (app, answer) = (*self, self.send(Ok(request.clone()), &files.borrow()));
        self.while_busy(async move { app.opened(input, answer.await.and_then(|(body, _)| decode(&body))) });
    }

    fn opened(self, input: Rc<Opened>, logs: Result<Vec<LogId>, Problem>) {
        let place = self.loading.session.read_value().opened.iter().position(|other| Rc::ptr_eq(other, &input));
        match (logs, place) {
            (Ok(logs), Some(place)) if !logs.is_empty() => {
                input.logs.replace(logs);
                if self.loading.session.read_value().following {
                    self.choose_among(&input.logs.borrow());
                    // A later input that is loading is still to be shown.
                    let mut session = self.loading.session.write_value();
                    session.following = session.opened.iter().skip(place).any(|it| it.logs.borrow().is_empty());
                }
                return;
            }
            // Everything was closed while it loaded.
            (Ok(logs), None) if !logs.is_empty() => self.tell(Close(logs)),
            (Ok(_), _) => {}
            // Not loaded again unasked, as this input may be what stopped the worker.
            (Err(_), _) => self.alert_with(
                Problem::new("The last input was not analysed", "It has been kept."),
                "Try it again",
                move || {
                    self.dismiss_alerts();
                    self.open(&input);
                },
            ),
        }
        if let Some(place) = place {
            self.loading.session.write_value().opened.remove(place);
            self.keep_for_reload();
        }
    }

    /// Shows the page as busy until this ends.
    pub fn while_busy(&self, work: impl Future<Output = ()> + 'static) {
        self.spawn_busy(Box::pin(work));
    }

    fn spawn_busy(self, work: LocalBoxFuture<'static, ()>) {
        self.count_running(1);
        spawn_local(async move {
            work.await;
            self.count_running(-1);
        });
    }

    fn count_running(&self, change: isize) {
        let running = self.loading.session.read_value().running.saturating_add_signed(change);
        self.loading.session.write_value().running = running;
        if self.busy.get_untracked() != (running > 0) {
            self.busy.set(running > 0);
            self.loading.progress.set(None);
            // Effects run later, and a script that has just pasted may look before they do.
            if running > 0 {
                browser::mark_busy();
            }
        }
    }

    pub fn cancel(&self) {
        self.tell(Cancel);
    }

    pub fn close(&self, id: LogId) {
        if self.logs.read_untracked().len() == 1 && !self.busy.get_untracked() {
            return self.close_all();
        }
        self.tell(Close(vec![id]));
        self.loading.session.write_value().opened.retain(|input| *input.logs.borrow() != [id]);
        let name = untrack(|| self.log(id, |log| log.name.clone()));
        for input in self.loading.session.read_value().opened.iter().filter(|input| input.logs.borrow().contains(&id)) {
            input.logs.borrow_mut().retain(|log| *log != id);
            input.files.borrow_mut().retain(|file| file.dyn_ref().map(File::name) != name);
        }
        self.keep_for_reload();
    }

    pub fn close_all(&self) {
        self.tell(Cancel);
        self.tell(Close(self.logs.read_untracked().iter().map(|log| log.id).collect()));
        self.forget_inputs();
        self.dismiss_alerts();
        browser::set_fragment("");
    }

    /// Shows a link's report at once, in place of what is open.
    pub fn show_excerpt(&self, report: Report) {
        let first = FIRST_EXCERPT_ID + self.loading.session.read_value().excerpt_logs;
        self.loading.session.write_value().excerpt_logs += report.logs.len() as u32;
        let ids: Vec<_> = (first..).map(LogId).take(report.logs.len()).collect();
        let logs: Vec<_> = ids.iter().map(|&id| LogStatus { id, has_text: false, loading: false }).collect();
        self.tell(Cancel);
        self.tell(Adopt(Snapshot { report: report.clone(), logs: logs.clone() }));
        self.forget_inputs();
        self.dismiss_alerts();
        self.set_report(Snapshot { report, logs });
        self.choose_among(&ids);
    }

    fn forget_inputs(&self) {
        let (app, closed) = (*self, std::mem::take(&mut self.loading.session.write_value().opened));
        self.sources.withdraw_offers();
        if !closed.is_empty() {
            self.keep_for_reload();
            let count = closed.iter().map(|input| input.logs.borrow().len().max(1) as u64).sum();
            let text = format!("Closed {}", format::count(count, "log"));
            self.toast_with(text, "Undo", move || closed.iter().for_each(|input| app.open(input)));
        }
    }

    fn keep_for_reload(&self) {
        let opened = self.loading.session.read_value().opened.clone();
        kept::keep(*self, opened.iter().flat_map(|input| input.files.borrow().clone()));
    }

    fn recover(&self, reason: &str, had_started: bool) {
        self.loading.session.write_value().channel = None;
        if !had_started {
            // The next question tries again. Trying now could go on for ever.
            self.restarts.update_untracked(|restarts| *restarts += 1);
            let advice = "Check the connection. If Faultline has been updated since this page opened, reload it.";
            return self.alert(Problem::new("The analyser could not be downloaded", advice));
        }
        self.restarts.update(|restarts| *restarts += 1);
        if self.logs.read_untracked().iter().any(|log| log.has_text) {
            self.set_report(Snapshot::default());
        }
        let advice = format!("What was open has been kept, and is analysed again.\n{reason}");
        self.alert(Problem::new("The analyser stopped, and has been restarted", advice));
        let opened = std::mem::take(&mut self.loading.session.write_value().opened);
        opened.iter().filter(|input| !input.logs.borrow().is_empty()).for_each(|input| self.open(input));
    }
}
