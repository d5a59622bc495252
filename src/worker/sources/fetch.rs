//! The one place that makes requests: GET, with no cookies and no referrer.

use std::future::poll_fn;

use futures::StreamExt;
use futures::channel::mpsc;
use js_sys::{Date, Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCredentials,
    RequestInit, Response, Url,
};

use crate::limits::DOWNLOAD_CHUNKS;
use crate::protocol::sources::Token;
use crate::source::service::{Refusal, Request};
use crate::worker::scope;

/// A successful response's body. Dropping it ends the transfer.
pub struct Download {
    response: Response,
    reader: Option<ReadableStreamDefaultReader>,
    /// `None` marks a break.
    chunks: mpsc::Receiver<Option<Uint8Array>>,
}

pub async fn start(request: &Request, tokens: &[Token], signal: Option<&AbortSignal>) -> Result<Download, Refusal> {
    let url =
        Url::new(&request.url).ok().filter(|url| url.protocol().starts_with("http")).ok_or(Refusal::Unexpected)?;
    let headers = Headers::new().expect("an empty set of headers is valid");
    headers.set("Accept", request.accept).expect("a media type is a valid header");
    // The browser's own parser says where the request goes. It drops the header on a redirect to another origin.
    if let Some((scheme, token)) = request.scheme.zip(tokens.iter().find(|token| token.origin == url.origin())) {
        // A token with characters that no header may hold is a wrong token.
        headers.set("Authorization", &scheme.header(&token.secret)).map_err(|_| Refusal::Status(401))?;
    }
    let init = RequestInit::new();
    init.set_headers(&headers);
    init.set_credentials(RequestCredentials::Omit);
    init.set_referrer_policy(ReferrerPolicy::NoReferrer);
    init.set_signal(signal);
    // A job's state changes, and a private log should not stay behind in the browser's cache.
    Reflect::set(&init, &"cache".into(), &"no-store".into()).ok();

    let Ok(response) = JsFuture::from(scope().fetch_with_str_and_init(&url.href(), &init)).await else {
        return Err(explain_failure(&url, signal));
    };
    let download = Download::new(response.unchecked_into());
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

impl Download {
    fn new(response: Response) -> Self {
        let reader: Option<ReadableStreamDefaultReader> =
            response.body().map(|body| body.get_reader().unchecked_into());
        let (sender, chunks) = mpsc::channel(DOWNLOAD_CHUNKS);
        if let Some(reader) = reader.clone() {
            spawn_local(read_ahead(reader, sender));
        }
        Self { response, reader, chunks }
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name).ok()?
    }

    /// Appends the next chunk, and returns whether there was one. An error is its cause, for the user.
    pub async fn read(&mut self, buffer: &mut Vec<u8>) -> Result<bool, String> {
        let Some(chunk) = self.chunks.next().await else { return Ok(false) };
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

impl Drop for Download {
    fn drop(&mut self) {
        if let Some(reader) = &self.reader {
            // Cancelling a stream that has failed is refused, and an unawaited refusal would be logged as an error.
            let cancelled = JsFuture::from(reader.cancel());
            spawn_local(async { drop(cancelled.await) });
        }
    }
}
