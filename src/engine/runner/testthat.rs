//! R's testthat.
//!
//! ```text
//! ── Failure ('test-cart.R:4:3'): a cart adds prices ─────────────
//! total(c(250, 100)) not equal to 350.
//! ```

use super::prose::{compared, sentence};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Stack, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Failure", "Error"], read };

const BLOCK_LINES: usize = 100;

fn read(at: At, out: &mut Events) {
    let Some([result, place, name]) = heading(at) else { return };
    let is_next = pattern!(r"^(?:──|══|-- |== |\[ FAIL \d)");
    let block = at.until(|line| is_next.is_match(line.trimmed()) || heading(line).is_some()).take(BLOCK_LINES);
    // The list at the end has no rules, and nothing under its entries.
    let is_listed = at.trimmed().starts_with(|c: char| c.is_ascii_digit());
    let Some(first) = block.clone().find(|line| !line.trimmed().starts_with('<')).filter(|_| !is_listed) else {
        return out.failed_test(FailedTest::new(at, name));
    };
    let said = block.clone().map(At::trimmed).skip_while(|text| text.starts_with('<'));
    let said = said.take_while(|text| *text != "Backtrace:");
    let found = if result == "Error" {
        let message = sentence(said.take_while(|text| !text.is_empty()));
        let error = pattern!(r"^Error(?: in `([\w.:]*).*?`)?: (?:! )?(.*)");
        let [function, message] = error.groups(&message).unwrap_or(["", &message]);
        let mut stack = Stack::default();
        stack.push(first, Stack::frame(function, None));
        Found::new(first, "R", Kind::Exception, message).stack(stack)
    } else {
        compared(Found::new(first, "testthat", Kind::Test, &sentence(said.clone())), said)
            .location(parse_location(place))
    };
    out.failed_test(FailedTest::new(at, name).caused_by(found.details(block)));
}

/// The result, the place and the test's name. Before version 3 the place came last.
fn heading<'w>(line: At<'w>) -> Option<[&'w str; 3]> {
    let text =
        pattern!(r"^(?:(?:──|--) )?(?:\d+\. )?((?:Failure|Error)\b.+?)(?: +(?:─|-)+)?$").group(line.trimmed())?;
    let older = || {
        pattern!(r"^(\w+): (.+) \(@(\S+\.[Rr])#\d+\)$").groups(text).map(|[result, name, file]| [result, file, name])
    };
    pattern!(r"^(\w+) \('?([^()']+\.[Rr](?::\d+)*)'?\): (.+)").groups(text).or_else(older)
}
