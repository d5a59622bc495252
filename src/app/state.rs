//! What the page shows: the report, and the user's place in it.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::loading::Loading;
use super::messages::Messages;
use super::{clipboard, share, sources, triage, viewer};
use crate::protocol::logs::{ChooseCause, LogStatus, Snapshot};
use crate::protocol::{Event, LogId};
use crate::report::{Failure, Group, LogReport, Member, Occurrence, Report, Span};

/// Handles to all of the page's state.
#[derive(Clone, Copy)]
pub struct App {
    pub report: RwSignal<Arc<Report>>,
    /// One for each of `report.logs`.
    pub logs: RwSignal<Vec<LogStatus>>,
    /// The fingerprint of the open group.
    pub chosen: RwSignal<Option<String>>,
    /// The lines that the viewer should scroll to and highlight. Set anew on every choice.
    pub reveal: RwSignal<Option<Reveal>>,
    /// True from an input until its final report.
    pub busy: RwSignal<bool>,
    /// Counts the workers that have died. What an earlier one was told, its successor does not know.
    pub restarts: RwSignal<u32>,
    pub viewer: viewer::State,
    pub sources: sources::State,
    pub triage: triage::State,
    pub share: share::State,
    pub clipboard: clipboard::State,
    pub(super) loading: Loading,
    pub(super) messages: Messages,
    shown: RwSignal<Option<LogId>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reveal {
    pub log: LogId,
    pub line: u64,
    pub span: Span,
}

impl App {
    pub(super) fn new() -> Self {
        Self {
            report: RwSignal::default(),
            logs: RwSignal::default(),
            chosen: RwSignal::default(),
            reveal: RwSignal::default(),
            busy: RwSignal::default(),
            restarts: RwSignal::default(),
            viewer: viewer::State::new(),
            sources: sources::State::new(),
            share: share::State::new(),
            clipboard: clipboard::State::default(),
            triage: triage::State::default(),
            loading: Loading::new(),
            messages: Messages::new(),
            shown: RwSignal::default(),
        }
    }

    /// A second state, which shares only the worker.
    pub(super) fn understudy(&self) -> Self {
        Self { loading: self.loading, ..Self::new() }
    }

    /// The log in the viewer.
    pub fn shown_log(&self) -> Option<LogId> {
        self.shown.get()
    }

    pub fn show_log(&self, id: LogId) {
        if self.shown.get_untracked() != Some(id) {
            self.shown.set(Some(id));
        }
    }

    /// A log's place in `report.logs`.
    pub fn log_index(&self, id: LogId) -> Option<usize> {
        self.logs.read().iter().position(|log| log.id == id)
    }

    pub fn log_id(&self, index: usize) -> Option<LogId> {
        self.logs.read().get(index).map(|log| log.id)
    }

    pub fn log<T>(&self, id: LogId, read: impl FnOnce(&LogReport) -> T) -> Option<T> {
        self.report.get().logs.get(self.log_index(id)?).map(read)
    }

    /// False for a link's excerpt.
    pub fn has_text(&self, id: LogId) -> bool {
        self.logs.read().iter().any(|log| log.id == id && log.has_text)
    }

    pub fn is_loading(&self, id: LogId) -> bool {
        self.logs.read().iter().any(|log| log.id == id && log.loading)
    }

    /// The open group's place in `report.groups`.
    pub fn chosen_group(&self) -> Option<usize> {
        let chosen = self.chosen.get()?;
        self.report.read().groups.iter().position(|group| group.fingerprint == chosen)
    }

    /// The member that stands for a group: the one in the shown log, if that has one.
    pub fn member_in_view(&self, group: &Group) -> Option<Member> {
        let shown = self.shown_log().and_then(|id| self.log_index(id));
        group.members.iter().find(|member| Some(member.log) == shown).or(group.members.first()).copied()
    }

    /// That member's log and failure.
    pub fn representative<'a>(&self, report: &'a Report, group: &Group) -> Option<(LogId, &'a Failure)> {
        let member = self.member_in_view(group)?;
        Some((self.log_id(member.log)?, member.find(&report.logs)?.1))
    }

