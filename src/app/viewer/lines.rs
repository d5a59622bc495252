//! The text of the lines near the screen.

use std::rc::Rc;

use super::layout::line_set::extend;
use super::layout::model::Model;
use super::layout::rows::Row;
use crate::limits::PREFETCH_ROWS;
use crate::protocol::LogId;
use crate::protocol::viewer::{Lines, ShownLine};
use crate::report::{Pattern, Span};

/// What a line's looks depend on.
#[derive(Clone, Default, PartialEq)]
pub struct Edition {
    pub log: Option<LogId>,
    digest: String,
    search: Pattern,
    prefixes: bool,
    /// The last line may grow until the log has been read.
    is_loading: bool,
}

#[derive(Default)]
pub struct Cache {
    edition: Edition,
    /// Ascending. A line of an earlier edition shows until its successor has come, so that nothing flickers.
    lines: Vec<(Rc<ShownLine>, bool)>,
    /// One question at a time, so that those of a fast scroll do not queue up.
    is_waiting: bool,
}

impl Cache {
    pub fn follow(&mut self, model: &Model) {
        let (log, is_loading) = (model.log.id, model.log.is_loading);
        let edition = Edition {
            log,
            digest: model.log.digest.clone(),
            search: model.search.clone(),
            prefixes: model.prefixes,
            is_loading,
        };
        if edition.log != self.edition.log {
            self.lines.clear();
        }
        if edition != self.edition {
            self.lines.iter_mut().for_each(|(_, is_current)| *is_current = false);
            self.edition = edition;
        }
    }

    fn find(&self, line: u64) -> Result<usize, usize> {
        self.lines.binary_search_by_key(&line, |(shown, _)| shown.number)
    }

    pub fn get(&self, model: &Model, line: u64) -> Option<Rc<ShownLine>> {
        let cached = self.find(line).ok().filter(|_| needs_worker(model)).map(|at| self.lines[at].0.clone());
        cached.or_else(|| {
            let (number, text) = model.log.quoted(Span::line(line))?.first()?.clone();
            Some(Rc::new(ShownLine { number, text, ..ShownLine::default() }))
        })
    }

    pub fn is_current(&self, model: &Model, line: u64) -> bool {
        !needs_worker(model) || self.find(line).is_ok_and(|at| self.lines[at].1)
    }

    fn missing(&self, model: &Model, start: u64, end: u64) -> Vec<Span> {
        let mut missing = Vec::new();
        for index in start..end {
            if let Row::Line(line) = model.rows.at(index)
                && !self.is_current(model, line)
            {
                extend(&mut missing, line);
            }
        }
        missing
    }

    /// What to ask so that the rows from `start` to `end` can be drawn, and those that scrolling would bring next.
    pub fn question(&mut self, model: &Model, (start, end): (u64, u64)) -> Option<(Lines, Edition)> {
        if self.is_waiting || !needs_worker(model) || self.missing(model, start, end).is_empty() {
            return None;
        }
        let (start, end) = (start.saturating_sub(PREFETCH_ROWS), (end + PREFETCH_ROWS).min(model.rows.count()));
        let near = Span { first: model.rows.at(start).line(), last: model.rows.at(end - 1).line() };
        self.lines.retain(|(shown, _)| near.contains(shown.number));
        let spans = self.missing(model, start, end);
        let source = model.source(&spans)?;
        self.is_waiting = true;
        Some((Lines { source, spans, search: model.search.clone(), prefixes: model.prefixes }, self.edition.clone()))
    }

    /// A line that was asked for and has not come is kept empty, or it would be asked for without end.
    pub fn answer(&mut self, asked: &[Span], edition: &Edition, lines: Vec<ShownLine>) {
        self.is_waiting = false;
        if *edition != self.edition {
            return;
        }
        let mut lines = lines.into_iter().peekable();
        for number in asked.iter().flat_map(|span| span.first..=span.last) {
            let shown =
                lines.next_if(|shown| shown.number == number).unwrap_or(ShownLine { number, ..ShownLine::default() });
            match self.find(number) {
                Ok(at) => self.lines[at] = (Rc::new(shown), true),
                Err(at) => self.lines.insert(at, (Rc::new(shown), true)),
            }
        }
    }
}

/// An excerpt needs the worker only to mark matches.
fn needs_worker(model: &Model) -> bool {
    model.log.excerpt.is_none() || !model.search.text.is_empty()
}
