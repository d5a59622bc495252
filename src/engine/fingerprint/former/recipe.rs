//! The parts that counted in the first release's keys.

use super::frames::origins;
use crate::engine::finding::TestId;
use crate::engine::fingerprint::file_name;
use crate::engine::fingerprint::mask::{mask, wording};
use crate::engine::fingerprint::wording::neutral;
use crate::engine::language::Origin;
use crate::engine::pattern::pattern;
use crate::report::format::clip;
use crate::report::{Cause, Frame, KeyPart, Kind, Location};

type Parts = Vec<(&'static str, String)>;

pub(super) fn key(cause: &Cause) -> Vec<KeyPart> {
    let parts = parts(cause).into_iter().filter(|(_, text)| !text.is_empty());
    parts.map(|(role, text)| KeyPart { role: role.to_owned(), text: clip(&text, 240), ignored: None }).collect()
}

fn file_of(place: &Option<Location>) -> (&'static str, String) {
    ("file", place.as_ref().map(|place| file_name(&place.file)).unwrap_or_default())
}

fn test_of(cause: &Cause) -> (&'static str, String) {
    ("test", TestId::new(cause.test.as_deref().unwrap_or_default()).qualified_name())
}

fn lacks_stack(cause: &Cause) -> bool {
    matches!(&*cause.tool, "rust" | "swift" | "UndefinedBehaviorSanitizer" | "LLVM ERROR")
}

fn parts(cause: &Cause) -> Parts {
    let (tool, said, file) = (&*cause.tool, &*cause.message, file_of(&cause.location));
    let (class, kind) = (cause.class.clone().unwrap_or_default(), |kind: &str| ("kind", kind.to_owned()));
    let check = cause.expression.as_ref().map(|it| ("check", pattern!(r"\s*([^\w\s])\s*").replace(it, "$1").into()));
    match cause.kind {
        Kind::Test => {
            let is_worded = check.is_none() && (!matches!(tool, "" | "javascript") || cause.test.is_none());
            let expected = cause.expected.as_ref().filter(|_| matches!(tool, "minitest" | "phpunit" | "xctest"));
            let expected = expected.map(|it| ("expected", if it.len() <= 8 { it.clone() } else { mask(it) }));
            let worded = [("message", wording(said))].into_iter().chain(expected).filter(|_| is_worded);
            [kind("wrong result"), test_of(cause), file].into_iter().chain(check).chain(worded).collect()
        }
        Kind::Assertion if !tool.is_empty() => {
            let frame = cause.frames.iter().zip(origins(&cause.frames)).find(|(_, origin)| *origin != Origin::Runtime);
            let name = frame.filter(|_| !lacks_stack(cause)).and_then(|(it, _)| it.function.rsplit([':', '.']).next());
            let check = check.unwrap_or_else(|| ("message", wording(said)));
            vec![kind("assertion"), check, name.map_or(file, |name| ("function", name.to_owned()))]
        }
        Kind::Timeout if cause.test.is_some() => vec![kind("timeout"), test_of(cause)],
        Kind::Build | Kind::Lint if !tool.is_empty() => {
            let (code, message) = neutral(said).map(|neutral| (String::new(), neutral)).unwrap_or_else(|| {
                let said = said.replace(['‘', '’'], "'");
                (class, pattern!(r"[;.] [Dd]id you mean .*| \[-W[^\]]*\]$").replace(&said, "").into())
            });
            vec![kind(cause.kind.name()), ("code", code), ("message", mask(&message)), file]
        }
        _ if tool == "c++" => {
            let class = if matches!(said, "" | "std::exception") { class } else { String::new() };
            vec![kind("C++ exception"), ("message", mask(said)), ("type", class)]
        }
        Kind::Crash if tool == "rust" => {
            let message = mask(&pattern!(r#""[^"]*"|(^| )'[^']*'|(\)) of `.*"#).replace(said, "$1$2…"));
            let stock =
                pattern!(r"^(?:called `|index out of bounds|attempt to |(?:range|slice) .*index|explicit panic)");
            let column = cause.location.as_ref().and_then(|place| place.column).filter(|_| stock.is_match(said));
            let column = column.map(|column| column.to_string()).unwrap_or_default();
            vec![("type", "panic".to_owned()), ("message", message), file, ("column", column)]
        }
        _ if !cause.frames.is_empty() || cause.class.is_some() => thrown(cause, &class),
        _ => vec![("message", mask(said)), file],
    }
}

fn thrown(cause: &Cause, class: &str) -> Parts {
    let name = if class.contains(' ') { class } else { class.rsplit(['.', '\\']).next().unwrap_or(class) };
    let (mut parts, masked) = (vec![("type", name.to_owned())], ("message", mask(&cause.message)));
    if lacks_stack(cause) {
        parts.extend([masked, file_of(&cause.location)]);
        return parts;
    }
    let is_native = cause.kind == Kind::Crash && cause.tool != "go" && cause.tool != "python";
    let stack: Vec<(&Frame, Origin)> = cause.frames.iter().zip(origins(&cause.frames)).collect();
    let first = |wanted| stack.iter().find(|(_, origin)| *origin == wanted).map(|(frame, _)| *frame);
    let overflow = pattern!(r"(?i)stack.?overflow|RecursionError|call stack size|stack level too deep");
    let constructor = pattern!(r"(?i)(?:^|_|::)(?:x?(?:str|mem)?n?dup|new|create|make|clone|copy)(?:_|$)");
    let frames = if overflow.is_match(class) || overflow.is_match(&cause.message) {
        Some(cycle(&stack)).filter(|cycle| !cycle.is_empty()).unwrap_or_else(|| telling(&stack, 1))
    } else {
        let needs_caller =
            !class.contains("leak") || first(Origin::Own).is_some_and(|it| constructor.is_match(&it.function));
        telling(&stack, if is_native && needs_caller { 2 } else { 1 })
    };
    let quotes_names = pattern!(
        r"(?:Attribute|Name|Import|Reference|Type|Load|NoMethod|^)Error$|ModuleNotFound|ClassNotFound|NoClassDef|NoSuch(?:Method|Field)"
    );
    let has_frames = !frames.is_empty();
    parts.extend(frames.into_iter().map(|label| ("frame", label)));
    if !has_frames || quotes_names.is_match(class) {
        parts.push(masked);
    } else if !is_native || class.is_empty() {
        parts.push(("message", wording(&cause.message)));
    }
    parts.extend(match first(Origin::Entry) {
        _ if has_frames => None,
        Some(frame) if is_native || cause.message.is_empty() => Some(("frame", label(frame))),
        Some(frame) => Some(file_of(&frame.location)),
        None => cause.message.is_empty().then(|| test_of(cause)),
    });
    parts
}

fn telling(stack: &[(&Frame, Origin)], mut wanted: usize) -> Vec<String> {
    let inside = &stack[..stack.iter().position(|(_, origin)| *origin == Origin::Entry).unwrap_or(stack.len())];
    let has = |wanted| inside.iter().any(|(_, origin)| *origin == wanted);
    let mut labels: Vec<String> = Vec::new();
    for (frame, origin) in inside.iter().filter(|(_, origin)| *origin != Origin::Runtime) {
        let label = label(frame);
        let is_skipped = (*origin == Origin::Library && (has(Origin::Own) || has(Origin::Utility)))
            || (label == "operator()" && has(Origin::Own))
            || label == labels.last().map_or("", String::as_str);
        if !is_skipped && wanted > 0 {
            wanted -= usize::from(*origin != Origin::Utility);
            labels.push(label);
        }
    }
    labels
}

fn cycle(stack: &[(&Frame, Origin)]) -> Vec<String> {
    let mut labels: Vec<_> = stack.iter().filter(|it| it.1 != Origin::Runtime).map(|it| label(it.0)).collect();
    labels.sort();
    labels.chunk_by(|a, b| a == b).filter(|run| run.len() >= 3).map(|run| run[0].clone()).take(3).collect()
}

fn label(frame: &Frame) -> String {
    let ((_, file), name) = (file_of(&frame.location), &frame.function);
    match file.rsplit_once('.').map_or("", |(_, extension)| extension) {
        _ if name.is_empty() => file,
        "go" => format!("{} ({file})", pattern!(r"^(?:.*/)?[^.]*\.").replace(name, "")),
        extension if pattern!(r"^(?:py|[cm]?[jt]sx?|rb)$").is_match(extension) => {
            format!("{} ({file})", name.rsplit(['.', '#']).next().unwrap_or_default())
        }
        _ => pattern!(r"^(?:[a-z_]\w*::)+").replace(name, "").into_owned(),
    }
}
