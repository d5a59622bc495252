//! The command's requests: GET, with a token only for its own origin and never across a redirect.

use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use percent_encoding::percent_decode_str;
use ureq::config::RedirectAuthHeaders;
use ureq::http::HeaderValue;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use super::tokens;
use crate::limits::SILENT_SECONDS;
use crate::source::service::{Refusal, Request, Scheme};

const TIMEOUT_VARIABLE: &str = "FAULTLINE_TIMEOUT";

pub(super) struct Http {
    agent: ureq::Agent,
    patience: Duration,
    /// The origin of an address that the user gave as `https://user:password@host/`, and that pair.
    login: Option<(String, String)>,
}

/// A successful response.
pub(super) struct Download {
    pub link: Option<String>,
    body: ureq::BodyReader<'static>,
    patience: Duration,
    /// Each later read fails the same way, so a caller that only looks at the start may ignore an error.
    failure: Option<String>,
}

pub(super) enum RequestError {
    Refused(Refusal),
    /// Holds the cause, for the user.
    Unanswered(String),
}

impl Http {
    /// A client for the requests that `address` leads to. An error is a message for the user.
    pub(super) fn new(address: &str) -> Result<Self, String> {
        let seconds =
            std::env::var(TIMEOUT_VARIABLE).map_or(Some(SILENT_SECONDS), |seconds| seconds.trim().parse().ok());
        let seconds = seconds.filter(|&seconds| seconds > 0);
        let patience =
            Duration::from_secs(seconds.ok_or(format!("{TIMEOUT_VARIABLE} must be a number of seconds"))?.into());
        #[expect(deprecated, reason = "the other provider adds minutes of compiling C to each installation")]
        let provider = rustls::crypto::ring::default_provider();
        // The system's certificates include those of a company's own hosts.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider.into());
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("faultline/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::Never)
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_write(Some(patience))
            .timeout_per_read(Some(patience));
        let login = Url::parse(address).ok().filter(|url| url.password().is_some()).map(|url| {
            let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            (url.origin().ascii_serialization(), percent_decode_str(&pair).decode_utf8_lossy().into_owned())
        });
        Ok(Self { agent: config.build().into(), patience, login })
    }

    fn login_for(&self, origin: &str) -> Option<&str> {
        self.login.as_ref().filter(|(own, _)| own == origin).map(|(_, pair)| pair.as_str())
    }

    pub(super) fn has_token(&self, origin: &str) -> bool {
        self.login_for(origin).is_some() || tokens::for_origin(origin).is_some()
    }

    pub(super) fn get(&self, request: &Request) -> Result<Download, RequestError> {
        let url = Url::parse(&request.url).map_err(|_| RequestError::Refused(Refusal::Unexpected))?;
        let origin = url.origin().ascii_serialization();
        let authorization = match self.login_for(&origin) {
            Some(pair) => Some(Scheme::Basic.header(pair)),
            None => tokens::for_origin(&origin).and_then(|token| request.authorization(&token)),
        };
        let mut call = self.agent.get(url.as_str()).header("accept", request.accept);
        if let Some(authorization) = authorization {
            // A token with characters that no header may hold is a wrong token.
            let value =
                HeaderValue::try_from(authorization).map_err(|_| RequestError::Refused(Refusal::Status(401)))?;
            call = call.header("authorization", value);
        }
        let host = url.host_str().unwrap_or_default();
        let response = call.call().map_err(|error| RequestError::Unanswered(describe(error, host, self.patience)))?;
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        if let Some(refusal) = Refusal::of_status(response.status().as_u16(), header, now) {
            return Err(RequestError::Refused(refusal));
        }
        Ok(Download {
            link: header("link"),
            body: response.into_body().into_reader(),
            patience: self.patience,
            failure: None,
        })
    }
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(cause) = &self.failure {
            return Err(io::Error::other(cause.clone()));
        }
        self.body.read(buffer).map_err(|error| {
            let cause = match ureq::Error::from(error) {
                error @ ureq::Error::Timeout(_) => describe(error, "the host", self.patience),
                _ => "the connection broke off; load it again".to_owned(),
            };
            io::Error::other(self.failure.insert(cause).clone())
        })
    }
}

fn describe(error: ureq::Error, host: &str, patience: Duration) -> String {
    match error {
        ureq::Error::Timeout(_) => {
            format!("{host} sent nothing for {} seconds ({TIMEOUT_VARIABLE} sets how long to wait)", patience.as_secs())
        }
        ureq::Error::Io(error) => format!("{host}: {error}"),
        error => format!("{host}: {error}"),
    }
}
