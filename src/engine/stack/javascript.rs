//! V8's frames, `at Cart.total (/src/cart.js:21:3)`, also as Vitest prints them: `❯ Cart.total src/cart.js:21:3`.

use crate::engine::finding::{Stack, location, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::limits::FRAMES;
use crate::report::Frame;

pub(crate) fn frame(text: &str) -> Option<Frame> {
    call(text.strip_prefix("at ").or_else(|| text.strip_prefix("❯ "))?)
}

/// A frame without its `at`.
pub(crate) fn call(text: &str) -> Option<Frame> {
    let text = text.trim_end_matches([' ', '{', ',']);
    // Logs hold frames by the hundred thousand, so this is written out rather than matched.
    let is_place =
        |place: &str| place == "<anonymous>" || (place.ends_with(|c: char| c.is_ascii_digit()) && place.contains(':'));
    let (name, place) = match text.strip_suffix(')').and_then(|rest| rest.split_once(" (")) {
        Some((name, place)) if is_place(place) || place == "native" || place.starts_with("index ") => (name, place),
        _ => {
            let (name, place) = text.rsplit_once(' ').unwrap_or(("", text));
            let has_column = || is_place(place) && place.rsplit_once(':').is_none_or(|(rest, _)| is_place(rest));
            has_column().then_some((name, place))?
        }
    };
    // A method is best known by the name that it was called by, which source maps leave alone.
    let alias = name.strip_suffix(']').and_then(|rest| rest.rsplit_once(" [as ")).map(|(_, alias)| alias);
    let bare = || {
        ["async ", "new ", "Object.", "Module.", "Function."]
            .iter()
            .fold(name, |name, lead| name.strip_prefix(lead).unwrap_or(name))
    };
    let name = if name == "async" { "" } else { alias.unwrap_or_else(bare) };
    let name = if name.ends_with("<anonymous>") { "" } else { name };
    let place = place.strip_prefix("file://").unwrap_or(place);
    Some(Stack::frame(
        name,
        parse_location(&pattern!(r"\?[^:]*").replace(place, "")).or_else(|| location(place, "", "")),
    ))
}

/// The frames among `lines`, where a listing of the source may stand between them.
pub(crate) fn read<'w>(lines: &[At<'w>], parse: fn(&str) -> Option<Frame>) -> Stack<'w> {
    let mut stack = Stack::default();
    lines
        .iter()
        .filter_map(|&line| Some((line, parse(line.trimmed())?)))
        .take(FRAMES)
        .for_each(|(line, frame)| stack.push(line, frame));
    undo_source_map(&mut stack, lines);
    // A callback has no name, so it takes that of the function around it.
    for index in (0..stack.frames.len()).filter(|&index| stack.frames[index].1.function.is_empty()).collect::<Vec<_>>()
    {
        let mut callers =
            stack.frames[index + 1..].iter().map(|(_, caller)| caller).filter(|caller| !is_native(caller));
        let around = callers.find(|caller| !caller.function.is_empty() || file(caller) != file(&stack.frames[index].1));
        let name =
            around.filter(|caller| file(caller) == file(&stack.frames[index].1)).map(|caller| caller.function.clone());
        stack.frames[index].1.function = name.unwrap_or_default();
    }
    stack
}

fn file(frame: &Frame) -> Option<&str> {
    frame.location.as_ref().map(|place| place.file.as_str())
}

fn is_native(frame: &Frame) -> bool {
    frame.location.as_ref().is_none_or(|place| place.line.is_none())
}

/// The source of line `number`, if it is in a listing such as `> 21 | return total;`.
pub(crate) fn listed<'w>(lines: &[At<'w>], number: u32) -> Option<&'w str> {
    let mut listing = lines.iter().filter_map(|line| pattern!(r"^(?:> +)?(\d+) ?\| ?(.*)").groups(line.trimmed()));
    listing.find(|[listed, _]| listed.parse() == Ok(number)).map(|[_, source]| source)
}

/// Jest names a frame after the identifier at its place: the property that was read, or the function that was called.
/// So a frame's real name is in the listing, or on the frame below it.
fn undo_source_map(stack: &mut Stack, lines: &[At]) {
    let source = |frame: &Frame| Some((frame.location.as_ref()?.line?, frame.location.as_ref()?.column?));
    let Some(top) = stack.frames.iter().position(|(_, frame)| {
        !is_native(frame)
            && file(frame).is_some_and(|file| !file.contains("node_modules") && !file.starts_with("node:"))
    }) else {
        return;
    };
    let Some((line, column)) = source(&stack.frames[top].1) else { return };
    let here = listed(lines, line).and_then(|source| source.get((column as usize).checked_sub(1)?..));
    if here.and_then(|here| pattern!(r"^([\w$]+)").group(here)) != Some(printed_name(stack.frames[top].0)) {
        return;
    }
    for index in top..stack.frames.len() {
        if is_native(&stack.frames[index].1) || stack.frames[index].0.text().contains(" [as ") {
            continue;
        }
        let called_as =
            stack.frames.get(index + 1).filter(|(_, caller)| !is_native(caller)).map(|(line, _)| printed_name(*line));
        let declared = (index == top).then(|| declaration(lines, line)).flatten();
        stack.frames[index].1.function = declared.or(called_as).unwrap_or_default().to_owned();
    }
}

fn printed_name<'w>(line: At<'w>) -> &'w str {
    pattern!(r"^at (?:\S+\.)?([\w$]+) ").group(line.trimmed()).unwrap_or_default()
}

/// The function that is declared on line `number`, or around it in the few lines that are listed above.
fn declaration<'w>(lines: &[At<'w>], number: u32) -> Option<&'w str> {
    let declares = pattern!(
        r"\bfunction\*? +([\w$]+)|^ *(?:export )?(?:const|let|var) +([\w$]+) *= *(?:async *)?(?:function\b|\([^()]*\)[^=]*=>|[\w$]+ *=>)"
    );
    let indent = |source: &str| source.len() - source.trim_start().len();
    let depth = indent(listed(lines, number)?);
    let listing = (1..=number).rev().map_while(|line| Some((line, listed(lines, line)?)));
    listing
        .filter(|&(line, source)| line == number || indent(source) < depth)
        .find_map(|(_, source)| declares.group(source))
}
