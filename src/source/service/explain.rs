//! Words each refusal for the user: its cause, and the next step.

use super::address::{Address, quoted};
use super::web::{Refusal, Scheme};
use crate::report::{LabelledUrl, Obstacle, TokenNeed};

/// What the user is loading with, which decides the ways round a refusal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Client {
    Page,
    Command,
}

/// A request that was refused, and what else its message depends on.
pub(super) struct Attempt<'a> {
    pub refusal: &'a Refusal,
    pub client: Client,
    pub has_token: bool,
    pub connection_error: Option<String>,
    /// The address that the user gave.
    pub address: &'a Address,
}

/// What a service's messages and requests need to know.
#[derive(Clone, Default)]
pub(super) struct Service {
    pub name: String,
    pub token: Option<(Scheme, TokenNeed)>,
    /// Where the user can see the raw log, if the pasted address alone tells.
    pub raw: Option<String>,
    /// A shell line that prints the log. Without one, `curl` of the raw address does.
    pub command: Option<String>,
    /// What to do when the browser is kept out, if there is a better way than to save the log.
    pub instead: Option<&'static str>,
    /// What else to say then.
    pub when_blocked: &'static str,
    /// Whether it may let other sites read only the answers to requests with a token.
    pub token_lifts_block: bool,
    /// Whether its site shows a public job's raw log to anyone, though its API wants a token.
    pub raw_is_open: bool,
}

impl Service {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn token(mut self, scheme: Scheme, origin: &str, scope: &str, create: String) -> Self {
        let (origin, label) = (origin.to_owned(), format!("{} token", self.name));
        self.token = Some((scheme, TokenNeed { origin, label, scope: scope.to_owned(), create }));
        self
    }

    /// The line that makes a link of these logs in a terminal.
    pub fn command_for(&self, raw: &[LabelledUrl]) -> Option<String> {
        let curl = || raw.iter().fold("curl -fsSLg".to_owned(), |line, link| line + " " + &quoted(&link.url));
        Some(self.command.clone().or_else(|| (!raw.is_empty()).then(curl))? + " | faultline --link")
    }
}

/// The ways round a refusal that are worth showing.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Retry,
    Token,
    /// The raw address, the command and the bookmarklet.
    ByHand,
}

/// `None` for Cancel, which needs no words.
pub(super) fn explain(service: &Service, what: &str, raw: Option<&str>, attempt: &Attempt) -> Option<Obstacle> {
    let (raw, refusal) = (raw.or(service.raw.as_deref()), attempt.refusal);
    let (advice, ways) = advise(service, attempt, raw.is_some())?;
    let raw = raw.filter(|_| ways.contains(&Way::ByHand));
    // `curl` has no login either, so it would get the answer that the page got.
    let was_answered = matches!(refusal, Refusal::Status(_) | Refusal::SignInPage | Refusal::RateLimit { .. });
    let command_helps = !was_answered || service.raw_is_open || service.command.is_some();
    let raw = Vec::from_iter(raw.map(|url| LabelledUrl { label: what.to_owned(), url: url.to_owned() }));
    // Where only the API can name the logs, the command asks it.
    let command = service.command_for(&raw).or_else(|| {
        (*refusal == Refusal::Blocked).then(|| format!("faultline --link {}", quoted(&attempt.address.shown())))
    });
    Some(Obstacle {
        title: format!("Could not read {what}"),
        advice,
        retry: ways.contains(&Way::Retry).then(|| "Try again".to_owned()),
        token: service.token.clone().filter(|_| ways.contains(&Way::Token)).map(|(_, need)| need),
        command: command.filter(|_| command_helps && ways.contains(&Way::ByHand)),
        raw,
        bookmarklet: ways.contains(&Way::ByHand),
    })
}

