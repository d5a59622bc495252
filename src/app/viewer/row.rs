//! Draws one row. Log text only ever becomes text nodes.

use std::rc::Rc;

use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node, Selection};

use super::layout::line_set::LineSet;
use super::layout::model::{Focus, Model};
use super::layout::pieces::pieces;
use super::layout::rows::Row;
use crate::app::format;
use crate::app::format::duration;
use crate::limits::GAP_STEP_LINES;
use crate::protocol::viewer::{ShownLine, Style};
use crate::report::{Outcome, Span};

/// The attribute that names what a click on an element does, and its values.
pub const ACTION: &str = "data-action";
pub const SELECT: &str = "select";
pub const FOLD: &str = "fold";
pub const OPEN_LINE: &str = "open";
pub const SHOW_FIRST: &str = "first";
pub const SHOW_LAST: &str = "last";
pub const SHOW_ALL: &str = "all";

/// All that decides how a row is drawn.
#[derive(Clone, PartialEq)]
pub struct Look {
    class: String,
    content: Content,
}

#[derive(Clone, PartialEq)]
enum Content {
    /// Without text until the worker has sent it.
    Line(u64, Option<Rc<ShownLine>>),
    /// Lines that a filter hides.
    Hidden(u64),
    /// Lines that a link does not hold.
    Absent(u64),
    Step {
        name: String,
        has_failed: bool,
        lines: u64,
        duration_ms: Option<u64>,
        is_open: bool,
    },
}

impl Look {
    pub fn of(row: Row, model: &Model, bookmarks: &LineSet, shown: Option<Rc<ShownLine>>) -> Self {
        let length = |span: Span| (span.last - span.first).saturating_add(1);
        let mut class = String::new();
        let mut classify = |name: &str, holds: bool| class.extend(holds.then_some(name));
        let content = match row {
            Row::Line(line) => {
                classify("log-line", true);
                classify(" fault", model.log.failures.contains(line));
                let Focus { is_cause, block, evidence, .. } = &model.focus;
                classify(" telling", *is_cause && (block.contains(line) || evidence.contains(&line)));
                classify(if *is_cause { " cause" } else { " pointed" }, model.focus.line == line);
                classify(" selected", model.selection.is_some_and(|span| span.contains(line)));
                classify(" cursor", model.cursor == line);
                classify(" bookmarked", bookmarks.contains(line));
                Content::Line(line, shown)
            }
            Row::Gap(span) => {
                classify("log-gap", true);
                match model.log.quoted(span) {
                    Some([]) => Content::Absent(length(span)),
                    _ => Content::Hidden(length(span)),
                }
            }
            Row::Step(line) => {
                let step = model.log.step(line).cloned().unwrap_or_default();
                let has_failed = step.outcome == Outcome::Failed;
                classify("log-step", true);
                classify(" failed", has_failed);
                let is_open = model.rows.step_of(line).is_some_and(|(_, is_open)| is_open);
                Content::Step {
                    name: step.name,
                    has_failed,
                    lines: length(step.span),
                    duration_ms: step.duration_ms,
                    is_open,
                }
            }
        };
        Self { class, content }
    }

    pub fn parked(&self) -> Self {
        Self { class: "log-line parked".into(), content: self.content.clone() }
    }
}

