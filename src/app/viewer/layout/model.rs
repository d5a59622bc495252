//! All that the viewer knows of the log in it and of what the user has asked for, but for the lines' text.

mod finding;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::line_set::LineSet;
use super::rows::{Row, Rows, opens_by_itself};
use super::scan::{Progress, Purpose};
use crate::protocol::LogId;
use crate::report::{Filter, Pattern, Report, Span, Step};

/// What the report says of the log.
#[derive(Default)]
pub struct Outline {
    pub id: Option<LogId>,
    /// An address that is loaded again may give another text.
    pub digest: String,
    pub lines: u64,
    pub is_loading: bool,
    /// The report, and the log's place in it.
    pub report: Arc<Report>,
    pub index: usize,
    /// The line of each occurrence of each failure.
    pub failures: LineSet,
    /// All that a link holds of the log, ascending. `None` if the worker has the text.
    pub excerpt: Option<Vec<(u64, String)>>,
}

impl Outline {
    /// The excerpt's lines within `span`.
    pub fn quoted(&self, span: Span) -> Option<&[(u64, String)]> {
        let lines = self.excerpt.as_deref()?;
        let rest = &lines[lines.partition_point(|(line, _)| *line < span.first)..];
        Some(&rest[..rest.partition_point(|(line, _)| *line <= span.last)])
    }

    /// How many of its lines there are to search.
    pub fn held_lines(&self) -> u64 {
        self.excerpt.as_ref().map_or(self.lines, |lines| lines.len() as u64)
    }

    pub fn steps(&self) -> &[Step] {
        self.report.logs.get(self.index).map_or(&[], |log| &log.steps)
    }

    pub fn step(&self, first_line: u64) -> Option<&Step> {
        self.steps().get(self.steps().partition_point(|step| step.span.first < first_line))
    }
}

/// The chosen occurrence of the chosen failure.
#[derive(Default, PartialEq)]
pub struct Focus {
    pub line: u64,
    /// False for a line that is only pointed at, such as the end of a log without failures.
    pub is_cause: bool,
    pub block: Span,
    pub evidence: Vec<u64>,
}

/// A request to scroll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Jump {
    /// Puts the row where the eye is.
    Show(Row),
    /// Scrolls no further than it takes to bring the row into sight.
    Nudge(Row),
    /// Puts the row at the top.
    Top(Row),
}

#[derive(Default)]
pub struct Model {
    pub log: Outline,
    pub focus: Focus,
    pub selection: Option<Span>,
    /// The line that the user was last taken to, and the end of the selection that moves.
    pub cursor: u64,
    /// The line at the top of the list.
    pub top: u64,
    pub bookmarks: Vec<(LogId, u64)>,
    pub filters: Vec<Filter>,
    pub context: u32,
    pub only_new: bool,
    pub wrap: bool,
    pub prefixes: bool,
    pub search: Pattern,
    /// The lines that match the search, and those of them that no filter hides.
    found: LineSet,
    pub matches: LineSet,
    /// The lines that pass the filters, without their context.
    pub passed: LineSet,
    pub searching: Progress,
    pub filtering: Progress,
    /// Where a new search looks for the match to show first.
    seeks_from: Option<u64>,
    /// The steps that were opened or closed, by their first lines, ascending; and what holds for all others.
    folds: Vec<(u64, bool)>,
    all_open: Option<bool>,
    pub rows: Rows,
    pub jump: Option<Jump>,
    /// Set from a jump until the line has come, and the list can scroll sideways to its match.
    pub owes_sideways: bool,
}

impl Model {
    /// Takes a newer report on the same log, or another log.
    pub fn outline(&mut self, mut log: Outline) {
        let has_grown = log.is_loading || self.log.is_loading;
        let has_changed = !self.log.is_loading && log.digest != self.log.digest;
        let is_other = log.id != self.log.id || log.excerpt != self.log.excerpt || has_changed;
        if !is_other && log.is_loading {
            log.lines = log.lines.max(self.log.lines);
        }
        self.log = log;
        if is_other {
            (self.focus, self.selection, self.cursor, self.top) = (Focus::default(), None, 0, 1);
            (self.folds, self.all_open, self.jump) = (Vec::new(), None, Some(Jump::Top(Row::Step(1))));
            self.refilter();
            self.restart_search();
            return;
        }
        if has_grown {
            self.searching.log_has_grown();
            self.filtering.log_has_grown();
        }
        self.rows.grow(self.log.lines);
        self.refold();
    }

    /// Forgets all but how the user likes lines drawn.
    pub fn clear(&mut self) {
        let old = std::mem::take(self);
        (self.wrap, self.prefixes) = (old.wrap, old.prefixes);
        (self.searching, self.filtering) = (old.searching, old.filtering);
        self.searching.restart(false);
        self.filtering.restart(false);
    }

    pub fn progress_of(&self, purpose: Purpose) -> &Progress {
        match purpose {
            Purpose::Search => &self.searching,
            Purpose::Filter => &self.filtering,
        }
    }

    pub fn progress(&mut self, purpose: Purpose) -> &mut Progress {
        match purpose {
            Purpose::Search => &mut self.searching,
            Purpose::Filter => &mut self.filtering,
        }
    }

