//! Random access to the recent lines of a log. A line is cleaned when first looked at.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use bumpalo::Bump;

use super::cleaned::Cleaned;
use super::escape::Screen;
use super::learnt::LearntPrefix;
use crate::engine::pattern::pattern;
use crate::engine::rules::ToolRules;
use crate::limits::{LINE_BYTES, LINES_AHEAD, LINES_BEHIND};

/// How many lines of other streams may come between two lines of one block.
const INTERLEAVED: u64 = 100;

pub(crate) struct Window<'t> {
    text: &'t [u8],
    /// Where each line starts, then where the last one ends.
    starts: &'t [u32],
    first_number: u64,
    cleaned: Vec<Cell<Option<&'t Cleaned<'t>>>>,
    learnt: Option<&'t LearntPrefix>,
    rules: Option<&'t ToolRules>,
    arena: &'t Bump,
    screen: RefCell<Screen>,
    /// What may be read depends on this line alone, never on how much else is at hand.
    focus: Cell<usize>,
}

impl<'t> Window<'t> {
    /// Lines are cleaned into `arena`.
    pub fn new(text: &'t [u8], starts: &'t [u32], first_number: u64, arena: &'t Bump) -> Self {
        let cleaned = vec![Cell::new(None); starts.len() - 1];
        Self {
            text,
            starts,
            first_number,
            cleaned,
            learnt: None,
            rules: None,
            arena,
            screen: RefCell::default(),
            focus: Cell::new(0),
        }
    }

    /// Also peels this prefix from the lines that it cleans.
    pub fn peeling(self, learnt: Option<&'t LearntPrefix>) -> Self {
        Self { learnt, ..self }
    }

    /// Also applies a team's rules on prefixes and noise.
    pub fn following(self, rules: &'t ToolRules) -> Self {
        Self { rules: Some(rules).filter(|rules| !rules.texts().is_empty()), ..self }
    }

    /// Moves the readable range to lie around this line.
    pub fn focus(&self, number: u64) -> At<'_> {
        let index = (number - self.first_number) as usize;
        self.focus.set(index);
        self.at(index)
    }

    /// Asks the processor for these lines all at once. One by one, each would wait for the core that scanned it.
    pub fn fetch(&self, numbers: impl Iterator<Item = u64>) {
        let starts = numbers.map(|number| self.starts[(number - self.first_number) as usize] as usize);
        let byte = |at: usize| self.text.get(at).copied().unwrap_or(0);
        std::hint::black_box(starts.fold(0, |all, at| all ^ byte(at) ^ byte(at + 64) ^ byte(at + 128)));
    }

    fn clean(&self, index: usize) -> &'t Cleaned<'t> {
        let raw = &self.text[self.starts[index] as usize..self.starts[index + 1] as usize - 1];
        let line = Cleaned::new(clip(raw), self.learnt, self.rules, &mut self.screen.borrow_mut(), self.arena);
        self.cleaned[index].set(Some(line));
        line
    }

    #[inline(always)]
    fn at(&self, index: usize) -> At<'_> {
        let line = if let Some(line) = self.cleaned[index].get() { line } else { self.clean(index) };
        At { number: self.first_number + index as u64, line, window: self }
    }
}

/// Hides the lifetime of the window's text, in which its cache makes it invariant.
trait Lines {
    fn get(&self, number: u64) -> Option<At<'_>>;
    /// The nearest line in the stream of `from`, looking `step` lines further each time.
    fn neighbour(&self, from: At, step: i64) -> Option<At<'_>>;
}

