//! An `http` or `https` address, taken apart as far as routing needs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Query parameters in which Helix and GitLab take a token.
const SECRET_PARAMETERS: [&str; 3] = ["access_token", "private_token", "job_token"];

#[derive(Clone, Debug)]
pub(super) struct Address {
    /// Scheme, host and port. A user and password are dropped, since browsers refuse to fetch with them.
    pub origin: String,
    pub host: String,
    /// Still percent-encoded, as are the two below.
    path: String,
    query: String,
    pub fragment: String,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.trim().split_once("://")?;
        let scheme = scheme.to_ascii_lowercase();
        let default_port = [("http", ":80"), ("https", ":443")].into_iter().find(|(known, _)| *known == scheme)?.1;
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        // Browsers read a backslash as a slash, so it must end the host here too.
        let (authority, path) = rest.split_at(rest.find(['/', '\\']).unwrap_or(rest.len()));
        let authority = authority.rsplit('@').next()?.to_ascii_lowercase();
        let authority = authority.strip_suffix(default_port).unwrap_or(&authority);
        let host = authority.rsplit_once(':').filter(|(_, port)| is_number(port)).map_or(authority, |(host, _)| host);
        let is_host = |byte: u8| byte.is_ascii_alphanumeric() || b".-_[]:".contains(&byte);
        (!host.is_empty() && host.bytes().all(is_host)).then(|| Self {
            origin: format!("{scheme}://{authority}"),
            host: host.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            fragment: fragment.to_owned(),
        })
    }

    pub fn segments(&self) -> Vec<&str> {
        self.path.split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The origin, then `segments`, with no slash at the end.
    pub fn under(&self, segments: &[&str]) -> String {
        segments.iter().fold(self.origin.clone(), |url, segment| url + "/" + segment)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// What to fetch.
    pub fn url(&self) -> String {
        format!("{}{}{}{}", self.origin, self.path, if self.query.is_empty() { "" } else { "?" }, self.query)
    }

    /// What may be shown and stored: all but tokens.
    pub fn shown(&self) -> String {
        let is_public = |pair: &&str| !SECRET_PARAMETERS.contains(&pair.split('=').next().unwrap_or(pair));
        let query = self.query.split('&').filter(is_public).collect::<Vec<_>>().join("&");
        Self { query, ..self.clone() }.url() + if self.fragment.is_empty() { "" } else { "#" } + &self.fragment
    }

    pub fn file_name(&self) -> String {
        self.segments().last().map_or_else(|| self.host.clone(), |name| decode(name))
    }

    pub fn is_under(&self, domain: &str) -> bool {
        self.host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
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
        assert_eq!(origin("https:///a"), None);
    }

    #[test]
    fn a_token_is_fetched_with_but_never_shown() {
        let address = Address::parse("https://me:pw@ci.example/log?access_token=s3cret&v=1#top").unwrap();
        assert_eq!(address.url(), "https://ci.example/log?access_token=s3cret&v=1");
        assert_eq!(address.shown(), "https://ci.example/log?v=1#top");
    }
}
