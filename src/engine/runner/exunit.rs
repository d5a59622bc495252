//! Elixir's ExUnit.
//!
//! ```text
//!   1) test adds prices (Shop.CartTest)
//!      test/cart_test.exs:9
//!      Assertion with == failed
//!      code:  assert Cart.total([250, 100]) == 350
//! ```

use super::prose::compared;
use crate::engine::cause::elixir;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["exs:"], read };

fn read(at: At, out: &mut Events) {
    let Some(place) = pattern!(r"^(\S+\.exs:\d+)$").group(at.trimmed()) else { return };
    let title = pattern!(r"^\d+\) (?:test |property )?(.+) \(([A-Z][\w.]*)\)$");
    let Some((header, [name, module])) = at.previous().and_then(|line| Some((line, title.groups(line.trimmed())?)))
    else {
        return;
    };
    let body = header.indented_block().skip(1).filter(|line| !line.is_blank());
    let Some(first) = body.clone().next() else { return };
    let found = elixir::raised(first).unwrap_or_else(|| {
        let said = body.clone().map(At::trimmed);
        let code = said.clone().find_map(|text| text.strip_prefix("code:")).unwrap_or_default().trim();
        let mut found = compared(Found::new(first, "exunit", Kind::Test, first.trimmed()), said).expression(code);
        let cause = &mut found.cause;
        let values =
            cause.actual.iter().zip(&cause.expected).map(|(left, right)| format!(" (left: {left}, right: {right})"));
        if !code.is_empty() {
            cause.message = format!("{}: {code}{}", cause.message, values.collect::<String>());
        }
        let checked = body.clone().find_map(|line| pattern!(r"^(\S+:\d+): \(test\)$").group(line.trimmed()));
        found.location(parse_location(checked.unwrap_or(place))).details(body.clone().skip(1))
    });
    let test = FailedTest::new(header, format!("{module} > {name}")).command(Some(format!("mix test {}", word(place))));
    out.failed_test(test.caused_by(found.showing([at], Role::Runner).reaching(body.last())));
}
