//! The address of the page that a link opens.

use std::fmt;

use crate::limits::LINK_BASE_CHARS;

/// An `http` or `https` address without a fragment, safe to paste anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BaseError {
    #[error("the page's address must start with https:// or http:// and a host, like https://example.org/faultline/")]
    NotWeb,
    #[error("the page's address must not hold a user name or password, since every link would show them")]
    Credentials,
    #[error("the page's address is over {LINK_BASE_CHARS} characters long, which leaves a link too little room")]
    TooLong,
}

impl Base {
    /// Where `scripts/serve` serves the page.
    pub fn local() -> Self {
        Self("http://127.0.0.1:8080/".to_owned())
    }

    /// The address that `FAULTLINE_URL` held when this was built.
    pub fn built_in() -> Option<Self> {
        Self::parse(option_env!("FAULTLINE_URL")?).ok()
    }

    /// Reads an address, and drops its fragment.
    pub fn parse(address: &str) -> Result<Self, BaseError> {
        let address = address.trim().split('#').next().unwrap_or_default();
        if !is_web_address(address) {
            return Err(BaseError::NotWeb);
        }
        let authority = authority(address);
        if authority.contains('@') {
            return Err(BaseError::Credentials);
        }
        let path_at = address.find("//").unwrap_or_default() + 2 + authority.len();
        let (origin, path) = address.split_at(path_at);
        let mut base = origin.to_owned() + if path.starts_with('/') { "" } else { "/" };
        for byte in path.bytes() {
            if byte.is_ascii_alphanumeric() || b"/-._~%?=&+,:@".contains(&byte) {
                base.push(byte.into());
            } else {
                base += &format!("%{byte:02X}");
            }
        }
        if base.len() > LINK_BASE_CHARS { Err(BaseError::TooLong) } else { Ok(Self(base)) }
    }

    /// Whether the address means "this machine", so that nobody else can open it.
    pub fn is_local(&self) -> bool {
        let authority = authority(&self.0).to_ascii_lowercase();
        let host = authority.split(':').next().unwrap_or_default();
        let is_numeric = host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        matches!(host, "localhost" | "0.0.0.0")
            || host.ends_with(".localhost")
            || (is_numeric && host.starts_with("127."))
            || authority.starts_with("[::1]")
            || authority.starts_with("[::]")
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Whether `address` may be offered as something to click or fetch.
pub(super) fn is_web_address(address: &str) -> bool {
    let scheme = address.split("://").next().unwrap_or_default();
    let host = authority(address).rsplit('@').next().unwrap_or_default();
    (scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http"))
        && !host.is_empty()
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:[]".contains(&byte) || !byte.is_ascii())
}

fn authority(address: &str) -> &str {
    address.split_once("://").and_then(|(_, rest)| rest.split(['/', '?', '#']).next()).unwrap_or_default()
}
