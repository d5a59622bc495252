//! GHC's errors, whose message stands under the place, and a call of `error` at run time.
//!
//! ```text
//! Main.hs:7:16: error: [GHC-88464]
//!     • Variable not in scope: summ :: [Int] -> Int
//!
//! Main: no price for rice
//! CallStack (from HasCallStack):
//!   error, called at Main.hs:10:37 in main:Main
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error:", "HasCallStack", "Failing due"], read };

const BLOCK_LINES: usize = 60;

fn read(at: At, out: &mut Events) {
    if let Some(found) = message(at, "error") {
        diagnostic::report(at, found, out);
    } else if at.trimmed() == "Failing due to -Werror." {
        // Before 8.2, the warnings above were still called so.
        if let Some(found) = at.above().take(BLOCK_LINES).find_map(|line| message(line, "warning")) {
            out.cause(at, found.details([at]));
        }
    } else if at.trimmed() == "CallStack (from HasCallStack):"
        && let Some(stated) = at.previous()
        && let Some([file, line, column]) =
            at.next().and_then(|call| pattern!(r", called at (\S+):(\d+):(\d+) in ").groups(call.text()))
    {
        // The program's name comes first.
        let message = pattern!(r"^(?:[\w.-]+: )?(.*)").group(stated.trimmed()).unwrap_or_default();
        let found = Found::new(stated, "haskell", Kind::Exception, message).location(location(file, line, column));
        out.cause(at, found.details([at]).details(at.until(|line| !line.text().contains(", called at "))));
    }
}

fn message(at: At, level: &str) -> Option<Found> {
    let heading = pattern!(r"^(\S+\.l?hs(?:c|-boot)?):\(?(\d+)[:,](\d+)\S*: (\w+):(?: \[[^\]]*\])*(.*)");
    let [file, line, column, said, inline] = at.text().contains("hs").then(|| heading.groups(at.trimmed()))??;
    if !said.eq_ignore_ascii_case(level) {
        return None;
    }
    let is_source = |line: At| pattern!(r"^\d+ \|").is_match(line.trimmed());
    let block =
        at.until(|line| line.is_blank() || (line.indent() <= at.indent() && !is_source(line))).take(BLOCK_LINES);
    let first = block.clone().next().filter(|_| inline.is_empty());
    let stated = first.map_or(inline, At::trimmed).trim_start_matches(['•', '*', ' ']);
    // A long message goes on, indented further.
    let goes_on =
        first.and_then(|first| first.next().filter(|next| stated.ends_with(':') && next.indent() > first.indent()));
    let message = format!("{stated} {}", goes_on.map_or("", At::trimmed));
    Some(Found::new(at, "ghc", Kind::Build, &message).location(location(file, line, column)).details(block))
}
