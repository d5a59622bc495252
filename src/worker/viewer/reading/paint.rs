//! Turns a raw line into what the page draws: text, styles and marks.

use super::colour::Pen;
use super::search::{Matcher, searched};
use crate::engine::text::Line;
use crate::limits::LINE_PIECES;
use crate::protocol::viewer::{ShownLine, Style};

pub struct Painter {
    pub search: Option<Matcher>,
    pub prefixes: bool,
    /// The most bytes of text to show.
    pub width: usize,
}

impl Painter {
    /// `size` is that of the whole line, and `is_whole` says whether `raw` shows all of it.
    pub fn paint(&self, number: u64, raw: &[u8], size: u64, is_whole: bool) -> ShownLine {
        let (line, colours) = Line::with_colours(raw);
        let whole = searched(&line, self.prefixes);
        let text = &whole[..whole.floor_char_boundary(self.width)];
        let hidden = if self.prefixes { 0 } else { line.prefix().len() };

        let mut pen = Pen::default();
        let mut styles: Vec<(usize, Style)> = Vec::new();
        for (index, colour) in colours.iter().enumerate() {
            let at = colour.at.saturating_sub(hidden);
            if at >= text.len() {
                break;
            }
            if styles.len() == LINE_PIECES {
                styles.push((at, Style::default()));
                break;
            }
            pen.apply(&colour.parameters);
            if colours.get(index + 1).is_none_or(|next| next.at.saturating_sub(hidden) > at) {
                let style = pen.style();
                if style != styles.last().map(|&(_, style)| style).unwrap_or_default() {
                    styles.push((at, style));
                }
            }
        }

        let found = self.search.iter().flat_map(|search| search.find_all(whole));
        let marks = found.take_while(|&(start, _)| start < text.len()).take(LINE_PIECES);
        ShownLine {
            number,
            text: text.to_owned(),
            prefix: (line.prefix().len() - hidden).min(text.len()),
            styles,
            marks: marks.map(|(start, end)| (start, end.min(text.len()))).collect(),
            clipped: (!is_whole || text.len() < whole.len()).then_some(size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Pattern;

    fn paint(raw: &str, prefixes: bool, width: usize) -> ShownLine {
        let search = Matcher::new(&Pattern { text: "bad".into(), ..Pattern::default() }).ok();
        Painter { search, prefixes, width }.paint(1, raw.as_bytes(), raw.len() as u64, true)
    }

    #[test]
    fn styles_and_marks_move_with_the_prefix() {
        let raw = "\x1b[1m03:04:05 so \x1b[0m\x1b[3mBAD\x1b[0m";
        let (bold, italic) = (Style { bold: true, ..Style::default() }, Style { italic: true, ..Style::default() });
        let hidden = paint(raw, false, 100);
        assert_eq!((hidden.text.as_str(), hidden.prefix, hidden.marks), ("so BAD", 0, vec![(3, 6)]));
        assert_eq!(hidden.styles, [(0, bold), (3, italic)]);
        let shown = paint(raw, true, 100);
        assert_eq!((shown.text.as_str(), shown.prefix, shown.marks), ("03:04:05 so BAD", 9, vec![(12, 15)]));
        assert_eq!(shown.styles, [(0, bold), (12, italic)]);
    }

    #[test]
    fn clips_between_characters() {
        assert_eq!(paint("ééé", false, 3).text, "é");
        let clipped = paint("a bad day", false, 4);
        assert_eq!((clipped.marks, clipped.clipped), (vec![(2, 4)], Some(9)));
        assert_eq!(paint("fits", false, 4).clipped, None);
    }
}
