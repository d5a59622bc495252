//! Random access to the recent lines of a log. A line is cleaned when first looked at.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use super::Line;
use crate::engine::pattern::pattern;
use crate::limits::{LINE_BYTES, LINES_AHEAD, LINES_BEHIND};

/// How many lines of other streams may come between two lines of one block.
const INTERLEAVED: usize = 100;

/// Cleaned lines are kept this many to an allocation, since neighbours are read together.
const PAGE: usize = 8;

pub(crate) struct Window<'t> {
    text: &'t [u8],
    /// Where each line starts, then where the last one ends.
    starts: &'t [u32],
    first_number: u64,
    pages: Vec<OnceCell<Box<[OnceCell<Line<'t>>; PAGE]>>>,
    /// What may be read depends on this line alone, never on how much else is at hand.
    focus: Cell<usize>,
}

impl<'t> Window<'t> {
    pub fn new(text: &'t [u8], starts: &'t [u32], first_number: u64) -> Self {
        let pages = std::iter::repeat_with(OnceCell::new).take(starts.len().div_ceil(PAGE)).collect();
        Self { text, starts, first_number, pages, focus: Cell::new(0) }
    }

    /// Moves the readable range to lie around this line.
    pub fn focus(&self, number: u64) -> At<'_> {
        let index = (number - self.first_number) as usize;
        self.focus.set(index);
        self.at(index)
    }

    fn at(&self, index: usize) -> At<'_> {
        At { number: self.first_number + index as u64, line: self.line(index), window: self }
    }
}

/// Hides the lifetime of the window's text, in which its cache makes it invariant.
trait Lines {
    fn line(&self, index: usize) -> &Line<'_>;
    fn get(&self, number: u64) -> Option<At<'_>>;
}

impl Lines for Window<'_> {
    fn line(&self, index: usize) -> &Line<'_> {
        let raw = || &self.text[self.starts[index] as usize..self.starts[index + 1] as usize - 1];
        let page = self.pages[index / PAGE].get_or_init(Default::default);
        page[index % PAGE].get_or_init(|| Line::new(clip(raw())))
    }

    fn get(&self, number: u64) -> Option<At<'_>> {
        let index = usize::try_from(number.checked_sub(self.first_number)?).ok()?;
        let focus = self.focus.get();
        let in_range = index + LINES_BEHIND >= focus && index <= focus + LINES_AHEAD && index + 1 < self.starts.len();
        in_range.then(|| self.at(index))
    }
}

/// The part of a line that is read: its start, or its end if that overwrites the start.
fn clip(raw: &[u8]) -> &[u8] {
    if raw.len() <= LINE_BYTES {
        return raw;
    }
    let tail = raw[raw.len() - LINE_BYTES..].trim_ascii_end();
    memchr::memchr(b'\r', tail).map_or(&raw[..LINE_BYTES], |at| &tail[at..])
}

/// A line and its place, from which a detector reads on.
#[derive(Clone, Copy)]
pub(crate) struct At<'w> {
    /// From 1.
    pub number: u64,
    line: &'w Line<'w>,
    window: &'w dyn Lines,
}

impl<'w> Deref for At<'w> {
    type Target = Line<'w>;

    fn deref(&self) -> &Line<'w> {
        self.line
    }
}

impl<'w> At<'w> {
    /// The tool's own text, with its indentation.
    pub fn text(self) -> &'w str {
        self.line.text()
    }

    /// The tool's own text, without its indentation.
    pub fn trimmed(self) -> &'w str {
        self.text().trim_ascii_start()
    }

    pub fn indent(self) -> usize {
        self.text().len() - self.trimmed().len()
    }

    pub fn is_blank(self) -> bool {
        self.text().is_empty()
    }

    /// Whether it opens or closes a Markdown code block.
    pub fn is_fence(self) -> bool {
        self.trimmed().starts_with("```")
    }

    /// Whether a log quoted in a thread ends here: at a code fence, or where the next comment starts.
    pub fn ends_quotation(self) -> bool {
        let text = self.text();
        let is_author = || pattern!(r"^\[[\w-]+\]$|^On .* wrote:$|^\S+ commented\b").is_match(text);
        let may_be_author = text.ends_with([']', ':']) || text.ends_with("ago");
        self.is_fence() || (may_be_author && is_author() && self.previous().is_some_and(At::is_blank))
    }

    /// The lines below, nearest first, in this line's stream.
    pub fn below(self) -> impl Iterator<Item = At<'w>> + Clone {
        std::iter::successors(self.next(), |line| line.next())
    }

    /// The lines above, nearest first, in this line's stream.
    pub fn above(self) -> impl Iterator<Item = At<'w>> + Clone {
        std::iter::successors(self.previous(), |line| line.previous())
    }

    /// This line and those below it in its stream, to `last`.
    pub fn through(self, last: At<'w>) -> impl Iterator<Item = At<'w>> + Clone {
        std::iter::once(self).chain(self.below()).take_while(move |line| line.number <= last.number)
    }

    /// The lines below in every stream.
    pub fn all_below(self) -> impl Iterator<Item = At<'w>> + Clone {
        (self.number + 1..).map_while(move |number| self.window.get(number))
    }

    /// The lines above in every stream.
    pub fn all_above(self) -> impl Iterator<Item = At<'w>> + Clone {
        (1..self.number).rev().map_while(move |number| self.window.get(number))
    }

    pub fn next(self) -> Option<At<'w>> {
        self.all_below().take(INTERLEAVED).find(|line| line.stream() == self.stream())
    }

    pub fn previous(self) -> Option<At<'w>> {
        self.all_above().take(INTERLEAVED).find(|line| line.stream() == self.stream())
    }

    /// The next line that is not blank, if at most two blank ones come first.
    pub fn next_filled(self) -> Option<At<'w>> {
        self.below().take(3).find(|line| !line.is_blank())
    }

    /// The nearest line above that is not blank, if at most two blank ones come first.
    pub fn previous_filled(self) -> Option<At<'w>> {
        self.above().take(3).find(|line| !line.is_blank())
    }

    /// The lines below, up to but without the first for which `ends` holds, or the end of a quotation.
    pub fn until(self, ends: impl Fn(At<'w>) -> bool + Clone) -> impl Iterator<Item = At<'w>> + Clone {
        self.below().take_while(move |&line| !line.ends_quotation() && !ends(line))
    }

    /// The lines below that are blank or indented further than this one.
    pub fn indented_block(self) -> impl Iterator<Item = At<'w>> + Clone {
        self.until(move |line| !line.is_blank() && line.indent() <= self.indent())
    }
}
