//! Back and Forward. Each place that the user jumps to is an entry of the browser's history, at the same address.

use gloo::events::EventListener;
use js_sys::Date;
use leptos::prelude::*;

use super::Viewer;
use super::layout::model::{Jump, Model};
use super::layout::rows::Row;
use crate::protocol::LogId;
use crate::report::Span;
use crate::workspace::{self, Reveal};

#[derive(Clone)]
struct Place {
    /// What the browser keeps with the entry. No earlier visit to the page has used it.
    ticket: f64,
    log: LogId,
    in_workspace: workspace::Place,
    reveal: Option<(LogId, Reveal)>,
    selection: Option<Span>,
    cursor: u64,
    top: Row,
}

#[derive(Default)]
pub struct History {
    places: Vec<Place>,
    current: Option<usize>,
    /// Set from Back or Forward until the viewer has the place's log.
    is_returning: bool,
}

impl History {
    fn place(&mut self) -> Option<&mut Place> {
        self.places.get_mut(self.current?)
    }

    /// Notes how the user has moved within the current place.
    pub fn note(&mut self, model: &Model, top: Row) {
        let is_returning = self.is_returning;
        if let Some(place) = self.place().filter(|place| Some(place.log) == model.log.id && !is_returning) {
            (place.selection, place.cursor, place.top) = (model.selection, model.cursor, top);
        }
    }
}

pub fn listen(viewer: Viewer) {
    StoredValue::new_local(EventListener::new(&window(), "popstate", move |_| {
        let ticket = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_f64());
        let mut history = viewer.history.write_value();
        history.current = history.places.iter().position(|place| Some(place.ticket) == ticket);
        let Some(place) =
            history.place().cloned().filter(|place| untrack(|| viewer.results.index(place.log)).is_some())
        else {
            return;
        };
        history.is_returning = true;
        viewer.navigation.go(workspace::Place {
            log: Some(place.log),
            selection: place.selection,
            ..place.in_workspace
        });
    }));
}

/// Call when the page has revealed lines, be it on a choice or on Back.
pub fn arrive(viewer: Viewer) {
    let (is_returning, place) = {
        let mut history = viewer.history.write_value();
        (std::mem::take(&mut history.is_returning), history.place().cloned())
    };
    match place {
        Some(place) if is_returning => {
            let mut model = viewer.model.write();
            (model.selection, model.cursor, model.jump) = (place.selection, place.cursor, Some(Jump::Top(place.top)));
        }
        // Where a log stood while it loaded is no place to go back to, nor is one that has been closed.
        Some(place) if place.reveal.is_some() && viewer.results.index(place.log).is_some() => {
            record(viewer, place.reveal != viewer.navigation.reveal.get());
        }
        _ => record(viewer, false),
    }
}

/// Changes the model with a jump that Back undoes.
pub fn visit(viewer: Viewer, jump: &dyn Fn(&mut Model)) {
    viewer.navigation.stop_following();
    untrack(|| record(viewer, true));
    jump(&mut viewer.model.write());
}

fn record(viewer: Viewer, is_new: bool) {
    let (Some(log), Ok(browser)) = (viewer.navigation.shown.get(), window().history()) else { return };
    let mut history = viewer.history.write_value();
    let ticket = history.places.last().map_or(0.0, |last| last.ticket + 1.0).max(Date::now());
    let stored =
        if is_new { browser.push_state(&ticket.into(), "") } else { browser.replace_state(&ticket.into(), "") };
    if stored.is_ok() {
        let kept = history.current.map_or(history.places.len(), |current| current + usize::from(is_new));
        history.places.truncate(kept);
        let (in_workspace, reveal) = (viewer.store.peek(|it| it.place.clone()), viewer.navigation.reveal.get());
        history.places.push(Place { ticket, log, in_workspace, reveal, selection: None, cursor: 0, top: Row::Step(1) });
        history.current = Some(kept);
    }
}
