//! Splits XML into tags and text as it streams in, counting lines. quick-xml's reader pulls, and holds a text whole.

use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;

use crate::limits::LINE_BYTES;

/// A tag can hold a whole message as an attribute.
const TAG_BYTES: usize = 8 * LINE_BYTES;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Text,
    Tag {
        quote: Option<u8>,
    },
    /// Character data or a comment. It ends with `>` after two of `mark`, of which `seen` came last.
    Section {
        mark: u8,
        seen: usize,
    },
}

#[derive(Default)]
pub(crate) struct Markup {
    state: State,
    /// The tag, or the line of text, so far.
    held: Vec<u8>,
    newlines: u64,
    tag_line: u64,
    in_line: bool,
}

/// What is told of the tags and the text, in the file's order.
pub(crate) trait Handler {
    fn start(&mut self, tag: &Tag);
    fn end(&mut self, name: &str);
    /// Text that is not wanted is not unescaped.
    fn wants_text(&self) -> bool;
    fn text(&mut self, line: u64, text: &str);
}

pub(crate) struct Tag<'t> {
    pub name: &'t str,
    pub line: u64,
    attributes: &'t str,
}

impl Tag<'_> {
    /// Empty if it has none of that name.
    pub fn attribute(&self, name: &str) -> String {
        let mut attributes = Attributes::new(self.attributes, 0);
        let found = attributes.with_checks(false).map_while(Result::ok).find(|it| it.key.as_ref() == name);
        found.map(|it| unescaped(&it.value)).unwrap_or_default()
    }
}

/// Reporters write what XML forbids, so text that does not unescape stands as it is.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

impl Markup {
    pub fn lines(&self) -> u64 {
        self.newlines + u64::from(self.in_line)
    }

    pub fn read(&mut self, chunk: &[u8], handler: &mut impl Handler) {
        for &byte in chunk {
            self.state = self.step(byte, handler);
            self.newlines += u64::from(byte == b'\n');
            self.in_line = byte != b'\n';
        }
    }

    pub fn close(&mut self, handler: &mut impl Handler) {
        if !matches!(self.state, State::Tag { .. }) {
            self.give_text(handler);
        }
    }

    fn step(&mut self, byte: u8, handler: &mut impl Handler) -> State {
        match (self.state, byte) {
            (State::Text, b'<') => {
                self.give_text(handler);
                self.tag_line = self.newlines + 1;
                State::Tag { quote: None }
            }
            (State::Tag { quote: None }, b'>') => {
                self.give_tag(handler);
                State::Text
            }
            (State::Tag { quote }, _) => self.within_tag(byte, quote),
            (State::Section { mark, seen: 2.. }, b'>') => {
                self.held.truncate(self.held.strip_suffix(&[mark; 2]).unwrap_or(&self.held).len());
                self.give_text(handler);
                State::Text
            }
            (state, _) => {
                if self.held.len() < LINE_BYTES || byte == b'\n' {
                    self.held.push(byte);
                }
                if byte == b'\n' {
                    self.give_text(handler);
                }
                match state {
                    State::Section { mark, seen } => {
                        State::Section { mark, seen: if byte == mark { seen + 1 } else { 0 } }
                    }
                    _ => state,
                }
            }
        }
    }

    fn within_tag(&mut self, byte: u8, quote: Option<u8>) -> State {
        let is_quote = matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte);
        // Past the limit only values are cut, so that the tag stays well formed.
        if self.held.len() < TAG_BYTES || ((quote.is_none() || is_quote) && self.held.len() < 2 * TAG_BYTES) {
            self.held.push(byte);
        }
        let mark = match self.held.as_slice() {
            b"![CDATA[" => b']',
            b"!--" => b'-',
            _ => return State::Tag { quote: if is_quote { quote.xor(Some(byte)) } else { quote } },
        };
        self.held.clear();
        State::Section { mark, seen: 0 }
    }

    fn give_text(&mut self, handler: &mut impl Handler) {
        if handler.wants_text() {
            let text = String::from_utf8_lossy(&self.held);
            match self.state {
                State::Text => handler.text(self.newlines + 1, &unescaped(&text)),
                State::Section { mark: b']', .. } => handler.text(self.newlines + 1, &text),
                _ => {}
            }
        }
        self.held.clear();
    }

    fn give_tag(&mut self, handler: &mut impl Handler) {
        let text = String::from_utf8_lossy(&self.held);
        if let Some(name) = text.strip_prefix('/') {
            handler.end(name.trim());
        } else if !text.starts_with(['?', '!']) {
            let inside = text.strip_suffix('/').unwrap_or(&text);
            let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
            handler.start(&Tag { name, line: self.tag_line, attributes });
            if inside.len() < text.len() {
                handler.end(name);
            }
        }
        self.held.clear();
    }
}
