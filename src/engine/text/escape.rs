//! Turns a raw line into what a terminal would leave on the screen.

use wide::u8x16;

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
/// Jenkins hides base64 between this and a reset.
const JENKINS_NOTE: &[u8] = b"[8mha:";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A change of colour: the parameters of an `ESC [ … m`, and the offset in the visible text where it applies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colour {
    pub at: usize,
    pub parameters: String,
}

/// The visible text, before overwrites are applied.
#[derive(Default)]
pub(super) struct Screen {
    pub text: Vec<u8>,
    /// Where a carriage return with more text after it stood.
    pub returns: Vec<usize>,
    pub colours: Vec<Colour>,
    /// Buildkite's invisible timestamp, in milliseconds since 1970.
    pub stamp: Option<i64>,
}

/// Whether `raw` can be shown as it is.
pub(super) fn is_plain(raw: &[u8]) -> bool {
    plain_run(raw) == raw.len() && !raw.starts_with(BYTE_ORDER_MARK)
}

/// How many bytes come before the first that may start a control sequence.
#[inline(always)]
fn plain_run(text: &[u8]) -> usize {
    let (lanes, rest) = text.as_chunks::<16>();
    for (index, lane) in lanes.iter().enumerate() {
        let bytes = u8x16::from_array(*lane);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let is_control = (bytes & u8x16::splat(0xe0)).simd_eq(u8x16::splat(0));
        let special = ((is_control & !is(b'\t')) | is(b'^')).to_bitmask();
        if special != 0 {
            return 16 * index + special.trailing_zeros() as usize;
        }
    }
    let is_special = |&byte: &u8| (byte < 0x20 && byte != b'\t') || byte == b'^';
    16 * lanes.len() + rest.iter().position(is_special).unwrap_or(rest.len())
}

pub(super) fn draw(raw: &[u8], keep_colours: bool) -> Screen {
    let mut screen = Screen { text: Vec::with_capacity(raw.len()), ..Screen::default() };
    let mut rest = raw.strip_prefix(BYTE_ORDER_MARK).unwrap_or(raw);
    let mut returned = false;
    while !rest.is_empty() {
        let run = plain_run(rest);
        // Some services store the escape byte spelled out.
        let run = if run == 0 && rest[0] == b'^' && !rest.starts_with(b"^[[") { 1 } else { run };
        if run > 0 {
            if std::mem::take(&mut returned) {
                screen.returns.push(screen.text.len());
            }
            screen.text.extend_from_slice(&rest[..run]);
            rest = &rest[run..];
            continue;
        }
        let control = rest[0];
        rest = &rest[if control == b'^' { 2 } else { 1 }..];
        match control {
            ESC | b'^' => rest = &rest[screen.sequence(rest, keep_colours)..],
            b'\r' => returned = true,
            BACKSPACE => screen.erase_one(),
            _ => {}
        }
    }
    screen
}

impl Screen {
    /// Reads the sequence that follows an escape byte, and returns its length.
    fn sequence(&mut self, rest: &[u8], keep_colours: bool) -> usize {
        match rest.first() {
            Some(b'[') if rest.starts_with(JENKINS_NOTE) => rest.iter().position(|&b| b == ESC).unwrap_or(rest.len()),
            Some(b'[') => {
                let end = 1 + rest[1..].iter().take_while(|byte| (0x20..0x40).contains(*byte)).count();
                if keep_colours && rest.get(end) == Some(&b'm') {
                    let parameters = String::from_utf8_lossy(&rest[1..end]).into_owned();
                    self.colours.push(Colour { at: self.text.len(), parameters });
                }
                end + usize::from(rest.get(end).is_some_and(|byte| (0x40..0x7f).contains(byte)))
            }
            Some(b']' | b'_' | b'P') => {
                let end = rest.iter().position(|&byte| byte == BEL || byte == ESC).unwrap_or(rest.len());
                if let Some(digits) = rest[..end].strip_prefix(b"_bk;t=") {
                    self.stamp = std::str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
                }
                end
            }
            Some(b'(' | b')') => rest.len().min(2),
            Some(0x30..0x7f) => 1,
            _ => 0,
        }
    }

    fn erase_one(&mut self) {
        let floor = self.returns.last().copied().unwrap_or(0);
        while self.text.len() > floor && self.text.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {}
        let end = self.text.len();
        self.colours.iter_mut().rev().take_while(|colour| colour.at > end).for_each(|colour| colour.at = end);
    }

    /// Drops the text from `start` to `end`, which a carriage return has overwritten.
    pub fn overwrite(&mut self, start: usize, end: usize) {
        self.text.drain(start..end);
        for colour in self.colours.iter_mut().filter(|colour| colour.at > start) {
            colour.at = start.max(colour.at.saturating_sub(end - start));
        }
    }
}
