//! Copying lines, also those that are not drawn.

use leptos::prelude::*;
use web_sys::Event;

use super::{Viewer, row, screen};
use crate::app::{format, keys};
use crate::protocol::viewer::PlainText;
use crate::report::Span;

/// Copies whole lines, but for those that a filter hides.
pub fn copy(Viewer { model, analyser, messages, clipboard, .. }: Viewer, span: Span) {
    let model = model.read_untracked();
    let spans = model.unhidden(span);
    let lines = format::count(spans.iter().map(|span| span.last - span.first + 1).sum(), "line");
    let Some(source) = model.source(&spans) else { return };
    let answer = analyser.ask(PlainText { source, spans, prefixes: model.prefixes });
    clipboard
        .copy_when_made(async move { Some((answer.await.map_err(|problem| messages.alert(problem)).ok()?, lines)) });
}

/// The browser copies selected text by itself, unless some of it has scrolled out of the document.
pub fn intercept(viewer: Viewer, screen: screen::Handle, event: &Event) -> Option<()> {
    let span = match row::text_selection() {
        _ if keys::is_typing(event) => return None,
        None => viewer.model.read_untracked().selection?,
        Some(_) => screen::dragged_lines(screen).filter(|&(span, has_left)| has_left && span.first != span.last)?.0,
    };
    event.prevent_default();
    copy(viewer, span);
    Some(())
}
