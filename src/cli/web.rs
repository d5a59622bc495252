//! Loads an address: does the I/O that the services ask for, and words for a terminal what stood in the way.

use std::cell::RefCell;
use std::future::ready;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;

use super::http::{Download, Http, RequestError};
use super::{stderr, tokens};
use crate::limits::{API_REPLY_BYTES, OFFERS_SHOWN};
use crate::report::Obstacle;
use crate::source::service::{self, Body, IssueSink, LinkFinder, Log, Pending, Refusal, Reply, Request, Web};

/// Enough to tell a sign-in page by.
const HEAD_BYTES: u64 = 64 * 1024;

/// Analyses the bytes of one log, and shows its text to the last argument.
pub(super) type ReadLog<'a, B> = &'a dyn Fn(&Log, B, &mut dyn FnMut(&[u8]));

struct Client<'a> {
    http: Http,
    read_log: ReadLog<'a, Box<dyn Read>>,
    issues: Option<&'a dyn IssueSink>,
    connection_error: RefCell<Option<String>>,
}

/// The address that an argument is, or that it opens if it is a link to the page with `#url=`.
pub(super) fn address_in(argument: &str) -> Option<String> {
    let (scheme, _) = argument.trim_start().split_once("://")?;
    let opened = argument.split_once("#url=").map(|(_, url)| percent_decode_str(url).decode_utf8_lossy());
    matches!(&*scheme.to_lowercase(), "http" | "https").then(|| opened.unwrap_or(argument.into()).into_owned())
}

/// Gives each log that `address` stands for to `read_log`, and a repository's issues to `issues`.
/// Returns the errors, as messages for the user.
pub(super) fn load(address: &str, issues: Option<&dyn IssueSink>, read_log: ReadLog<Box<dyn Read>>) -> Vec<String> {
    let client = match Http::new(address) {
        Ok(http) => Client { http, read_log, issues, connection_error: RefCell::default() },
        Err(message) => return vec![message],
    };
    let loaded = pollster::block_on(service::load_outside_browser(address, &client));
    let Some((report, notes)) = loaded else { return vec!["that is no web address; check its host".to_owned()] };
    notes.iter().for_each(|note| stderr::note(&message(note)));
    for offer in report.offers.iter().take(OFFERS_SHOWN) {
        stderr::note(&format!("not loaded: {}, at {}", offer.label, offer.url));
    }
    if let more @ 1.. = report.offers.len().saturating_sub(OFFERS_SHOWN) {
        stderr::note(&format!("not loaded: {more} more"));
    }
    report.obstacles.iter().map(message).collect()
}

fn message(obstacle: &Obstacle) -> String {
    let mut parts = vec![format!("{}. {}", obstacle.title, obstacle.advice.trim_end())];
    parts.extend(obstacle.token.as_ref().and_then(tokens::advice));
    parts.extend(obstacle.raw.first().map(|raw| format!("The raw log: {}", raw.url)));
    // `curl` would get the answer that this command got, but `gh` has a login of its own.
    let with_login = obstacle.command.as_deref().filter(|command| command.starts_with("gh "));
    parts.extend(with_login.map(|command| format!("Or run: {}", command.trim_end_matches(" --link"))));
    parts.join(" ")
}

impl Client<'_> {
    fn unanswered(&self, cause: String) -> Refusal {
        self.connection_error.replace(Some(cause));
        Refusal::Blocked
    }

    fn start(&self, request: &Request) -> Result<Download, Refusal> {
        self.http.get(request).map_err(|error| match error {
            RequestError::Refused(refusal) => refusal,
            RequestError::Unanswered(cause) => self.unanswered(cause),
        })
    }

    fn whole(&self, request: &Request) -> Result<Reply, Refusal> {
        let (mut download, mut body) = (self.start(request)?, Vec::new());
        let read = download.by_ref().take(API_REPLY_BYTES as u64 + 1).read_to_end(&mut body);
        if read.map_err(|error| self.unanswered(error.to_string()))? > API_REPLY_BYTES {
            return Err(Refusal::TooLarge { most_bytes: API_REPLY_BYTES });
        }
        Ok(Reply { body, link: download.link })
    }

    /// A log whose start has come and looks right.
    fn open(&self, request: &Request) -> Result<Box<dyn Read>, Refusal> {
        let (mut download, mut head) = (self.start(request)?, Vec::new());
        let error = download.by_ref().take(HEAD_BYTES).read_to_end(&mut head).err();
        if head.is_empty() {
            return Err(error.map_or(Refusal::Empty, |error| self.unanswered(error.to_string())));
        }
        Refusal::of_body(request, &head).map_or(Ok(()), Err)?;
        Ok(Box::new(Cursor::new(head).chain(download)))
    }

    fn read(&self, log: &Log, body: Body) -> Result<Vec<String>, Refusal> {
        let reader = match body {
            Body::Fetch(request) => self.open(request)?,
            Body::Text(text) => Box::new(Cursor::new(text.to_owned())),
        };
        let mut links = LinkFinder::within(usize::MAX);
        (self.read_log)(log, reader, &mut |text| links.push(text));
        Ok(links.finish())
    }
}

impl Web for Client<'_> {
    fn get<'a>(&'a self, request: &'a Request) -> Pending<'a, Reply> {
        Box::pin(ready(self.whole(request)))
    }

    fn load<'a>(&'a self, log: &'a Log, body: Body<'a>) -> Pending<'a, Vec<String>> {
        Box::pin(ready(self.read(log, body)))
    }

    fn issues(&self) -> Option<&dyn IssueSink> {
        self.issues
    }

    fn has_token(&self, origin: &str) -> bool {
        self.http.has_token(origin)
    }

    fn connection_error(&self) -> Option<String> {
        self.connection_error.borrow().clone()
    }
}
