//! An `http` or `https` address, taken apart as far as routing needs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Position, Url};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Query parameters in which services take a token.
const SECRET_PARAMETERS: [&str; 5] = ["access_token", "private_token", "job_token", "circle-token", "log.token"];

#[derive(Clone, Debug)]
pub(super) struct Address {
    /// Scheme, host and port.
    pub origin: String,
    pub host: String,
    /// Still percent-encoded.
    pub fragment: String,
    /// Without its user and password, since browsers refuse to fetch with them.
    url: Url,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let mut url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        url.set_username("").and(url.set_password(None)).ok()?;
        let (host, fragment) = (url.host_str()?.to_owned(), url.fragment().unwrap_or("").to_owned());
        Some(Self { origin: url.origin().ascii_serialization(), host, fragment, url })
    }

    /// Still percent-encoded.
    pub fn segments(&self) -> Vec<&str> {
        self.url.path().split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The origin, then `segments`, with no slash at the end.
    pub fn under(&self, segments: &[&str]) -> String {
        segments.iter().fold(self.origin.clone(), |url, segment| url + "/" + segment)
    }

    /// Still percent-encoded. The case of its name does not count, as on Azure.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self.url.query()?.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// What to fetch.
    pub fn url(&self) -> String {
        self.url[..Position::AfterQuery].to_owned()
    }

    /// What may be shown and stored: all but tokens.
    pub fn shown(&self) -> String {
        let is_public = |pair: &&str| !SECRET_PARAMETERS.contains(&pair.split('=').next().unwrap_or(pair));
        let query = self.url.query().unwrap_or("").split('&').filter(is_public).collect::<Vec<_>>().join("&");
        let mut url = self.url.clone();
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url.into()
    }

    pub fn file_name(&self) -> String {
        self.segments().last().map_or_else(|| self.host.clone(), |name| decode(name))
    }

    pub fn is_under(&self, domain: &str) -> bool {
        self.host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    /// Whether a word of the host is one of `names`, as `zuul` is in `zuul.example.org` and `zuul-ci.example.org`.
    pub fn is_named(&self, names: &[&str]) -> bool {
        self.host.split(['.', '-']).any(|word| names.contains(&word))
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(super) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// One word for a POSIX shell, whatever an address holds.
pub(super) fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', "%27").replace(char::is_control, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_is_the_one_that_a_browser_would_ask() {
        let origin = |text| Address::parse(text).map(|address| address.origin);
        assert_eq!(origin("HTTPS://GitHub.com:443/a").as_deref(), Some("https://github.com"));
        assert_eq!(origin("https://github.com:x@ci.example:8443/").as_deref(), Some("https://ci.example:8443"));
        assert_eq!(origin("https://ci.example\\@github.com/").as_deref(), Some("https://ci.example"));
        assert_eq!(origin("https://ci.example?@github.com/").as_deref(), Some("https://ci.example"));
        assert_eq!(origin("javascript://github.com/"), None);
        assert_eq!(origin("https://"), None);
    }

    #[test]
    fn a_token_is_fetched_with_but_never_shown() {
        let address = Address::parse("https://me:pw@ci.example/log?access_token=s3cret&v=1#top").unwrap();
        assert_eq!(address.url(), "https://ci.example/log?access_token=s3cret&v=1");
        assert_eq!(address.shown(), "https://ci.example/log?v=1#top");
    }
}
