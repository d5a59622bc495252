//! One line of a log, cleaned: no colour, overwrites applied, and its CI prefixes told from the tool's own text.

use std::borrow::Cow;

use super::escape::{self, Colour, Screen};
use super::prefix::{self, Prefix};
use super::time::Time;

/// What GitLab and Travis write, and at once overwrite, to mark a section.
const MARKERS: [&[u8]; 3] = [b"section_start:", b"section_end:", b"travis_"];

#[derive(Clone, Debug, Default)]
pub struct Line<'a> {
    visible: Cow<'a, str>,
    prefix: Prefix,
}

impl<'a> Line<'a> {
    /// Cleans a raw line, given without its `\n`.
    pub fn new(raw: &'a [u8]) -> Self {
        let raw = raw.strip_suffix(b"\r").unwrap_or(raw);
        let survey = escape::survey(raw);
        if survey.has_control || is_marker_line(raw) {
            return Self::draw(raw, survey.has_tab, false).0;
        }
        let visible = lossy(raw);
        Self { prefix: prefix::peel(visible.as_bytes(), survey.has_tab), visible }
    }

    /// Cleans a raw line, and tells where in [`Self::visible`] its colour changes.
    pub fn with_colours(raw: &[u8]) -> (Self, Vec<Colour>) {
        Self::draw(raw, true, true)
    }

    fn draw(raw: &[u8], has_tab: bool, keep_colours: bool) -> (Self, Vec<Colour>) {
        let mut screen = Screen::default();
        screen.draw(raw, keep_colours);
        settle(&mut screen, has_tab, &mut |_| {});
        let visible = String::from_utf8(screen.text).unwrap_or_else(|invalid| {
            // Replacement characters move the text, so colours are placed again.
            let bytes = invalid.as_bytes();
            let (mut from, mut text) = (0, String::new());
            for colour in &mut screen.colours {
                text += &String::from_utf8_lossy(&bytes[from..colour.at]);
                (from, colour.at) = (colour.at, text.len());
            }
            text + &String::from_utf8_lossy(&bytes[from..])
        });
        screen.colours.retain(|colour| visible.is_char_boundary(colour.at));
        let mut prefix = prefix::peel(visible.as_bytes(), has_tab);
        prefix.time = screen.stamp.map(|ms| Time { ms, dated: true }).or(prefix.time);
        (Self { visible: Cow::Owned(visible), prefix }, screen.colours)
    }

    /// All that a terminal would show, prefixes too.
    pub fn visible(&self) -> &str {
        &self.visible
    }

    /// The start of [`Self::visible`] that a CI service added: timestamps, job names, container names.
    pub fn prefix(&self) -> &str {
        &self.visible[..self.prefix.hidden]
    }

    /// The line without its CI prefix, as a reader wants it. Quote marks and a level such as `[ERROR]` stay.
    pub fn shown(&self) -> &str {
        self.visible[self.prefix.hidden..].trim_ascii_end()
    }

    /// The tool's own text: no prefix, quote mark, level or trailing space. Indentation stays.
    pub fn text(&self) -> &str {
        self.visible[self.prefix.end..].trim_ascii_end()
    }

    /// The outermost timestamp.
    pub fn time(&self) -> Option<Time> {
        self.prefix.time
    }
}

/// Applies the overwrites of a drawn line, and hands over the section markers that they hide.
pub(super) fn settle(screen: &mut Screen, has_tab: bool, on_marker: &mut dyn FnMut(&[u8])) {
    // A service adds its prefix after the terminal has had the line, so an overwrite spares the prefix.
    let first_end = screen.returns.first().copied().or(is_marker_line(&screen.text).then_some(screen.text.len()));
    let start = first_end.map_or(0, |end| prefix::peel(&screen.text[..end], has_tab).hidden);
    let (mut from, mut overwritten) = (start, start);
    for end in screen.returns.iter().copied().chain([screen.text.len()]) {
        let part = &screen.text[from..end];
        if is_marker(part) {
            on_marker(part);
            overwritten = end;
        } else if !part.trim_ascii().is_empty() {
            overwritten = from;
        }
        from = end;
    }
    if overwritten > start {
        screen.overwrite(start, overwritten);
    }
}

/// Whether a line is a marker alone, with or without the header of one of GitLab's timestamped records.
#[inline(always)]
pub(super) fn is_marker_line(line: &[u8]) -> bool {
    const HEADER_BYTES: usize = "2026-01-02T03:04:05.123456Z 00O+".len();
    is_marker(line) || line.get(HEADER_BYTES..).is_some_and(is_marker)
}

#[inline(always)]
fn is_marker(part: &[u8]) -> bool {
    matches!(part, [b's', b'e', b'c', ..] | [b't', b'r', b'a', ..])
        && MARKERS.iter().any(|marker| part.starts_with(marker))
        && memchr::memchr(b':', part).is_some()
        && memchr::memchr(b' ', part).is_none()
}

/// `from_utf8_lossy` alone is slow on valid text.
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(raw: &str) -> String {
        Line::new(raw.as_bytes()).text().to_owned()
    }

    #[test]
    fn peels_stacked_prefixes() {
        for prefix in [
            "2026-01-02T03:04:05.1234567Z ",
            "build (linux)\tRun tests\t\u{feff}2026-01-02T03:04:05.1234567Z #12 3.456 ",
            "2026-01-02T03:04:05.123456Z 01E ",
            "2026-01-02T03:04:05.123456Z 01O+",
            "2026-01-02 03:04:05.123456 | ubuntu-noble | ",
            "[](https://github.com/acme/shop/actions/runs/7/job/8#step:5:13)",
            "[2026-01-02T03:04:05.123Z] web-1  | ",
            "[task 2026-01-02T03:04:05.123Z] 03:04:05     INFO -  ",
            "> > Jan 02 03:04:05     [junit] ",
            "\x1b_bk;t=1767323045123\x07[ERROR] ",
        ] {
            assert_eq!(text(&format!("{prefix}  it broke\r")), "  it broke", "{prefix:?}");
        }
    }

    #[test]
    fn leaves_text_that_only_looks_like_a_prefix() {
        for line in ["#3 0x7f01 in main", "12 | let x = 1;", "src | 100 |", "[  FAILED  ] A.b", ">>> 1 + 1", "2>&1"] {
            assert_eq!(text(line), line);
        }
    }

    #[test]
    fn shows_what_a_terminal_would() {
        assert_eq!(text("\x1b[1;31merror\x1b[0m\x1b(B: ^[[1mbad^[[0m x^2"), "error: bad x^2");
        assert_eq!(text("10%\r50%\r100%\r\r"), "100%");
        assert_eq!(text("wait|\x08/\x08é\x08!"), "wait!");
        assert_eq!(text("\x1b[8mha:AAAA/w==\x1b[0mStarted"), "Started");
        assert_eq!(text("\x1b]8;;https://example.org\x1b\\here\x1b]8;;\x1b\\"), "here");
        assert_eq!(Line::new(b"03:04:05 10%\r100%").visible(), "03:04:05 100%");
        assert_eq!(Line::new(b"caf\xe9").text(), "caf\u{fffd}");
    }

    #[test]
    fn colours_follow_the_text_through_overwrites_and_bad_bytes() {
        let (line, colours) = Line::with_colours(b"old\r\xff \x1b[31mred");
        assert_eq!(&line.visible()[colours[0].at..], "red");
        assert_eq!(colours[0].parameters, "31");
    }
}
