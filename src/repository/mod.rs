//! A repository on GitHub or GitLab: how it is named, and where a file of a log stands in it.

mod source;

use std::fmt;

pub use source::{Checkout, path_in_repository};

use crate::link::Base;
use crate::report::LogReport;

/// One repository, with its issues and its source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracker {
    pub(crate) service: Service,
    /// The repository's page, without a closing slash.
    address: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Service {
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

    /// `owner/name` on GitHub, and elsewhere the address without its scheme.
    pub fn name(&self) -> &str {
        let address = self.address.split_once("://").map_or("", |(_, rest)| rest);
        address.strip_prefix("github.com/").unwrap_or(address)
    }
}

impl fmt::Display for Tracker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.address)
    }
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
}
