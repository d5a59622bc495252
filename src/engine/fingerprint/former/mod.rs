//! The fingerprints that the first release gave, so that one that a user stored still finds its bug.
//!
//! This folder is frozen. So are the masks that it shares with today's keys: improve a key by adding a step before them.

mod frames;
mod recipe;

use super::{OWN_ENDING, of, says_nothing};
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
    let ending: Vec<_> = key.iter().filter(|part| part.role == OWN_ENDING).cloned().collect();
    // A guess had such a part only if it was a bare exit code.
    let guess_ending = if found.strength == Strength::Verdict { &ending[..] } else { &[] };
    let parsed = as_parsed(found).into_iter().map(|cause| (cause, &ending[..]));
    let mut all = vec![of(key)];
    for (cause, ending) in parsed.chain(as_guessed(found).into_iter().map(|cause| (cause, guess_ending))) {
        let key = [&recipe::key(&super::key::without_secrets(&cause)), ending].concat();
        all.extend(Some(of(&key)).filter(|fingerprint| !says_nothing(&key) && !all.contains(fingerprint)));
    }
    all.split_off(1)
}

fn as_parsed(found: &Found) -> Vec<Cause> {
    let cause = &found.cause;
    // Its keys went by the kind as worded.
    let worded = found.worded_kind.or(found.formerly.kind).map(|kind| Cause { kind, ..cause.clone() });
    let relocated = frames::relocated(worded.as_ref().unwrap_or(cause));
    let message = if cause.tool == "signal" { Some(String::new()) } else { found.formerly.message.clone() };
    let reworded = message.map(|message| Cause { message, ..cause.clone() });
    [worded, Some(cause.clone()), relocated, reworded].into_iter().flatten().collect()
}

fn as_guessed(found: &Found) -> Vec<Cause> {
    let tool = &*found.cause.tool;
    let had_no_parser = tool.is_empty() || found.formerly.was_a_guess || NEWER_TOOLS.contains(&tool);
    let is_guess = found.cause.kind != Kind::Test && (had_no_parser || found.strength == Strength::Verdict);
    let first = found.evidence.first().filter(|_| is_guess);
    let line = first.map(|line| line.text.trim().to_owned());
    // A heading took in the line below it.
    let below =
        found.evidence.iter().filter(|it| first.is_some_and(|first| it.line > first.line)).min_by_key(|it| it.line);
    let headed = line
        .as_ref()
        .filter(|line| line.ends_with(':'))
        .zip(below)
        .map(|(line, it)| format!("{line} {}", it.text.trim()));
    let messages = [line, headed, found.formerly.line.clone()].into_iter().flatten();
    let marked =
        found.formerly.test.clone().map(|test| Cause { kind: Kind::Test, test: Some(test), ..Cause::default() });
    messages.map(|message| Cause { message, ..Cause::default() }).chain(marked).collect()
}
