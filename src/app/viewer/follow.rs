//! Keeps the viewer's model on the log, the lines, the bookmarks and the filters that the workspace has.

use leptos::prelude::*;

use super::controls::on_change;
use super::layout::line_set::LineSet;
use super::layout::model::{Focus, Outline};
use super::{Viewer, history};
use crate::report::{Failure, LogReport, Role, Span};
use crate::workspace::{Action, Reveal};

pub fn start(viewer: Viewer) {
    let Viewer { model, store, results, navigation, .. } = viewer;
    Effect::new(move || read_outline(viewer));
    on_change(
        move || store.read(|workspace| Vec::from_iter(workspace.bookmarks.iter().copied())),
        move |bookmarks| model.write().set_bookmarks(bookmarks.clone()),
    );
    // A new baseline makes other lines new.
    let baseline =
        move |only_new: bool| results.report.read().baseline.as_ref().filter(|_| only_new).map(|it| it.logs.clone());
    on_change(
        move || store.read(|workspace| (workspace.filters.clone(), baseline(workspace.filters.only_new))),
        move |(filters, baseline)| {
            let mut model = model.write();
            (model.filters, model.context, model.only_new) =
                (filters.patterns.clone(), filters.context, baseline.is_some());
            model.refilter();
        },
    );
    Effect::new(move || {
        navigation.jumps.track();
        let reveal = navigation.reveal.get();
        untrack(|| {
            // Effects run in no fixed order, and the lines may be in another log.
            read_outline(viewer);
            if let Some(focus) = reveal.and_then(|(log, reveal)| results.log(log, |log| focus(log, reveal))) {
                model.write().focus_on(focus);
            }
            take_selection(viewer);
            history::arrive(viewer);
        });
    });
    on_change(
        move || stored_selection(viewer),
        move |stored| {
            if stored.is_some_and(|stored| stored != model.read().selection) {
                read_outline(viewer);
                take_selection(viewer);
            }
        },
    );
    // With another log, the selection goes by itself.
    let earlier_log = StoredValue::new(None);
    on_change(
        move || model.with(|model| (model.log.id, model.selection)),
        move |&(log, selection)| {
            let is_same_log = std::mem::replace(&mut *earlier_log.write_value(), log) == log;
            if let Some(log) = log.filter(|_| is_same_log && stored_selection(viewer) != Some(selection)) {
                navigation.stop_following();
                store.apply(Action::Select(log, selection));
            }
        },
    );
}

/// `None` until the shown log has been read, as the lines may not be there yet.
fn stored_selection(Viewer { store, results, navigation, .. }: Viewer) -> Option<Option<Span>> {
    let log = navigation.shown.get().filter(|&log| !results.is_loading(log))?;
    Some(store.read(|workspace| workspace.place.selection.filter(|_| workspace.place.log == Some(log))))
}

fn take_selection(viewer: Viewer) {
    match stored_selection(viewer) {
        Some(Some(selection)) => viewer.model.write().select_and_go(selection),
        Some(None) => viewer.model.write().selection = None,
        None => {}
    }
}

fn read_outline(Viewer { model, results, navigation, .. }: Viewer) {
    let outline = navigation.shown.get().and_then(|id| {
        results.log(id, |log| {
            let occurrences = log.failures.iter().flat_map(|failure| &failure.occurrences);
            let failures = LineSet::of(&mut occurrences.map(|occurrence| occurrence.line));
            let quote = || log.quoted_lines().iter().map(|line| (line.line, line.text.clone())).collect();
            let excerpt: Option<Vec<_>> = (!results.has_text(id)).then(quote);
            let lines = excerpt.iter().flatten().last().map_or(log.lines, |&(last, _)| log.lines.max(last));
            Outline {
                id: Some(id),
                digest: log.digest.clone(),
                lines,
                is_loading: results.is_loading(id),
                report: results.report.get(),
                index: results.index(id).unwrap_or(0),
                failures,
                excerpt,
            }
        })
    });
    model.write().outline(outline.unwrap_or_default());
}

/// A failure's evidence is that of one occurrence; of the others, only the block is known.
fn focus(log: &LogReport, Reveal { line, span }: Reveal) -> Focus {
    let failure = log.failures.iter().chain(&log.tolerated).find(|failure| failure.line == line);
    let telling = failure.iter().flat_map(|failure| &failure.evidence).filter(|evidence| evidence.role < Role::Context);
    let is_cause = |failure: &Failure| {
        failure.occurrences.iter().any(|occurrence| occurrence.line == line || occurrence.copies.contains(&line))
    };
    let is_cause = failure.is_some() || log.failures.iter().chain(&log.tolerated).any(is_cause);
    Focus { line, is_cause, block: span, evidence: telling.map(|evidence| evidence.line).collect() }
}
