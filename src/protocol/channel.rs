//! The asking end of a worker: the page has one to its worker, and that worker one to each helper.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, ArrayBuffer, Promise, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions};

use super::{Event, Header, Problem, decode, encode};
use crate::limits::LARGE_EVENT_BYTES;

/// How many times as much memory a report takes once decoded.
const DECODED_GROWTH: usize = 3;

#[wasm_bindgen]
extern "C" {
    /// Throws where there are no locks, such as over plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, on_granted: &JsValue) -> Result<Promise, JsValue>;
}

/// An encoded answer, and the files beside it.
type Answer = Result<(Vec<u8>, Vec<JsValue>), Problem>;

/// What a [`Channel`] tells its owner.
pub enum Signal {
    Event(Box<Event>),
    /// The worker is gone, for this reason. Every open question is refused.
    Died {
        reason: String,
        had_started: bool,
    },
}

/// A running worker. Dropping this ends it.
pub struct Channel {
    worker: Worker,
    /// The worker's name, and that of a lock which it holds for as long as it lives.
    name: String,
    /// Messages wait here until the worker listens.
    outbox: RefCell<Option<Vec<Array>>>,
    /// The message that is being handled, and those that came since.
    inbox: RefCell<VecDeque<MessageEvent>>,
    open: RefCell<Vec<(u32, oneshot::Sender<Answer>)>>,
    asked: Cell<u32>,
    closed: Cell<bool>,
    on_signal: Box<dyn Fn(Signal)>,
    _listeners: [EventListener; 2],
}

