//! The text of a saved web page: a CI's console in a `<pre>`, or in one element a line.
//!
//! It streams and builds no tree, since such a page is as large as its log.

use std::mem;

const OPENINGS: [&str; 7] = ["<!doctype html", "<html", "<!-- saved from", "<head>", "<body", "<pre>", "<pre "];

/// Elements whose content is not the page's text.
const HIDDEN: [&str; 9] = ["script", "style", "title", "svg", "nav", "template", "noscript", "button", "select"];

/// Classes by which log viewers mark their gutter of line numbers.
const GUTTERS: [&str; 4] = ["line-number", "linenumber", "lineno", "line-num"];

/// Elements that stand on lines of their own.
const BLOCKS: [&str; 19] = [
    "div",
    "p",
    "pre",
    "li",
    "tr",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "section",
    "article",
    "details",
    "summary",
    "blockquote",
    "table",
    "body",
];

const ENTITIES: [(&str, char); 17] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("hellip", '…'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("laquo", '«'),
    ("raquo", '»'),
    ("times", '×'),
    ("middot", '·'),
];

/// As much of a tag, an entity or a run of spaces as can matter.
const KEPT_BYTES: usize = 256;

pub(super) fn opens(head: &[u8]) -> bool {
    let start = head.trim_ascii_start();
    let start = String::from_utf8_lossy(&start[..start.len().min(1024)]).to_ascii_lowercase();
    let has_preamble = start.starts_with("<?xml") || start.starts_with("<!--");
    OPENINGS.iter().any(|opening| start.starts_with(opening)) || has_preamble && start.contains("<html")
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Entity,
    /// Just after `<`, which may yet be a comparison.
    Angle,
    Tag {
        quote: Option<u8>,
        after_equals: bool,
    },
    Comment {
        dashes: usize,
    },
    /// In a script or style sheet, with so many bytes of its end tag seen.
    Code {
        end: &'static [u8],
        matched: usize,
    },
}

#[derive(Default)]
pub(super) struct Html {
    state: State,
    /// The tag or entity being read.
    token: Vec<u8>,
    /// The hidden element being skipped, and how deep it is nested in its like.
    hidden: Option<(String, usize)>,
    in_pre: bool,
    /// White space outside `<pre>`, held until it is known to be the log's and not the markup's indentation.
    spaces: Vec<u8>,
    /// Whether text has come since the last tag that breaks a line.
    after_text: bool,
    line_has_text: bool,
}

impl Html {
    pub(super) fn unwrap(&mut self, input: &[u8], out: &mut Vec<u8>, last: bool) {
        for &byte in input {
            self.step(byte, out);
        }
        if last && matches!(self.state, State::Entity) {
            self.write_unknown_entity(out);
        }
    }

    fn step(&mut self, byte: u8, out: &mut Vec<u8>) {
        match self.state {
            State::Text => match byte {
                b'<' => self.state = State::Angle,
                b'&' => self.state = State::Entity,
                _ => self.text(byte, out),
            },
            State::Entity if (byte.is_ascii_alphanumeric() || byte == b'#') && self.token.len() < KEPT_BYTES => {
                self.token.push(byte);
            }
            State::Entity => {
                self.state = State::Text;
                if let Some(character) = entity(&self.token).filter(|_| byte == b';') {
                    self.token.clear();
                    self.write(character.encode_utf8(&mut [0; 4]).as_bytes(), out);
                } else {
                    self.write_unknown_entity(out);
                    self.step(byte, out);
                }
            }
            State::Angle => {
                if byte.is_ascii_alphabetic() || b"/!?".contains(&byte) {
                    self.state = State::Tag { quote: None, after_equals: false };
                } else {
                    self.state = State::Text;
                    self.write(b"<", out);
                }
                self.step(byte, out);
            }
            State::Tag { quote: None, .. } if byte == b'>' => self.end_tag(out),
            State::Tag { quote, after_equals } => {
                if self.token.len() < KEPT_BYTES {
                    self.token.push(byte.to_ascii_lowercase());
                }
                let quote = match quote {
                    None => Some(byte).filter(|byte| after_equals && b"\"'".contains(byte)),
                    open => open.filter(|&quote| quote != byte),
                };
                self.state = State::Tag { quote, after_equals: byte == b'=' };
                if self.token == b"!--" {
                    self.token.clear();
                    self.state = State::Comment { dashes: 0 };
                }
            }
            State::Comment { dashes: 2.. } if byte == b'>' => self.state = State::Text,
            State::Comment { dashes } => {
                self.state = State::Comment { dashes: if byte == b'-' { dashes + 1 } else { 0 } }
            }
            State::Code { end, matched } if matched == end.len() => {
                self.token.extend_from_slice(&end[1..]);
                self.state = State::Tag { quote: None, after_equals: false };
                self.step(byte, out);
            }
            State::Code { end, matched } => {
                let goes_on = byte.to_ascii_lowercase() == end[matched];
                self.state =
                    State::Code { end, matched: if goes_on { matched + 1 } else { usize::from(byte == b'<') } };
            }
        }
    }

