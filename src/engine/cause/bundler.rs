//! Errors of JavaScript's build tools that have a layout of their own: esbuild, webpack, Next.js and Biome.
//!
//! ```text
//! ✘ [ERROR] Could not resolve "./price-list.js"
//!
//!     src/till.js:2:23:
//!
//! ERROR in ./src/till.js 2:0-31
//! Module not found: Error: Can't resolve 'barcodes' in '/shop/src'
//!
//! ./app/page.tsx:6:27
//! Type error: Argument of type 'string' is not assignable to parameter of type 'number'.
//!
//! src/cart.js:4:3 lint/correctness/noConstAssign ━━━━━━━━━━
//!
//!   × Can't assign sum because it's a constant.
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location, parse_location};
use crate::engine::general::marked_name;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["✘", "Type error: ", "━━━", "Module not found", "Module build failed", "Module parse failed"],
    read,
};

const BLOCK_LINES: usize = 12;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let block = at.indented_block().take(BLOCK_LINES);
    let is_place = pattern!(r"^\S+:\d+:\d+:?$");
    let place = |line: Option<At>| {
        parse_location(line.map(At::trimmed).filter(|it| is_place.is_match(it))?.trim_end_matches(':'))
    };
    if let Some(message) = text.strip_prefix("✘ [ERROR] ") {
        let place = place(at.next_filled());
        let kind = if place.is_some() { Kind::Build } else { Kind::Unknown };
        let found = Found::new(at, "esbuild", kind, message).location(place).details(block);
        let source = at.next_filled().and_then(At::next).map_or("", At::trimmed);
        diagnostic::report(at, formerly_linted(found, at, source), out);
    } else if let Some(found) = webpack(at) {
        diagnostic::report(at, found, out);
    } else if let Some((message, place)) = text.strip_prefix("Type error: ").zip(place(at.previous())) {
        let found = Found::new(at, "next.js", Kind::Build, message).location(Some(place));
        diagnostic::report(at, found.details(at.previous()).details(block), out);
    } else if let Some([place, rule]) =
        pattern!(r"^(?:(\S+\.\w+(?::\d+)*) )?([a-z][\w/]+) +(?:FIXABLE +)?(?:━)+$").groups(text)
        && let Some(stated) = at.next_filled()
    {
        let end = at.indented_block().last().unwrap_or(at);
        match pattern!(r"^(?:×|✖) (.+)").group(stated.trimmed()).filter(|_| !place.is_empty()) {
            Some(message) => {
                let found =
                    Found::new(stated, "biome", Kind::Lint, message).class(rule).location(parse_location(place));
                let found = formerly_linted(found, stated, text[place.len()..].trim_start());
                diagnostic::report(at, found.details([at]).details(block).reaching(end), out);
            }
            // A warning, or the closing words.
            None => out.skip(at, end),
        }
    }
}

/// The first release took the `marked` line for a test, and what followed the place for a linter's `message`.
fn formerly_linted(mut found: Found, marked: At, message: &str) -> Found {
    let linted = Found::new(marked, "linter", Kind::Lint, message).location(found.cause.location.clone());
    found.formerly.cause = found.cause.location.is_some().then(|| Box::new(linted.cause));
    found.formerly.test = Some(marked_name(marked));
    found
}

/// Next.js names the file without `ERROR in`. A loader's own error stands on the line after webpack's.
fn webpack(at: At) -> Option<Found> {
    let said = pattern!(r"^Module (?:not found: (?:Error: )?|parse failed: |build failed(?: \(.*\))?: ?)(.*)")
        .group(at.trimmed())?;
    let heading = at.previous()?;
    let named = pattern!(r"^(?:ERROR(?:\[\w+\])? in |\./)(\S+?)(?:[ :](\d+)(?::(\d+))?\S*)?(?: \(.*\))?$");
    let [file, line, column] = named.groups(heading.trimmed())?;
    let stated = if said.is_empty() { at.next_filled()? } else { at };
    let message = pattern!(r" in '[^']*'$").replace(if said.is_empty() { stated.trimmed() } else { said }, "");
    let is_package = pattern!(r"^Can't resolve '[^./]").is_match(&message);
    let found = Found::new(stated, "webpack", if is_package { Kind::Dependency } else { Kind::Build }, &message);
    let rest = stated.until(|line| line.is_blank());
    Some(
        found
            .location(location(file, line, column))
            .details([heading, at])
            .details(rest.clone().take(3))
            .reaching(rest.last()),
    )
}
