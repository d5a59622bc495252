//! The Test Anything Protocol, with the YAML that node:test and tape put under a result.
//!
//! ```text
//! not ok 2 - adds prices
//!   ---
//!   error: "Cannot read properties of undefined (reading 'cents')"
//!   name: 'TypeError'
//!   stack: |-
//!     priceOf (/src/cart.js:5:56)
//!   ...
//! ```

use super::node_test::{is_passed_on, within_suites};
use crate::engine::cause::javascript;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{FailedTest, Found, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::stack;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["not ok"], read };

const OUTPUT_LINES: usize = 400;

fn read(at: At, out: &mut Events) {
    let Some([number, name, directive]) =
        pattern!(r"^not ok (\d+)(?: -)?(?: (.*?))??(?: # (.*))?$").groups(at.trimmed())
    else {
        return;
    };
    let is_comment =
        |line: At| line.trimmed().starts_with('#') && !pattern!(r"^# (?:Subtest|tests +\d)").is_match(line.trimmed());
    let is_yaml = at.next().is_some_and(|line| line.trimmed() == "---");
    let goes_on = |line: At| line.is_blank() || line.indent() > at.indent() || (!is_yaml && is_comment(line));
    let output: Vec<At> = at.until(|line| !goes_on(line) || is_result(line)).take(OUTPUT_LINES).collect();
    let has_failed_subtest =
        at.previous().is_some_and(|plan| plan.indent() > at.indent() && plan.trimmed().starts_with("1.."))
            && at
                .above()
                .take_while(|line| line.is_blank() || line.indent() > at.indent())
                .any(|line| line.trimmed().starts_with("not ok"));
    let is_passed_up = field(&output, "error").is_some_and(|(_, error)| is_passed_on(&error));
    if has_failed_subtest || is_passed_up || pattern!(r"(?i)^(?:todo|skip)").is_match(directive) {
        return out.skip(at, output.last().copied().unwrap_or(at));
    }
    let test = FailedTest::new(
        at,
        if name.is_empty() { format!("test {number}") } else { within_suites(at, "# Subtest: ", name) },
    );
    out.failed_test(match if is_yaml { thrown(&output).or_else(|| compared(at, &output)) } else { bats(&output) } {
        Some(found) => test.caused_by(found.reaching(output.last().copied())),
        // Test::More's own report has a parser.
        None if output.iter().any(|line| line.text().contains("  Failed test")) => test,
        None => test.output(output.into_iter().filter(|line| !line.is_blank())),
    });
}

fn is_result(line: At) -> bool {
    pattern!(r"^(?:(?:not )?ok \d|# Subtest)").is_match(line.trimmed())
}

/// The lines of a field's value, and that value without its quotes.
fn field<'w>(yaml: &[At<'w>], key: &str) -> Option<(Vec<At<'w>>, String)> {
    let (at, value) = yaml
        .iter()
        .skip(1)
        .filter(|line| line.indent() == yaml[1].indent())
        .find_map(|&line| Some((line, line.trimmed().strip_prefix(key)?.strip_prefix(':')?.trim())))?;
    if value.is_empty() || value.starts_with(['|', '>']) {
        let lines: Vec<At> = at.indented_block().collect();
        let first = lines.first()?.trimmed().to_owned();
        return Some((lines, first));
    }
    let unquoted = ['\'', '"', '`'].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some((vec![at], unquoted.unwrap_or(value).to_owned()))
}

fn thrown(yaml: &[At]) -> Option<Found> {
    let (lines, message) = field(yaml, "error")?;
    let class = field(yaml, "name").map_or("Error".to_owned(), |(_, class)| class);
    let frames = stack::javascript::read(&field(yaml, "stack").unwrap_or_default().0, stack::javascript::call);
    Some(javascript::error(&lines, &class, &message, frames).strength(Strength::Fatal))
}

fn compared(at: At, yaml: &[At]) -> Option<Found> {
    let ((expected_lines, expected), (actual_lines, actual)) = field(yaml, "expected").zip(field(yaml, "actual"))?;
    let place = field(yaml, "at").and_then(|(_, call)| stack::javascript::call(&call)?.location);
    let found = Found::new(at, "javascript", Kind::Test, &format!("expected {expected}, actual {actual}"));
    Some(found.values(&expected, &actual).location(place).details(expected_lines).details(actual_lines))
}

/// Bats gives the place, then the command that failed.
fn bats(comments: &[At]) -> Option<Found> {
    let place = comments.iter().find_map(|line| pattern!(r"in test file (\S+), line (\d+)\)$").groups(line.text()));
    let failed = pattern!(r"^# +(`(.*)' failed.*)");
    let (at, [message, command]) = comments.iter().find_map(|&line| Some((line, failed.groups(line.trimmed())?)))?;
    let found = Found::new(at, "bats", Kind::Test, message).expression(command).details(comments.iter().copied());
    Some(found.location(place.and_then(|[file, line]| location(file, line, ""))))
}
