//! The one place that makes requests: GET, with no cookies and no referrer.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{Either, select};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortController, AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy,
    RequestCredentials, RequestInit, Response, Url,
};

use crate::limits::{DOWNLOAD_CHUNKS, SILENT_SECONDS};
use crate::protocol::sources::Token;
use crate::source::service::{Refusal, Request};
use crate::worker::beside_page;
use crate::worker::scope;

/// A successful response's body. Dropping it ends the transfer.
pub struct Download {
    response: Response,
    transfer: Transfer,
    /// `None` marks a break.
    chunks: mpsc::Receiver<Option<Uint8Array>>,
}

/// Ends a request when it is dropped, or when the user cancels.
struct Transfer {
    controller: AbortController,
    _cancel: Option<EventListener>,
    host: String,
    silence: Silence,
}

/// Holds the words for a host that was given up, since it sent nothing for too long.
pub type Silence = Rc<RefCell<Option<String>>>;

pub async fn start(
    request: &Request,
    tokens: &[Token],
    signal: Option<&AbortSignal>,
    silence: &Silence,
) -> Result<Download, Refusal> {
    silence.take();
    if signal.is_some_and(AbortSignal::aborted) {
        return Err(Refusal::Cancelled);
    }
    let url =
        Url::new(&request.url).ok().filter(|url| url.protocol().starts_with("http")).ok_or(Refusal::Unexpected)?;
    let headers = Headers::new().expect("an empty set of headers is valid");
    headers.set("Accept", request.accept).expect("a media type is a valid header");
    // The browser's own parser says where the request goes. It drops the header on a redirect to another origin.
    let token = tokens.iter().find(|token| token.origin == url.origin());
    if let Some(authorization) = token.and_then(|token| request.authorization(&token.secret)) {
        // A token with characters that no header may hold is a wrong token.
        headers.set("Authorization", &authorization).map_err(|_| Refusal::Status(401))?;
    }
    let init = RequestInit::new();
    init.set_headers(&headers);
    // The site's own files may stand behind the same login as the page.
    let is_sites = url.href().starts_with(&beside_page("."));
    init.set_credentials(if is_sites { RequestCredentials::SameOrigin } else { RequestCredentials::Omit });
    init.set_referrer_policy(ReferrerPolicy::NoReferrer);
    let transfer = Transfer::new(url.hostname(), signal, silence.clone());
    init.set_signal(Some(&transfer.controller.signal()));
    // A job's state changes, and a private log should not stay behind in the browser's cache.
    Reflect::set(&init, &"cache".into(), &"no-store".into()).ok();

    let fetching = JsFuture::from(scope().fetch_with_str_and_init(&url.href(), &init));
    let response = transfer.unless_silent(fetching).await.map_err(|_| Refusal::Blocked)?;
    let download = Download::new(response.map_err(|_| explain_failure(&url, signal))?.unchecked_into(), transfer);
    let now = (Date::now() / 1000.0) as u64;
    Refusal::of_status(download.response.status(), |name| download.header(name), now).map_or(Ok(download), Err)
}

/// The browser gives one error for all of these, but some can be told from what else it knows.
fn explain_failure(url: &Url, signal: Option<&AbortSignal>) -> Refusal {
    let is_loopback = matches!(url.hostname().as_str(), "localhost" | "127.0.0.1" | "[::1]");
    if signal.is_some_and(AbortSignal::aborted) {
        Refusal::Cancelled
    } else if !scope().navigator().on_line() && !is_loopback {
        Refusal::Offline
    } else if scope().origin().starts_with("https:") && url.protocol() == "http:" && !is_loopback {
        Refusal::Insecure
    } else {
        Refusal::Blocked
    }
}

impl Transfer {
    fn new(host: String, signal: Option<&AbortSignal>, silence: Silence) -> Self {
        let controller = AbortController::new().expect("every browser has one");
        let own = controller.clone();
        let _cancel = signal.map(|signal| EventListener::new(signal, "abort", move |_| own.abort()));
        Self { controller, _cancel, host, silence }
    }

    /// An error is its cause, for the user.
    async fn unless_silent<T>(&self, awaited: impl Future<Output = T>) -> Result<T, String> {
        match select(pin!(awaited), TimeoutFuture::new(SILENT_SECONDS * 1000)).await {
            Either::Left((value, _)) => Ok(value),
            Either::Right(_) => {
                let cause = format!("{} sent nothing for {SILENT_SECONDS} seconds", self.host);
                self.silence.replace(Some(cause.clone()));
                Err(cause + "; load it again")
            }
        }
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        self.controller.abort();
    }
}

impl Download {
    fn new(response: Response, transfer: Transfer) -> Self {
        let (sender, chunks) = mpsc::channel(DOWNLOAD_CHUNKS);
        if let Some(body) = response.body() {
            spawn_local(read_ahead(body.get_reader().unchecked_into(), sender));
        }
        Self { response, transfer, chunks }
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name).ok()?
    }

    /// Appends the next chunk, and returns whether there was one. An error is its cause, for the user.
    pub async fn read(&mut self, buffer: &mut Vec<u8>) -> Result<bool, String> {
        let Some(chunk) = self.transfer.unless_silent(self.chunks.next()).await? else { return Ok(false) };
        let (chunk, start) = (chunk.ok_or("the connection broke off; load it again")?, buffer.len());
        buffer.resize(start + chunk.length() as usize, 0);
        chunk.copy_to(&mut buffer[start..]);
        Ok(true)
    }
}

/// Takes chunks as they come, because the browser throws away all that it still holds when a connection breaks.
async fn read_ahead(reader: ReadableStreamDefaultReader, mut chunks: mpsc::Sender<Option<Uint8Array>>) {
    while let Ok(result) = JsFuture::from(reader.read()).await {
        let Ok(chunk) = result.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into() else { return };
        if poll_fn(|context| chunks.poll_ready(context)).await.is_err() || chunks.start_send(Some(chunk)).is_err() {
            return;
        }
    }
    // Each sender has a place of its own, so a new one need not wait.
    chunks.clone().try_send(None).ok();
}
