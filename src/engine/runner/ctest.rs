//! CTest. A test's output follows its result with `--output-on-failure`, and precedes it, numbered, with `-V`.
//!
//! ```text
//! 2/9 Test #2: cart.total .......................***Failed    0.01 sec
//! ```

use super::prose::name_pattern;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::quoted;
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["Test #", "Test  #", "Test   #", "Test    #", "Test     #", "following tests FAILED"],
    read,
};

static RESULT: Pattern = Pattern::new(
    r"^(?:\d+/\d+ )?Test +#(\d+): (.+?) \.* *\**(Passed|Failed|Timeout|Exception|Not Run|Skipped|(?:Subprocess|Child) \w+)(.*)",
);

fn read(at: At, out: &mut Events) {
    if at.trimmed() == "The following tests FAILED:" {
        let entries =
            at.below().map_while(|line| Some((line, pattern!(r"^\d+ - (.+) \([\w ]+\)").group(line.trimmed())?)));
        return entries.for_each(|(line, name)| out.failed_test(FailedTest::new(line, name)));
    }
    let Some([number, name, result, rest]) = RESULT.groups(at.trimmed()) else { return };
    if result == "Passed" {
        return out.passed_test(at, name);
    } else if result == "Skipped" || rest.contains("Disabled") {
        return;
    }
    let test = FailedTest::new(at, name)
        .command(Some(format!("ctest --output-on-failure -R {}", quoted(&format!("^{}$", name_pattern(name))))));
    // A pasted report can lose its line breaks.
    if let Some(output) = pattern!(r" sec +(\S.*)").group(rest) {
        let wrong = pattern!(r"(\S+(?: -> \S+)? != \S+|(?i:error|assert).*)").group(output).unwrap_or(output);
        return out.failed_test(test.caused_by(Found::new(at, "", Kind::Test, wrong).strength(Strength::Message)));
    }
    let next = pattern!(r"^(?:Start +\d+: |(?:\d+/\d+ )?Test +#\d+: |\d+% tests passed|test \d+$)");
    // The pattern that was not found may itself hold a line break.
    let start = if rest.ends_with(" sec") {
        at
    } else {
        at.below().take(3).find(|line| line.text().ends_with(" sec")).unwrap_or(at)
    };
    let label = format!("{number}: ");
    let numbered = at
        .all_above()
        .take_while(|line| !line.text().starts_with("test "))
        .filter(|line| line.prefix().ends_with(&label));
    let test = match at.all_above().take(2).any(|line| line.prefix().ends_with(&label)) {
        true => test.output(numbered),
        false => test.output(start.until(|line| next.is_match(line.trimmed())).filter(|line| !line.is_blank())),
    };
    let stopped = |kind, message| Found::new(at, "ctest", kind, message).strength(Strength::Effect);
    out.failed_test(match pattern!(r"Exception: (SegFault|Illegal|Numerical)").group(at.text()) {
        Some(signal) => test.caused_by(stopped(Kind::Crash, "").class(signal)),
        None if result == "Timeout" => test.caused_by(stopped(Kind::Timeout, "timed out")),
        None => test,
    });
}