impl Lines for Window<'_> {
    #[inline(always)]
    fn get(&self, number: u64) -> Option<At<'_>> {
        let index = number.wrapping_sub(self.first_number);
        let is_near = index.wrapping_add(LINES_BEHIND as u64).wrapping_sub(self.focus.get() as u64)
            <= (LINES_BEHIND + LINES_AHEAD) as u64;
        if is_near && index < self.cleaned.len() as u64 { Some(self.at(index as usize)) } else { None }
    }

    fn neighbour(&self, from: At, step: i64) -> Option<At<'_>> {
        let mut number = from.number;
        while number.abs_diff(from.number) < INTERLEAVED {
            number = number.wrapping_add_signed(step);
            let line = self.get(number)?;
            if line.stream() == from.stream() {
                return Some(line);
            }
        }
        None
    }
}

/// The part of a line that is read: its start, or its end if that overwrites the start.
fn clip(raw: &[u8]) -> &[u8] {
    if raw.len() <= LINE_BYTES { raw } else { overwriting_end(raw).unwrap_or(&raw[..LINE_BYTES]) }
}

/// Of a line that is too long to read, the end that a terminal would leave, as of a progress bar.
pub(super) fn overwriting_end(raw: &[u8]) -> Option<&[u8]> {
    let tail = raw[raw.len() - LINE_BYTES..].trim_ascii_end();
    memchr::memchr(b'\r', tail).map(|at| &tail[at..])
}

/// A line and its place, from which a detector reads on.
#[derive(Clone, Copy)]
pub(crate) struct At<'w> {
    /// From 1.
    pub number: u64,
    line: &'w Cleaned<'w>,
    window: &'w dyn Lines,
}

impl<'w> Deref for At<'w> {
    type Target = Cleaned<'w>;

    fn deref(&self) -> &Cleaned<'w> {
        self.line
    }
}

impl<'w> At<'w> {
    /// The tool's own text, with its indentation.
    #[inline(always)]
    pub fn text(self) -> &'w str {
        self.line.text
    }

    /// The tool's own text, without its indentation.
    #[inline(always)]
    pub fn trimmed(self) -> &'w str {
        self.line.trimmed
    }

    pub fn indent(self) -> usize {
        self.text().len() - self.trimmed().len()
    }

    pub fn is_blank(self) -> bool {
        self.text().is_empty()
    }

    /// Whether it opens or closes a Markdown code block.
    pub fn is_fence(self) -> bool {
        // Compilers underline with more tildes, and Buildkite opens a group with them and a space.
        matches!(self.trimmed().as_bytes(), [b'`', b'`', b'`', ..])
            || matches!(self.text().as_bytes(), [b'~', b'~', b'~'] | [b'~', b'~', b'~', b'a'..=b'z', ..])
    }

    /// Whether a log quoted in a thread ends here: at a code fence, or where the next comment starts.
    pub fn ends_quotation(self) -> bool {
        let text = self.text();
        let is_author = || pattern!(r"^\[[\w-]+\]$|^On .* wrote:$|^\S+ commented\b").is_match(text);
        let may_be_author = matches!(text.as_bytes(), [.., b']' | b':'] | [.., b'a', b'g', b'o']);
        self.is_fence() || (may_be_author && is_author() && self.previous().is_some_and(At::is_blank))
    }

    /// The lines below, nearest first, in this line's stream.
    pub fn below(self) -> impl Iterator<Item = At<'w>> + Clone {
        self.walk(1)
    }

    /// The lines above, nearest first, in this line's stream.
    pub fn above(self) -> impl Iterator<Item = At<'w>> + Clone {
        self.walk(-1)
    }

    /// Unlike `successors`, this cleans no line before it is asked for.
    fn walk(self, step: i64) -> impl Iterator<Item = At<'w>> + Clone {
        let mut last = Some(self);
        std::iter::from_fn(move || {
            last = self.window.neighbour(last?, step);
            last
        })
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

    /// The line with this number, if it is within reach.
    pub fn nearby(self, number: u64) -> Option<At<'w>> {
        self.window.get(number)
    }

    pub fn next(self) -> Option<At<'w>> {
        self.window.neighbour(self, 1)
    }

    pub fn previous(self) -> Option<At<'w>> {
        self.window.neighbour(self, -1)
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
