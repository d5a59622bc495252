//! JavaScript's errors, as Node and the test frameworks print them, followed through `cause` to their origin.
//!
//! ```text
//! TypeError: Cannot read properties of undefined (reading 'cents')
//!     at priceOf (/src/cart.js:5:56) {
//!   [cause]: SyntaxError: Unexpected token '}'
//! ```

use super::exception::exception;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::general;
use crate::engine::language::{JAVASCRIPT, Origin};
use crate::engine::pattern::pattern;
use crate::engine::stack::javascript::{self, frame};
use crate::engine::text::At;
use crate::report::{Frame, Kind, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Error", "Exception", "heap out of memory"], read };

/// A message may run over several lines before the frames start.
const MESSAGE_LINES: usize = 20;
const PROPERTY_LINES: u64 = 300;
/// The longest subject of a check that is kept whole.
const EXPRESSION_CHARS: usize = 120;

fn read(at: At, out: &mut Events) {
    if at.trimmed().starts_with("FATAL ERROR: ") && at.text().ends_with("heap out of memory") {
        let native_stack =
            at.all_below().take_while(|line| line.is_blank() || pattern!(r"0x\w+ |^-----").is_match(line.text()));
        let found = Found::new(at, "node", Kind::Infrastructure, "JavaScript heap out of memory");
        out.cause(at, found.reaching(native_stack.last()));
        // Node aborts, which the shell then reports.
        let abort = at.all_below().take(MESSAGE_LINES * 3).find(|line| line.text().contains("Aborted"));
        abort.into_iter().for_each(|abort| out.skip(at, abort));
    } else if let Some(found) = logged(at) {
        out.cause(at, found);
    }
}

/// The class and the message.
pub(crate) fn statement(text: &str) -> Option<[&str; 2]> {
    let stated = pattern!(r"(?:^|[\s\]])((?:[A-Z]\w*)?(?:Error|Exception))(?: \[(\w+)\])?(?:$|:(?: (.*))?$)");
    let [class, tag, message] = stated.groups(text)?;
    // An error that crossed from a test's process has lost its class, but keeps its name.
    Some([if class == "Error" && tag.ends_with("Error") { tag } else { class }, message])
}

fn is_frame(line: At) -> bool {
    frame(line.trimmed()).is_some()
}

/// An error that the program or Node itself printed.
fn logged(at: At) -> Option<Found> {
    let [class, message] = statement(at.trimmed())?;
    let top = at
        .until(|line| line.indent() <= at.indent() && statement(line.trimmed()).is_some())
        .take(MESSAGE_LINES)
        .find(|&line| is_frame(line))?;
    // The error's own properties follow its frames, in braces.
    let mut in_braces = top.text().ends_with('{');
    let rest = top.below().take_while(|&line| {
        let goes_on = if in_braces {
            line.number <= top.number + PROPERTY_LINES && (line.indent() > at.indent() || line.is_blank())
        } else {
            is_frame(line) || line.trimmed().starts_with("... ")
        };
        in_braces |= line.text().ends_with('{');
        goes_on
    });
    let block: Vec<At> = at.through(top).chain(rest).collect();
    let found = chain(&block, [class, message])?;
    // `child_process` puts what the command printed under its message.
    if message.starts_with("Command failed")
        && let Some((first, last)) = at.next().zip(top.previous()).filter(|(first, _)| first.number < top.number)
        && let Some(mut said) = general::guess_in(first, last).filter(|said| said.strength >= Strength::Mention)
    {
        // The frames below are Node's, not the command's.
        (said.cause.frames, said.frame_lines) = Default::default();
        return Some(said.showing([at], Role::Runner).reaching(block.last().copied()));
    }
    let caret = at.previous_filled().filter(|line| pattern!(r"^\^+$").is_match(line.trimmed()));
    let place = caret.and_then(|caret| caret.above().nth(1));
    let is_uncaught = caret.is_some() || block.last()?.below().take(3).any(|line| line.text().starts_with("Node.js v"));
    let is_parser =
        frame(top.trimmed()).is_some_and(|top| top.location.is_some_and(|place| place.file.starts_with("node:")));
    let found = match place.filter(|_| class == "SyntaxError" && is_parser) {
        Some(place) => Found::new(at, "javascript", Kind::Build, message)
            .class(class)
            .location(parse_location(place.trimmed()))
            .reaching(block.last().copied()),
        None => found,
    };
    let source = place.into_iter().zip(caret).flat_map(|(place, caret)| place.through(caret));
    Some(found.details(source).strength(if is_uncaught { Strength::Fatal } else { Strength::Logged }))
}

/// The cause in a test framework's account of a failure. Jest leaves the class out where it is plain `Error`.
pub(crate) fn failure(block: &[At]) -> Option<Found> {
    let block = &block[block.iter().position(|line| !line.is_blank())?..];
    let text = block[0].trimmed();
    let stated = statement(text)
        .filter(|[class, _]| text.trim_start_matches("Uncaught ").trim_start_matches("Error [").starts_with(class));
    let mut found = chain(block, stated.unwrap_or(["Error", text]))?.strength(Strength::Fatal);
    found.is_warning = false;
    Some(found)
}

fn chain<'w>(block: &[At<'w>], stated: [&'w str; 2]) -> Option<Found> {
    let link = pattern!(r"^(?:\[cause\]:|Caused by:|Cause:)(?: |$)");
    let linked = block.iter().rposition(|line| link.is_match(line.trimmed())).filter(|&index| index > 0);
    let start = linked.and_then(|index| {
        (index..block.len().min(index + 3)).find(|&index| statement(block[index].trimmed()).is_some())
    });
    let [class, message] = start.and_then(|start| statement(block[start].trimmed())).unwrap_or(stated);
    let lines = &block[start.unwrap_or(0)..];
    let found = error(lines, class, message, javascript::read(lines, frame));
    Some(found.details(start.map(|_| block[0])).reaching(block.iter().copied().rfind(|line| !line.is_blank())))
}

