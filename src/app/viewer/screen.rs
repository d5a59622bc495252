//! Ties the list to the model, to the worker and to the pointer.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, MouseEvent, ResizeObserver};

use super::layout::model::{Jump, Model};
use super::layout::rows::Row;
use super::lines::Cache;
use super::list::List;
use super::row::{self, Look};
use super::{Viewer, clipboard, keys};
use crate::app::browser;
use crate::limits::{GAP_STEP_LINES, SCROLL_REST_MS};
use crate::protocol::{LogId, Problem};
use crate::report::Span;

pub type Handle = StoredValue<Option<Screen>, LocalStorage>;

pub struct Screen {
    pub list: List,
    /// The list's, for those who must not force a layout by asking.
    pub height: f64,
    cache: Cache,
    /// Reads the selected line to a screen reader.
    spoken: HtmlElement,
    /// What the width of the rows depends on.
    shape: (Option<LogId>, bool),
    /// The last problem, so that scrolling does not report it again and again.
    problem: Option<Problem>,
    rest: Option<Timeout>,
    _listeners: Vec<EventListener>,
    resizing: Option<ResizeObserver>,
    _on_resize: Closure<dyn Fn()>,
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.resizing.iter().for_each(ResizeObserver::disconnect);
    }
}

pub fn open(viewer: Viewer) -> (NodeRef<Div>, Handle) {
    let (node, screen) = (NodeRef::<Div>::new(), StoredValue::new_local(None));
    let is_due = StoredValue::new(false);
    Effect::new(move || {
        viewer.model.track();
        if let Some(scroller) = node.get().filter(|_| screen.read_value().is_none()) {
            screen.set_value(Some(attach(viewer, screen, scroller.into())));
        }
        if is_due.get_value() {
            return;
        }
        if !viewer.analyser.busy.get_untracked() {
            return draw(viewer, screen, false);
        }
        // During a load the failures come first, and many changes make one drawing.
        is_due.set_value(true);
        spawn_local(async move {
            browser::painted().await;
            is_due.try_set_value(false);
            draw(viewer, screen, false);
        });
    });
    (node, screen)
}

/// The lines whose text is selected, and whether an end of that has scrolled out of the document.
pub fn dragged_lines(screen: Handle) -> Option<(Span, bool)> {
    let (selection, screen) = (row::text_selection()?, screen.try_read_value()?);
    let list = &screen.as_ref()?.list;
    let (one, other) = (list.row_of(&selection.anchor_node()?)?, list.row_of(&selection.focus_node()?)?);
    Some((Span { first: one.0.line().min(other.0.line()), last: one.0.line().max(other.0.line()) }, one.1 || other.1))
}

fn attach(viewer: Viewer, screen: Handle, scroller: HtmlElement) -> Screen {
    let on = |target, name, handler: Box<dyn Fn(&Event)>| {
        EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), handler)
    };
    let page = document();
    let listeners = vec![
        on(&scroller, "scroll", Box::new(move |_| draw(viewer, screen, false))),
        on(&scroller, "click", Box::new(move |event| _ = click(viewer, screen, event.unchecked_ref()))),
        on(&scroller, "mousedown", Box::new(spare_text)),
        on(&scroller, "keydown", Box::new(move |event| keys::in_list(viewer, screen, event.unchecked_ref()))),
        on(&page, "copy", Box::new(move |event| _ = clipboard::intercept(viewer, screen, event))),
    ];
    let on_resize = Closure::<dyn Fn()>::new(move || {
        screen.try_update_value(|screen| screen.iter_mut().for_each(|it| it.height = it.list.height()));
        viewer.model.notify();
    });
    let resizing = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
    resizing.iter().for_each(|observer| observer.observe(&scroller));
    let spoken = row::element("div", "visually-hidden", "");
    row::set(&spoken, "aria-live", "polite");
    scroller.after_with_node_1(&spoken).ok();
    Screen {
        spoken,
        list: List::new(scroller),
        height: 0.0,
        cache: Cache::default(),
        shape: (None, false),
        problem: None,
        rest: None,
        _listeners: listeners,
        resizing,
        _on_resize: on_resize,
    }
}

