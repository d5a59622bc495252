//! The user's place in the report, and the ways to another.

use leptos::prelude::*;

use super::{Results, Store};
use crate::protocol::LogId;
use crate::report::{Bookmark, View};
use crate::workspace::{Action, Found, InputId, Place, Reveal, Subject, Target};

#[derive(Clone, Copy)]
pub struct Navigation {
    store: Store,
    results: Results,
    /// The inputs whose logs are shown as they stream in, until the user goes elsewhere.
    followed: RwSignal<Vec<InputId>>,
    /// The log in the viewer.
    pub shown: Memo<Option<LogId>>,
    /// What the detail pane is about.
    pub found: Memo<Found>,
    /// The lines that the viewer shows and marks.
    pub reveal: Memo<Option<(LogId, Reveal)>>,
    /// Counts the user's choices, as the same one again scrolls back to its lines.
    pub jumps: RwSignal<u32>,
}

impl Navigation {
    pub fn new() -> Self {
        let (store, results): (Store, Results) = (expect_context(), expect_context());
        let followed = RwSignal::<Vec<InputId>>::default();
        let stored = store.select(|workspace| Place { selection: None, ..workspace.place.clone() });
        let streaming = move || {
            let logs = results.logs.read();
            followed
                .read()
                .iter()
                .rev()
                .find_map(|&input| logs.iter().find(|log| log.id.input == input))
                .map(|log| log.id)
        };
        let shown = Memo::new(move |_| {
            streaming()
                .or_else(|| stored.read().log.filter(|&log| results.index(log).is_some()))
                .or_else(|| results.id(0))
        });
        let place = move || match stored.get() {
            place if place.log == shown.get() => place,
            elsewhere => Place { subject: elsewhere.subject, ..Place::default() },
        };
        let shown_index = move || shown.get().and_then(|log| results.index(log)).unwrap_or(0);
        let found = Memo::new(move |_| place().find(&results.report.get(), shown_index()));
        let reveal = Memo::new(move |_| {
            let (log, place, report) = (shown.get()?, place(), results.report.get());
            let is_found = found.get().failure(&report).is_some_and(|(index, _)| index == shown_index());
            let is_aimed = place.log.is_some() && (is_found || place.target != Target::Cause);
            // A log that is still being read stays at its start.
            (streaming().is_none() && (is_aimed || !results.is_loading(log))).then_some(())?;
            Some((log, place.reveal(&report, shown_index(), found.get())?))
        });
        Self { store, results, followed, shown, found, reveal, jumps: RwSignal::default() }
    }

    /// The fingerprint of the chosen group.
    pub fn chosen(self) -> Option<String> {
        Some(self.results.report.read().groups.get(self.found.get().group()?)?.fingerprint.clone())
    }

    pub fn go(self, place: Place) {
        self.stop_following();
        self.jump(place);
    }

    fn jump(self, place: Place) {
        self.store.apply(Action::Go(place));
        *self.jumps.write() += 1;
    }

    /// Opens a group, in the shown log if that has it.
    pub fn choose(self, group: usize) {
        untrack(|| {
            let report = self.results.report.get();
            let Some(group) = report.groups.get(group) else { return };
            let mut logs = group.members.iter().map(|member| self.results.id(member.log));
            let log = logs.clone().find(|log| *log == self.shown.get()).or_else(|| logs.next()).flatten();
            self.go(Place { log, subject: Some(Subject::Failure(group.fingerprint.clone())), ..Place::default() });
        });
    }

    /// Opens a log at its first failure, or at its end.
    pub fn show_log(self, log: LogId) {
        self.go(Place { log: Some(log), subject: Some(Subject::Log), ..Place::default() });
    }

    /// The detail pane stays as it is.
    pub fn show_lines(self, log: LogId, reveal: Reveal) {
        self.go(Place { log: Some(log), subject: self.subject(), target: Target::Lines(reveal), selection: None });
    }

    pub fn show_line(self, log: LogId, line: u64) {
        self.show_lines(log, Reveal::line(line));
    }

    fn subject(self) -> Option<Subject> {
        untrack(|| self.chosen().map(Subject::Failure).or_else(|| self.store.peek(|it| it.place.subject.clone())))
    }

    pub fn follow(self, input: InputId) {
        self.followed.write().push(input);
    }

    /// What is shown stays.
    pub fn stop_following(self) {
        if !self.followed.read_untracked().is_empty() {
            if let Some(log) = self.shown.get_untracked().filter(|&log| self.store.peek(|it| it.place.log) != Some(log))
            {
                self.store.apply(Action::Go(Place { log: Some(log), subject: self.subject(), ..Place::default() }));
            }
            self.followed.write().clear();
        }
    }

    /// An input has loaded. If it was followed, opens the likeliest cause among these logs, or else the first of them.
    pub fn arrive(self, input: InputId, logs: &[LogId]) {
        let Some(at) = self.followed.read_untracked().iter().position(|&other| other == input) else { return };
        // A later input that is loading is still to be shown.
        self.followed.write().drain(if logs.is_empty() { at..=at } else { 0..=at });
        untrack(|| {
            let report = self.results.report.get();
            let among: Vec<_> = self.results.logs.read().iter().map(|log| logs.contains(&log.id)).collect();
            let Some(first) = among.iter().position(|&is_among| is_among) else { return };
            let found =
                report.groups.iter().find_map(|group| Some((group, group.members.iter().find(|it| among[it.log])?)));
            let Some((group, member)) = found else {
                return self.jump(Place { log: self.results.id(first), subject: self.subject(), ..Place::default() });
            };
            if !self.store.peek(|workspace| workspace.list.lists(group, &report, &workspace.marks)) {
                self.store.change_list(|list| list.show_all());
            }
            let subject = Some(Subject::Failure(group.fingerprint.clone()));
            self.jump(Place { log: self.results.id(member.log), subject, ..Place::default() });
        });
    }

    /// What the user is looking at, as a link carries it. The note is left empty.
    pub fn view(self) -> View {
        let (report, shown) = (self.results.report.get(), self.shown.get());
        let log = shown.and_then(|log| self.results.index(log)).unwrap_or(0);
        let failure = self.found.get().failure(&report).filter(|(index, _)| *index == log);
        let occurrence = failure.zip(self.reveal.get()).and_then(|((_, failure), (_, reveal))| {
            failure.occurrences.iter().position(|occurrence| occurrence.line == reveal.line)
        });
        let bookmark = |&(log, line): &(LogId, u64)| Some(Bookmark { log: self.results.index(log)?, line });
        let mut view = self.store.read(|workspace| View {
            log,
            occurrence: occurrence.unwrap_or(0),
            selection: workspace.place.selection.filter(|_| workspace.place.log == shown),
            bookmarks: workspace.bookmarks.iter().filter_map(bookmark).collect(),
            filters: workspace.filters.patterns.clone(),
            context: workspace.filters.context,
            ..View::default()
        });
        view.bookmarks.sort_unstable();
        View { failure: self.chosen(), ..view }
    }
}
