//! RSpec. Pending examples are printed as failures are, under the reason why they are expected to fail.
//!
//! ```text
//!   1) Cart#total adds prices
//!      Failure/Error: expect(cart.total).to eq(350)
//!
//!        expected: 350
//!             got: 351
//!      # ./spec/cart_spec.rb:8:in `block (3 levels) in <top (required)>'
//! ```

use super::prose::{compared, sentence};
use crate::engine::cause::ruby::raised;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::language::{Origin, RUBY};
use crate::engine::pattern::pattern;
use crate::engine::stack::ruby;
use crate::engine::text::At;
use crate::report::{Kind, Outcome, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Failure/Error", "rspec ", "outside of examples"], read };

const BLOCK_LINES: usize = 400;

fn read(at: At, out: &mut Events) {
    if let Some((command, name)) = rerun(at) {
        out.failed_test(FailedTest::new(at, name).command(Some(command)));
    } else if at.text().ends_with("occurred outside of examples") {
        out.summary(at, Outcome::Failed);
    } else if pattern!(r"^(?:\d+\.\d+\) )?Failure/Error:").is_match(at.trimmed()) {
        let found = failure(at);
        // The several failures of one example are listed under a count.
        let titles = at.above().take(if at.trimmed().starts_with('F') { 1 } else { BLOCK_LINES });
        let header = titles.into_iter().find_map(|line| Some((line, title(line)?)));
        if let Some((header, name)) = header {
            let command = at.below().filter_map(rerun).find(|(_, listed)| *listed == name).map(|(command, _)| command);
            out.failed_test(FailedTest::new(header, name).caused_by(found).command(command));
        } else if at.previous().is_some_and(|line| line.trimmed().starts_with("# ")) {
            out.skip(at, block(at).last().unwrap_or(at));
        } else {
            out.cause(at, found.showing(at.previous(), Role::Runner));
        }
    }
}

fn title<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^\d+\) (.+)").group(line.trimmed())
}

/// The command and the example's name, from the list at the end.
fn rerun<'w>(line: At<'w>) -> Option<(&'w str, &'w str)> {
    line.text().split_once(" # ").filter(|(command, _)| pattern!(r"^(?:bin/)?rspec \S+$").is_match(command))
}

fn block(at: At) -> impl Iterator<Item = At> + Clone {
    let next =
        pattern!(r"^(?:\d+(?:\.\d+)?\) |Finished in |Top \d+ slowest|Failures:|An error occurred |No examples found)");
    at.until(move |line| line.indent() <= at.indent() && next.is_match(line.trimmed())).take(BLOCK_LINES)
}

/// The failure that starts at a `Failure/Error:` line.
pub(super) fn failure(at: At) -> Found {
    let is_comment = |line: &At| line.trimmed().starts_with("# ");
    let inline = at.trimmed().split_once("Failure/Error:").map_or("", |(_, source)| source.trim());
    let source = block(at).take_while(|line| inline.is_empty() && !line.is_blank());
    let expression = if inline.is_empty() { sentence(source.clone().map(At::trimmed)) } else { inline.to_owned() };
    let rest = block(at).skip(source.clone().count()).filter(|line| !line.is_blank());
    let message = rest.clone().take_while(|line| !is_comment(line));
    let comments = rest.skip_while(|line| !is_comment(line)).take_while(is_comment);
    let first = message.clone().next().unwrap_or(at);

    let found = if let Some(class) = class(first) {
        let cause = comments.clone().find(|line| line.text().ends_with("--- Caused by: ---")).and_then(At::next);
        let (named, class) = cause.and_then(|line| Some((line, self::class(line)?))).unwrap_or((first, class));
        let stated = named.next().unwrap_or(named);
        let top = cause.into_iter().flat_map(|cause| ruby::frames(cause.below().skip(1).take(1)));
        let stack = ruby::without_builtins(top.chain(ruby::frames(comments.clone())));
        raised(stated, class, stated.trimmed().trim_start_matches("# "), stack)
            .strength(Strength::Fatal)
            .details([named])
    } else {
        let said = message
            .clone()
            .map(At::trimmed)
            .take_while(|text| !text.starts_with("(compared using") && *text != "Diff:");
        let place =
            ruby::frames(comments.clone()).map(|(_, frame)| frame).find(|frame| RUBY.origin(frame) != Origin::Runtime);
        let found = Found::new(first, "rspec", Kind::Test, &sentence(said.clone())).expression(&expression);
        compared(found, said).location(place.and_then(|frame| frame.location)).details(comments.clone().take(1))
    };
    found.details([at]).details(source).details(message).reaching(comments.last())
}

fn class<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^(?:# )?([A-Z]\w*(?:::[A-Z]\w*)*):$").group(line.trimmed())
}
