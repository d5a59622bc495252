//! xcodebuild's verdicts and its own errors, and compilers' errors as xcpretty and xcbeautify show them.
//!
//! ```text
//! /src/Shop.xcodeproj: error: No profiles for 'com.example.shop' were found (in target 'Shop' from project 'Shop')
//! ** BUILD FAILED **
//! ```

use super::xctest::test_name;
use crate::engine::cause::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &["FAILED **", "SUCCEEDED **", "error: ", "build commands failed", "Failing tests", "❌"],
    read,
};

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let own_error = pattern!(r"^xcodebuild: error: (.*)|^(?:.*\.xcodeproj: )?error: (.*) \(in target '.*\)$");
    let listed = at.until(|line| line.indent() <= at.indent());
    if let Some([action, result]) = pattern!(r"^\*\* ([A-Z ]+) (FAILED|SUCCEEDED) \*\*").groups(text) {
        match result {
            "FAILED" => {
                out.last_words(at, "xcodebuild", if action.starts_with("TEST") { Kind::Test } else { Kind::Build })
            }
            _ => out.summary(at, Outcome::Passed),
        }
    } else if let Some(message) = own_error.group(text) {
        let detail = listed.clone().next().filter(|_| message.ends_with(':')).map_or("", At::trimmed);
        let kind = if message.contains("destination specifier") { Kind::Infrastructure } else { Kind::Build };
        out.cause(
            at,
            Found::new(at, "xcodebuild", kind, &format!("{message} {detail}")).details(at.indented_block().take(8)),
        );
    } else if let Some([file, line, column, message]) =
        pattern!(r"❌ +(/.+?\.(?:swift|mm?|h|c|cpp)):(\d+):(\d+): (.+)").groups(text)
    {
        let found = Found::new(at, "compiler", Kind::Build, message).location(location(file, line, column));
        diagnostic::report(at, found, out);
    } else if text == "The following build commands failed:" {
        out.skip(at, listed.last().unwrap_or(at));
    } else if text == "Failing tests:" {
        for line in listed.filter(|line| pattern!(r"^(?:\w+\.\w+\(\)|-\[.+\])$").is_match(line.trimmed())) {
            out.failed_test(FailedTest::new(line, test_name(line.trimmed())));
        }
    }
}
