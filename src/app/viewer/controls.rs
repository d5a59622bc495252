//! The parts of the viewer's bars.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::Viewer;
use super::layout::model::Model;
use super::layout::scan::{Phase, Purpose};
use crate::app::browser;
use crate::app::ui::{Button, Toggle};
use crate::protocol::Problem;
use crate::report::Pattern;

pub const QUIET: &str = "button quiet small";

pub fn focus(selector: &str) {
    let Some(element) = browser::find(selector) else { return };
    element.focus().ok();
    element.dyn_ref().map(HtmlInputElement::select);
}

/// Runs `act` at first, and whenever `key` has changed. The model changes far more often than any one part of it.
pub fn on_change<K: PartialEq + 'static>(key: impl Fn() -> K + 'static, act: impl Fn(&K) + 'static) {
    let mut last = None;
    Effect::new(move || {
        let key = key();
        if last.as_ref() != Some(&key) {
            untrack(|| act(last.insert(key)));
        }
    });
}

/// `on_enter` is told whether Shift was down. Escape leaves the field for the list.
#[component]
pub fn TextField(
    id: &'static str,
    label: &'static str,
    value: RwSignal<Pattern>,
    on_enter: Callback<bool>,
) -> impl IntoView {
    let on_key = move |press: KeyboardEvent| match press.key().as_str() {
        "Enter" if !press.is_composing() => on_enter.run(press.shift_key()),
        "Escape" => {
            press.stop_propagation();
            value.write().text.clear();
            focus(".log");
        }
        _ => {}
    };
    view! {
        <input id=id type={if id.starts_with("search") { "search" } else { "text" }} aria-label=label placeholder=label
            autocomplete="off" spellcheck="false" prop:value=move || value.read().text.clone()
            on:input=move |event| value.write().text = event_target_value(&event) on:keydown=on_key />
    }
}

/// A field with its switches for case and for regular expressions.
#[component]
pub fn PatternField(
    id: &'static str,
    label: &'static str,
    value: RwSignal<Pattern>,
    on_enter: Callback<bool>,
) -> impl IntoView {
    let option = |label, hint, flag: fn(&mut Pattern) -> &mut bool| {
        view! { <Toggle label hint is_on=Signal::derive(move || *flag(&mut value.get())) on_click=move || *flag(&mut value.write()) ^= true /> }
    };
    view! {
        <div class="viewer-pattern">
            <TextField id label value on_enter />
            <div class="options">
                {option("Aa", "Match case", |pattern| &mut pattern.match_case)}
                {option(".*", "Regular expression", |pattern| &mut pattern.regex)}
            </div>
        </div>
    }
}

#[component]
pub fn ScanProblem(#[prop(into)] problem: Signal<Option<Problem>>) -> impl IntoView {
    let problem = Memo::new(move |_| problem.get());
    move || {
        problem.get().map(|Problem { title, advice }| view! { <p class="viewer-problem" role="alert">{title + ". "}<span>{advice}</span></p> })
    }
}

pub fn scan_problem(model: &Model, purpose: Purpose) -> Option<Problem> {
    match &model.progress_of(purpose).phase {
        Phase::Failed(problem) => Some(problem.clone()),
        _ => None,
    }
}

/// How far a scan has come, if not to the end.
pub fn scan_note(model: &Model, purpose: Purpose) -> String {
    let progress = model.progress_of(purpose);
    let percent = (progress.next.saturating_sub(1).saturating_mul(100) / model.log.lines.max(1)).min(99);
    match progress.phase {
        Phase::Stopped => format!(" · stopped at {percent}%"),
        Phase::Due | Phase::Asked { .. } => format!(" · {percent}%"),
        _ => String::new(),
    }
}

/// Stops a scan that takes more than one stretch, or goes on with it.
#[component]
pub fn ScanSwitch(purpose: Purpose) -> impl IntoView {
    let model = expect_context::<Viewer>().model;
    let label = Memo::new(move |_| match model.read().progress_of(purpose) {
        progress if progress.phase == Phase::Stopped => Some("Continue"),
        progress => (progress.is_running() && progress.next > 1).then_some("Stop"),
    });
    move || {
        label.get().map(
            |label| view! { <Button look=QUIET label on_click=move || model.write().progress(purpose).toggle() /> },
        )
    }
}
