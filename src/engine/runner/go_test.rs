//! `go test`, testify's checks and gotestsum. A test's messages follow its result, or with `-v` come before it.
//!
//! ```text
//! === RUN   TestTotal
//!     cart_test.go:13: Total() = 351, want 350
//! --- FAIL: TestTotal (0.00s)
//! ```

use crate::engine::cause::go::failed_test;
use crate::engine::detect::{Detector, Events};
use crate::engine::event::Event;
use crate::engine::finding::command::quoted;
use crate::engine::finding::{FailedTest, Found, location, parse_location};
use crate::engine::pattern::{Pattern, pattern};
use crate::engine::text::At;
use crate::limits::LINES_AHEAD;
use crate::report::{Kind, Outcome, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["FAIL", "PASS", "error", "test.go:"], read };

const MESSAGE_LINES: usize = 30;

static COMPARES: Pattern = Pattern::new(r"(?i)\b(?:want(?:ed)?|got|expected|unexpected|mismatch|should|must)\b");

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(passed) = text.strip_prefix("--- PASS: ") {
        out.passed_test(at, passed.split(' ').next().unwrap_or(passed));
    } else if text == "PASS" {
        out.summary(at, Outcome::Passed);
        let package = at.below().take(2).find_map(|line| pattern!(r"^ok\s+(\S+)").group(line.text()));
        package.into_iter().for_each(|name| out.push(Event::PackageEnded { name: name.to_owned() }));
    } else if let Some(name) = failed_test(at).or_else(|| pattern!(r"^=== FAIL: \S+ (\S+) \(").group(text)) {
        failed(at, name, out);
    } else if let Some(package) = pattern!(r"^FAIL\s+(\S+)\s+(?:[\d.]+s|\[\w+ failed\])$").group(text) {
        out.push(Event::PackageEnded { name: package.to_owned() });
        out.last_words(at, "go test", Kind::Unknown);
    } else if text.starts_with("Error Trace:") {
        // A paste may leave the test's result out.
        let is_result = |line: At| line.text().contains(" FAIL: ");
        if at.nearby(at.number + LINES_AHEAD as u64).is_none()
            && !at.above().take(MESSAGE_LINES).chain(at.below()).any(is_result)
            && let Some(found) = testify(at)
        {
            out.cause(at, found.test(running(at).unwrap_or_default()));
        }
    } else if let Some([.., said]) = message(at) {
        // Its test's result may be further below than that can look back.
        if COMPARES.is_match(said)
            && let Some(name) = running(at)
            && let Some(found) = check(&[at])
        {
            out.push(Event::TestComplained(Box::new(found.test(name))));
        }
        // What a test logs can read like a compiler's error. It counts only once its test has failed.
        if pattern!(r"(?i)^(?:fatal )?error").is_match(said) {
            out.skip(at, at);
        }
    }
}

/// The test whose turn it is to print.
fn running<'w>(line: At<'w>) -> Option<&'w str> {
    let marker = line.above().find(|&line| is_marker(line))?;
    pattern!(r"^=== (?:RUN|CONT|NAME) +(\S+)").group(marker.text())
}

fn is_marker(line: At) -> bool {
    let text = line.trimmed();
    text.starts_with("--- FAIL")
        || text.starts_with("--- PASS")
        || text.starts_with("--- SKIP")
        || text.starts_with("=== ")
}

fn failed(at: At, name: &str, out: &mut Events) {
    let block = at.until(|line| !line.is_blank() && line.indent() <= at.indent());
    let mut output: Vec<At> =
        block.clone().take_while(|&line| !is_marker(line)).filter(|line| !line.is_blank()).collect();
    let is_child = |line: At| {
        failed_test(line).and_then(|child| child.strip_prefix(name)).is_some_and(|rest| rest.starts_with('/'))
    };
    let mut has_failed_child = block.clone().any(is_child);
    if output.is_empty() {
        let run = at.above().take_while(|&line| !speaks_for(line, "=== RUN", name));
        has_failed_child |= run.clone().any(is_child);
        output = streamed(at, name);
    }
    let ends_in_panic =
        at.below().find(|line| line.indent() == 0).is_some_and(|line| line.text().starts_with("panic: "));
    let is_race = output.iter().any(|line| line.text().ends_with("race detected during execution of test"));
    // gotestsum lists a parent after its subtests, and what a parent logs is no failure of its own.
    has_failed_child |= at.text().starts_with("=== FAIL")
        && at.above().take(MESSAGE_LINES * 4).any(|line| line.text().contains(&format!(" {name}/")));
    if has_failed_child {
        return out.skip(at, at);
    }
    let has_panicked = ends_in_panic && !block.clone().any(is_marker);
    let command = format!("go test -run {}", quoted(&format!("^{}$", regex::escape(name).replace('/', "$/^"))));
    if let Some(mut found) = check(&output).filter(|_| !is_race && !has_panicked) {
        // Parallel tests interleave, so the cause names its test instead of lying within it.
        found.mix(name);
        out.cause(at, found.test(name).command(&command).showing([at], Role::Runner));
    }
    out.failed_test(FailedTest::new(at, name).command(Some(command)));
}

