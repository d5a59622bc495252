//! Cuts a line where its colour changes, and where a match or a link starts or ends.

use crate::protocol::viewer::{ShownLine, Style};

#[derive(Debug, PartialEq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub style: Style,
    pub is_prefix: bool,
    pub is_match: bool,
    /// The whole address that it is a part of.
    pub link: Option<&'a str>,
}

pub fn pieces(line: &ShownLine) -> Vec<Piece<'_>> {
    let text = line.text.as_str();
    let links = links(text);
    let mut pieces = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let next_style = line.styles.partition_point(|&(start, _)| start <= at);
        let style = line.styles[..next_style].last().map(|&(_, style)| style).unwrap_or_default();
        let mut end = line.styles.get(next_style).map_or(text.len(), |&(start, _)| start);
        let mut inside = |ranges: &[(usize, usize)]| {
            let &(start, stop) = ranges.get(ranges.partition_point(|&(_, stop)| stop <= at))?;
            end = end.min(if start > at { start } else { stop });
            text.get(start..stop).filter(|_| start <= at)
        };
        let (is_prefix, is_match) = (inside(&[(0, line.prefix)]).is_some(), inside(&line.marks).is_some());
        let link = inside(&links);
        pieces.push(Piece { text: text.get(at..end).unwrap_or_default(), style, is_prefix, is_match, link });
        at = end;
    }
    pieces
}

/// Where the `http` and `https` addresses are, without the punctuation of the sentence around them.
fn links(text: &str) -> Vec<(usize, usize)> {
    let bytes = text.as_bytes();
    let mut links = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let rest = &bytes[start..];
        let scheme = [&b"https://"[..], b"http://"].into_iter().find(|scheme| rest.starts_with(scheme));
        let has_host = |scheme: &&[u8]| rest.get(scheme.len()).is_some_and(u8::is_ascii_alphanumeric);
        let mut length = 1;
        if scheme.filter(has_host).is_some() {
            let mut depth = 0;
            let address = rest.iter().take_while(|byte| {
                depth += i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte));
                depth >= 0 && byte.is_ascii_graphic() && !b"<>\"'`\\|".contains(byte)
            });
            length = address.count();
            length -= rest[..length].iter().rev().take_while(|byte| b".,;:!?".contains(byte)).count();
            links.push((start, start + length));
        }
        start += length;
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(text: &str) -> Vec<&str> {
        links(text).into_iter().map(|(start, end)| &text[start..end]).collect()
    }

    #[test]
    fn a_link_leaves_the_sentence_out() {
        assert_eq!(addresses("see (https://a.test/x_(y)?q=1)."), ["https://a.test/x_(y)?q=1"]);
        assert_eq!(addresses("é 'http://a.test:80/', <https://b.test>…"), ["http://a.test:80/", "https://b.test"]);
        assert_eq!(addresses("at https://a.test/x: refused"), ["https://a.test/x"]);
    }

    #[test]
    fn only_the_web_is_linked() {
        assert_eq!(addresses("javascript:alert(1) file:///etc ftp://a.test https:// https://***"), [""; 0]);
    }

    #[test]
    fn colours_matches_and_links_overlap() {
        let bold = Style { bold: true, ..Style::default() };
        let text = "1: go http://ab".into();
        let line =
            ShownLine { text, prefix: 3, styles: vec![(4, bold)], marks: vec![(13, 14)], ..ShownLine::default() };
        let cut: Vec<_> =
            pieces(&line).iter().map(|p| (p.text, p.is_prefix, p.style.bold, p.is_match, p.link)).collect();
        let link = Some("http://ab");
        let expected = [
            ("1: ", true, false, false, None),
            ("g", false, false, false, None),
            ("o ", false, true, false, None),
            ("http://", false, true, false, link),
            ("a", false, true, true, link),
            ("b", false, true, false, link),
        ];
        assert_eq!(cut, expected);
    }
}
