//! minitest, also as Rails runs it, and test-unit.
//!
//! ```text
//!   1) Failure:
//! CartTest#test_total [test/cart_test.rb:12]:
//! Expected: 350
//!   Actual: 351
//!
//! Failure: test_total(CartTest)
//! test/cart_test.rb:12:in `test_total'
//! <350> expected but was
//! ```

use super::prose::{compared, sentence};
use crate::engine::cause::ruby;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Failure:", "Error:"], read };

const BLOCK_LINES: usize = 200;

fn read(at: At, out: &mut Events) {
    if let Some(test) = minitest(at).or_else(|| test_unit(at)) {
        out.failed_test(test);
    }
}

fn minitest(at: At) -> Option<FailedTest> {
    pattern!(r"^(?:\d+\) )?(?:Failure|Error):$").find(at.trimmed())?;
    let header = at.next()?;
    let [name, place] = pattern!(r"^([A-Z][^#]*#test_.*?)(?: +\[(\S+:\d+)\])?:?$").groups(header.trimmed())?;
    let first = header.next()?;
    let found = if place.is_empty() {
        thrown(first)
    } else {
        let message = header.until(At::is_blank).take(BLOCK_LINES);
        let said = message
            .clone()
            .map(At::trimmed)
            .filter(|text| !pattern!(r"^(?:--- expected|\+\+\+ actual|@@ )").is_match(text));
        let found = Found::new(first, "minitest", Kind::Test, &sentence(said.clone()));
        compared(found, said).location(parse_location(place)).details(message)
    };
    let rerun = at.below().find(|line| line.number > found.span.last && !line.is_blank());
    let command = rerun.map(At::trimmed).filter(|text| pattern!(r"^(?:bin/)?rails test \S+$").is_match(text));
    Some(FailedTest::new(header, name).caused_by(found.showing([at], Role::Runner)).command(command))
}

fn thrown(at: At) -> Found {
    let bare = || Found::new(at, "ruby", Kind::Exception, at.trimmed());
    ruby::report(at).unwrap_or_else(bare).strength(Strength::Fatal)
}

fn test_unit(at: At) -> Option<FailedTest> {
    let [result, name, inline] =
        pattern!(r"^(Failure|Error): (test.*?\([A-Z][\w:]*\))(?::(?: (.*))?)?$").groups(at.text())?;
    let block = at.until(|line| line.text().starts_with("=====")).take(BLOCK_LINES);
    let top = block.clone().find(|line| stack::ruby::frame(line.trimmed()).is_some())?;
    let found = if result == "Failure" {
        let is_source = pattern!(r"^(?:=> +)?\d+:(?: |$)");
        let message = top.through(block.clone().last()?).filter(|line| !is_source.is_match(line.trimmed()));
        let message = message.filter(|line| stack::ruby::frame(line.trimmed()).is_none());
        let said = sentence(
            std::iter::once(inline).chain(message.clone().map(At::trimmed).take_while(|text| !text.is_empty())),
        );
        let running = block.clone().find_map(|line| pattern!(r"^=> +\d+: (.*)").group(line.trimmed()));
        let found = Found::new(message.clone().next().unwrap_or(at), "test-unit", Kind::Test, &said);
        found
            .expression(running.unwrap_or_default())
            .location(stack::ruby::frame(top.trimmed())?.location)
            .details(block.clone())
    } else if let Some((class, message)) = inline.split_once(": ") {
        let frames = stack::ruby::frames(std::iter::once(top).chain(top.below()));
        ruby::raised(at, class, message, stack::ruby::without_builtins(frames)).strength(Strength::Fatal)
    } else {
        thrown(at.next()?)
    };
    Some(FailedTest::new(at, name).caused_by(found.reaching(block.last())))
}
