//! Keeps each log's text, and answers the viewer's questions about it.

mod chunks;
mod reading;
mod text;

use std::cell::RefCell;

pub use chunks::Chunks;
use reading::paint::Painter;
use reading::search::{Matcher, Novelty, Scanner, searched};
pub use text::Text;

use super::{Call, breathe};
use crate::engine::text::Line;
use crate::limits::{COPY_BYTES, LINE_PART_BYTES, LINE_READ_BYTES, LINE_SHOWN_BYTES};
use crate::protocol::viewer::{LinePart, Lines, Moment, PlainText, Scan, Scanned, ShownLine, ShownPart, Source, Times};
use crate::protocol::{Handle, Problem};
use crate::report::{Pattern, Span};

#[derive(Default)]
pub struct State {
    novelty: RefCell<Option<Novelty>>,
}

impl State {
    /// Sets the test behind "Only new lines".
    pub fn set_novelty(&self, is_new: Option<Novelty>) {
        self.novelty.replace(is_new);
    }
}

/// A bad pattern marks nothing; the search itself explains it.
fn marker(search: &Pattern) -> Option<Matcher> {
    (!search.text.is_empty()).then(|| Matcher::new(search).ok())?
}

fn within<'a>(lines: &'a [(u64, String)], spans: &'a [Span]) -> impl Iterator<Item = &'a (u64, String)> {
    lines.iter().filter(|(number, _)| spans.iter().any(|span| span.contains(*number)))
}

impl Handle<Lines> for Call {
    async fn handle(&self, Lines { source, spans, search, prefixes }: Lines) -> Result<Vec<ShownLine>, Problem> {
        let search = marker(&search);
        let log = match source {
            Source::Log(log) => log,
            // An excerpt's lines are clean already.
            Source::Excerpt(lines) => {
                let shown = within(&lines, &spans).map(|(number, text)| {
                    let marks = search.iter().flat_map(|search| search.find_all(text)).collect();
                    ShownLine { number: *number, text: text.clone(), marks, ..ShownLine::default() }
                });
                return Ok(shown.collect());
            }
        };
        let painter = Painter { search, prefixes, width: LINE_SHOWN_BYTES };
        let mut shown = Vec::new();
        self.text(log)?.read(|reader| {
            reader.visit(&spans, &mut |line| {
                let (raw, is_whole) = reader.drawable(&line)?;
                shown.push(painter.paint(line.number, &raw, line.size(), is_whole));
                Ok(())
            })
        })?;
        Ok(shown)
    }
}

impl Handle<Scan> for Call {
    async fn handle(&self, scan: Scan) -> Result<Scanned, Problem> {
        let novelty = self.viewer.novelty.borrow().clone().filter(|_| scan.only_new);
        match scan.source {
            Source::Excerpt(lines) => {
                let mut scanner = Scanner::new(&scan.filters, novelty, true, 1)?;
                lines.iter().for_each(|(number, text)| scanner.judge(*number, text.as_bytes()));
                Ok(Scanned { passed: scanner.finish(), next: u64::MAX, at_end: true })
            }
            Source::Log(log) => {
                let (stretch, text, at_end) = self.text(log)?.scan_step(scan.from);
                let mut scanner = Scanner::new(&scan.filters, novelty, scan.prefixes, stretch.lines.start)?;
                let mut chunks = Chunks::new(&text);
                while let Some(chunk) = chunks.next().await? {
                    scanner.push(chunk);
                    breathe().await;
                }
                Ok(Scanned { passed: scanner.finish(), next: stretch.lines.end, at_end })
            }
        }
    }
}

impl Handle<PlainText> for Call {
    async fn handle(&self, PlainText { source, spans, prefixes }: PlainText) -> Result<String, Problem> {
        let mut text = String::new();
        match source {
            Source::Excerpt(lines) => within(&lines, &spans).for_each(|(_, line)| text.extend([line, "\n"])),
            Source::Log(log) => self.text(log)?.read(|reader| {
                reader.visit(&spans, &mut |line| {
                    if text.len() as u64 + line.size() > COPY_BYTES {
                        let title = format!("That is more than {} MB of text", COPY_BYTES / 1_000_000);
                        return Err(Problem::new(title, "Select fewer lines to copy."));
                    }
                    let whole = (line.size() > LINE_READ_BYTES).then(|| (reader.read)(line.place)).transpose()?;
                    text.extend([searched(&Line::new(whole.as_deref().unwrap_or(line.start)), prefixes), "\n"]);
                    Ok(())
                })
            })?,
        }
        text.pop();
        Ok(text)
    }
}

impl Handle<LinePart> for Call {
    async fn handle(&self, question: LinePart) -> Result<ShownPart, Problem> {
        let text = self.text(question.log)?;
        let mut place = 0..0;
        text.read(|reader| {
            reader.visit(&[Span::line(question.line)], &mut |line| {
                place = line.place;
                Ok(())
            })
        })?;
        let parts = (place.end - place.start).div_ceil(LINE_PART_BYTES).max(1);
        let painter = Painter { search: marker(&question.search), prefixes: true, width: usize::MAX };
        let show = |part| {
            let raw = text.read(|reader| reader.part(&place, part))?;
            Ok(ShownPart { shown: painter.paint(question.line, &raw, 0, true), part, parts })
        };
        if question.seek && painter.search.is_some() {
            for part in question.part..parts {
                let found = show(part)?;
                if !found.shown.marks.is_empty() {
                    return Ok(found);
                }
                breathe().await;
            }
        }
        show(question.part.min(parts - 1))
    }
}

impl Handle<Times> for Call {
    async fn handle(&self, Times { log }: Times) -> Result<Vec<Moment>, Problem> {
        self.text(log)?.read(|reader| reader.moments())
    }
}
