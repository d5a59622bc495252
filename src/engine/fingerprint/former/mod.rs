//! The fingerprints that the first release gave, so that one that a user stored still finds its bug.
//!
//! This folder is frozen. So are the masks that it shares with today's keys: improve a key by adding a step before them.

mod frames;
mod recipe;

pub(crate) use frames::origin as former_origin;

use super::{OWN_ENDING, of, says_nothing};
use crate::engine::finding::{Found, Strength};
use crate::report::{Cause, Evidence, KeyPart, Kind};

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
    let (cause, formerly) = (&found.cause, &found.formerly);
    let expression = formerly.expression.clone().or_else(|| cause.expression.clone()).filter(|it| !it.is_empty());
    let parsed = Cause { kind: formerly.kind_of_check.unwrap_or(cause.kind), expression, ..cause.clone() };
    // Its keys went by the kind as worded.
    let worded = found.worded_kind.or(formerly.kind).map(|kind| Cause { kind, ..parsed.clone() });
    let relocated = frames::relocated(worded.as_ref().unwrap_or(&parsed));
    let causes: Vec<_> = [worded, Some(parsed), relocated].into_iter().flatten().collect();
    let message = if cause.tool == "signal" { Some("") } else { formerly.message.as_deref() };
    let reworded = |cause: &Cause| Some(Cause { message: message?.to_owned(), ..cause.clone() });
    let reworded: Vec<_> = causes.iter().filter_map(reworded).collect();
    causes.into_iter().chain(reworded).chain(formerly.cause.as_deref().cloned()).collect()
}

fn as_guessed(found: &Found) -> Vec<Cause> {
    let tool = &*found.cause.tool;
    let had_no_parser = tool.is_empty() || found.formerly.was_a_guess || NEWER_TOOLS.contains(&tool);
    let is_guess = found.cause.kind != Kind::Test && (had_no_parser || found.strength == Strength::Verdict);
    let stated = found.evidence.split_first().filter(|_| is_guess).map(|(line, others)| statements(line, others));
    let messages = stated.into_iter().flatten().chain(found.formerly.line.clone());
    let marked =
        found.formerly.test.clone().map(|test| Cause { kind: Kind::Test, test: Some(test), ..Cause::default() });
    messages.map(|message| Cause { message, ..Cause::default() }).chain(marked).collect()
}

/// What it may have taken for the message of `stated`.
fn statements(stated: &Evidence, others: &[Evidence]) -> Vec<String> {
    let line = stated.text.trim();
    let above = others.iter().find(|it| it.line + 1 == stated.line).map_or("", |it| it.text.trim());
    let below = others.iter().filter(|it| it.line > stated.line).min_by_key(|it| it.line).map(|it| it.text.trim());
    // A heading took in the line below it.
    let headed = |heading: &str, rest: &str| heading.ends_with(':').then(|| format!("{heading} {rest}"));
    // It preferred a wrapper that quotes the line.
    let wrapper = below.filter(|below| below.contains(line)).map(str::to_owned);
    let all = [Some(line.to_owned()), below.and_then(|below| headed(line, below)), headed(above, line), wrapper];
    all.into_iter().flatten().collect()
}