fn speaks_for(line: At, marker: &str, name: &str) -> bool {
    line.text().starts_with(marker) && line.text().strip_suffix(name).is_some_and(|start| start.ends_with(' '))
}

/// What a test printed as it ran. Parallel tests take turns, each under a marker with its name.
fn streamed<'w>(result: At<'w>, name: &str) -> Vec<At<'w>> {
    let (mut output, mut turn) = (Vec::new(), Vec::new());
    for line in result.above() {
        if !is_marker(line) {
            turn.push(line);
        } else if speaks_for(line, "=== ", name) {
            output.append(&mut turn);
            if line.text().starts_with("=== RUN") {
                break;
            }
        } else {
            turn.clear();
        }
    }
    output.reverse();
    output
}

/// The file, the line and the message.
fn message<'w>(line: At<'w>) -> Option<[&'w str; 3]> {
    pattern!(r"^\s+(\S+\.go):(\d+):(?: (.*))?$").groups(line.text())
}

/// `t.Log` and `t.Error` print alike, so the words must tell. Failing that, `t.Fatal` comes last.
fn check(output: &[At]) -> Option<Found> {
    if let Some(trace) = output.iter().find(|line| line.trimmed().starts_with("Error Trace:")) {
        return testify(*trace);
    }
    let messages = output.iter().filter_map(|&line| Some((line, message(line)?)));
    let complains = pattern!(r"(?i)\b(?:fail|err|cannot|could not|unable|timed out)");
    let (at, [file, line, said]) = (messages.clone().find(|(_, [.., said])| COMPARES.is_match(said)))
        .or_else(|| messages.clone().rfind(|(_, [.., said])| complains.is_match(said)))
        .or_else(|| messages.clone().next_back())?;
    let more = at.until(|line| line.indent() <= at.indent()).take(MESSAGE_LINES);
    let next = more.clone().next().filter(|_| said.is_empty() || said.ends_with(':')).map_or("", At::trimmed);
    let [actual, expected] = pattern!(r"(?:=|got:?) (.+?)[,;]? want(?:ed)?:? (.+)").groups(said).unwrap_or_default();
    let found = Found::new(at, "go test", Kind::Test, &format!("{said} {next}")).values(expected, actual);
    Some(found.location(location(file, line, "")).details(more))
}

fn testify(trace: At) -> Option<Found> {
    let block = trace
        .until(|line| line.indent() < trace.indent() || message(line).is_some() || is_marker(line))
        .take(MESSAGE_LINES * 2);
    let error = block.clone().find(|line| line.trimmed().starts_with("Error:"))?;
    let field = |label: &str| block.clone().find_map(|line| line.trimmed().strip_prefix(label)).map_or("", str::trim);
    let (said, expected, actual) = (field("Error:"), field("expected:"), field("actual  :"));
    let detail = match error.next() {
        _ if !expected.is_empty() => format!("expected {expected}, actual {actual}"),
        Some(next) if said.ends_with(':') => next.trimmed().to_owned(),
        _ => String::new(),
    };
    let note =
        Some(field("Messages:")).filter(|note| !note.is_empty()).map(|note| format!("({note})")).unwrap_or_default();
    let found = Found::new(error, "testify", Kind::Test, &format!("{said} {detail} {note}")).values(expected, actual);
    Some(found.location(parse_location(trace.trimmed()["Error Trace:".len()..].trim())).details([trace]).details(block))
}