    fn end_tag(&mut self, out: &mut Vec<u8>) {
        let token = mem::take(&mut self.token);
        let tag = String::from_utf8_lossy(&token);
        let (closes, tag) = tag.strip_prefix('/').map_or((false, &*tag), |rest| (true, rest));
        let name =
            tag.split(|character: char| character.is_ascii_whitespace() || character == '/').next().unwrap_or("");
        let has_content = !closes && !tag.ends_with('/');
        self.state = match name {
            "script" if has_content => State::Code { end: b"</script", matched: 0 },
            "style" if has_content => State::Code { end: b"</style", matched: 0 },
            _ => State::Text,
        };

        if !self.after_text && self.spaces.contains(&b'\n') {
            self.spaces.clear();
        }

        if let Some((hidden, depth)) = &mut self.hidden {
            if hidden == name {
                *depth = *depth + usize::from(has_content) - usize::from(closes);
            }
            self.hidden.take_if(|(_, depth)| *depth == 0);
        } else if has_content && (HIDDEN.contains(&name) || is_gutter(name, tag)) {
            self.hidden = Some((name.to_owned(), 1));
        } else if name == "br" || BLOCKS.contains(&name) {
            if name == "br" || self.line_has_text {
                out.push(b'\n');
            }
            self.in_pre = if name == "pre" { !closes } else { self.in_pre };
            // A browser drops a line break straight after `<pre>`, and one after `<br>` only tidies the markup.
            (self.line_has_text, self.after_text) = (false, false);
            self.spaces.clear();
        } else if closes && matches!(name, "td" | "th") && self.line_has_text {
            self.text(b' ', out);
        }
    }

    fn text(&mut self, byte: u8, out: &mut Vec<u8>) {
        if self.hidden.is_some() {
            return;
        }
        if self.in_pre && !self.after_text && matches!(byte, b'\r' | b'\n') {
            self.after_text = byte == b'\n';
        } else if self.in_pre || !byte.is_ascii_whitespace() {
            self.write(&[byte], out);
        } else if self.spaces.len() < KEPT_BYTES {
            self.spaces.push(byte);
        }
    }

    fn write(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if self.hidden.is_some() {
            return;
        }
        // A style sheet may make any element keep its white space, so line breaks between words are kept too.
        if !self.spaces.is_empty() && (self.after_text || !self.spaces.contains(&b'\n')) {
            out.extend_from_slice(&self.spaces);
        }
        self.spaces.clear();
        out.extend_from_slice(text);
        (self.line_has_text, self.after_text) = (text != b"\n", true);
    }

    fn write_unknown_entity(&mut self, out: &mut Vec<u8>) {
        let text = [b"&", mem::take(&mut self.token).as_slice()].concat();
        self.write(&text, out);
    }
}

fn is_gutter(name: &str, tag: &str) -> bool {
    matches!(name, "a" | "span" | "td") && GUTTERS.iter().any(|class| tag.contains(class))
}

fn entity(name: &[u8]) -> Option<char> {
    let name = std::str::from_utf8(name).ok()?;
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, character)| character);
    };
    let code = number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
    char::from_u32(code.ok()?).map(|character| if character == '\u{a0}' { ' ' } else { character })
}
