//! Python's tracebacks as IPython and Jupyter lay them out. The first of a chain is its origin.
//!
//! ```text
//! KeyError                                  Traceback (most recent call last)
//! File /shop/cart.py:5, in price_of(name)
//! ----> 5     return PRICES[name]
//!
//! KeyError: 'rice'
//! ```

use super::python::{is_link, raised};
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Stack, location};
use crate::engine::pattern::pattern;
use crate::engine::stack::python::Entry;
use crate::engine::text::At;
use crate::report::{Frame, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Traceback"], read };

/// Of a message, and then the sentence that leads to the next traceback.
const LINK_LINES: usize = 16;

fn read(at: At, out: &mut Events) {
    let Some((entries, stated)) = traceback(at) else { return };
    let mut found = raised(stated, stated.trimmed(), &entries).reaching(at).newly_parsed();
    let mut last = stated;
    while let Some((_, wrapper)) = wrapper(last) {
        found = found.showing([wrapper], Role::Detail);
        last = wrapper;
    }
    out.cause(at, found);
}

fn wrapper(stated: At) -> Option<(Vec<Entry>, At)> {
    traceback(stated.below().take(LINK_LINES).find(is_link)?.next_filled()?)
}

/// Its entries, and the line that states the exception.
fn traceback(header: At) -> Option<(Vec<Entry>, At)> {
    let class = pattern!(r"^(\w+) *Traceback \(most recent call last\)$").group(header.trimmed())?;
    let mut entries: Vec<Entry> = Vec::new();
    for line in header.until(|_| false) {
        let text = line.trimmed();
        if text.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with(':')) {
            return Some((entries, line));
        } else if let Some(frame) = frame(text) {
            entries.push((line, frame, None));
        } else if let Some(((_, frame, source), number)) = entries.last_mut().zip(running_line(line)) {
            frame.location.iter_mut().for_each(|place| place.line = number.parse().ok());
            *source = Some(line);
        }
    }
    None
}

/// The arrow's last `>` may have been taken for a quote mark.
fn running_line<'w>(line: At<'w>) -> Option<&'w str> {
    pattern!(r"^-*> (\d+) ").group(line.shown())
}

/// A cell's number changes with each run, so it is no part of its name.
fn frame(text: &str) -> Option<Frame> {
    let entry = pattern!(
        r"^(?:File (\S.*?):\d+(?:, |$)|(\S+\.pyx?) |(?:Cell In ?\[\d+\], line \d+(?:, |$)|Input In \[\d+\], |<ipython-input-\S+> ))(?:in (?:[\w.<>]+\.)?(\w+|<\w+>|<cell))?"
    );
    let [file, old_file, function] = entry.groups(text)?;
    let file = [file, old_file, "<cell>"].into_iter().find(|file| !file.is_empty())?;
    Some(Stack::frame(if matches!(function, "" | "<cell") { "<module>" } else { function }, location(file, "", "")))
}