impl Channel {
    pub fn open(script: &str, on_signal: impl Fn(Signal) + 'static) -> Result<Rc<Self>, Problem> {
        let name = format!("faultline-{}", js_sys::Math::random().to_bits());
        let options = WorkerOptions::new();
        options.set_name(&name);
        let worker = Worker::new_with_options(script, &options).map_err(|_| {
            Problem::new("The browser would not start the analyser", "Allow web workers for this site, then reload.")
        })?;
        Ok(Rc::new_cyclic(|channel: &Weak<Self>| {
            let listen = |name: &'static str, on_event: fn(&Rc<Self>, &web_sys::Event)| {
                let channel = channel.clone();
                EventListener::new(&worker, name, move |event| {
                    if let Some(channel) = channel.upgrade() {
                        on_event(&channel, event);
                    }
                })
            };
            Self {
                _listeners: [listen("message", Self::receive), listen("error", Self::fail)],
                worker: worker.clone(),
                name,
                outbox: RefCell::new(Some(Vec::new())),
                inbox: RefCell::default(),
                open: RefCell::default(),
                asked: Cell::new(0),
                closed: Cell::new(false),
                on_signal: Box::new(on_signal),
            }
        }))
    }

    /// Sends an encoded request at once, so questions arrive in the order of these calls.
    pub fn send(&self, request: &[u8], files: &[JsValue]) -> impl Future<Output = Answer> + use<> {
        let number = self.asked.replace(self.asked.get().wrapping_add(1));
        let (sender, receiver) = oneshot::channel();
        if !self.closed.get() {
            self.open.borrow_mut().push((number, sender));
            let message = pack(&number, request, files);
            match &mut *self.outbox.borrow_mut() {
                Some(outbox) => outbox.push(message),
                None => self.post(&message),
            }
        }
        async { receiver.await.unwrap_or_else(|_| Err(Self::stopped())) }
    }

    /// What a question gets when its worker is gone.
    pub fn stopped() -> Problem {
        Problem::new("The analyser stopped before it answered", "Try again.")
    }

    /// Ends the worker, and refuses every open question.
    pub fn close(&self) {
        self.halt();
        self.open.take();
    }

    /// Ends the worker without a word to those who wait for it.
    pub fn halt(&self) {
        self.closed.set(true);
        self.worker.terminate();
    }

    fn post(&self, message: &Array) {
        self.worker.post_message_with_transfer(message, &buffers(message)).expect("bytes and blobs can be cloned");
    }

    fn receive(self: &Rc<Self>, event: &web_sys::Event) {
        self.inbox.borrow_mut().push_back(event.clone().unchecked_into());
        if self.inbox.borrow().len() == 1 {
            spawn_local(self.clone().empty_inbox());
        }
    }

    async fn empty_inbox(self: Rc<Self>) {
        let first = || self.inbox.borrow().front().cloned().filter(|_| !self.closed.get());
        while let Some(message) = first() {
            self.handle(&message).await;
            self.inbox.borrow_mut().pop_front();
        }
    }

    async fn handle(self: &Rc<Self>, message: &MessageEvent) {
        let Some((header, body, files)) = unpack(message) else { return };
        match header {
            Header::Ready => {
                self.outbox.take().iter().flatten().for_each(|message| self.post(message));
                self.watch();
            }
            Header::Answer(number) => self.settle(number, Ok((body, files))),
            Header::Refusal(number) => self.settle(number, Err(decode(&body).unwrap_or_else(|problem| problem))),
            Header::Event => self.pass_on(body).await,
            Header::Panic => self.die(decode(&body).unwrap_or_default()),
        }
    }

    /// Decoding a large report, drawing it and what follows it each get a task, so that the page never stalls for all.
    async fn pass_on(&self, body: Vec<u8>) {
        let is_large = body.len() > LARGE_EVENT_BYTES;
        // Left to itself, wasm memory grows in small steps, and each one is slow.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(DECODED_GROWTH * body.len())));
        let event = Box::new(decode(&body).unwrap_or_else(Event::Problem));
        if is_large {
            give_way().await;
        }
        if !self.closed.get() {
            (self.on_signal)(Signal::Event(event));
        }
        if is_large {
            give_way().await;
        }
    }

    /// A worker that the browser ends sends no event, but its lock comes free.
    fn watch(self: &Rc<Self>) {
        let channel = Rc::downgrade(self);
        let on_granted = Closure::once_into_js(move || {
            if let Some(channel) = channel.upgrade() {
                channel.die(String::new());
            }
        });
        if let Ok(request) = request_lock(&self.name, &on_granted) {
            // Refused with storage blocked, and then only errors are heard of.
            spawn_local(async { _ = JsFuture::from(request).await });
        }
    }

    fn settle(&self, number: u32, answer: Answer) {
        let mut open = self.open.borrow_mut();
        if let Some(index) = open.iter().position(|(asked, _)| *asked == number) {
            // The asker may have lost interest.
            open.swap_remove(index).1.send(answer).ok();
        }
    }

    fn fail(self: &Rc<Self>, event: &web_sys::Event) {
        self.die(event.dyn_ref().map(ErrorEvent::message).unwrap_or_default());
    }

    fn die(&self, reason: String) {
        if !self.closed.get() {
            self.close();
            let had_started = self.outbox.borrow().is_none();
            (self.on_signal)(Signal::Died { reason, had_started });
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Lets everything that is due run. A timer of no delay would go before other timers.
pub async fn give_way() {
    TimeoutFuture::new(1).await;
}

/// A message is `[header, body, ...files]`. Files and blobs cross as handles, so their bytes are never copied.
pub fn pack(header: &impl Serialize, body: &[u8], files: &[JsValue]) -> Array {
    let header = encode(header).unwrap_or_default();
    let message = Array::of2(&Uint8Array::from(&header[..]), &Uint8Array::from(body));
    for file in files {
        message.push(file);
    }
    message
}

/// The buffers among a message's files. They are handed over, not copied.
pub fn buffers(message: &Array) -> Array {
    message.iter().filter(JsValue::is_instance_of::<ArrayBuffer>).collect()
}

pub fn unpack<H: DeserializeOwned>(event: &MessageEvent) -> Option<(H, Vec<u8>, Vec<JsValue>)> {
    let message: Array = event.data().dyn_into().ok()?;
    let bytes = |index| message.get(index).dyn_ref().map(Uint8Array::to_vec);
    Some((decode(&bytes(0)?).ok()?, bytes(1)?, message.iter().skip(2).collect()))
}
