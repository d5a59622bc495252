//! Finds the addresses of other logs in a thread, or in a log that names them.

use memchr::memmem;

use super::address::Address;
use super::{helix, offer};
use crate::limits::OFFERED_LINKS;

/// More than any address takes, with the start of its line.
const CARRIED_BYTES: usize = 4096;

/// A build names thousands of these as it downloads them, and none is worth parsing.
const PACKAGES: [&str; 8] = [".jar", ".pom", ".whl", ".tgz", ".crate", ".gem", ".deb", ".rpm"];

pub struct LinkFinder {
    /// The last line, while it is unfinished.
    carried: Vec<u8>,
    /// How many more bytes to search.
    room: usize,
    found: Vec<String>,
}

impl LinkFinder {
    /// One that searches the first `bytes` of a text.
    pub fn within(bytes: usize) -> Self {
        Self { carried: Vec::new(), room: bytes, found: Vec::new() }
    }

    pub fn push(&mut self, text: &[u8]) {
        let Some(room) = self.room.checked_sub(text.len()) else {
            // The line that the limit cuts may end in half an address.
            self.push(&text[..self.room]);
            return self.carried.clear();
        };
        self.room = room;
        let (lines, rest) = text.split_at(memchr::memrchr(b'\n', text).map_or(0, |end| end + 1));
        if let Some(first_end) = memchr::memchr(b'\n', lines) {
            let first = [&std::mem::take(&mut self.carried), &lines[..first_end]].concat();
            self.scan(&first);
            self.scan(&lines[first_end..]);
        }
        self.carried.extend(rest.iter().take(CARRIED_BYTES.saturating_sub(self.carried.len())));
    }

    pub fn finish(mut self) -> Vec<String> {
        let last = std::mem::take(&mut self.carried);
        self.scan(&last);
        self.found
    }

    fn scan(&mut self, lines: &[u8]) {
        for at in memmem::find_iter(lines, b"://") {
            let Some(start) = ["https", "http"].iter().find_map(|scheme| lines[..at].strip_suffix(scheme.as_bytes()))
            else {
                continue;
            };
            let is_inside = |byte: &&u8| byte.is_ascii_graphic() && !b"<>\"'`[]|\\".contains(byte);
            let length = lines[start.len()..].iter().take(CARRIED_BYTES).take_while(is_inside).count();
            let url = trim(std::str::from_utf8(&lines[start.len()..][..length]).unwrap_or("")).replace("&amp;", "&");
            if PACKAGES.iter().any(|extension| url.ends_with(extension)) {
                continue;
            }
            // A job's own output is full of addresses that nobody wants, but Azure's leads on to Helix.
            let is_wanted =
                !is_stamped(start) || Address::parse(&url).is_some_and(|address| helix::route(&address).is_some());
            if is_wanted && self.found.len() < OFFERED_LINKS && !self.found.contains(&url) && offer(&url).is_some() {
                self.found.push(url);
            }
        }
    }
}

/// Whether the line that `before` ends in has a CI service's timestamp.
fn is_stamped(before: &[u8]) -> bool {
    let before = &before[before.len().saturating_sub(CARRIED_BYTES)..];
    let line = &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
    line.windows(7).any(|bytes| matches!(bytes, [b'-', _, _, b'T', b'0'..=b'2', _, b':']))
}

/// Drops the punctuation of the sentence, and the bracket of a Markdown link.
fn trim(url: &str) -> &str {
    let mut depth = 0;
    let closes_outer = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0
    };
    url[..url.find(closes_outer).unwrap_or(url.len())].trim_end_matches(['.', ',', ':', ';', '!', '?', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_ci_links_in_prose_wherever_chunks_split() {
        let thread = "See [the run](https://github.com/o/r/actions/runs/1), https://github.com/o/r/issues/2 and\n\
            https://example.org/about. Again: https://github.com/o/r/actions/runs/1.\n\
            2026-01-02T03:04:05Z uploading to https://github.com/o/r/actions/runs/3\n\
            2026-01-02T03:04:06Z Failure log: https://helix.dot.net/api/jobs/j/workitems/w/console\n\
            |<https://ci.example/job/a/7/console>|";
        for size in [1, 7, thread.len()] {
            let mut finder = LinkFinder::within(thread.len());
            thread.as_bytes().chunks(size).for_each(|chunk| finder.push(chunk));
            let expected = [
                "https://github.com/o/r/actions/runs/1",
                "https://helix.dot.net/api/jobs/j/workitems/w/console",
                "https://ci.example/job/a/7/console",
            ];
            assert_eq!(finder.finish(), expected);
        }
    }
}