fn advise(service: &Service, attempt: &Attempt, has_raw: bool) -> Option<(String, &'static [Way])> {
    use Way::{ByHand, Retry, Token};
    let (name, &Attempt { refusal, client, has_token, .. }) = (&service.name, attempt);
    let lacks_token = service.token.is_some() && !has_token;
    let answer = match refusal {
        Refusal::Status(status) => format!("HTTP {status}"),
        _ => "a sign-in page".to_owned(),
    };
    let by_hand = match (client, service.instead) {
        (Client::Command, _) => "Save the log in your browser, and name that file.",
        (Client::Page, Some(instead)) => instead,
        (Client::Page, None) if has_raw => "Open the log, save it and drop the file here.",
        (Client::Page, None) => "Save the failed job's log from its own page, and drop the file here.",
    };
    Some(match refusal {
        Refusal::Cancelled => return None,
        Refusal::Offline => (
            format!(
                "This browser seems to be offline: connect, then try again. If it is not, {name} does not let other \
                 sites read it (CORS). {by_hand}"
            ),
            &[Retry, ByHand],
        ),
        Refusal::Insecure => (
            "Browsers do not let an https page read an http address. Use https, or fetch the log yourself.".to_owned(),
            &[ByHand],
        ),
        Refusal::Blocked if let Some(error) = &attempt.connection_error => {
            (format!("{name} cannot be reached: {error}. Check the address and your network."), &[Retry])
        }
        Refusal::Blocked if lacks_token && service.token_lifts_block => (
            format!("Without a token, {name} may not let other sites read it (CORS). Give one, unless it is down."),
            &[Token, ByHand],
        ),
        Refusal::Blocked => (
            format!(
                "Either {name} does not let other sites read it (CORS), or it cannot be reached: browsers do not say \
                 which. {by_hand} {}",
                service.when_blocked
            ),
            &[Retry, ByHand],
        ),
        Refusal::BrokeOff => (format!("The connection to {name} broke off. Try again."), &[Retry, ByHand]),
        _ if refusal.wants_login() && lacks_token => {
            (format!("{name} needs a token for this: it answered with {answer}."), &[Token, ByHand])
        }
        Refusal::Status(403) if has_token => (
            format!("{name} knows the token, but does not let it read this ({answer}). Give one with the scope below."),
            &[Token, ByHand],
        ),
        _ if refusal.wants_login() && has_token => (
            format!("{name} did not accept the token ({answer}). It may be mistyped or expired: give another."),
            &[Token, ByHand],
        ),
        Refusal::SignInPage | Refusal::Status(401 | 403) => (
            format!("{name} answered with {answer}: the log needs a login, and Faultline cannot use yours. {by_hand}"),
            &[ByHand],
        ),
        Refusal::Status(404) if lacks_token => (
            format!("{name} did not find it ({answer}). It may have expired; if it is private, it needs a token."),
            &[Token, ByHand],
        ),
        Refusal::Status(404) if has_token => (
            format!(
                "{name} did not find it ({answer}). It may have expired, or be out of this token's reach: check both."
            ),
            if service.raw_is_open { &[Token, ByHand] } else { &[Token] },
        ),
        Refusal::Status(404) => (
            format!("{name} did not find it ({answer}). Check the address; if the log has expired, run the job again."),
            &[],
        ),
        Refusal::Status(410) => {
            (format!("The log has expired: {name} has deleted it ({answer}). Run the job again for a new one."), &[])
        }
        Refusal::Status(424) => {
            (format!("The job never uploaded its log to {name} ({answer}). Run the job again."), &[])
        }
        Refusal::Status(500..) => (format!("{name} has a fault of its own ({answer}). Try again shortly."), &[Retry]),
        Refusal::Status(_) => (format!("{name} refused the request ({answer}). Check the address."), &[ByHand]),
        Refusal::RateLimit { wait_seconds } => {
            let wait = match wait_seconds.unwrap_or(60) {
                seconds @ ..=90 => format!("{} seconds", seconds.max(2)),
                seconds => format!("{} minutes", seconds.div_ceil(60)),
            };
            let advice = format!("The rate limit of {name} is used up. Try again in {wait}");
            if lacks_token {
                (advice + ", or give a token to raise it.", &[Retry, Token, ByHand])
            } else {
                (advice + ".", &[Retry])
            }
        }
        Refusal::Unexpected => (
            format!("The answer is not what the API of {name} sends. Check the address, or fetch the log yourself."),
            &[ByHand],
        ),
        Refusal::TooLarge { most_bytes } => (
            format!("The answer of {name} is over the limit of {} KiB. Check the address.", most_bytes >> 10),
            &[ByHand],
        ),
        Refusal::Running => {
            (format!("The job is still running, and {name} has no log of it yet. Try again when it ends."), &[Retry])
        }
        Refusal::Empty => {
            (format!("{name} sent an empty log: it was erased, or the job never started. Run the job again."), &[Retry])
        }
    })
}
