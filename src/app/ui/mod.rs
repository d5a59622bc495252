//! The components that every view is made of.

mod icon;

use leptos::html;
use leptos::prelude::*;
use web_sys::{HtmlDialogElement, MouseEvent};

pub use icon::{Glyph, Icon};

/// The second click of a double click would land on whatever the first has put there.
pub fn once(on_click: Callback<()>) -> impl Fn(MouseEvent) {
    move |click| {
        if click.detail() < 2 {
            on_click.run(());
        }
    }
}

/// For `aria-pressed` and its like, where a boolean attribute would be left out.
pub fn aria(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}

#[component]
pub fn Button(
    /// `button` with any of `primary`, `quiet` and `small`; or `link`.
    #[prop(default = "button small")]
    look: &'static str,
    #[prop(optional)] icon: Option<Glyph>,
    #[prop(into)] label: String,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    view! {
        <button type="button" class=look on:click=once(on_click)>
            {icon.map(|glyph| view! { <Icon glyph /> })}
            <span class="label">{label}</span>
        </button>
    }
}

#[component]
pub fn IconButton(
    glyph: Glyph,
    #[prop(into)] label: String,
    #[prop(into)] on_click: Callback<()>,
    /// Whether it is made to be clicked quickly, again and again.
    #[prop(optional)]
    repeats: bool,
) -> impl IntoView {
    let click = move |click| if repeats { on_click.run(()) } else { once(on_click)(click) };
    view! {
        <button type="button" class="button quiet square" title=label.clone() aria-label=label on:click=click>
            <Icon glyph />
        </button>
    }
}

/// A button that is on or off.
#[component]
pub fn Toggle(
    #[prop(default = "button quiet small")] look: &'static str,
    label: &'static str,
    /// Says more than the label.
    hint: &'static str,
    #[prop(into)] is_on: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    // A label such as `.*` is no name.
    let name = (label.len() <= 2).then_some(hint);
    view! {
        <button type="button" class=look title=hint aria-label=name aria-pressed=move || aria(is_on.get()) on:click=once(on_click)>
            {label}
        </button>
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

pub type Label = (Tone, String);

#[component]
pub fn Badge(tone: Tone, #[prop(into)] text: String) -> impl IntoView {
    view! { <span class=["badge ", tone.class()].concat()>{text}</span> }
}

#[component]
pub fn Badges(labels: Vec<Label>) -> impl IntoView {
    labels.into_iter().map(|(tone, text)| view! { <Badge tone text /> }).collect_view()
}

/// A box with a message. Its text goes in an element of the class `notice-text`.
#[component]
pub fn Notice(
    look: &'static str,
    #[prop(default = Glyph::Alert)] glyph: Glyph,
    #[prop(optional)] is_error: bool,
    #[prop(optional, into)] on_dismiss: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class=["notice ", look].concat() role=is_error.then_some("alert")>
            <Icon glyph />
            {children()}
            {on_dismiss.map(|on_click| view! { <IconButton glyph=Glyph::Close label="Dismiss" on_click /> })}
        </div>
    }
}

/// A section that is folded until it is asked for.
#[component]
pub fn Fold(look: &'static str, #[prop(into)] summary: String, children: Children) -> impl IntoView {
    view! { <details class=look><summary>{summary}</summary>{children()}</details> }
}

/// A modal dialog, drawn anew each time that it opens. Escape closes it, and focus returns to where it was.
#[component]
pub fn Dialog(title: &'static str, open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let node = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (node.get(), open.get()) {
        (Some(dialog), true) if !dialog.open() => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        _ => {}
    });
    // The event comes a frame late, when the dialog may have opened again.
    let on_close = move |event: web_sys::Event| {
        if !event_target::<HtmlDialogElement>(&event).open() {
            open.try_set(false);
        }
    };
    view! {
        <dialog node_ref=node aria-label=title on:close=on_close>
            <Show when=move || open.get()>
                <div class="dialog-head">
                    <h2>{title}</h2>
                    <IconButton glyph=Glyph::Close label="Close" on_click=move || open.set(false) />
                </div>
                <div class="dialog-body">{children()}</div>
            </Show>
        </dialog>
    }
}

/// A link that leaves Faultline open, and tells the other site nothing of it.
#[component]
pub fn ExternalLink(#[prop(into)] label: String, url: String) -> impl IntoView {
    view! { <a class="external" href=url target="_blank" rel="noreferrer"><span>{label}</span><Icon glyph=Glyph::External /></a> }
}
