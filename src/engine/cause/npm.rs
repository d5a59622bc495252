//! npm's and pnpm's own errors. When a script fails they only pass its exit code on, which is no cause.
//!
//! ```text
//! npm error code ETARGET
//! npm error notarget No matching version found for barcodes@9.
//!  ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::general::kind::outside_kind;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

/// pnpm puts a thin space before `ERR_PNPM_`, so to the scan no word starts at `ERR`.
pub(super) const DETECTOR: Detector =
    Detector { triggers: &["error code E", "ERR! code E", "PNPM_", "missing script"], read };

const BLOCK_LINES: usize = 16;

fn read(at: At, out: &mut Events) {
    let pnpm = pattern!(r"^\W*(ERR_PNPM_\w+)\W+(.*)").groups(at.trimmed());
    if let Some([code, message]) = pnpm.filter(|[code, _]| !code.contains("RECURSIVE")) {
        return out.cause(at, Found::new(at, "pnpm", kind(message), message).class(code));
    }
    if let Some(message) = said(at).filter(|said| said.to_ascii_lowercase().starts_with("missing script")) {
        return out.cause(at, Found::new(at, "npm", Kind::Build, message));
    }
    let code = said(at).and_then(|said| pattern!(r"^code (E\w+)$").group(said));
    let Some(code) = code.filter(|code| *code != "ELIFECYCLE") else { return };
    let block = at.until(|line| said(line).is_none());
    let is_field = pattern!(r"^(?:$|(?:errno|syscall|path|dest|file) )");
    let Some((line, message)) =
        block.clone().filter_map(|line| Some((line, said(line)?))).find(|(_, said)| !is_field.is_match(said))
    else {
        return;
    };
    // Each line starts with its topic, which is mostly the code again.
    let message = message
        .split_once(' ')
        .filter(|(topic, _)| *topic == "notarget" || code.ends_with(&topic.to_ascii_uppercase()))
        .map_or(message, |(_, rest)| rest);
    // The first line of these is the same for every package.
    let subject = match code {
        "ERESOLVE" => pattern!(r"^(?:peer\w* )?(\S+@.+ from \S+)$"),
        _ => pattern!(r"^404 +(.*'\S+@.*' .*)"),
    };
    let conflict =
        block.clone().filter_map(said).skip_while(|said| code == "ERESOLVE" && !said.starts_with("Could not resolve"));
    let message = &match conflict.into_iter().find_map(|said| subject.group(said)) {
        Some(subject) if code == "ERESOLVE" => format!("{message}: {subject}"),
        Some(subject) => subject.split(" or you do not").next().unwrap_or(subject).to_owned(),
        None => message.to_owned(),
    };
    let found = Found::new(line, "npm", kind(message), message).class(code).details([at]);
    out.cause(at, found.details(block.clone().take(BLOCK_LINES)).reaching(block.last()));
}

fn said<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^(?:> ?)*\s*npm (?:error|ERR!) *(.*)").group(line.shown())
}

pub(super) fn kind(message: &str) -> Kind {
    outside_kind(message).unwrap_or(Kind::Dependency)
}
