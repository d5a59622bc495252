//! PHPUnit's list of defects, and its TestDox report. Its frames are places alone, with no function.
//!
//! ```text
//! There was 1 failure:
//!
//! 1) Shop\CartTest::testTotal
//! Failed asserting that 351 is identical to 350.
//!
//! /src/tests/CartTest.php:14
//! ```

use super::prose::sentence;
use crate::engine::cause::php::thrown;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::quoted;
use crate::engine::finding::{FailedTest, Found, Stack, location};
use crate::engine::language::{Origin, PHP};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind, Outcome};

pub(super) const DETECTOR: Detector = Detector { triggers: &["There w", "✘", "assertion", "ERRORS!"], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some(what) =
        pattern!(r"^There (?:was|were) \d+ (failure|error|skipped test|incomplete test)s?:$").group(text)
    {
        defects(at, matches!(what, "failure" | "error"), out);
    } else if let Some(name) = text.strip_prefix("✘ ").filter(|_| at.next().is_some_and(is_boxed)) {
        let class =
            at.above().find(|line| line.indent() == 0).and_then(|line| pattern!(r"\(([\w\\]+)\)$").group(line.text()));
        let name = class.map_or(name.to_owned(), |class| format!("{class} > {name}"));
        let body: Vec<At> = at.until(|line| !is_boxed(line)).collect();
        out.failed_test(FailedTest::new(at, test_name(&name)).caused_by(cause(&body)));
    } else if text == "ERRORS!" {
        out.summary(at, Outcome::Failed);
    } else if pattern!(r"^OK \(\d+ tests?, \d+ assertion").is_match(text) {
        out.summary(at, Outcome::Passed);
    }
}

fn is_boxed(line: At) -> bool {
    line.trimmed().starts_with(['│', '┐', '├', '╵', '┴'])
}

fn content<'w>(line: At<'w>) -> &'w str {
    line.trimmed().trim_start_matches(['│', '┐', '├', '╵', '┴']).trim_start()
}

/// JUnit 4 heads its list in the same words, but names tests otherwise.
fn title<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^\d+\) ([\w\\]+::.+|[\w\\]+|\S+\.phpt)$").group(line.text())
}

fn defects(heading: At, are_failures: bool, out: &mut Events) {
    if heading.next_filled().and_then(title).is_none() {
        return;
    }
    let ends = pattern!(r"^(?:--$|FAILURES!|ERRORS!|OK[ ,]|There (?:was|were) \d+ |Tests: \d)");
    let lines: Vec<At> = heading.until(|line| ends.is_match(line.text())).collect();
    if !are_failures {
        return out.skip(heading, lines.last().copied().unwrap_or(heading));
    }
    for defect in lines.chunk_by(|_, &next| title(next).is_none()) {
        if let Some(name) = title(defect[0]) {
            let filter = name.split(" with data set").next().unwrap_or(name).replace('\\', r"\\");
            let command = format!("phpunit --filter {}", quoted(&filter));
            out.failed_test(
                FailedTest::new(defect[0], test_name(name)).caused_by(cause(&defect[1..])).command(Some(command)),
            );
        }
    }
}

/// Puts a data set in brackets, as other runners do, and leaves out its values.
pub(super) fn test_name(name: &str) -> String {
    pattern!(r#" with data set (?:(#\d+)|"(.*?)")(?: \(.*)?$"#).replace(name, "[$1$2]").into_owned()
}

fn frame(text: &str) -> Option<Frame> {
    let [file, line] = pattern!(r"^((?:[A-Za-z]:|phar:|phpvfscomposer:)?[^\s:]+):(\d+)$").groups(text)?;
    Some(Stack::frame("", location(file, line, "")))
}

/// The cause in the lines under a test's name. Of a chain, the last is the origin.
pub(super) fn cause(body: &[At]) -> Option<Found> {
    let start = body.iter().rposition(|&line| content(line) == "Caused by").map_or(0, |index| index + 1);
    let mut filled = body[start..].iter().copied().filter(|&line| !content(line).is_empty());
    let message = filled.clone().take_while(|&line| frame(content(line)).is_none());
    let mut stack = Stack::default();
    filled
        .clone()
        .skip(message.clone().count())
        .map_while(|line| Some((line, frame(content(line))?)))
        .for_each(|(line, frame)| stack.push(line, frame));
    let first = message.clone().next()?;
    let class = pattern!(r"^([\w\\]*(?:\\\w+|Exception|Error)):(?: (.*))?$").groups(content(first));
    let found = if let Some([class, said]) = class {
        let wrapper = body[..start].iter().copied().find(|&line| !content(line).is_empty());
        thrown(first, class, said, stack).details(wrapper)
    } else {
        // A check's own message comes before PHPUnit's.
        let said = message.clone().map(content).take_while(|text| *text != "--- Expected");
        let place = stack.frames.iter().find(|(_, frame)| PHP.origin(frame) != Origin::Runtime);
        let diff = |sign: char| {
            message.clone().map(content).skip_while(|text| *text != "@@ @@").find_map(|text| text.strip_prefix(sign))
        };
        let inline = pattern!(r"^Failed asserting that (.+) (?:is identical to|matches expected) (.+)\.$");
        let [actual, expected] = said
            .clone()
            .find_map(|text| inline.groups(text))
            .unwrap_or(['+', '-'].map(|sign| diff(sign).unwrap_or("")));
        let found = Found::new(first, "phpunit", Kind::Test, &sentence(said)).values(expected, actual);
        found.location(place.and_then(|(_, frame)| frame.location.clone())).details(place.map(|(line, _)| *line))
    };
    Some(found.details(message.skip(1)).reaching(filled.next_back()))
}