/// The error stated on the first of `lines`.
pub(crate) fn error(lines: &[At], class: &str, message: &str, stack: Stack) -> Found {
    let at = lines[0];
    let is_listing = |line: &At| pattern!(r"^(?:> +)?\d* ?\|").is_match(line.trimmed());
    let frames: Vec<u64> = stack.frames.iter().map(|(line, _)| line.number).collect();
    let details = lines[1..].iter().copied().filter(|line| !frames.contains(&line.number));
    let more = lines[1..].iter().take_while(|line| !frames.contains(&line.number) && !is_listing(line));
    let more: Vec<&str> = more.map(|line| line.trimmed()).filter(|text| !text.is_empty()).collect();

    let is_timeout = pattern!(
        r#"^(?:thrown: ")?(?:Exceeded timeout of|Timeout of \d|Timeout - Async|(?i:test|hook) time(?:d out|out of))"#
    );
    let is_matcher = |text: &str| {
        pattern!(r"^(?:Timed out \d+ms waiting for )?expect[(.]|^assert(?:\.\w+)?\(received").is_match(text)
    };
    let missing = pattern!(r#"^(?:Cannot find (?:module|package) '([^']+)'|Failed to resolve import "([^"]+)")"#);
    let found = if is_timeout.is_match(message) {
        Found::new(at, "javascript", Kind::Timeout, message.trim_start_matches("thrown: \""))
    } else if let Some(module) = missing.group(message) {
        let kind = if module.starts_with(['.', '/']) { Kind::Exception } else { Kind::Dependency };
        Found::new(at, "javascript", kind, &format!("Cannot find module '{module}'"))
    } else if class.contains("Assert") || is_matcher(message) || more.first().is_some_and(|text| is_matcher(text)) {
        return check(lines, message, &more, stack).details(details);
    } else {
        let mut found = exception(at, "javascript", class, message, stack);
        found.worded_kind = is_a_compilers(&found.cause.frames).then_some(Kind::Build);
        return found.details(details.take_while(|line| frames.last().is_none_or(|last| line.number < *last)));
    };
    found.details(details.take(MESSAGE_LINES)).reaching(stack.end)
}

/// These tools throw to reject the source that they were given.
fn is_a_compilers(frames: &[Frame]) -> bool {
    let compiler = pattern!(
        r"node_modules.(?:@babel.parser|@swc|@vue.compiler\S*?|acorn|rollup|postcss|sass|less|terser|svelte)[/\\]"
    );
    frames.first().and_then(|top| top.location.as_ref()).is_some_and(|place| compiler.is_match(&place.file))
}

/// A failed `expect` or `assert`: a wrong value in a test, or else an assertion in the program.
fn check(lines: &[At], message: &str, more: &[&str], stack: Stack) -> Found {
    let field = |labels: &[&str]| {
        let labelled = more
            .iter()
            .enumerate()
            .find_map(|(index, text)| Some((index, labels.iter().find_map(|label| text.strip_prefix(label))?)));
        labelled.map_or(
            "",
            |(index, value)| if value.is_empty() { more.get(index + 1).unwrap_or(&"") } else { value.trim() },
        )
    };
    let (expected, actual) = (
        field(&["Expected:", "Expected string:", "Expected length:"]),
        field(&["Received:", "Received string:", "Received length:"]),
    );
    // In a diff, all frameworks but Mocha mark the expected side with a minus.
    let legend = pattern!(r"(?i)^[-+] (?:expected|received|actual)\b");
    let changed = |sign: char| {
        let lines = more.iter().skip_while(|text| !legend.is_match(text)).filter(|text| !legend.is_match(text));
        lines.into_iter().find_map(|text| text.strip_prefix(sign)).map_or("", |text| text.trim().trim_end_matches(','))
    };
    let says_values = message.starts_with("expected ") || more.first().is_some_and(|text| text.contains(" !== "));
    let is_mochas = more.contains(&"+ expected - actual") && !more.contains(&"+ actual - expected");
    let (expected, actual) = if expected.is_empty() && !says_values && !is_mochas {
        (changed('-'), changed('+'))
    } else {
        (expected, actual)
    };
    let message = message.split(" // ").next().unwrap_or(message);
    // A program's own message stays as it is, since only some frameworks add a diff to it.
    let is_frameworks = |text: &str| pattern!(r"expect[(.]|^assert[.(]|^Expected values to be").is_match(text);
    let adds_values = is_frameworks(message) || more.first().is_some_and(|text| is_frameworks(text));
    let said = match (field(&["Message:"]), more.first()) {
        ("", _) if adds_values && !expected.is_empty() && !actual.is_empty() => {
            format!("{}: expected {expected}, received {actual}", message.trim_end_matches(':'))
        }
        ("", Some(next)) if message.ends_with(':') && !next.contains(" actual") => format!("{message} {next}"),
        ("", _) => message.trim_end_matches(':').to_owned(),
        (own, _) => own.to_owned(),
    };
    let checker = stack
        .frames
        .iter()
        .map(|(_, frame)| frame)
        .find(|frame| !matches!(JAVASCRIPT.origin(frame), Origin::Runtime | Origin::Library))
        .cloned();
    let mut found = exception(lines[0], "javascript", "AssertionError", &said, stack);
    if message.contains("expect") && !message.starts_with("assert")
        || checker.as_ref().is_none_or(|frame| frame.function.is_empty())
    {
        found.cause.kind = Kind::Test;
    }
    if found.cause.kind == Kind::Test {
        found.cause.class = None;
        found = found.expression(checker.as_ref().and_then(|checker| subject(lines, checker)).unwrap_or_default());
    }
    let compared =
        pattern!(r"(?i)^(?:.*equal: |expected )(.+) (?:to (?:be|(?:deeply |strictly )?equal)|!==) (.+?)\.?$");
    let [left, right] = compared.groups(&said).unwrap_or_default();
    if expected.is_empty() && !right.is_empty() { found.values(right, left) } else { found.values(expected, actual) }
}

/// `expect(…)` from the listing, which tells two checks of one test apart. Its matcher may be on a later line.
fn subject<'w>(lines: &[At<'w>], checker: &Frame) -> Option<&'w str> {
    let place = checker.location.as_ref()?;
    let source = javascript::listed(lines, place.line?)?;
    let before = source.floor_char_boundary(place.column? as usize + "expect(".len());
    let above = || {
        let source =
            javascript::listed(lines, place.line?.checked_sub(1)?).filter(|_| source.trim_start().starts_with('.'))?;
        Some(&source[source.rfind("expect(")?..])
    };
    let call = source[..before].rfind("expect(").map(|start| &source[start..]).or_else(above)?;
    let mut depth = 0;
    let end = call.bytes().take(EXPRESSION_CHARS).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    });
    Some(&call[..=end?])
}
