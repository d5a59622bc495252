//! A stack trace as read, with the lines that it came from.

use crate::engine::text::At;
use crate::limits::FRAMES;
use crate::report::{Frame, Location};

#[derive(Default)]
pub(crate) struct Stack<'w> {
    /// Innermost first.
    pub frames: Vec<(At<'w>, Frame)>,
    /// The last line that belongs to it, also where frames were left out.
    pub end: Option<At<'w>>,
}

impl<'w> Stack<'w> {
    /// Reads frames, innermost first, for as long as `parse` accepts the lines.
    pub fn read(lines: impl IntoIterator<Item = At<'w>>, parse: impl Fn(&str) -> Option<Frame>) -> Self {
        let mut stack = Self::default();
        for line in lines {
            let Some(frame) = parse(line.trimmed()) else { break };
            stack.push(line, frame);
        }
        stack
    }

    pub fn push(&mut self, line: At<'w>, frame: Frame) {
        if self.frames.len() < FRAMES {
            self.frames.push((line, frame));
        }
        self.reach(line);
    }

    /// Takes in a line that is no frame.
    pub fn reach(&mut self, line: At<'w>) {
        if self.end.is_none_or(|end| end.number < line.number) {
            self.end = Some(line);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn frame(function: impl Into<String>, location: Option<Location>) -> Frame {
        Frame { function: function.into(), location }
    }
}
