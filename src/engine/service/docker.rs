//! docker build and compose. Their prefixes are peeled with the others; this reads how a build or a service ends.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["------", "successfully:", "non-zero", "exited with code"], read };

fn read(at: At, out: &mut Events) {
    let text = at.text();
    let ended = pattern!(
        r"^(?:#\d+ ERROR: process .* did not complete successfully|The command '.*' returned a non-zero code|[\w.-]+[-_]\d+ exited with code [1-9])"
    );
    if ended.is_match(text) {
        out.last_words(at, "docker", Kind::Build);
    } else if text == "------"
        && at.next().is_some_and(|title| pattern!(r"^(?: > )?\[.*\] .*:$").is_match(title.text()))
    {
        // buildx prints the failed stage's last lines again, then its part of the Dockerfile.
        let rest = at.below().take(60).take_while(|line| !line.text().starts_with("ERROR"));
        let last = rest.filter(|line| line.text().starts_with("------")).last();
        let is_recap = at.all_above().take(30).any(|line| pattern!(r"^#\d+ ERROR").is_match(line.text()));
        if let Some(last) = last.filter(|_| is_recap) {
            out.skip(at, last);
        }
    }
}
