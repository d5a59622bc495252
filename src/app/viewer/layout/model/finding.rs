//! Search and filters: what to ask the worker next, and what its answers change.

use super::super::line_set::LineSet;
use super::super::rows::Rows;
use super::super::scan::{Phase, Purpose};
use super::Model;
use crate::limits::CONTEXT_LINES;
use crate::protocol::Problem;
use crate::protocol::viewer::{Scan, Scanned, Source};
use crate::report::{Filter, Pattern, Span};

const EVERY_LINE: Span = Span { first: 1, last: u64::MAX };

impl Model {
    /// Where the worker finds `spans`.
    pub fn source(&self, spans: &[Span]) -> Option<Source> {
        let quoted = spans.iter().flat_map(|&span| self.log.quoted(span).unwrap_or_default());
        if self.log.excerpt.is_some() {
            Some(Source::Excerpt(quoted.cloned().collect()))
        } else {
            self.log.id.map(Source::Log)
        }
    }

    pub fn search_for(&mut self, search: Pattern) {
        if search != self.search {
            self.search = search;
            self.restart_search();
            self.seeks_from = Some(self.top);
        }
    }

    pub(super) fn restart_search(&mut self) {
        (self.found, self.matches, self.seeks_from) = Default::default();
        self.searching.restart(!self.search.text.is_empty());
    }

    pub fn toggle_prefixes(&mut self) {
        self.prefixes = !self.prefixes;
        self.restart_search();
        if self.is_filtered() {
            self.refilter();
        }
    }

    /// Call after a change to the filters, their context or `only_new`.
    pub fn refilter(&mut self) {
        self.passed = LineSet::default();
        self.context = self.context.min(CONTEXT_LINES);
        self.filtering.restart(self.is_filtered());
        self.hide_all();
        // An excerpt shows at once, without waiting for the worker.
        if self.log.excerpt.is_some() {
            self.show(EVERY_LINE);
        }
        self.show_pinned();
        self.refold();
        self.count_matches(&self.found.runs(EVERY_LINE));
    }

    fn hide_all(&mut self) {
        (self.rows, self.matches) = (Rows::sparse(self.log.lines), LineSet::default());
    }

    fn count_matches(&mut self, found: &[Span]) {
        for &span in found {
            self.unhidden(span).into_iter().for_each(|run| self.matches.insert(run));
        }
    }

    pub fn hidden_matches(&self) -> u64 {
        self.found.count() - self.matches.count()
    }

    /// Keys then act on the line, and no longer on what was selected before.
    fn go_to_match(&mut self, line: u64) {
        (self.seeks_from, self.selection) = (None, None);
        self.go(line);
    }

    pub(super) fn show_pinned(&mut self) {
        self.show_focus();
        let selected = self.selection.into_iter().flat_map(|span| [span.first, span.last].map(Span::line));
        for span in self.bookmarked().runs(EVERY_LINE).into_iter().chain(selected) {
            self.show(span);
        }
    }

    /// The next question of a scan, if one is due, and the run that its answer belongs to.
    pub fn ask(&mut self, purpose: Purpose) -> Option<(u32, Scan)> {
        if self.progress(purpose).phase != Phase::Due {
            return None;
        }
        let (filters, only_new) = match purpose {
            Purpose::Search => (vec![Filter { pattern: self.search.clone(), exclude: false }], false),
            Purpose::Filter => (self.filters.clone(), self.only_new),
        };
        let (source, prefixes) = (self.source(&[EVERY_LINE])?, self.prefixes);
        let progress = self.progress(purpose);
        progress.phase = Phase::Asked { has_grown: false };
        Some((progress.run, Scan { source, from: progress.next, filters, only_new, prefixes }))
    }

    pub fn answer(&mut self, purpose: Purpose, run: u32, answer: Result<Scanned, Problem>) {
        let Some(Scanned { passed, next, .. }) = self.progress(purpose).take(run, answer) else { return };
        // The worker has read further than its last report says.
        if self.log.is_loading && next > self.log.lines + 1 {
            self.log.lines = next - 1;
            self.rows.grow(self.log.lines);
            self.refold();
        }
        match purpose {
            Purpose::Search => self.add_matches(&passed),
            Purpose::Filter => self.add_passed(&passed),
        }
    }

    fn add_matches(&mut self, spans: &[Span]) {
        spans.iter().for_each(|&span| self.found.insert(span));
        self.count_matches(spans);
        let first = self.matches.nth(0).filter(|_| self.searching.phase == Phase::Done);
        if let Some(line) = self.seeks_from.and_then(|from| self.matches.at_or_after(from).or(first)) {
            self.go_to_match(line);
        }
    }

    fn add_passed(&mut self, spans: &[Span]) {
        if self.log.excerpt.is_some() {
            self.hide_all();
            self.show_pinned();
        }
        // With only excluding filters, context would bring back the very lines that they hide.
        let context = if self.has_context() { u64::from(self.context) } else { 0 };
        for &span in spans {
            self.passed.insert(span);
            self.show(Span { first: span.first.saturating_sub(context), last: span.last.saturating_add(context) });
        }
    }

    pub fn has_context(&self) -> bool {
        self.only_new || self.filters.iter().any(|filter| !filter.exclude)
    }

    /// Goes to the next match, or without a search to the next failure.
    pub fn next(&mut self, forward: bool) {
        let lines = if self.search.text.is_empty() { &self.log.failures } else { &self.matches };
        if let Some(line) = lines.beside(self.cursor, forward) {
            self.go_to_match(line);
        }
    }
}
