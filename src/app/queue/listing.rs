//! The rows that the list has, and walking and marking them.

use std::collections::BTreeMap;

use leptos::prelude::*;

use crate::app::state::{Navigation, Results, Store};
use crate::app::{browser, format};
use crate::limits::{FEW_FAILURES, JOBS_NAMED};
use crate::workspace::{Action, ListView, Mark, Row, Tab};

#[derive(Clone, Copy)]
pub struct Listing {
    store: Store,
    results: Results,
    navigation: Navigation,
    pub view: Memo<ListView>,
    pub marks: Memo<BTreeMap<String, Mark>>,
    pub tab: Memo<Tab>,
    /// Whether the list needs a column of its own.
    pub is_long: Memo<bool>,
    pub failures: Memo<Vec<Row>>,
    /// Places in `report.logs`.
    pub jobs: Memo<Vec<usize>>,
    /// The length of the folder with which every log's name starts.
    folder: Memo<usize>,
}

impl Listing {
    pub fn provide() -> Self {
        let (store, results): (Store, Results) = (expect_context(), expect_context());
        let (view, marks) = (store.select(|it| it.list.clone()), store.select(|it| it.marks.clone()));
        let has_jobs = move || results.logs.read().len() > 1;
        let folder = Memo::new(move |_| {
            let report = results.report.get();
            let first = report.logs.first().map_or("", |log| &log.name);
            let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
            ends.find(|&end| report.logs.iter().all(|log| log.name.starts_with(&first[..end]))).unwrap_or(0)
        });
        let listing = Self {
            store,
            results,
            navigation: expect_context(),
            view,
            marks,
            tab: Memo::new(move |_| if has_jobs() { view.read().tab } else { Tab::Failures }),
            is_long: Memo::new(move |_| has_jobs() || results.report.read().groups.len() > FEW_FAILURES),
            failures: Memo::new(move |_| view.read().failure_rows(&results.report.get(), &marks.read())),
            jobs: Memo::new(move |_| view.read().job_rows(&results.report.get(), &marks.read())),
            folder,
        };
        provide_context(listing);
        listing
    }

    /// A log's name without what all names start with.
    pub fn short_name(self, name: &str) -> &str {
        name.get(self.folder.get()..).unwrap_or(name)
    }

    /// Such as "linux, mac and 20 more".
    pub fn name_jobs(self, names: Vec<&String>) -> String {
        let named = names.iter().take(JOBS_NAMED).map(|name| self.short_name(name)).collect::<Vec<_>>().join(", ");
        match names.len().saturating_sub(JOBS_NAMED) {
            0 => named,
            more => format!("{named} and {} more", format::number(more as u64)),
        }
    }

    pub fn current_failure(self) -> Option<usize> {
        let chosen = self.navigation.found.get().group()?;
        self.failures.read().iter().position(|row| row.groups().contains(&chosen))
    }

    pub fn current_job(self) -> Option<usize> {
        let shown = self.results.index(self.navigation.shown.get()?)?;
        self.jobs.read().iter().position(|&log| log == shown)
    }

    /// Opens the next or the previous row.
    pub fn step(self, by: isize) {
        untrack(|| {
            if self.tab.get() == Tab::Jobs {
                let next = self.current_job().map_or(0, |at| at.saturating_add_signed(by));
                let log = self.jobs.read().get(next).and_then(|&log| self.results.id(log));
                log.into_iter().for_each(|log| self.navigation.show_log(log));
            } else if let Some(group) = self.neighbour(by) {
                self.navigation.choose(group);
            }
        });
        // A screen reader then reads it out. In the log, the focus stays for the keys that work there.
        if browser::find(".log-side:focus-within").is_none() {
            browser::focus_when_drawn(".queue [aria-current]");
        }
    }

    fn neighbour(self, by: isize) -> Option<usize> {
        let (current, rows) = (self.current_failure(), self.failures.read());
        let first = |row: &Row| row.groups().first().copied();
        match current {
            Some(at) if by < 0 => rows[..at].iter().rev().find_map(first),
            Some(at) => rows[at + 1..].iter().find_map(first),
            None => rows.iter().find_map(first),
        }
    }

    /// The chosen group, or all those of the closed roll-up that it is in.
    pub fn chosen_groups(self) -> Vec<usize> {
        let row = self.current_failure().filter(|_| self.tab.get() == Tab::Failures);
        row.map_or_else(
            || Vec::from_iter(self.navigation.found.get().group()),
            |at| self.failures.read()[at].groups().to_vec(),
        )
    }

    /// The mark that all of these groups have.
    pub fn mark_of(self, groups: &[usize]) -> Option<Mark> {
        let (report, marks) = (self.results.report.get(), self.marks.read());
        let mut all = groups.iter().map(|&group| Mark::of(report.groups.get(group)?, &report, &marks));
        all.next()?.filter(|&first| all.all(|mark| mark == Some(first)))
    }

    pub fn toggle_mark(self, mark: Mark) {
        untrack(|| {
            let (report, groups) = (self.results.report.get(), self.chosen_groups());
            let mark = (self.mark_of(&groups) != Some(mark)).then_some(mark);
            let next = self.neighbour(1).filter(|_| self.view.read().hide_marked && self.tab.get() == Tab::Failures);
            let fingerprints = groups.iter().flat_map(|&group| Mark::bearers(&report.groups[group], &report));
            self.store.apply(Action::Mark(fingerprints.cloned().collect(), mark));
            next.into_iter().for_each(|group| self.navigation.choose(group));
        });
    }
}