fn draw(viewer: Viewer, handle: Handle, settle: bool) {
    let Some(mut screen) = handle.try_write_value() else { return };
    let Some(screen) = screen.as_mut() else { return };
    let (list, cache) = (&mut screen.list, &mut screen.cache);
    let mut model = viewer.model.write_untracked();

    list.follow_scroll(&model.rows);
    if std::mem::replace(&mut screen.shape, (model.log.id, model.prefixes)) != screen.shape {
        list.forget_width();
    }
    let jump = model.jump.take();
    jump.into_iter().for_each(|jump| list.jump(jump));
    list.scroller.set_class_name(if model.wrap { "log wrap" } else { "log" });
    list.scroller.style().set_property("--digits", &model.log.lines.to_string().len().to_string()).ok();
    cache.follow(&model);
    let bookmarks = model.bookmarked();
    let look = |row: Row| Look::of(row, &model, &bookmarks, cache.get(&model, row.line()));
    let has_drifted = list.draw(&model.rows, &look, settle);
    screen.rest = has_drifted.then(|| Timeout::new(SCROLL_REST_MS, move || draw(viewer, handle, true)));

    model.owes_sideways |= matches!(jump, Some(Jump::Show(_)));
    if model.owes_sideways && cache.is_current(&model, model.cursor) {
        model.owes_sideways = false;
        list.show_match(Row::Line(model.cursor));
    }
    let selected = model.selection.and_then(|_| cache.get(&model, model.cursor));
    let spoken = selected.map(|line| format!("Line {}: {}", line.number, line.text)).unwrap_or_default();
    if screen.spoken.text_content().unwrap_or_default() != spoken {
        screen.spoken.set_text_content(Some(&spoken));
    }
    if let Some((top, _)) = list.top() {
        model.top = top.line();
        viewer.history.write_value().note(&model, top);
    }
    if let Some((question, edition)) = cache.question(&model, list.window(&model.rows)) {
        let asked = question.spans.clone();
        spawn_local(async move {
            let answer = viewer.analyser.ask(question).await;
            handle.try_update_value(|screen| {
                let Some(screen) = screen else { return };
                let is_shown = untrack(|| viewer.navigation.shown.get()) == edition.log;
                if let Err(problem) = &answer
                    && is_shown
                    && screen.problem.replace(problem.clone()).as_ref() != Some(problem)
                {
                    viewer.messages.alert(problem.clone());
                }
                screen.cache.answer(&asked, &edition, answer.unwrap_or_default());
            });
            draw(viewer, handle, false);
        });
    }
}

fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(&format!("[{}]", row::ACTION)).ok()?
}

/// A click on a line's number selects lines, and with Shift must not select text as well.
fn spare_text(event: &Event) {
    if target(event).is_some_and(|target| target.get_attribute(row::ACTION).as_deref() == Some(row::SELECT)) {
        event.prevent_default();
    }
}

fn click(viewer: Viewer, screen: Handle, event: &MouseEvent) -> Option<()> {
    let target = target(event)?;
    let action = target.get_attribute(row::ACTION)?;
    let mut screen = screen.write_value();
    let list = &mut screen.as_mut()?.list;
    let (row, _) = list.row_of(&target)?;
    let mut model = viewer.model.write();
    match (row, action.as_str()) {
        (Row::Line(line), row::OPEN_LINE) => {
            model.cursor = line;
            viewer.shows_line.set(true);
        }
        (Row::Line(line), _) if event.alt_key() => viewer.toggle_bookmark(line),
        (Row::Line(line), _) => {
            row::text_selection().map(|selection| selection.remove_all_ranges());
            list.scroller.focus().ok();
            select(&mut model, line, event);
        }
        (Row::Step(line), _) => {
            list.hold(row);
            model.fold(line, None);
        }
        (Row::Gap(gap), action) => {
            list.hold(row);
            model.show(match action {
                row::SHOW_FIRST => Span { last: gap.first + GAP_STEP_LINES - 1, ..gap },
                row::SHOW_LAST => Span { first: gap.last - GAP_STEP_LINES + 1, ..gap },
                _ => gap,
            });
        }
    }
    Some(())
}

fn select(model: &mut Model, line: u64, event: &MouseEvent) {
    if model.selection == Some(Span::line(line)) {
        model.selection = None;
    } else {
        model.select(line, event.shift_key());
    }
}
