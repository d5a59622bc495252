//! The key of a cause: a recipe for each kind. The parts that do not count stay in it, each with its reason.

use std::borrow::Cow;

use super::incidental::without_incidentals;
use super::mask::{mask, wording};
use super::{file_name, test_identity};
use crate::engine::finding::{TestId, clip, shorten};
use crate::engine::language::{Language, Origin, Recipe, Tool, origins};
use crate::engine::pattern::pattern;
use crate::engine::redact::scrub_secrets;
use crate::report::{Cause, Frame, KeyPart, Kind};

/// Ignored frames that are listed; the evidence has the rest.
const IGNORED_FRAMES: usize = 3;
const PART_CHARS: usize = 240;

/// The readable key of a cause.
pub fn key(cause: &Cause) -> Vec<KeyPart> {
    if !cause.incidental.is_empty() {
        return key_by_rule(cause);
    }
    let mut cause = without_secrets(cause);
    if let Cow::Owned(message) = without_incidentals(&cause.message, Language::of(&cause)) {
        cause.to_mut().message = message;
    }
    let cause = &*cause;
    let mut key = Key { cause, tool: Tool::of(cause), language: Language::of(cause), parts: Vec::new() };
    match (key.tool.recipe, cause.kind) {
        (Recipe::Message, _) => key.message(),
        (_, Kind::Test) => key.wrong_value(),
        (_, Kind::Assertion) if !cause.tool.is_empty() => key.assertion(),
        (_, Kind::Timeout) if cause.test.is_some() => {
            key.count("kind", "timeout");
            key.test();
        }
        (_, Kind::Build | Kind::Lint) if !cause.tool.is_empty() => key.diagnostic(),
        (Recipe::CppException, _) => key.cpp_exception(),
        (Recipe::Panic, Kind::Crash) => key.rust_panic(),
        _ if !cause.frames.is_empty() || cause.class.is_some() => key.thrown(),
        _ => key.message(),
    }
    key.explain_the_rest();
    key.parts
}

/// The key of a cause without the parts that a team's rule calls incidental.
fn key_by_rule(cause: &Cause) -> Vec<KeyPart> {
    let mut bare = cause.clone();
    let mut parts = std::mem::take(&mut bare.incidental);
    parts.sort_by_key(|part| usize::MAX - part.len());
    let file = bare.location.as_mut().map(|place| &mut place.file);
    for text in [Some(&mut bare.message), bare.expression.as_mut(), bare.test.as_mut(), file].into_iter().flatten() {
        parts.iter().for_each(|part| *text = without_word(text, part));
    }
    let ignored = |part: &String| KeyPart {
        role: "text".to_owned(),
        text: clip(part, PART_CHARS),
        ignored: Some("a rule calls it incidental".to_owned()),
    };
    key(&bare).into_iter().chain(parts.iter().map(ignored)).collect()
}

/// A short part, such as `a`, also stands inside other words. It goes from those only if it stands nowhere alone.
fn without_word(text: &str, part: &str) -> String {
    let is_alone = |at: &usize| {
        !text[..*at].ends_with(char::is_alphanumeric) && !text[at + part.len()..].starts_with(char::is_alphanumeric)
    };
    let alone: Vec<usize> = text.match_indices(part).map(|(at, _)| at).filter(is_alone).collect();
    let mut bare = if alone.is_empty() { text.replace(part, "<*>") } else { text.to_owned() };
    alone.into_iter().rev().for_each(|at| bare.replace_range(at..at + part.len(), "<*>"));
    bare
}

/// Secrets go first: once its digits were blanked, nothing would know the rest of one.
pub(super) fn without_secrets(cause: &Cause) -> Cow<'_, Cause> {
    let mut texts = [Some(&cause.message), cause.expression.as_ref(), cause.test.as_ref()].into_iter().flatten();
    if texts.all(|text| scrub_secrets(text) == *text) {
        return Cow::Borrowed(cause);
    }
    let scrub = |text: &String| scrub_secrets(text).into_owned();
    let (expression, test) = (cause.expression.as_ref().map(scrub), cause.test.as_ref().map(scrub));
    Cow::Owned(Cause { message: scrub(&cause.message), expression, test, ..cause.clone() })
}

struct Key<'c> {
    cause: &'c Cause,
    tool: &'static Tool,
    language: &'static Language,
    parts: Vec<KeyPart>,
}

