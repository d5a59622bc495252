//! Erlang's EUnit, which prints a test's stack and then its error.
//!
//! ```text
//! cart: total_test...*failed*
//! in function cart:total_test/0 (cart.erl, line 15)
//! **error:{assertEqual,[{expression,"total ( )"},{expected,350},{value,351}]}
//! ```

use crate::engine::cause::erlang;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["failed*", "timed out*"], read };

const BLOCK_LINES: usize = 200;

fn read(at: At, out: &mut Events) {
    let result = pattern!(r"^(\w+):(?:\d+:)? (\w+).*\.\.\.\*(failed|timed out)\*$");
    let Some([module, function, result]) = result.groups(at.trimmed()) else { return };
    let block = at.until(At::is_blank).take(BLOCK_LINES);
    let error = block.clone().find(|line| line.trimmed().starts_with("**")).filter(|_| result == "failed");
    let found = error.map_or_else(|| Found::new(at, "eunit", Kind::Timeout, result), |error| cause(at, error));
    out.failed_test(FailedTest::new(at, format!("{module}:{function}")).caused_by(found.reaching(block.last())));
}

fn cause(header: At, error: At) -> Found {
    let more = error.until(|line| line.is_blank() || line.trimmed().starts_with("output:")).take(BLOCK_LINES);
    let term: String = std::iter::once(error).chain(more.clone()).map(At::trimmed).collect();
    let term = term.split_once(':').map_or("", |(_, term)| term);
    let stack = erlang::stack(header.below());
    let Some([check, expression]) = pattern!(r#"^\{(assert\w*),.*?\{expression,"(.*?)"\}"#).groups(term) else {
        return erlang::failed_with(error, term, stack).details(more);
    };
    let [expected, actual] = pattern!(r"\{(?:expected|pattern),(.*)\},\{(?:value|unexpected_\w+),(.*)\}\]\}$")
        .groups(term)
        .unwrap_or_default();
    let message = if expected.is_empty() {
        format!("{check} failed: {expression}")
    } else {
        format!("{expression} is {actual}, not {expected}")
    };
    let place = stack.frames.first().and_then(|(_, frame)| frame.location.clone());
    Found::new(error, "eunit", Kind::Test, &message)
        .expression(expression)
        .values(expected, actual)
        .location(place)
        .details(more)
}
