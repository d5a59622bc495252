//! A line that is too long for the list, in a dialog, a part at a time.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{clipboard, controls, row};
use crate::app::{App, browser, format, ui};
use crate::protocol::viewer::LinePart;
use crate::report::Span;

pub fn dialog(app: App) -> AnyView {
    ui::dialog("The whole line", app.viewer.shows_line, move || body(app, app.viewer.model.read_untracked().cursor))
}

fn body(app: App, line: u64) -> AnyView {
    let node = NodeRef::<Div>::new();
    // Which part shows, and how many there are.
    let place = RwSignal::new((0, 1));
    let show = move |part, seek| {
        let model = app.viewer.model.read_untracked();
        let Some(log) = model.log.id else { return };
        let answer = app.ask(LinePart { log, line, part, search: model.search.clone(), seek });
        spawn_local(async move {
            match (answer.await, node.try_get_untracked().flatten()) {
                (Ok(answer), Some(text)) => {
                    place.set((answer.part, answer.parts));
                    text.set_text_content(None);
                    row::write(&text, &answer.shown);
                    text.set_scroll_top(0);
                    browser::find(".long-line mark").iter().for_each(|mark| browser::scroll_into_view(mark));
                }
                (Err(problem), _) => app.alert(problem),
                _ => {}
            }
        });
    };
    show(0, true);
    let name = move || {
        let (part, parts) = place.get();
        format!("Line {}, part {} of {}", format::number(line), format::number(part + 1), format::number(parts))
    };
    let turn =
        move |label, to: fn(u64) -> u64| controls::button(label, move || show(to(place.get_untracked().0), false));
    let pages = move || {
        let turns =
            [turn("First", |_| 0), turn("Previous", |part| part.saturating_sub(1)), turn("Next", |part| part + 1)];
        turns.into_iter().chain([turn("Last", |_| u64::MAX)]).collect::<Vec<_>>().into_any()
    };
    let tools = vec![
        controls::status(Box::new(name)),
        ui::when(move || place.get().1 > 1, pages),
        ui::block("spacer", Vec::new()),
        controls::button("Copy the line", move || clipboard::copy(app, Span::line(line))),
    ];
    vec![ui::block("row", tools), controls::region("long-line", "Text", node)].into_any()
}
