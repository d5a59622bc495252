//! The parts that every view is made of. Each is compiled once, however often it is used, which keeps the page small.

use std::sync::Arc;

use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::reactive::graph::Observer;
use leptos::task::spawn_local;
use web_sys::HtmlDialogElement;

use super::browser;

/// The path of a line drawing on a 16 by 16 grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

#[allow(non_upper_case_globals, reason = "used like an enum's variants")]
impl Icon {
    pub const Alert: Self = Self("M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01");
    pub const Bookmark: Self = Self("M4 2h8v12l-4-3-4 3z");
    pub const Check: Self = Self("m3 8.5 3.5 3.5L13 4.5");
    pub const Clock: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5");
    pub const Close: Self = Self("m4 4 8 8M12 4l-8 8");
    pub const Copy: Self = Self("M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3");
    pub const Down: Self = Self("m4 6 4 4 4-4");
    pub const Download: Self = Self("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11");
    pub const External: Self = Self("M9.5 2.5h4v4M13.5 2.5 8 8M6.5 3.5h-4v10h10v-4");
    pub const File: Self = Self("M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5");
    pub const Filter: Self = Self("M2 4h12M4.5 8h7M6.5 12h3");
    pub const Keyboard: Self = Self("M1.5 4h13v8.5h-13zM4.5 7h.01M7 7h.01M9.5 7h.01M12 7h-.01M5.5 10h5");
    pub const Link: Self =
        Self("m6 10 4-4M7 4.5l1.2-1.2a3.1 3.1 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 0 1-4.5-4.5L4.5 7");
    pub const Lock: Self = Self("M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7");
    pub const Plus: Self = Self("M8 3v10M3 8h10");
    pub const Right: Self = Self("m6 4 4 4-4 4");
    pub const Search: Self = Self("M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8L14 14");
    pub const Share: Self = Self("M8 10V2M5 4.5 8 1.8l3 2.7M3 8v5.5h10V8");
    pub const Theme: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h4.5M8 8h6M8 11h4.5");
    pub const Up: Self = Self("m4 10 4-4 4 4");
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Neutral,
    Accent,
    Danger,
    Warn,
    Ok,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Neutral => "",
            Self::Accent => "accent",
            Self::Danger => "danger",
            Self::Warn => "warn",
            Self::Ok => "ok",
        }
    }
}

pub fn icon(icon: Icon) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=icon.0 /></svg> }.into_any()
}

/// `<span class="…">text</span>`.
pub fn text(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span class=class>{text}</span> }.into_any()
}

/// `<p class="…">text</p>`.
pub fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <p class=class>{text}</p> }.into_any()
}

/// `<div class="…">children</div>`.
pub fn block(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

/// Wraps a closure that reads signals for an attribute, so that they forget it when its view is gone. Leptos leaves
/// a dropped effect on every signal that it read, which grows, and slows each change, for as long as the page lives.
pub fn tidy<T>(read: impl Fn() -> T) -> impl Fn() -> T {
    move || {
        unsubscribe_on_cleanup();
        read()
    }
}

/// What [`tidy`] does, for the effect or memo that is running.
pub fn unsubscribe_on_cleanup() {
    // Held until then, as only the observer knows its signals.
    if let Some((observer, held)) = Observer::get().and_then(|it| it.1.upgrade().map(|held| (it, held))) {
        on_cleanup(move || held.clear_sources(&observer));
    }
}

/// A value that is worked out again whenever a signal that it read changes.
pub fn memo<T: PartialEq + Send + Sync + 'static>(read: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    let read = tidy(read);
    Memo::new(move |_| read())
}

/// A view that is drawn again whenever a signal that it read changes.
pub fn live(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        tidy(draw).into_any()
    }
    erased(Box::new(draw))
}

/// Runs `work` soon, and again whenever a signal that it read changes.
pub fn effect(work: impl FnMut() + 'static) {
    fn erased(mut work: Box<dyn FnMut()>) {
        Effect::new(move |_: Option<()>| {
            unsubscribe_on_cleanup();
            work();
        });
    }
    erased(Box::new(work));
}

/// Moves the focus once the changes made so far are drawn. That is before the next event, so that, unlike a timer or
/// an animation frame, it never takes the focus from where the user has gone since.
pub fn focus_when_drawn(selector: &'static str) {
    // Tasks run in the order in which they woke, and a change has woken the views that read it.
    spawn_local(async move { _ = browser::find(selector).map(|element| element.focus()) });
}

/// A view that is drawn when `shown` becomes true, and left alone while it stays so.
pub fn when(shown: impl Fn() -> bool + Send + Sync + 'static, draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(shown: Box<dyn Fn() -> bool + Send + Sync>, draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        let shown = memo(shown);
        live(move || if shown.get() { untrack(&draw) } else { nothing() })
    }
    erased(Box::new(shown), Box::new(draw))
}

pub fn badge(tone: Tone, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span class=["badge ", tone.class()].concat()>{text}</span> }.into_any()
}

pub fn button(label: impl Into<String>, on_click: impl Fn() + 'static) -> AnyView {
    styled_button("button", None, label, on_click)
}

/// `class` is `button` with any of `primary`, `quiet` and `small`, or `link`.
pub fn styled_button(
    class: &'static str,
    icon: Option<Icon>,
    label: impl Into<String>,
    on_click: impl Fn() + 'static,
) -> AnyView {
    let content = icon.map(self::icon).into_iter().chain([text("label", label)]).collect();
    plain_button(class, None, content, Box::new(on_click))
}

pub fn icon_button(icon: Icon, label: impl Into<String>, on_click: impl Fn() + 'static) -> AnyView {
    plain_button("button quiet square", Some(label.into()), vec![self::icon(icon)], Box::new(on_click))
}

/// A button of any content. `label` names it, if its content does not.
pub fn plain_button(
    class: &'static str,
    label: Option<String>,
    content: Vec<AnyView>,
    on_click: Box<dyn Fn()>,
) -> AnyView {
    view! { <button type="button" class=class title=label.clone() aria-label=label on:click=move |_| on_click()>{content}</button> }
        .into_any()
}

/// A section that is folded until it is asked for.
pub fn fold(class: &'static str, summary: impl Into<String>, content: Vec<AnyView>) -> AnyView {
    let summary: String = summary.into();
    view! { <details class=class><summary>{summary}</summary>{content}</details> }.into_any()
}

/// A modal dialog, drawn anew each time that it opens. Escape closes it, and focus returns to where it was.
pub fn dialog(
    title: &'static str,
    open: RwSignal<bool>,
    body: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(title: &'static str, open: RwSignal<bool>, body: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let node = NodeRef::<Dialog>::new();
        effect(move || match (node.get(), open.get()) {
            (Some(dialog), true) if !dialog.open() => _ = dialog.show_modal(),
            (Some(dialog), false) => dialog.close(),
            _ => {}
        });
        let content = move || {
            let close = icon_button(Icon::Close, "Close", move || open.set(false));
            let head = block("dialog-head", vec![view! { <h2>{title}</h2> }.into_any(), close]);
            vec![head, block("dialog-body", vec![body()])].into_any()
        };
        // The event comes a frame late, when the dialog may have opened again.
        let on_close = move |event: web_sys::Event| {
            if !event_target::<HtmlDialogElement>(&event).open() {
                open.try_set(false);
            }
        };
        view! {
            <dialog node_ref=node aria-label=title on:close=on_close>
                {when(move || open.get(), content)}
            </dialog>
        }
        .into_any()
    }
    erased(title, open, Arc::new(body))
}
