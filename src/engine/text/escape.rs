//! Turns a raw line into what a terminal would leave on the screen.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x16, u8x16};

const LANE: usize = 16;
const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
/// Jenkins hides base64 between this and a reset.
const JENKINS_NOTE: &[u8] = b"[8mha:";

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

/// What `raw` holds besides printable ASCII.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// A byte that may start a control sequence.
    pub has_control: bool,
    pub has_tab: bool,
}

#[inline(always)]
pub(super) fn survey(raw: &[u8]) -> Survey {
    dispatch!(Level::baseline(), simd => {
        let (mut controls, mut tabs, mut at) = (mask8x16::splat(simd, false), mask8x16::splat(simd, false), 0);
        while at < raw.len() {
            let bytes = lane(simd, raw, at).0;
            (controls, tabs, at) = (controls | is_control(bytes), tabs | bytes.simd_eq(b'\t'), at + LANE);
        }
        Survey { has_control: controls.any_true() || has_byte_order_mark(raw), has_tab: tabs.any_true() }
    })
}

#[inline(always)]
fn has_byte_order_mark(raw: &[u8]) -> bool {
    matches!(raw, [0xef, 0xbb, 0xbf, ..])
}

/// Sixteen bytes that hold those from `at` on, and how many come before `at`. A short text is padded with spaces.
#[inline(always)]
fn lane<S: Simd>(simd: S, text: &[u8], at: usize) -> (u8x16<S>, usize) {
    if text.len() < LANE {
        let mut padded = [b' '; LANE];
        padded[..text.len()].copy_from_slice(text);
        return (u8x16::from_slice(simd, &padded), at);
    }
    let start = if at + LANE < text.len() { at } else { text.len() - LANE };
    (u8x16::from_slice(simd, &text[start..start + LANE]), at - start)
}

#[inline(always)]
fn is_control<S: Simd>(bytes: u8x16<S>) -> mask8x16<S> {
    (bytes.simd_le(0x1f) & !bytes.simd_eq(b'\t')) | bytes.simd_eq(b'^')
}

/// The place of the first byte from `at` on that may start a control sequence, or the end.
#[inline(always)]
fn next_control(text: &[u8], mut at: usize) -> usize {
    dispatch!(Level::baseline(), simd => {
        while at < text.len() {
            let (bytes, passed) = lane(simd, text, at);
            let controls = is_control(bytes).to_bitmask() >> passed;
            if controls != 0 {
                return at + controls.trailing_zeros() as usize;
            }
            at += LANE;
        }
        text.len()
    })
}

impl Screen {
    /// Draws a line in place of the one before.
    pub fn draw(&mut self, raw: &[u8], keep_colours: bool) {
        self.text.clear();
        self.text.reserve(raw.len());
        self.returns.clear();
        self.colours.clear();
        self.stamp = None;
        let mut at = if has_byte_order_mark(raw) { 3 } else { 0 };
        let mut returned = false;
        while at < raw.len() {
            match &raw[at..] {
                [ESC, rest @ ..] => at += 1 + self.sequence(rest, keep_colours),
                // Some services store the escape byte spelled out.
                [b'^', b'[', rest @ ..] if rest.starts_with(b"[") => at += 2 + self.sequence(rest, keep_colours),
                [control @ ..0x20, ..] if *control != b'\t' => {
                    returned |= *control == b'\r';
                    if *control == BACKSPACE {
                        self.erase_one();
                    }
                    at += 1;
                }
                _ => {
                    if std::mem::take(&mut returned) {
                        self.returns.push(self.text.len());
                    }
                    let end = next_control(raw, at + 1);
                    self.text.extend_from_slice(&raw[at..end]);
                    at = end;
                }
            }
        }
    }

    /// Reads the sequence that follows an escape byte, and returns its length.
    fn sequence(&mut self, rest: &[u8], keep_colours: bool) -> usize {
        match rest.first() {
            Some(b'[') if rest.get(1) == Some(&b'8') && rest.starts_with(JENKINS_NOTE) => {
                rest.iter().position(|&b| b == ESC).unwrap_or(rest.len())
            }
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
