//! The web worker. It owns the logs and their reports, and answers the page's questions.

mod analysis;
mod helpers;
mod kept;
mod load;
mod logs;
mod manual;
mod pace;
mod rehearsal;
pub mod share;
pub mod sources;
mod teach;
pub mod triage;
pub mod viewer;

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, Url};

pub use load::{Cancelled, Load, LogWriter, Origin};
pub use pace::breathe;

use crate::protocol::{Event, Header, Problem, Request, buffers, decode, encode, pack, unpack};

#[derive(Default)]
pub struct Worker {
    logs: logs::Logs,
    loads: load::Loads,
    helping: helpers::Helping,
    pub viewer: viewer::State,
    pub sources: sources::State,
    pub triage: triage::State,
    /// Whether its events stay unsent, as in a rehearsal.
    is_mute: bool,
}

impl Worker {
    pub fn emit(&self, event: Event) {
        self.send(&event);
    }

    fn send(&self, event: &Event) {
        let body = encode(event).or_else(|problem| encode(&Event::Problem(problem)));
        if !self.is_mute {
            post(&Header::Event, &body.unwrap_or_default(), &[]);
        }
    }
}

/// One question being answered. Each is a task of its own, so a slow one holds up no other while it [`breathe`]s.
pub struct Call {
    pub worker: Rc<Worker>,
    /// The files and blobs beside the question.
    pub files: Vec<JsValue>,
    attached: RefCell<Vec<JsValue>>,
}

impl Call {
    /// Sends a file or a blob beside the answer.
    pub fn attach(&self, file: JsValue) {
        self.attached.borrow_mut().push(file);
    }

    async fn answer(&self, request: &[u8]) -> Result<Vec<u8>, Problem> {
        match decode(request)? {
            Request::Logs(request) => request.dispatch(self).await,
            Request::Sources(request) => request.dispatch(self).await,
            Request::Triage(request) => request.dispatch(self).await,
            Request::Team(request) => request.dispatch(self).await,
            Request::Viewer(request) => request.dispatch(self).await,
            Request::Manual(request) => request.dispatch(self).await,
            Request::Share(request) => request.dispatch(self).await,
            Request::Helper(request) => request.dispatch(self).await,
        }
    }
}

impl Deref for Call {
    type Target = Rc<Worker>;

    fn deref(&self) -> &Self::Target {
        &self.worker
    }
}

/// Answers the page from now on. The npm package has the same module, and never calls this.
#[wasm_bindgen]
pub fn serve() {
    std::panic::set_hook(Box::new(|panic| post(&Header::Panic, &encode(&panic.to_string()).unwrap_or_default(), &[])));
    let worker = Rc::new(Worker::default());
    EventListener::new(&scope(), "message", move |event| {
        let Some((number, request, files)) = unpack(event.unchecked_ref()) else { return };
        let call = Call { worker: worker.clone(), files, attached: RefCell::default() };
        spawn_local(async move {
            pace::note_exchange();
            let answer = call.answer(&request).await;
            pace::note_exchange();
            match answer {
                Ok(answer) => post(&Header::Answer(number), &answer, &call.attached.take()),
                Err(problem) => post(&Header::Refusal(number), &encode(&problem).unwrap_or_default(), &[]),
            }
        });
    })
    .forget();
    post(&Header::Ready, &[], &[]);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// The address of this worker's script, which lies in the release's folder.
fn script() -> String {
    scope().location().href()
}

/// An address that may be relative to the page, in full.
fn beside_page(address: &str) -> String {
    let resolve =
        |address: &str, base: &str| Url::new_with_base(address, base).map_or(address.to_owned(), |url| url.href());
    resolve(address, &resolve("..", &script()))
}

fn post(header: &Header, body: &[u8], files: &[JsValue]) {
    let message = pack(header, body, files);
    scope().post_message_with_transfer(&message, &buffers(&message)).expect("bytes and blobs can be cloned");
}