pub fn draw(row: &HtmlElement, look: &Look, before: Option<&Look>) {
    if before.is_none_or(|before| before.class != look.class) {
        row.set_class_name(&look.class);
    }
    if before.is_some_and(|before| before.content == look.content) {
        return;
    }
    let had_focus = before.is_some() && row.contains(document().active_element().as_deref());
    row.set_text_content(None);
    match &look.content {
        Content::Line(number, shown) => {
            let number = number.to_string();
            set(row, "data-line", &number);
            set(&child(row, "span", "log-number", &number), ACTION, SELECT);
            let text = child(row, "span", "log-text", "");
            if let Some(shown) = shown {
                write(&text, shown);
                // Or the browser leaves the line out of what it copies.
                if shown.text.is_empty() {
                    child(&text, "br", "", "");
                }
                if let Some(bytes) = shown.clipped {
                    button(row, "log-more", &format!("Open line ({})", format::bytes(bytes)), OPEN_LINE);
                }
            }
        }
        Content::Absent(lines) => {
            _ = child(row, "div", "log-band", &format!("{} not in this link", format::count(*lines, "line")))
        }
        Content::Hidden(lines) => {
            let band = child(row, "div", "log-band", &format!("{} hidden", format::count(*lines, "line")));
            if *lines > 2 * GAP_STEP_LINES {
                button(&band, "", &format!("Show first {GAP_STEP_LINES}"), SHOW_FIRST);
                button(&band, "", &format!("last {GAP_STEP_LINES}"), SHOW_LAST);
            }
            button(&band, "", if *lines > 2 * GAP_STEP_LINES { "all" } else { "Show" }, SHOW_ALL);
        }
        Content::Step { name, has_failed, lines, duration_ms, is_open } => {
            let heading = button(row, "log-band", "", FOLD);
            set(&heading, "aria-expanded", if *is_open { "true" } else { "false" });
            set(&child(&heading, "span", "log-step-name", name), "title", name);
            if *has_failed {
                child(&heading, "span", "log-step-failed", "failed");
            }
            child(&heading, "span", "log-step-lines", &format::count(*lines, "line"));
            child(&heading, "span", "log-step-time", &duration_ms.map(duration).unwrap_or_default());
            if had_focus {
                heading.focus().ok();
            }
        }
    }
}

/// Appends a line's text, with its colours, matches and links.
pub fn write(parent: &HtmlElement, line: &ShownLine) {
    let mut link: Option<(&str, HtmlElement)> = None;
    for piece in pieces(line) {
        if piece.link != link.as_ref().map(|&(address, _)| address) {
            link = piece.link.map(|address| {
                let anchor = child(parent, "a", "", "");
                for (name, value) in [("href", address), ("target", "_blank"), ("rel", "noopener noreferrer")] {
                    set(&anchor, name, value);
                }
                (address, anchor)
            });
        }
        let parent = link.as_ref().map_or(parent, |(_, anchor)| anchor);
        if piece.is_match || piece.is_prefix || piece.style != Style::default() {
            let tag = if piece.is_match { "mark" } else { "span" };
            let element = child(parent, tag, if piece.is_prefix { "log-prefix" } else { "" }, piece.text);
            colour(
                &element,
                if piece.is_match { Style { ink: None, paper: None, ..piece.style } } else { piece.style },
            );
        } else {
            parent.append_with_str_1(piece.text).ok();
        }
    }
}

fn colour(element: &HtmlElement, style: Style) {
    let css = element.style();
    let apply = |name: &str, value: Option<&str>| value.map(|value| css.set_property(name, value));
    apply("color", style.ink.map(|(light, dark)| format!("light-dark(#{light:06x},#{dark:06x})")).as_deref());
    apply("background", style.paper.map(|paper| format!("#{paper:06x}")).as_deref());
    apply("font-weight", style.bold.then_some("700"));
    apply("font-style", style.italic.then_some("italic"));
    apply("text-decoration", style.strike.then_some("line-through").or(style.underline.then_some("underline")));
}

fn button(parent: &Node, class: &str, label: &str, action: &str) -> HtmlElement {
    let button = child(parent, "button", class, label);
    set(&button, ACTION, action);
    button
}

pub fn element(tag: &str, class: &str, text: &str) -> HtmlElement {
    let element: HtmlElement = document().create_element(tag).expect("the tag is valid").unchecked_into();
    if !class.is_empty() {
        element.set_class_name(class);
    }
    if !text.is_empty() {
        element.set_text_content(Some(text));
    }
    element
}

pub fn child(parent: &Node, tag: &str, class: &str, text: &str) -> HtmlElement {
    let element = element(tag, class, text);
    parent.append_child(&element).ok();
    element
}

pub fn set(element: &HtmlElement, name: &str, value: &str) {
    element.set_attribute(name, value).ok();
}

pub fn set_pixels(element: &HtmlElement, name: &str, pixels: f64) {
    element.style().set_property(name, &format!("{}px", pixels as i64)).ok();
}

/// The browser's selection, if it holds any text.
pub fn text_selection() -> Option<Selection> {
    window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())
}
