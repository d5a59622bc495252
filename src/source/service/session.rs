//! What every service does: read an API, load the failed jobs, and keep going when one of them cannot be read.

use std::cell::{Cell, RefCell};

use serde_json::Value;

use super::address::Address;
use super::explain::{Attempt, Client, Service, explain};
use super::web::{Body, Log, Refusal, Request, Web};
use super::{LoadReport, is_public, offer};
use crate::limits::{API_PAGES, JOBS_PER_ADDRESS};
use crate::report::{LabelledUrl, Obstacle};

pub(super) const RUNNING: &str = "The job was still running, so this is its log so far.";

pub(super) struct Session<'a> {
    pub web: &'a dyn Web,
    pub client: Client,
    pub service: Service,
    /// The address that the user gave.
    pub address: Address,
    pub tally: &'a Tally,
}

/// What has come of the user's address so far, over all the services that it led to.
#[derive(Default)]
pub(super) struct Tally {
    pub report: RefCell<LoadReport>,
    /// What the user should know, though nothing went wrong.
    pub notes: RefCell<Vec<Obstacle>>,
    pub onward: RefCell<Vec<Address>>,
    jobs: Cell<usize>,
}

/// A log to fetch.
#[derive(Clone)]
pub(super) struct Job {
    pub log: Log,
    pub request: Request,
    /// Where a browser that is signed in shows the raw log.
    pub raw: String,
}

impl Job {
    pub fn new(name: impl Into<String>, source: impl Into<String>, request: Request) -> Self {
        let raw = Address::parse(&request.url).map(|address| address.shown()).unwrap_or_default();
        Self { log: Log { name: name.into(), source: source.into(), ..Log::default() }, request, raw }
    }

    pub fn shown_at(self, raw: impl Into<String>) -> Self {
        Self { raw: raw.into(), ..self }
    }

    /// For one of several logs with the same source.
    pub fn part(mut self, part: impl Into<String>) -> Self {
        self.log.part = part.into();
        self
    }

    pub fn running(mut self, is_running: bool) -> Self {
        self.log.note = is_running.then(|| RUNNING.to_owned());
        self
    }
}

