//! Keeps the viewer on the log and the lines that the rest of the page has chosen.

use leptos::prelude::*;

use super::layout::line_set::LineSet;
use super::layout::model::{Focus, Outline};
use super::{controls, history};
use crate::app::{App, Reveal, ui};
use crate::limits::FILTERS;
use crate::report::{Failure, LogReport, Role, View};

pub fn start(app: App) {
    let model = app.viewer.model;
    ui::effect(move || read_outline(app));
    // A new baseline makes other lines new.
    let baseline = move || app.report.read().baseline.as_ref().map(|baseline| baseline.logs.concat());
    controls::on_change(baseline, move |baseline| {
        if model.read().only_new {
            app.viewer.show_only_new(baseline.is_some());
        }
    });
    ui::effect(move || {
        let reveal = app.reveal.get();
        untrack(|| {
            // Effects run in no fixed order, and the lines may be in another log.
            read_outline(app);
            let reveal = reveal.filter(|reveal| Some(reveal.log) == app.shown_log());
            if let Some(focus) = reveal.and_then(|reveal| app.log(reveal.log, |log| focus(log, reveal))) {
                model.write().focus_on(focus);
            }
            history::arrive(app);
            let view = app.viewer.history.write_value().arriving.take();
            if let Some(view) = view {
                apply(app, view);
            }
        });
    });
}

fn read_outline(app: App) {
    let id = app.shown_log();
    let outline = id.and_then(|id| {
        app.log(id, |log| {
            let occurrences = log.failures.iter().flat_map(|failure| &failure.occurrences);
            let failures = LineSet::of(&mut occurrences.map(|occurrence| occurrence.line));
            let quote = || log.quoted_lines().iter().map(|line| (line.line, line.text.clone())).collect();
            let excerpt: Option<Vec<_>> = (!app.has_text(id)).then(quote);
            let lines = excerpt.iter().flatten().last().map_or(log.lines, |&(last, _)| log.lines.max(last));
            Outline {
                id: Some(id),
                lines,
                is_loading: app.is_loading(id),
                report: app.report.get(),
                index: app.log_index(id).unwrap_or(0),
                failures,
                excerpt,
            }
        })
    });
    app.viewer.model.write().outline(outline.unwrap_or_default());
}

/// A failure's evidence is that of one occurrence; of the others, only the block is known.
fn focus(log: &LogReport, Reveal { line, span, .. }: Reveal) -> Focus {
    let failure = log.failures.iter().chain(&log.tolerated).find(|failure| failure.line == line);
    let telling = failure.iter().flat_map(|failure| &failure.evidence).filter(|evidence| evidence.role < Role::Context);
    let is_cause = |failure: &Failure| {
        failure.occurrences.iter().any(|occurrence| occurrence.line == line || occurrence.copies.contains(&line))
    };
    let is_cause = failure.is_some() || log.failures.iter().chain(&log.tolerated).any(is_cause);
    Focus { line, is_cause, block: span, evidence: telling.map(|evidence| evidence.line).collect() }
}

fn chosen_failure(log: &LogReport, app: App) -> Option<&Failure> {
    let (report, index) = (app.report.get(), app.log_index(app.shown_log()?)?);
    let members = &report.groups.get(app.chosen_group()?)?.members;
    log.failures.get(members.iter().find(|member| member.log == index)?.failure)
}

pub fn view(app: App) -> View {
    let ids: Vec<_> = app.logs.read().iter().map(|log| log.id).collect();
    let occurrence = app.reveal.get().and_then(|Reveal { log, line, .. }| {
        app.log(log, |log| chosen_failure(log, app)?.occurrences.iter().position(|occurrence| occurrence.line == line))?
    });
    let model = app.viewer.model.read();
    View {
        log: app.shown_log().and_then(|id| app.log_index(id)).unwrap_or(0),
        failure: app.chosen.get(),
        occurrence: occurrence.unwrap_or(0),
        selection: model.selection,
        bookmarks: model.bookmarks_in(&ids),
        filters: model.filters.clone(),
        context: model.context,
        note: String::new(),
    }
}

pub fn restore(app: App, view: &View) {
    untrack(|| {
        let Some(id) = app.log_id(view.log) else { return };
        app.show_log(id);
        if let Some(fingerprint) = &view.failure {
            app.choose(fingerprint);
            app.show_log(id);
        }
        let occurrence = app.log(id, |log| chosen_failure(log, app)?.occurrences.get(view.occurrence).cloned());
        if let Some(occurrence) = occurrence.flatten() {
            app.show_occurrence(id, &occurrence);
        }
        app.viewer.history.write_value().arriving = Some(view.clone());
        app.reveal.set(app.reveal.get());
    });
}

fn apply(app: App, mut view: View) {
    let mut model = app.viewer.model.write();
    model.bookmarks = view.bookmarks.iter().filter_map(|mark| Some((app.log_id(mark.log)?, mark.line))).collect();
    view.filters.truncate(FILTERS);
    (model.filters, model.context) = (view.filters, view.context);
    model.refilter();
    if let Some(selection) = view.selection {
        model.select_and_go(selection);
    }
}