    pub fn is_filtered(&self) -> bool {
        self.only_new || !self.filters.is_empty()
    }

    /// The bookmarks of this log.
    pub fn bookmarked(&self) -> LineSet {
        let own = self.bookmarks.iter().filter(|(log, _)| Some(*log) == self.log.id);
        LineSet::of(&mut own.map(|&(_, line)| line))
    }

    /// No filter hides a bookmark.
    pub fn set_bookmarks(&mut self, bookmarks: Vec<(LogId, u64)>) {
        self.bookmarks = bookmarks;
        self.show_pinned();
    }

    fn refold(&mut self) {
        if self.is_filtered() || self.log.excerpt.is_some() {
            return;
        }
        let is_open = |step: &Step| match self.folds.binary_search_by_key(&step.span.first, |&(line, _)| line) {
            Ok(at) => self.folds[at].1,
            // Until the end has been read, nobody knows which step failed.
            Err(_) => self
                .all_open
                .unwrap_or(self.log.is_loading || opens_by_itself(step, self.log.steps(), &self.log.failures)),
        };
        self.rows = Rows::stepped(self.log.lines, self.log.steps(), &is_open);
    }

    /// Opens or closes the step that `line` is in. `None` for the opposite of what it is.
    pub fn fold(&mut self, line: u64, open: Option<bool>) {
        let Some((first, was_open)) = self.rows.step_of(line) else { return };
        let open = open.unwrap_or(!was_open);
        match self.folds.binary_search_by_key(&first, |&(line, _)| line) {
            Ok(at) => self.folds[at].1 = open,
            Err(at) => self.folds.insert(at, (first, open)),
        }
        if open != was_open {
            self.refold();
        }
    }

    pub fn are_all_open(&self) -> bool {
        self.rows.count() >= self.log.lines + self.log.steps().len() as u64
    }

    pub fn fold_all(&mut self) {
        (self.all_open, self.folds) = (Some(!self.are_all_open()), Vec::new());
        self.refold();
    }

    /// Takes hidden lines out of their gaps.
    pub fn show(&mut self, span: Span) {
        match self.log.quoted(span) {
            Some(lines) => lines.iter().for_each(|&(line, _)| self.rows.show(Span::line(line))),
            None => self.rows.show(span),
        }
        self.found.runs(span).into_iter().for_each(|run| self.matches.insert(run));
    }

    fn uncover(&mut self, line: u64) {
        self.fold(line, Some(true));
        self.show(Span::line(line));
    }

    pub fn go(&mut self, line: u64) {
        self.cursor = line.min(self.log.lines).max(1);
        self.uncover(self.cursor);
        self.jump = Some(Jump::Show(Row::Line(self.cursor)));
    }

    pub fn focus_on(&mut self, focus: Focus) {
        self.focus = focus;
        self.seeks_from = None;
        self.show_focus();
        self.go(self.focus.line);
    }

    /// No filter hides the evidence.
    fn show_focus(&mut self) {
        for at in 0..self.focus.evidence.len() {
            self.show(Span::line(self.focus.evidence[at]));
        }
        self.show(Span::line(self.focus.line));
    }

    /// Selects `line`, or with `extend` all from the end of the selection that stays.
    pub fn select(&mut self, line: u64, extend: bool) {
        let fixed = match self.selection.filter(|_| extend) {
            Some(span) if span.first == self.cursor => span.last,
            Some(span) => span.first,
            None => line,
        };
        self.selection = Some(Span { first: fixed.min(line), last: fixed.max(line) });
        self.cursor = line;
    }

    pub fn select_and_go(&mut self, span: Span) {
        let within = |line: u64| line.min(self.log.lines).max(1);
        let (one, other) = (within(span.first), within(span.last));
        self.selection = Some(Span { first: one.min(other), last: one.max(other) });
        self.uncover(one.max(other));
        self.go(one.min(other));
    }

    /// Moves the selection by rows, and on over headings and gaps to the nearest line.
    pub fn step(&mut self, rows: i64, extend: bool) {
        let Some(last) = self.rows.count().checked_sub(1) else { return };
        let from = self.rows.index_of(Row::Line(if self.cursor == 0 { self.top } else { self.cursor }));
        // The first press only picks up the line that is in front of the user.
        let by = if self.selection.is_none() && rows.unsigned_abs() == 1 { 0 } else { rows };
        let goal = from.saturating_add_signed(by).min(last);
        let line_at = |index| if let Row::Line(line) = self.rows.at(index) { Some(line) } else { None };
        let line = if rows < 0 { (0..=goal).rev().find_map(line_at) } else { (goal..=last).find_map(line_at) };
        self.jump = Some(Jump::Nudge(line.map_or(self.rows.at(if rows < 0 { 0 } else { last }), Row::Line)));
        if let Some(line) = line {
            self.select(line, extend);
        }
    }

    /// Those lines of `span` that no filter hides.
    pub fn unhidden(&self, span: Span) -> Vec<Span> {
        self.rows.shown().map_or(vec![span], |shown| shown.runs(span))
    }
}
