//! Mocha's and Jasmine's numbered failures. No word marks a heading, so it is found from the line under it.
//!
//! ```text
//!   1) cart
//!        adds prices:
//!      AssertionError: expected 351 to equal 350
//!
//! 1) cart adds prices
//!   Message:
//!     Expected 351 to be 350.
//! ```

use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Error", "Exception", "Message:"], read };

/// Suites nest, a line each.
const TITLE_LINES: usize = 12;
const BLOCK_LINES: usize = 500;

fn read(at: At, out: &mut Events) {
    let test = if at.trimmed() == "Message:" { jasmine(at) } else { mocha(at) };
    if let Some(test) = test {
        out.failed_test(test);
    }
}

fn numbered<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^\d+\)(?: |$)(.*)").group(line.trimmed())
}

fn mocha(at: At) -> Option<FailedTest> {
    let last = (at.indent() >= 5).then(|| at.previous_filled())?.filter(|line| line.text().ends_with(':'))?;
    // RSpec numbers its failures in the same way.
    pattern!(r"Error|Exception").find(at.trimmed()).filter(|_| !at.text().contains("Failure/Error:"))?;
    let titles =
        std::iter::once(last).chain(last.above()).take(TITLE_LINES).take_while(|line| line.indent() <= last.indent());
    let header = titles.into_iter().find(|&line| numbered(line).is_some())?;
    let names: Vec<&str> = header
        .through(last)
        .map(|line| numbered(line).unwrap_or(line.trimmed()))
        .filter(|name| !name.is_empty())
        .collect();
    let name = names.join(" > ");
    // A message may be unindented, so the block ends with its frames.
    let mut block: Vec<At> =
        last.until(|line| line.indent() <= header.indent() && numbered(line).is_some()).take(BLOCK_LINES).collect();
    let is_frame = |line: &At| stack::javascript::frame(line.trimmed()).is_some();
    let top = block.iter().position(is_frame).unwrap_or(0);
    let end = block[top..].iter().position(|line| line.number > at.number && line.is_blank());
    block.truncate(end.map_or(block.len(), |end| top + end));
    Some(FailedTest::new(header, &name[..name.len() - 1]).caused_by(javascript::failure(&block)))
}

fn jasmine(at: At) -> Option<FailedTest> {
    let header = at.previous()?;
    let name = numbered(header)?;
    let block: Vec<At> =
        header.indented_block().skip(1).filter(|line| !matches!(line.trimmed(), "Stack:" | "at <Jasmine>")).collect();
    Some(FailedTest::new(header, name).caused_by(expectation(&block)?))
}

/// Jasmine words a failed check as a sentence, with no class.
pub(super) fn expectation(block: &[At]) -> Option<Found> {
    let message = block.first()?.trimmed().trim_start_matches("Error: ");
    if !message.starts_with("Expected ") {
        return javascript::failure(block);
    }
    let frames = stack::javascript::read(block, stack::javascript::frame);
    let mut found = javascript::error(block, "AssertionError", message, frames).strength(Strength::Fatal);
    (found.cause.kind, found.cause.class) = (Kind::Test, None);
    Some(found)
}
