//! Python's unittest, and nose and Django's runner, which print alike.
//!
//! ```text
//! ======================================================================
//! FAIL: test_total (test_cart.CartTest.test_total)
//! ----------------------------------------------------------------------
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAIL", "ERROR", "Ran "], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let is_rule = |line: At| line.trimmed().starts_with("==========");
    let is_total = |line: At| pattern!(r"^Ran \d+ tests? in ").is_match(line.trimmed());
    if let Some(title) = pattern!(r"^(?:FAIL|ERROR): (.+)").group(text).filter(|_| at.previous().is_some_and(is_rule)) {
        let [method, class] = pattern!(r"^(\w+) \(([\w.]+)\)").groups(title).unwrap_or([title, ""]);
        let name = if class.is_empty() { method.to_owned() } else { dotted(method, class) };
        let command = (!class.is_empty()).then(|| format!("python -m unittest {name}"));
        out.failed_test(
            FailedTest::new(at, name).output(at.until(|line| is_rule(line) || is_total(line))).command(command),
        );
    } else if let Some([method, class]) = pattern!(r"^(\w+) \(([\w.]+)\) \.\.\. (?:FAIL|ERROR)$").groups(text) {
        out.failed_test(FailedTest::new(at, dotted(method, class)));
    } else if is_total(at) && at.next_filled().is_some_and(|line| line.trimmed().starts_with("OK")) {
        out.summary(at, Outcome::Passed);
    }
}

/// Since 3.11 the method is repeated after its class.
fn dotted(method: &str, class: &str) -> String {
    format!("{}.{method}", class.strip_suffix(method).and_then(|class| class.strip_suffix('.')).unwrap_or(class))
}
