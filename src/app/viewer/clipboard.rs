//! Copying lines, also those that are not drawn.

use leptos::prelude::*;
use web_sys::Event;

use super::{row, screen};
use crate::app::{App, clipboard, format, keys};
use crate::protocol::viewer::PlainText;
use crate::report::Span;

/// Copies whole lines, but for those that a filter hides.
pub fn copy(app: App, span: Span) {
    let model = app.viewer.model.read_untracked();
    let spans = model.unhidden(span);
    let lines = format::count(spans.iter().map(|span| span.last - span.first + 1).sum(), "line");
    let Some(source) = model.source(&spans) else { return };
    let answer = app.ask(PlainText { source, spans, prefixes: model.prefixes });
    clipboard::copy_when_made(
        app,
        async move { Some((answer.await.map_err(|problem| app.alert(problem)).ok()?, lines)) },
    );
}

/// The browser copies selected text by itself, unless some of it has scrolled out of the document.
pub fn intercept(app: App, screen: screen::Handle, event: &Event) -> Option<()> {
    let span = match row::text_selection() {
        _ if keys::is_typing(event) => return None,
        None => app.viewer.model.read_untracked().selection?,
        Some(selection) => {
            let screen = screen.read_value();
            let list = &screen.as_ref()?.list;
            let (one, other) = (list.row_of(&selection.anchor_node()?)?, list.row_of(&selection.focus_node()?)?);
            (one.0 != other.0 && (one.1 || other.1)).then_some(())?;
            Span { first: one.0.line().min(other.0.line()), last: one.0.line().max(other.0.line()) }
        }
    };
    event.prevent_default();
    copy(app, span);
    Some(())
}
