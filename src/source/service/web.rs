//! The I/O that the caller does on behalf of the services.

use std::pin::Pin;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::address::Address;

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Refusal>> + 'a>>;

pub trait Web {
    /// Fetches a reply of an API whole.
    fn get<'a>(&'a self, request: &'a Request) -> Pending<'a, Reply>;

    /// Analyses a log, and returns the addresses of other logs that it names.
    fn load<'a>(&'a self, log: &'a Log, body: Body<'a>) -> Pending<'a, Vec<String>>;

    fn has_token(&self, origin: &str) -> bool;

    /// Why the last request was [`Refusal::Blocked`], where the caller can tell. Of a refusal by the browser it cannot.
    fn connection_error(&self) -> Option<String> {
        None
    }

    /// What takes a repository's issues, if the caller has a use for them.
    fn issues(&self) -> Option<&dyn IssueSink> {
        None
    }
}

/// One list of a repository, such as its issues or its comments.
#[derive(Clone, Copy)]
pub struct Feed<'a> {
    /// The address of the repository's page.
    pub repository: &'a str,
    pub list: &'a str,
}

pub trait IssueSink {
    /// The time of the last change that it has from this list.
    fn read_to<'a>(&'a self, feed: Feed<'a>) -> Pending<'a, Option<String>>;

    /// Takes a page of the list, whose last change was at `time`.
    fn take<'a>(&'a self, feed: Feed<'a>, items: &'a [Value], time: Option<&'a str>) -> Pending<'a, ()>;
}

/// Always a GET without cookies.
#[derive(Clone, Debug)]
pub struct Request {
    pub url: String,
    pub accept: &'static str,
    /// How to send the token for this address's origin, if there is one. `None` never sends it.
    pub scheme: Option<Scheme>,
    /// Whether a web page may be the log. From an API, one is a sign-in form.
    pub may_be_page: bool,
}

impl Request {
    /// The `Authorization` header that carries `token`, unless this request must go without.
    pub fn authorization(&self, token: &str) -> Option<String> {
        let scheme = self.scheme?;
        Some(match Address::parse(&self.url)?.host.as_str() {
            "api.travis-ci.com" | "api.travis-ci.org" => format!("token {token}"),
            "circleci.com" => Scheme::Basic.header(&format!("{token}:")),
            // Bitbucket takes an access token as a bearer's, and an API token as the password of an e-mail address.
            "api.bitbucket.org" if token.contains(':') => Scheme::Basic.header(token),
            _ => scheme.header(token),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Scheme {
    Bearer,
    /// The token is `user:password`, or else the password of no user.
    Basic,
}

impl Scheme {
    /// The `Authorization` header of most services. [`Request::authorization`] knows the exceptions.
    pub fn header(self, token: &str) -> String {
        match self {
            Self::Bearer => format!("Bearer {token}"),
            Self::Basic if token.contains(':') => format!("Basic {}", STANDARD.encode(token)),
            Self::Basic => format!("Basic {}", STANDARD.encode(format!(":{token}"))),
        }
    }
}

pub struct Reply {
    pub body: Vec<u8>,
    /// The `Link` header.
    pub link: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub name: String,
    /// The address that loads this log again.
    pub source: String,
    /// Tells it from other logs with that source. A log replaces an earlier one with the same source and part.
    pub part: String,
    pub note: Option<String>,
}

pub enum Body<'a> {
    Fetch(&'a Request),
    Text(&'a str),
}

/// Why a request gave nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Cancelled,
    Offline,
    /// An `https` page may not fetch `http`.
    Insecure,
    /// No answer came: the host is down or unknown, or a browser's cross-origin rules hid it.
    Blocked,
    /// The connection broke before anything of use had come.
    BrokeOff,
    Status(u16),
    RateLimit {
        wait_seconds: Option<u64>,
    },
    SignInPage,
    /// A reply that is not what the service's API sends.
    Unexpected,
    TooLarge {
        most_bytes: usize,
    },
    /// A job that has no log yet.
    Running,
    /// A success with no bytes in it.
    Empty,
}

impl Refusal {
    /// Judges a reply by its status and headers. `now` is in seconds since 1970.
    pub fn of_status(status: u16, header: impl Fn(&str) -> Option<String>, now: u64) -> Option<Self> {
        let number = |name| header(name).and_then(|value| value.trim().parse::<u64>().ok());
        let (retry_after, is_spent) = (number("retry-after"), number("x-ratelimit-remaining") == Some(0));
        if status == 429 || (status == 403 && (is_spent || retry_after.is_some())) {
            let until_reset = number("x-ratelimit-reset").filter(|_| is_spent).map(|reset| reset.saturating_sub(now));
            return Some(Self::RateLimit { wait_seconds: retry_after.or(until_reset) });
        }
        (!(200..300).contains(&status)).then_some(Self::Status(status))
    }

    /// Judges a successful reply by its start.
    pub fn of_body(request: &Request, head: &[u8]) -> Option<Self> {
        let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
        if !start.starts_with(b"<") {
            return None;
        }
        let page = String::from_utf8_lossy(start).to_ascii_lowercase();
        let title = page.split_once("<title").and_then(|(_, rest)| rest.split('<').next()).unwrap_or("");
        let asks_for_login = ["sign in", "sign-in", "log in", "login"].iter().any(|words| title.contains(words))
            || ["=\"password\"", "='password'", "type=password"].iter().any(|field| page.contains(field));
        let is_page = page.starts_with("<!doctype html") || page.contains("<html");
        (is_page && (!request.may_be_page || (asks_for_login && !page.contains("<pre")))).then_some(Self::SignInPage)
    }

    pub(super) fn wants_login(&self) -> bool {
        matches!(self, Self::Status(401 | 403) | Self::SignInPage)
    }
}
