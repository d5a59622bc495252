//! The text of an element, which arrives in pieces.

use crate::limits::{LINE_BYTES, LINES_AHEAD};

/// Lines of text, each with its line in the file. An escaped line break leaves two with one number.
#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<(u64, String)>,
    is_open: bool,
}

impl Lines {
    pub fn push(&mut self, number: u64, text: &str) {
        for part in text.split_inclusive('\n') {
            let content = part.trim_end_matches(['\n', '\r']);
            let has_room = self.lines.len() < LINES_AHEAD / 2;
            match self.lines.last_mut().filter(|_| self.is_open) {
                Some((_, line)) if has_room && line.len() < LINE_BYTES => line.push_str(content),
                None if has_room => self.lines.push((number, content.to_owned())),
                _ => {}
            }
            self.is_open = !part.ends_with('\n');
        }
    }

    pub fn end_line(&mut self) {
        self.is_open = false;
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(&str) -> bool) {
        self.lines.retain(|(_, text)| !is_unwanted(text));
    }

    /// All but the blank lines at either end.
    pub fn filled(&self) -> &[(u64, String)] {
        let is_filled = |(_, text): &(u64, String)| !text.trim().is_empty();
        let ends = self.lines.iter().position(is_filled).zip(self.lines.iter().rposition(is_filled));
        ends.map_or(&[], |(first, last)| &self.lines[first..=last])
    }
}