    /// Opens a group, and shows its first occurrence in the viewer.
    pub fn choose(&self, fingerprint: impl Into<String>) {
        self.loading.stop_following();
        self.chosen.set(Some(fingerprint.into()));
        untrack(|| {
            let report = self.report.get();
            let group = self.chosen_group().map(|index| &report.groups[index]);
            if let Some((log, failure)) = group.and_then(|group| self.representative(&report, group)) {
                self.show_failure(log, failure);
            }
        });
    }

    pub fn show_failure(&self, log: LogId, failure: &Failure) {
        let stated = failure.occurrences.iter().find(|occurrence| occurrence.line == failure.line);
        match stated.or(failure.occurrences.first()) {
            Some(occurrence) => self.show_occurrence(log, occurrence),
            None => self.show_line(log, failure.line),
        }
    }

    pub fn show_occurrence(&self, log: LogId, &Occurrence { line, span, .. }: &Occurrence) {
        self.show(Reveal { log, line, span: if span.contains(line) { span } else { Span::line(line) } });
    }

    pub fn show_line(&self, log: LogId, line: u64) {
        self.show(Reveal { log, line, span: Span::line(line) });
    }

    pub fn show(&self, reveal: Reveal) {
        self.loading.stop_following();
        self.show_log(reveal.log);
        self.reveal.set(Some(reveal));
    }

    /// "This is the cause": makes a failure of these lines of the shown log.
    pub fn choose_cause(&self, span: Span) {
        let (app, Some(log)) = (*self, self.shown.get_untracked()) else { return };
        spawn_local(async move {
            match app.ask(ChooseCause { log, span }).await {
                Ok(fingerprint) => app.choose(fingerprint),
                Err(problem) => app.alert(problem),
            }
        });
    }

    pub(super) fn receive(&self, event: Event) {
        match event {
            Event::Report(snapshot) => self.set_report(snapshot),
            Event::Progress(progress) => self.loading.progress.set(Some(progress)),
            Event::Problem(problem) => self.alert(problem),
            Event::Sources(leftovers) => self.sources.receive(leftovers),
            Event::Reopened(view, left_out) => share::reopen(*self, &view, left_out),
        }
    }

    pub(super) fn set_report(&self, Snapshot { report, logs }: Snapshot) {
        let is_open = |id| logs.iter().any(|log| log.id == id);
        if self.reveal.get_untracked().is_some_and(|reveal| !is_open(reveal.log)) {
            self.reveal.set(None);
        }
        let first = logs.first().map(|log| log.id);
        let keeps_shown = self.shown.get_untracked().is_some_and(is_open);
        self.report.set(Arc::new(report));
        self.logs.set(logs);
        if !keeps_shown {
            self.shown.set(first);
        }
        untrack(|| {
            if let Some(log) = self.loading.followed_log(&self.logs.read()) {
                self.show_log(log);
            }
            if self.chosen_group().is_none() {
                self.chosen.set(self.report.read().groups.first().map(|group| group.fingerprint.clone()));
            }
        });
    }

    /// Opens the likeliest cause among these logs, or else shows how the first of them ends.
    pub(super) fn choose_among(&self, logs: &[LogId]) {
        untrack(|| {
            let report = self.report.get();
            let among = |index| self.log_id(index).filter(|id| logs.contains(id));
            let found = report.groups.iter().find_map(|group| {
                group.members.iter().find_map(|member| among(member.log)).map(|log| (log, &group.fingerprint))
            });
            if let Some((log, fingerprint)) = found {
                self.show_log(log);
                self.choose(fingerprint);
            } else if let Some(&log) = logs.iter().find(|&&log| self.log_index(log).is_some()) {
                self.show_log(log);
                if let Some(line) = self.log(log, |log| log.ending.last().map(|last| last.line)).flatten() {
                    self.show_line(log, line);
                }
            }
        });
    }
}
