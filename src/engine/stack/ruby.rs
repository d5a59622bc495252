//! Ruby frames: ``from lib/cart.rb:21:in `total'``, and since 3.4 `lib/cart.rb:21:in 'Cart#total'`.

use crate::engine::finding::{Stack, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Frame;

pub(crate) fn frame(text: &str) -> Option<Frame> {
    let [file, line, name] = pattern!(r"^(?:(?:\d+: )?from |# +)?(\S+):(\d+):in [`'](.+)'$").groups(text)?;
    let name = pattern!(r"^(?:(?:block(?: \(\d+ levels\))?|rescue|ensure) in )*(.*)").group(name)?;
    // The top level of a file is named by how the file was loaded.
    Some(Stack::frame(if name.starts_with('<') { "" } else { name }, location(file, line, "")))
}

/// The frames on `lines`, up to the first line that holds none.
pub(crate) fn frames<'w>(lines: impl Iterator<Item = At<'w>>) -> impl Iterator<Item = (At<'w>, Frame)> {
    let is_elision = |line: &At| line.trimmed().starts_with("... ") && line.text().ends_with("levels...");
    lines.filter(move |line| !is_elision(line)).map_while(|line| Some((line, frame(line.trimmed())?)))
}

/// A method written in C is given its caller's place, so it would pass for the project's own. It is left out.
pub(crate) fn without_builtins<'w>(frames: impl Iterator<Item = (At<'w>, Frame)>) -> Stack<'w> {
    let common = pattern!(r"^(?:\w+[#.])?(?:Integer|Float|fetch|require\w*|load|read\w*|open|sysopen|[^\w<]+)$");
    let mut frames = frames.peekable();
    let mut stack = Stack::default();
    while let Some((line, frame)) = frames.next() {
        let caller = frames.peek().map(|(_, caller)| caller);
        let borrows_place = caller.is_some_and(|it| it.location == frame.location && it.function != frame.function);
        // RSpec gives only the top frame of an exception's cause, so there the name has to tell.
        let is_alone = line.trimmed().starts_with("#   ") && common.is_match(&frame.function);
        if (borrows_place && !line.text().contains("block ")) || is_alone {
            stack.reach(line);
        } else {
            stack.push(line, frame);
        }
    }
    stack
}
