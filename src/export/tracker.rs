//! Addresses in a repository's issue tracker: a new issue, and searches.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::link::Base;
use crate::report::{LogReport, Report, View};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// GitHub refuses a query of over 256 characters, and a few words find more than all.
const SEARCH_WORDS: usize = 8;
const SEARCH_WORD_BYTES: usize = 80;

/// The issues of one repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracker {
    service: Service,
    /// The repository's page, without a closing slash.
    address: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Service {
    GitHub,
    GitLab,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("name the repository as owner/name on GitHub, or by its address, like https://gitlab.com/group/project")]
pub struct TrackerError;

impl Tracker {
    /// Reads `owner/name`, a git remote, or the address of any page of a repository.
    pub fn parse(text: &str) -> Result<Self, TrackerError> {
        let text = text.trim();
        let address = match text.strip_prefix("git@") {
            Some(remote) => format!("https://{}", remote.replacen(':', "/", 1)),
            None if text.contains("://") => text.to_owned(),
            None if text.split('/').next().is_some_and(|host| host.contains('.')) => format!("https://{text}"),
            None => format!("https://github.com/{text}"),
        };
        let address = Base::parse(&address).map_err(|_| TrackerError)?.to_string();
        let address = address.split('?').next().unwrap_or_default();
        let parts: Vec<_> = address.split('/').filter(|part| !part.is_empty()).collect();
        let [scheme, host, path @ ..] = parts.as_slice() else { return Err(TrackerError) };

        // On a host of one's own, only the name or the page tells the service. GitLab is the one more often hosted.
        let is_github_page = matches!(path.get(2), Some(&("actions" | "pull" | "issues" | "commit")));
        let is_github = !path.contains(&"-") && (host.contains("github") || host.contains("ghe.") || is_github_page);
        let (service, path) = if is_github {
            (Service::GitHub, &path[..path.len().min(2)])
        } else {
            (Service::GitLab, path.split(|part| *part == "-").next().unwrap_or_default())
        };
        if path.len() < 2 {
            return Err(TrackerError);
        }
        Ok(Self { service, address: format!("{scheme}//{host}/{}", path.join("/").trim_end_matches(".git")) })
    }

    /// The repository that a log came from, or that it names.
    pub fn of(log: &LogReport) -> Option<Self> {
        let is_repository_page = |source: &&String| {
            source.starts_with("https://github.com/") || source.contains("/actions/runs/") || source.contains("/-/")
        };
        let source = log.source.iter().filter(is_repository_page);
        let named = log.facts.iter().filter(|fact| fact.name == "repository").map(|fact| &fact.value);
        source.chain(named).find_map(|text| Self::parse(text).ok())
    }

    /// The repository of the chosen failure's log: the log in view, if that has the failure.
    pub(crate) fn of_view(report: &Report, view: &View) -> Option<Self> {
        let chosen = report.groups.iter().find(|group| Some(&group.fingerprint) == view.failure.as_ref());
        let members = chosen.or(report.groups.first()).map_or(&[][..], |group| &group.members);
        let member = members.iter().find(|member| member.log == view.log).or(members.first());
        Self::of(report.logs.get(member.map_or(view.log, |member| member.log))?)
    }

    /// `owner/name` on GitHub, and elsewhere the address without its scheme.
    pub fn name(&self) -> &str {
        let address = self.address.split_once("://").map_or("", |(_, rest)| rest);
        address.strip_prefix("github.com/").unwrap_or(address)
    }

    pub(super) fn new_issue(&self, title: &str, body: &str) -> String {
        let (title, body) = (escape(title), escape(body));
        match self.service {
            Service::GitHub => format!("{self}/issues/new?title={title}&body={body}"),
            Service::GitLab => format!("{self}/-/issues/new?issue%5Btitle%5D={title}&issue%5Bdescription%5D={body}"),
        }
    }

    pub(super) fn search_phrase(&self, phrase: &str) -> String {
        self.search(&format!("\"{phrase}\""))
    }

    /// Looks for the words of `text`. Punctuation goes, since `repo:` or a leading `-` would steer the search.
    pub(super) fn search_words(&self, text: &str) -> String {
        let is_telling = |word: &&str| {
            (3..=SEARCH_WORD_BYTES).contains(&word.len())
                && !word.starts_with(|first: char| first.is_ascii_digit())
                && !["AND", "NOT", "masked"].contains(word)
        };
        let mut query = String::new();
        for word in
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(is_telling).take(SEARCH_WORDS)
        {
            if query.len() + word.len() < 3 * SEARCH_WORD_BYTES {
                query.extend([word, " "]);
            }
        }
        self.search(query.trim_end())
    }

    /// Closed issues count too: the failure may have come back.
    fn search(&self, query: &str) -> String {
        match self.service {
            Service::GitHub => format!("{self}/issues?q={}", escape(&format!("is:issue {query}"))),
            Service::GitLab => format!("{self}/-/issues?state=all&search={}", escape(query)),
        }
    }
}

impl fmt::Display for Tracker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.address)
    }
}

fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_repository_however_it_is_named() {
        for (text, service, address) in [
            ("acme/shop", Service::GitHub, "https://github.com/acme/shop"),
            ("github.com/acme/shop/", Service::GitHub, "https://github.com/acme/shop"),
            ("git@github.com:acme/shop.git", Service::GitHub, "https://github.com/acme/shop"),
            (
                "https://code.example.org/acme/shop/actions/runs/1?pr=2",
                Service::GitHub,
                "https://code.example.org/acme/shop",
            ),
            ("https://gitlab.com/acme/web/shop/-/jobs/7#L3", Service::GitLab, "https://gitlab.com/acme/web/shop"),
            ("https://code.example.org/acme/shop", Service::GitLab, "https://code.example.org/acme/shop"),
        ] {
            assert_eq!(Tracker::parse(text), Ok(Tracker { service, address: address.to_owned() }), "{text}");
        }
        for text in ["", "shop", "https://github.com/acme", "javascript://a/b/c", "https://me:secret@example.org/a/b"] {
            assert_eq!(Tracker::parse(text), Err(TrackerError), "{text}");
        }
    }

    #[test]
    fn a_headline_cannot_steer_a_search() {
        let search = Tracker::parse("acme/shop").unwrap().search_words("KeyError: 'total' -label:bug NOT at 0x1f");
        assert_eq!(search, "https://github.com/acme/shop/issues?q=is%3Aissue%20KeyError%20total%20label%20bug");
    }
}