impl Session<'_> {
    /// A request for text, with the service's token.
    pub fn request(&self, url: impl Into<String>) -> Request {
        let url = url.into();
        let is_for_api = |origin: &str| Address::parse(&url).is_some_and(|address| address.origin == origin);
        let scheme =
            self.service.token.as_ref().filter(|(_, need)| is_for_api(&need.origin)).map(|(scheme, _)| *scheme);
        Request { url, accept: "*/*", scheme, may_be_page: false }
    }

    pub fn has_token(&self) -> bool {
        self.service.token.as_ref().is_some_and(|(_, need)| self.web.has_token(&need.origin))
    }

    /// A page of a list, and the address of the next.
    pub async fn page(&self, url: &str) -> Result<(Value, Option<String>), Refusal> {
        let request = Request { accept: "application/json", ..self.request(url) };
        let reply = self.web.get(&request).await?;
        let unreadable = |_| Refusal::of_body(&request, &reply.body).unwrap_or(Refusal::Unexpected);
        Ok((serde_json::from_slice(&reply.body).map_err(unreadable)?, reply.link.as_deref().and_then(next_page)))
    }

    pub async fn json(&self, url: &str) -> Result<Value, Refusal> {
        Ok(self.page(url).await?.0)
    }

    /// The array at `key`, or the reply itself if that is one, over all the pages that `Link` headers lead to.
    pub async fn list(&self, url: &str, key: &str) -> Result<Vec<Value>, Refusal> {
        self.list_by(url, key, |_, linked| linked).await
    }

    /// As [`Self::list`], where `next` tells the next page's address from a page and its `Link` header.
    pub async fn list_by(
        &self,
        url: &str,
        key: &str,
        next: impl Fn(&Value, Option<String>) -> Option<String>,
    ) -> Result<Vec<Value>, Refusal> {
        let (mut items, mut url) = (Vec::new(), url.to_owned());
        for _ in 0..API_PAGES {
            let (mut page, linked) = match self.page(&url).await {
                Err(refusal) if !items.is_empty() => {
                    return self.report("the rest of the list", None, refusal).map(|()| items);
                }
                page => page?,
            };
            let following = next(&page, linked);
            let listed = if page.is_array() { Some(&mut page) } else { page.get_mut(key) };
            items.append(listed.and_then(Value::as_array_mut).ok_or(Refusal::Unexpected)?);
            let Some(following) = following else { return Ok(items) };
            url = following;
        }
        let advice = "The rest was left out. Open the job that you want, and give its address.";
        self.tell(format!("The list goes on past {API_PAGES} pages"), advice);
        Ok(items)
    }

    /// Loads a job's log, and returns the addresses of other logs that it names.
    pub async fn fetch(&self, job: &Job) -> Result<Vec<String>, Refusal> {
        let count = self.tally.jobs.replace(self.tally.jobs.get() + 1);
        if count < JOBS_PER_ADDRESS {
            return match self.web.load(&job.log, Body::Fetch(&job.request)).await {
                Err(Refusal::Status(404) | Refusal::Empty) if job.log.note.as_deref() == Some(RUNNING) => {
                    Err(Refusal::Running)
                }
                Err(refusal) if refusal.wants_login() && self.may_read_raw() => {
                    self.fetch_raw(job).await.or(Err(refusal))
                }
                loaded => loaded,
            };
        }
        if count == JOBS_PER_ADDRESS {
            self.tell(format!("Only the first {count} failed jobs were loaded"), "The others are offered as links.");
        }
        self.offer(&job.log.name, &job.log.source);
        Ok(Vec::new())
    }

    /// Whether the address that shows a public job's raw log is open to this client. It allows no other site.
    pub fn may_read_raw(&self) -> bool {
        self.service.raw_is_open && self.client == Client::Command
    }

    pub async fn fetch_raw(&self, job: &Job) -> Result<Vec<String>, Refusal> {
        self.web.load(&job.log, Body::Fetch(&Request { scheme: None, ..self.request(&job.raw) })).await
    }

    /// As [`Self::fetch`], but a failure is told to the user, and only Cancel stops the caller.
    pub async fn load(&self, job: &Job) -> Result<Vec<String>, Refusal> {
        self.fetch(job).await.or_else(|refusal| self.report_job(job, refusal).map(|()| Vec::new()))
    }

    /// Loads text that an API has given, and offers the CI links in it.
    pub async fn load_text(&self, log: &Log, text: &str) -> Result<(), Refusal> {
        self.web.load(log, Body::Text(text)).await.map(|links| self.offer_all(&links))
    }

    /// Loads the errors that an API gives for a job or a build that has no log. Returns whether there were any.
    pub async fn load_errors(&self, name: &str, source: &str, errors: &[&str]) -> Result<bool, Refusal> {
        let lines: String =
            errors.iter().filter(|error| !error.is_empty()).map(|error| format!("##[error]{error}\n")).collect();
        if lines.is_empty() {
            return Ok(false);
        }
        let note = Some(format!("{} has no log of this, only these messages.", self.service.name));
        let log = Log { name: name.to_owned(), source: source.to_owned(), part: "errors".to_owned(), note };
        self.load_text(&log, &lines).await.map(|()| true)
    }

    pub fn report_job(&self, job: &Job, refusal: Refusal) -> Result<(), Refusal> {
        self.report(&job.log.name, Some(&job.raw), refusal)
    }

    /// Tells the user why `what` could not be read. Logs that fail alike share a message.
    pub fn report(&self, what: &str, raw: Option<&str>, refusal: Refusal) -> Result<(), Refusal> {
        let attempt = Attempt {
            refusal: &refusal,
            client: self.client,
            has_token: self.has_token(),
            connection_error: self.web.connection_error(),
            address: &self.address,
        };
        let obstacle = explain(&self.service, what, raw, &attempt).ok_or(refusal)?;
        let obstacles = &mut self.tally.report.borrow_mut().obstacles;
        let is_alike =
            |told: &Obstacle| told.advice == obstacle.advice && told.raw.is_empty() == obstacle.raw.is_empty();
        match obstacles.iter_mut().find(|told| is_alike(told)) {
            Some(told) if told.raw.is_empty() => told.title.extend([", ", what]),
            Some(told) => {
                told.raw.extend(obstacle.raw);
                told.command = obstacle.command.and(self.service.command_for(&told.raw));
                told.title = format!("Could not read {} logs from {}", told.raw.len(), self.service.name);
            }
            None => obstacles.push(obstacle),
        }
        Ok(())
    }

    pub fn tell(&self, title: impl Into<String>, advice: &str) {
        let obstacle = Obstacle { title: title.into(), advice: advice.to_owned(), ..Obstacle::default() };
        self.tally.report.borrow_mut().obstacles.push(obstacle);
    }

    /// Says that a run, or whatever `what` is called, has no failed job.
    pub fn nothing_failed(&self, what: &str, is_running: bool) {
        let (title, advice, retry) = if is_running {
            (
                format!("Nothing has failed so far in this {what}"),
                "It is still running. Try again later.",
                Some("Try again"),
            )
        } else {
            (format!("Nothing failed in this {what}"), "To read a job's log anyway, give that job's address.", None)
        };
        let obstacle = Obstacle { title, advice: advice.into(), retry: retry.map(Into::into), ..Obstacle::default() };
        self.tally.notes.borrow_mut().push(obstacle);
    }

    /// Goes on to another service's address. One that is not known to be public waits for a click.
    pub fn follow(&self, label: &str, url: &str) {
        match Address::parse(url) {
            Some(address) if is_public(&address) && offer(url).is_some() => {
                self.tally.onward.borrow_mut().push(address)
            }
            _ => self.offer(label, url),
        }
    }

    pub fn offer(&self, label: &str, url: &str) {
        let link = Address::parse(url).map(|address| LabelledUrl { label: label.to_owned(), url: address.shown() });
        self.tally.report.borrow_mut().offers.extend(link);
    }

    pub fn offer_all(&self, urls: &[String]) {
        self.tally.report.borrow_mut().offers.extend(urls.iter().filter_map(|url| offer(url)));
    }
}

/// A string of an API's reply, or `""`.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

/// An array of an API's reply, or `[]`.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn next_page(link: &str) -> Option<String> {
    let (url, _) =
        link.split('<').filter_map(|part| part.split_once('>')).find(|(_, rest)| rest.contains("\"next\""))?;
    Some(url.to_owned())
}
