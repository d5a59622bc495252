//! The page's end of the worker: asking it, and knowing whether the report is final.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use crate::app::browser;
use crate::protocol::logs::Progress;
use crate::protocol::{Channel, Problem, Question, Signal, decode, encode};

type Listener = Rc<dyn Fn(Signal)>;

#[derive(Clone, Copy)]
pub struct Analyser {
    /// True from an input or a change until its final report.
    pub busy: RwSignal<bool>,
    pub progress: RwSignal<Option<Progress>>,
    /// Counts the workers that have died. What an earlier one was told, its successor does not know.
    pub restarts: RwSignal<u32>,
    running: StoredValue<usize>,
    channel: StoredValue<Option<Rc<Channel>>, LocalStorage>,
    listener: StoredValue<Option<Listener>, LocalStorage>,
}

impl Analyser {
    pub fn new() -> Self {
        Self {
            busy: RwSignal::default(),
            progress: RwSignal::default(),
            restarts: RwSignal::default(),
            running: StoredValue::new(0),
            channel: StoredValue::new_local(None),
            listener: StoredValue::new_local(None),
        }
    }

    /// Safari freezes a page that is left, to show it again on Back. A worker that is frozen while it uses the browser's
    /// storage would hold up every later page. So it is ended, and `start_over` is called if the page comes back.
    pub fn end_when_frozen(self, start_over: impl Fn() + 'static) {
        window_event_listener(ev::pagehide, move |hidden| {
            self.channel.get_value().filter(|_| hidden.persisted()).inspect(|channel| channel.halt());
        });
        window_event_listener(ev::pageshow, move |shown| {
            if shown.persisted() {
                self.channel.write_value().take().inspect(|channel| channel.close());
                *self.restarts.write() += 1;
                start_over();
            }
        });
    }

    pub fn listen(self, listener: impl Fn(Signal) + 'static) {
        self.listener.set_value(Some(Rc::new(listener)));
    }

    /// The question is sent at once, whether or not the answer is awaited.
    pub fn ask<Q: Question>(self, question: Q) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        self.ask_with(question, &[])
    }

    /// Passes files or blobs beside the question.
    pub fn ask_with<Q: Question>(
        self,
        question: Q,
        files: &[JsValue],
    ) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        let answer = self.send(encode(&question.into_request()), files);
        async { decode(&answer.await?.0) }
    }

    /// Also returns the files that the worker attached to its answer.
    pub fn ask_for_files<Q: Question>(
        self,
        question: Q,
    ) -> impl Future<Output = Result<(Q::Answer, Vec<JsValue>), Problem>> + use<Q> {
        let answer = self.send(encode(&question.into_request()), &[]);
        async { answer.await.and_then(|(body, files)| Ok((decode(&body)?, files))) }
    }

    /// Asks a question whose answer is of no interest.
    pub fn tell(self, question: impl Question) {
        drop(self.ask(question));
    }

    /// Goes on with an answer that nobody waits for. If the worker has died, the page says so already.
    pub fn quietly<Q: Question + 'static>(self, question: Q, go_on: impl FnOnce(Q::Answer) + 'static) {
        let answer = self.ask(question);
        spawn_local(async move { _ = answer.await.map(go_on) });
    }

    fn send(
        self,
        request: Result<Vec<u8>, Problem>,
        files: &[JsValue],
    ) -> impl Future<Output = Result<(Vec<u8>, Vec<JsValue>), Problem>> + use<> {
        let answer = request.and_then(|request| Ok(self.channel()?.send(&request, files)));
        async { answer?.await }
    }

    /// The worker, started if there is none.
    fn channel(self) -> Result<Rc<Channel>, Problem> {
        if let Some(channel) = self.channel.get_value() {
            return Ok(channel);
        }
        let channel = Channel::open(&browser::asset("worker_loader.js"), move |signal| {
            if let Signal::Died { had_started, .. } = signal {
                self.channel.set_value(None);
                // For one that never started, the next question tries again. Trying now could go on for ever.
                self.restarts.maybe_update(|restarts| {
                    *restarts += 1;
                    had_started
                });
            }
            if let Some(listener) = self.listener.get_value() {
                listener(signal);
            }
        })?;
        self.channel.set_value(Some(channel.clone()));
        Ok(channel)
    }

    /// Shows the page as busy until this ends.
    pub fn while_busy(self, work: impl Future<Output = ()> + 'static) {
        self.spawn_busy(Box::pin(work));
    }

    fn spawn_busy(self, work: LocalBoxFuture<'static, ()>) {
        self.count_running(1);
        spawn_local(async move {
            work.await;
            self.count_running(-1);
        });
    }

    fn count_running(self, change: isize) {
        let running = self.running.get_value().saturating_add_signed(change);
        self.running.set_value(running);
        if self.busy.get_untracked() != (running > 0) {
            self.busy.set(running > 0);
            self.progress.set(None);
            // Not left to an effect, which runs later: a script that has just pasted may look before then.
            browser::mark_busy(running > 0);
        }
    }
}
