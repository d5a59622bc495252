//! Ginkgo, versions 2 and 1. The Go test that runs the suite only passes its failures on.
//!
//! ```text
//! • [FAILED] [0.031 seconds]
//! Cart [It] adds prices
//! /src/cart_test.go:20
//!
//!   [FAILED] Expected
//!       <int>: 351
//!   to equal
//!       <int>: 350
//!   In [It] at: /src/cart_test.go:21 @ 05/27/25 01:40:39.118
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["•", "Summarizing ", "FAIL! "], read };

const MESSAGE_LINES: usize = 8;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if pattern!(r"^•!? (?:\[(?:FAILED|PANICKED|TIMEDOUT)\]|(?:Failure|Panic)\b.*) \[[\d.]+ seconds\]").is_match(text)
    {
        spec(at).into_iter().for_each(|test| out.failed_test(test));
    } else if pattern!(r"^Summarizing \d+ Failures?:$").is_match(text) {
        let list = at.until(|line| line.text().starts_with("Ran "));
        for line in list.clone() {
            if let Some(title) = pattern!(r"^\[(?i:fail|panic(?:ked)?!?|timedout)\] (.+)").group(line.trimmed()) {
                out.failed_test(FailedTest { is_doubtful: true, ..FailedTest::new(line, name([title])) });
            }
        }
        out.skip(at, list.last().unwrap_or(at));
    } else if text.starts_with("FAIL! -- ") {
        out.summary(at, Outcome::Failed);
        out.skip(at, at.below().take(30).find(|line| line.text().starts_with("--- FAIL")).unwrap_or(at));
    }
}

fn name<'t>(titles: impl IntoIterator<Item = &'t str>) -> String {
    pattern!(r" ?\[It\]").replace(&titles.into_iter().collect::<Vec<_>>().join(" "), "").trim().to_owned()
}

fn spec(header: At) -> Option<FailedTest> {
    let block = header.until(|line| line.trimmed().starts_with("------------"));
    let place = pattern!(r"^(?:In \[.*\] at: )?(\S+\.go:\d+)(?: @ .*)?$");
    let titles = block.clone().take_while(|line| !line.is_blank());
    let body = block.clone().skip(titles.clone().count()).filter(|line| !line.is_blank());
    // Version 2 first lists the failure in a timeline, with no message.
    let marked = pattern!(r"^\[(?:FAILED|PANICKED|TIMEDOUT)\] (.*)");
    let stated = body.clone().find(|line| marked.group(line.trimmed()).is_some_and(|said| !said.starts_with("in [")));
    let stated = stated.or_else(|| body.clone().next())?;
    let rest = body.skip_while(|line| line.number < stated.number);
    let said = rest.clone().take_while(|line| !place.is_match(line.trimmed())).take(MESSAGE_LINES);
    let message =
        said.clone().map(|line| marked.group(line.trimmed()).unwrap_or(line.trimmed())).collect::<Vec<_>>().join(" ");
    let [actual, expected] =
        pattern!(r"Expected <\S+>: (.+) to (?:equal|be) <\S+>: (.+)").groups(&message).unwrap_or_default();
    let place_of_check = rest.clone().find_map(|line| parse_location(place.group(line.trimmed())?));
    let found = Found::new(stated, "ginkgo", Kind::Test, &message).values(expected, actual).location(place_of_check);
    let name = name(titles.map(At::trimmed).filter(|title| !place.is_match(title)));
    Some(FailedTest::new(header, name).caused_by(found.details(said).reaching(block.last())))
}
