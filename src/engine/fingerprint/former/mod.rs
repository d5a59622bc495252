//! The fingerprints that the first release gave, so that one that a user stored still finds its bug.
//!
//! This folder is frozen. So are the masks that it shares with today's keys: improve a key by adding a step before them.

mod frames;
mod recipe;

use super::{OWN_ENDING, of};
use crate::engine::finding::{Found, Strength};
use crate::report::{Cause, KeyPart, Kind};

/// The tools that have had a parser only since. The first release took their line for a guess.
const NEWER_TOOLS: &[&str] = &[
    "anr",
    "ansible",
    "apple",
    "biome",
    "clojure",
    "composer",
    "dart",
    "esbuild",
    "firmware",
    "hs_err",
    "julia",
    "kernel",
    "next.js",
    "nim",
    "ocaml",
    "powershell",
    "terraform",
    "tombstone",
    "v8",
    "webpack",
    "windows",
    "zig",
];

/// Those that differ from the fingerprint of `key`.
pub(crate) fn former(found: &Found, key: &[KeyPart]) -> Vec<String> {
    let line = found.evidence.first().map_or("", |line| line.text.trim());
    let guess = (found.cause.kind != Kind::Test
        && (found.cause.tool.is_empty()
            || found.was_a_guess
            || found.strength == Strength::Verdict
            || NEWER_TOOLS.contains(&&*found.cause.tool)))
    .then(|| Cause { message: line.to_owned(), ..Cause::default() });
    let opening = found.message_opening.clone().map(|message| Cause { message, ..found.cause.clone() });
    // Its keys went by the kind as worded.
    let unnamed = (found.cause.tool == "signal").then(|| Cause { message: String::new(), ..found.cause.clone() });
    let worded = found.worded_kind.map(|kind| Cause { kind, ..found.cause.clone() });
    let cause = worded.as_ref().unwrap_or(&found.cause);
    let relocated = frames::relocated(cause);
    let ending = key.iter().filter(|part| part.role == OWN_ENDING);
    let mut all = vec![of(key)];
    for cause in
        [Some(cause), Some(&found.cause), relocated.as_ref(), unnamed.as_ref(), opening.as_ref(), guess.as_ref()]
            .into_iter()
            .flatten()
    {
        let mut key = recipe::key(&super::key::without_secrets(cause));
        key.extend(ending.clone().cloned());
        all.extend(Some(of(&key)).filter(|fingerprint| !key.is_empty() && !all.contains(fingerprint)));
    }
    all.split_off(1)
}
