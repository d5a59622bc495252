//! Does the I/O that the services ask for.

use std::cell::RefCell;

use gloo::timers::future::TimeoutFuture;
use js_sys::Array;
use web_sys::{AbortSignal, Url};

use super::blob;
use super::fetch::{self, Download, Silence};
use super::intake::{Intake, Named};
use super::stream::{Bytes, Stream};
use crate::limits::{API_REPLY_BYTES, DOWNLOAD_TRIES, SNIFF_MS};
use crate::protocol::Problem;
use crate::source::service::{self, Body, IssueSink, LoadReport, Log, Pending, Refusal, Reply, Request, Web};
use crate::worker::Worker;

struct Client<'a> {
    worker: &'a Worker,
    signal: Option<AbortSignal>,
    sink: Sink<'a>,
    issues: Option<&'a dyn IssueSink>,
    silence: Silence,
}

/// What becomes of the text that an address stands for.
enum Sink<'a> {
    Logs(&'a Intake<'a>),
    Document { text: &'a RefCell<String>, most_bytes: usize },
}

pub(super) async fn load(intake: &Intake<'_>, address: &str, chosen: bool, issues: &dyn IssueSink) -> LoadReport {
    let client = Client {
        worker: &intake.load.worker,
        signal: Some(intake.load.signal()),
        sink: Sink::Logs(intake),
        // A link may not add to what the browser remembers.
        issues: chosen.then_some(issues),
        silence: Silence::default(),
    };
    let report = service::load(&normalised(address), chosen, &client).await;
    if intake.load.is_cancelled() { LoadReport::default() } else { report }
}

/// What came of the address of a small document, such as a file in a repository, a gist or an issue.
pub struct Document {
    pub text: String,
    /// The first that the load met.
    pub problem: Option<Problem>,
}

impl Document {
    pub fn text(self) -> Result<String, Problem> {
        self.problem.filter(|_| self.text.is_empty()).map_or(Ok(self.text), Err)
    }
}

/// A repository's address gives no text, and its issues go to `issues`.
pub async fn fetch_document(
    worker: &Worker,
    address: &str,
    most_bytes: usize,
    issues: Option<&dyn IssueSink>,
) -> Document {
    let text = RefCell::default();
    let sink = Sink::Document { text: &text, most_bytes };
    let client = Client { worker, signal: None, sink, issues, silence: Silence::default() };
    let obstacle = service::load(&normalised(address), true, &client).await.obstacles.into_iter().next();
    Document { text: text.take(), problem: obstacle.map(|obstacle| Problem::new(obstacle.title, obstacle.advice)) }
}

/// As the browser will request it: with an ASCII host, and without `..`.
fn normalised(address: &str) -> String {
    Url::new(address).map_or_else(|_| address.to_owned(), |url| url.href())
}

impl Client<'_> {
    async fn start(&self, request: &Request) -> Result<Download, Refusal> {
        let tokens = self.worker.sources.tokens.borrow().clone();
        fetch::start(request, &tokens, self.signal.as_ref(), &self.silence).await
    }

    fn broke_off(&self) -> Refusal {
        if self.signal.as_ref().is_some_and(AbortSignal::aborted) {
            Refusal::Cancelled
        } else if self.connection_error().is_some() {
            Refusal::Blocked
        } else {
            Refusal::BrokeOff
        }
    }

    async fn whole(&self, request: &Request, most_bytes: usize) -> Result<Reply, Refusal> {
        let (mut download, mut body) = (self.start(request).await?, Vec::new());
        while download.read(&mut body).await.map_err(|_| self.broke_off())? {
            if body.len() > most_bytes {
                return Err(Refusal::TooLarge { most_bytes });
            }
        }
        Ok(Reply { body, link: download.header("link") })
    }

    /// A log whose start has come and looks right, and its size if that is known.
    async fn open(&self, request: &Request) -> Result<(Stream, Option<u64>), Refusal> {
        for _ in 0..DOWNLOAD_TRIES {
            let download = self.start(request).await?;
            // With a content encoding, the length is not that of the text.
            let length = download.header("content-length").filter(|_| download.header("content-encoding").is_none());
            let stream = Stream::open_before(Bytes::Download(download), TimeoutFuture::new(SNIFF_MS)).await;
            if !stream.buffer.is_empty() {
                let size = length.and_then(|length| length.parse().ok());
                return Refusal::of_body(request, &stream.buffer).map_or(Ok((stream, size)), Err);
            } else if stream.end == Some(Ok(())) {
                return Err(Refusal::Empty);
            } else if self.connection_error().is_some() {
                break;
            }
        }
        Err(self.broke_off())
    }

    async fn analyse(&self, intake: &Intake<'_>, log: &Log, body: Body<'_>) -> Result<Vec<String>, Refusal> {
        let Log { name, source, note, .. } = log.clone();
        let named = Named { name, source: Some(source), note, found: false };
        let earlier = intake.logs.borrow().len();
        let links = match body {
            Body::Text(text) => {
                self.close_older(log);
                intake.read_blob(&named, &blob::concat(&Array::of1(&text.into()))).await
            }
            Body::Fetch(request) => {
                let (stream, size) = self.open(request).await?;
                self.close_older(log);
                intake.read_download(&named, stream, size).await
            }
        };
        let key = (log.source.clone(), log.part.clone());
        self.worker
            .sources
            .fetched
            .borrow_mut()
            .extend(intake.logs.borrow()[earlier..].iter().map(|&id| (key.clone(), id)));
        links.map_err(|_| Refusal::Cancelled)
    }

    /// A job's whole log takes the place of its annotations, or of what it had printed by an earlier fetch.
    fn close_older(&self, log: &Log) {
        self.worker.sources.fetched.borrow_mut().retain(|((source, part), id)| {
            if *source == log.source && *part == log.part {
                self.worker.logs.close(&[*id]);
            }
            self.worker.logs.is_open(*id)
        });
    }
}

impl Web for Client<'_> {
    fn get<'a>(&'a self, request: &'a Request) -> Pending<'a, Reply> {
        Box::pin(self.whole(request, API_REPLY_BYTES))
    }

    fn load<'a>(&'a self, log: &'a Log, body: Body<'a>) -> Pending<'a, Vec<String>> {
        Box::pin(async move {
            match (&self.sink, body) {
                (Sink::Logs(intake), body) => return self.analyse(intake, log, body).await,
                (Sink::Document { text, .. }, Body::Text(more)) => text.borrow_mut().extend([more, "\n"]),
                (Sink::Document { text, most_bytes }, Body::Fetch(request)) => {
                    let body = self.whole(request, *most_bytes).await?.body;
                    Refusal::of_body(request, &body).map_or(Ok(()), Err)?;
                    text.borrow_mut().extend([&String::from_utf8_lossy(&body), "\n"]);
                }
            }
            Ok(Vec::new())
        })
    }

    fn has_token(&self, origin: &str) -> bool {
        self.worker.sources.tokens.borrow().iter().any(|token| token.origin == origin)
    }

    fn issues(&self) -> Option<&dyn IssueSink> {
        self.issues
    }

    fn connection_error(&self) -> Option<String> {
        self.silence.borrow().clone()
    }
}
