//! The parts of the viewer's bars.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::layout::scan::{Phase, Purpose};
use crate::app::{App, browser, ui};
use crate::protocol::Problem;
use crate::report::Pattern;

pub fn focus(selector: &str) {
    let Some(element) = browser::find(selector) else { return };
    element.focus().ok();
    element.dyn_ref().map(HtmlInputElement::select);
}

/// Runs `act` at first, and whenever `key` has changed. The model changes far more often than any one part of it.
pub fn on_change<K: PartialEq + 'static>(key: impl Fn() -> K + 'static, act: impl Fn(&K) + 'static) {
    let mut last = None;
    ui::effect(move || {
        let key = key();
        if last.as_ref() != Some(&key) {
            untrack(|| act(last.insert(key)));
        }
    });
}

/// A view that is drawn again only when its key has changed.
pub fn keyed<K: PartialEq + 'static>(
    key: impl Fn() -> K + Copy + Send + 'static,
    draw: impl Fn(K) -> AnyView + Send + 'static,
) -> AnyView {
    let changed = RwSignal::new(false);
    on_change(key, move |_| changed.set(true));
    ui::live(move || if changed.get() { untrack(|| draw(key())) } else { ui::nothing() })
}

/// Text that scrolls, and so takes the focus. Its content is drawn by hand.
pub fn region(class: &'static str, label: &'static str, node: NodeRef<Div>) -> AnyView {
    view! { <div node_ref=node class=class role="group" aria-label=label tabindex="0" /> }.into_any()
}

/// A button that is on or off. `hint` says more than its label.
pub fn toggle(
    label: &'static str,
    hint: &'static str,
    is_on: Box<dyn Fn() -> bool + Send>,
    flip: Box<dyn Fn()>,
) -> AnyView {
    let pressed = move || if is_on() { "true" } else { "false" };
    // A label such as `.*` is no name.
    let name = (label.len() <= 2).then_some(hint);
    view! {
        <button type="button" class="button quiet small" title=hint aria-label=name aria-pressed=ui::tidy(pressed) on:click=move |_| flip()>
            {label}
        </button>
    }
    .into_any()
}

pub fn button(label: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    ui::styled_button("button quiet small", None, label, on_click)
}

/// A text field. `on_enter` is told whether Shift was down. Escape leaves it for the list.
pub fn field(id: &'static str, label: &'static str, value: RwSignal<Pattern>, on_enter: Box<dyn Fn(bool)>) -> AnyView {
    let on_key = move |press: KeyboardEvent| match press.key().as_str() {
        "Enter" if !press.is_composing() => on_enter(press.shift_key()),
        "Escape" => {
            press.stop_propagation();
            value.write().text.clear();
            focus(".log");
        }
        _ => {}
    };
    view! {
        <input
            id=id
            type={if id == "search" { "search" } else { "text" }}
            aria-label=label
            placeholder=label
            autocomplete="off"
            spellcheck="false"
            prop:value=move || value.read().text.clone()
            on:input=move |event| value.write().text = event_target_value(&event)
            on:keydown=on_key
        />
    }
    .into_any()
}

/// A field with its switches for case and for regular expressions.
pub fn pattern_field(
    id: &'static str,
    label: &'static str,
    value: RwSignal<Pattern>,
    on_enter: Box<dyn Fn(bool)>,
) -> AnyView {
    let option = |label, hint, flag: fn(&mut Pattern) -> &mut bool| {
        toggle(
            label,
            hint,
            Box::new(move || *flag(&mut value.get())),
            Box::new(move || *flag(&mut value.write()) ^= true),
        )
    };
    let options = vec![
        option("Aa", "Match case", |pattern| &mut pattern.match_case),
        option(".*", "Regular expression", |pattern| &mut pattern.regex),
    ];
    ui::block("viewer-pattern", vec![field(id, label, value, on_enter), ui::block("options", options)])
}

/// Text that changes, and that a screen reader announces.
pub fn status(text: Box<dyn Fn() -> String + Send>) -> AnyView {
    view! { <span class="viewer-count" role="status">{ui::live(move || text().into_any())}</span> }.into_any()
}

pub fn problem(problem: impl Fn() -> Option<Problem> + Copy + Send + 'static) -> AnyView {
    keyed(problem, alert)
}

fn alert(problem: Option<Problem>) -> AnyView {
    let Some(Problem { title, advice }) = problem else { return ui::nothing() };
    view! { <p class="viewer-problem" role="alert">{title + ". "}{ui::text("", advice)}</p> }.into_any()
}

pub fn scan_problem(app: App, purpose: Purpose) -> Option<Problem> {
    match &app.viewer.model.read().progress_of(purpose).phase {
        Phase::Failed(problem) => Some(problem.clone()),
        _ => None,
    }
}

/// How far a scan has come, if not to the end.
pub fn scan_note(app: App, purpose: Purpose) -> String {
    let model = app.viewer.model.read();
    let progress = model.progress_of(purpose);
    let percent = (progress.next.saturating_sub(1).saturating_mul(100) / model.log.lines.max(1)).min(99);
    match progress.phase {
        Phase::Stopped => format!(" · stopped at {percent}%"),
        Phase::Due | Phase::Asked { .. } => format!(" · {percent}%"),
        _ => String::new(),
    }
}

/// Stops a scan that takes more than one stretch, or goes on with it.
pub fn scan_switch(app: App, purpose: Purpose) -> AnyView {
    let model = app.viewer.model;
    let switch = |label, stopped: bool| {
        let applies = move || {
            let model = model.read();
            let progress = model.progress_of(purpose);
            if stopped { progress.phase == Phase::Stopped } else { progress.is_running() && progress.next > 1 }
        };
        ui::when(applies, move || button(label, move || model.write().progress(purpose).toggle()))
    };
    vec![switch("Stop", false), switch("Continue", true)].into_any()
}