impl Key<'_> {
    fn count(&mut self, role: &str, text: &str) {
        if !text.is_empty() {
            self.parts.push(KeyPart { role: role.to_owned(), text: shorten(text, PART_CHARS), ignored: None });
        }
    }

    fn ignore(&mut self, role: &str, text: &str, why: &str) {
        if !text.is_empty() {
            self.parts.push(KeyPart {
                role: role.to_owned(),
                text: clip(text, PART_CHARS),
                ignored: Some(why.to_owned()),
            });
        }
    }

    fn has(&self, role: &str) -> bool {
        self.parts.iter().any(|part| part.role == role)
    }

    fn test(&mut self) {
        let name = test_identity(self.cause.test.as_deref().unwrap_or_default());
        // A class that inherits a test runs it under its own name. The stack has the class that declares it.
        let method = pattern!(r"^[A-Z]\w*(\.\w+)$").group(&name);
        let declared = self.cause.frames.iter().find_map(|frame| {
            let declared = pattern!(r"([A-Z]\w*\.\w+)$").group(&frame.function)?;
            declared.ends_with(method?).then_some(declared)
        });
        // Go numbers the cases of a table that have no name.
        self.count("test", &pattern!(r"^(Test\S*?)/#?\d+$").replace(declared.unwrap_or(&name), "$1"));
    }

    fn file(&mut self) {
        self.count("file", &self.cause.location.as_ref().map(|place| file_name(&place.file)).unwrap_or_default());
    }

    fn expression(&mut self) -> bool {
        // Compilers space the source text in their own ways.
        let expression = self.cause.expression.as_deref().unwrap_or_default();
        self.count("check", &pattern!(r"\s*([^\w\s])\s*").replace(expression, "$1"));
        !expression.is_empty()
    }

    /// The values differ each time, so the test is the identity, and the check tells two bugs in one test apart.
    fn wrong_value(&mut self) {
        let cause = self.cause;
        self.count("kind", "wrong result");
        self.test();
        self.file();
        // With no place to tell by, the test's own file keeps its namesakes apart.
        if cause.location.is_none() {
            let scope = TestId::new(cause.test.as_deref().unwrap_or_default()).scope;
            self.count("file", &if scope.ends_with(".py") { file_name(&scope) } else { String::new() });
        }
        if !self.expression() && (!self.tool.harness_words_the_check || cause.test.is_none()) {
            self.count("message", &wording(&cause.message));
            if let Some(expected) = cause.expected.as_deref().filter(|_| self.tool.checks_are_nameless) {
                // A short value is a constant. A long one may hold a path, an id or a time.
                self.count("expected", &if expected.len() <= 8 { expected.to_owned() } else { mask(expected) });
            }
        }
    }

    fn assertion(&mut self) {
        let cause = self.cause;
        self.count("kind", "assertion");
        if !self.expression() {
            self.count("message", &wording(&cause.message));
        }
        // Compilers differ in how much of the function's name they give.
        let origins = origins(cause);
        let frame = cause.frames.iter().zip(origins).find(|(_, origin)| *origin != Origin::Runtime);
        match frame.filter(|_| !self.tool.stack_is_optional) {
            Some((frame, _)) => self.count("function", frame.function.rsplit([':', '.']).next().unwrap_or_default()),
            None => self.file(),
        }
    }

    fn diagnostic(&mut self) {
        let cause = self.cause;
        self.count("kind", cause.kind.name());
        if let Some(neutral) = super::wording::neutral(&cause.message) {
            self.count("message", &mask(&neutral));
        } else {
            self.count("code", cause.class.as_deref().unwrap_or_default());
            let message = pattern!(r"‘|’").replace(&cause.message, "'");
            let message = pattern!(r"[;.] [Dd]id you mean .*| \[-W[^\]]*\]$").replace(&message, "");
            self.count("message", &mask(&message));
        }
        self.file();
    }

    /// Only a debugger gives its stack, and test frameworks do not give its type. So `what()` is all that runs share.
    fn cpp_exception(&mut self) {
        let cause = self.cause;
        self.count("kind", "C++ exception");
        self.count("message", &mask(&cause.message));
        if matches!(cause.message.as_str(), "" | "std::exception") {
            self.count("type", cause.class.as_deref().unwrap_or_default());
        }
    }

    /// Its place is always printed, and its stack only when asked for.
    fn rust_panic(&mut self) {
        let cause = self.cause;
        self.count("type", "panic");
        let data = pattern!(r#""[^"]*"|(^| )'[^']*'|(\)) of `.*"#);
        self.count("message", &mask(&data.replace(&cause.message, "$1$2…")));
        self.file();
        // One file has many places that fail in the library's words. Edits move their lines, but seldom their columns.
        if pattern!(r"^(?:$|called `|not (?:yet )?implemented$|internal error: entered unreachable code$|index out of bounds|attempt to |(?:range|slice) .*index|explicit panic)")
            .is_match(&cause.message)
            && let Some(column) = cause.location.as_ref().and_then(|place| place.column)
        {
            self.count("column", &column.to_string());
        }
    }

    /// A crash or an exception: its type, and where it came from.
    fn thrown(&mut self) {
        let cause = self.cause;
        let class = cause.class.as_deref().unwrap_or_default();
        // Harnesses differ in whether they give a type's module.
        self.count("type", if class.contains(' ') { class } else { class.rsplit(['.', '\\']).next().unwrap_or(class) });
        if self.tool.stack_is_optional {
            self.count("message", &mask(&cause.message));
            return self.file();
        }
        let is_native = cause.kind == Kind::Crash && !self.language.crashes_explain_themselves;
        let origins = origins(cause);
        let is_overflow = pattern!(r"(?i)stack.?overflow|RecursionError|call stack size|stack level too deep");
        let found = if is_overflow.is_match(class) || is_overflow.is_match(&cause.message) {
            self.cycle(&origins)
        } else {
            // Native code crashes in small helpers on a caller's bad argument, with no message to tell cases apart.
            // A leak is the fault of whoever asked a constructor for the memory.
            let is_constructor = pattern!(r"(?i)(?:^|_|::)(?:x?(?:str|mem)?n?dup|new|create|make|clone|copy)(?:_|$)");
            let top = cause.frames.iter().zip(&origins).find(|(_, origin)| **origin == Origin::Own);
            let needs_caller =
                !class.contains("leak") || top.is_some_and(|(frame, _)| is_constructor.is_match(&frame.function));
            self.telling_frames(&origins, if is_native && needs_caller { 2 } else { 1 })
        };
        if found {
            if self.language.types_that_quote_names.is_match(class) {
                self.count("message", &mask(&cause.message));
            } else if !is_native || class.is_empty() {
                self.count("message", &wording(&cause.message));
            }
            return;
        }
        self.count("message", &mask(&cause.message));
        let entry =
            cause.frames.iter().zip(&origins).find(|(_, origin)| **origin == Origin::Entry).map(|(frame, _)| frame);
        match entry {
            // A thin stack and no message are no key.
            Some(frame) if is_native || cause.message.is_empty() => self.count("frame", &label(frame)),
            Some(frame) => {
                self.count("file", &frame.location.as_ref().map(|place| file_name(&place.file)).unwrap_or_default())
            }
            None if cause.message.is_empty() => self.test(),
            None => {}
        }
    }

    fn telling_frames(&mut self, origins: &[Origin], mut wanted: usize) -> bool {
        let inside = origins.iter().position(|origin| *origin == Origin::Entry).unwrap_or(origins.len());
        let has_own = origins[..inside].iter().any(|origin| matches!(origin, Origin::Own | Origin::Utility));
        let (mut ignored, mut last) = (0, String::new());
        for (frame, origin) in self.cause.frames.iter().zip(&origins[..inside]) {
            let label = label(frame);
            let why = match origin {
                Origin::Runtime => "in the runtime or the harness",
                Origin::Library if has_own => "in an installed package",
                _ if label == "operator()" && origins[..inside].contains(&Origin::Own) => "a lambda with no name",
                _ if label == last => "recursion",
                _ => {
                    self.count("frame", &label);
                    wanted -= usize::from(*origin != Origin::Utility);
                    last = label;
                    if wanted == 0 {
                        break;
                    }
                    continue;
                }
            };
            if ignored < IGNORED_FRAMES && !frame.function.is_empty() {
                self.ignore("frame", &frame.function, why);
                ignored += 1;
            }
        }
        !last.is_empty()
    }

    /// Where a stack overflows is chance, so the frames that repeat count, in a fixed order.
    fn cycle(&mut self, origins: &[Origin]) -> bool {
        let frames = self.cause.frames.iter().zip(origins).filter(|(_, origin)| **origin != Origin::Runtime);
        let mut labels: Vec<String> = frames.map(|(frame, _)| label(frame)).collect();
        labels.sort();
        let cycle: Vec<&String> =
            labels.chunk_by(|a, b| a == b).filter(|run| run.len() >= 3).map(|run| &run[0]).collect();
        cycle.iter().take(3).for_each(|label| self.count("frame", label));
        !cycle.is_empty() || self.telling_frames(origins, 1)
    }

    fn message(&mut self) {
        let cause = self.cause;
        self.count("message", &mask(&cause.message));
        self.file();
    }

    fn explain_the_rest(&mut self) {
        let cause = self.cause;
        if !self.has("message") && !self.has("check") {
            self.ignore("message", &cause.message, "its values differ from run to run");
        }
        if !self.has("test") {
            self.ignore("test", cause.test.as_deref().unwrap_or_default(), "the same cause can break any test");
        }
        if let Some(place) = cause.location.as_ref().filter(|place| place.line.is_some()) {
            self.ignore("location", &place.to_string(), "folders and line numbers move");
        }
    }
}

/// A frame's name. In scripting languages that is too short alone, so its file is added.
fn label(frame: &Frame) -> String {
    let file = frame.location.as_ref().map(|place| file_name(&place.file)).unwrap_or_default();
    if frame.function.is_empty() {
        file
    } else if pattern!(r"\.(?:py|[cm]?[jt]sx?|rb)$").is_match(&file) {
        format!("{} ({file})", frame.function.rsplit(['.', '#']).next().unwrap_or_default())
    } else if file.ends_with(".go") {
        // A program's package is `main` when it runs, and its import path under test.
        format!("{} ({file})", pattern!(r"^(?:.*/)?[^.]*\.").replace(&frame.function, ""))
    } else {
        // gcc's symbolizer leaves the namespaces out where a function is local to its file.
        pattern!(r"^(?:[a-z_]\w*::)+").replace(&frame.function, "").into_owned()
    }
}
