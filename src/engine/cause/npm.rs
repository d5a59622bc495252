//! npm's and pnpm's own errors. When a script fails they only pass its exit code on, which is no cause.
//!
//! ```text
//! npm error code ETARGET
//! npm error notarget No matching version found for barcodes@9.
//!  ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::general::outside_kind;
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
    let code = pattern!(r"^npm (?:error|ERR!) code (E\w+)$").group(at.trimmed());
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
    let found = Found::new(line, "npm", kind(message), message).class(code).details([at]);
    out.cause(at, found.details(block.clone().take(BLOCK_LINES)).reaching(block.last()));
}

fn said<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^npm (?:error|ERR!) *(.*)").group(line.trimmed())
}

pub(super) fn kind(message: &str) -> Kind {
    outside_kind(message).unwrap_or(Kind::Dependency)
}
