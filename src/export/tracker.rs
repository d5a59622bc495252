//! Addresses in a repository's issue tracker: a new issue, and searches.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::report::{Report, View};
use crate::repository::{Service, Tracker};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// GitHub refuses a query of over 256 characters, and a few words find more than all.
const SEARCH_WORDS: usize = 8;
const SEARCH_WORD_BYTES: usize = 80;

impl Tracker {
    /// The repository of the chosen failure's log: the log in view, if that has the failure.
    pub(crate) fn of_view(report: &Report, view: &View) -> Option<Self> {
        let chosen = report.groups.iter().find(|group| Some(&group.fingerprint) == view.failure.as_ref());
        let members = chosen.or(report.groups.first()).map_or(&[][..], |group| &group.members);
        let member = members.iter().find(|member| member.log == view.log).or(members.first());
        Self::of(report.logs.get(member.map_or(view.log, |member| member.log))?)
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

fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headline_cannot_steer_a_search() {
        let search = Tracker::parse("acme/shop").unwrap().search_words("KeyError: 'total' -label:bug NOT at 0x1f");
        assert_eq!(search, "https://github.com/acme/shop/issues?q=is%3Aissue%20KeyError%20total%20label%20bug");
    }
}
