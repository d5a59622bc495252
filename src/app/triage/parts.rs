//! What the triage views share.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{Blob, HtmlInputElement};

use super::Triage;
use crate::app::state::Navigation;
use crate::app::ui::{Button, Notice};
use crate::app::{browser, format};
use crate::protocol::triage::Changed;
use crate::protocol::{LogId, Problem};
use crate::report::{Evidence, HitCounts, KnownIssue};

/// What came of the last change in a dialog, which covers the page's own alerts.
#[derive(Clone, Copy)]
pub struct Feedback {
    triage: Triage,
    last: RwSignal<Changed>,
}

impl Feedback {
    pub fn new() -> Self {
        Self { triage: expect_context(), last: RwSignal::default() }
    }

    /// Says `waiting` until the answer has come.
    pub fn follow(self, waiting: &str, answer: impl Future<Output = Result<Changed, Problem>> + 'static) {
        self.last.set(Changed { summary: waiting.to_owned(), problems: Vec::new() });
        spawn_local(async move {
            let refused = |Problem { title, advice }| Changed {
                summary: String::new(),
                problems: vec![format!("{title}. {advice}")],
            };
            self.last.try_set(answer.await.unwrap_or_else(refused));
            self.triage.revise();
        });
    }
}

#[component]
pub fn Outcome(feedback: Feedback) -> impl IntoView {
    let problem = |text| view! { <Warning text is_error=true /> };
    view! {
        <p class="feedback" role="status"><span class="muted">{move || Some(feedback.last.get().summary).filter(|it| !it.is_empty())}</span></p>
        {move || feedback.last.get().problems.into_iter().map(problem).collect_view()}
    }
}

#[component]
pub fn Warning(text: String, #[prop(optional)] is_error: bool) -> impl IntoView {
    view! { <Notice look={if is_error { "danger" } else { "warn" }} is_error><p class="notice-text">{text}</p></Notice> }
}

/// A labelled text field. One of a single row is an `<input>`.
#[component]
pub fn Field(
    label: &'static str,
    #[prop(optional)] hint: &'static str,
    #[prop(default = 1)] rows: u32,
    value: RwSignal<String>,
) -> impl IntoView {
    let (read, write) = (move || value.get(), move |event| value.set(event_target_value(&event)));
    let control = if rows == 1 {
        view! { <input class="field" placeholder=hint spellcheck="false" prop:value=read on:input=write /> }.into_any()
    } else {
        view! { <textarea class="field mono" rows=rows.to_string() placeholder=hint spellcheck="false" prop:value=read on:input=write /> }.into_any()
    };
    view! { <label class="triage-field"><span>{label}</span>{control}</label> }
}

#[component]
pub fn Checkbox(label: &'static str, checked: bool, on_change: Callback<bool>) -> impl IntoView {
    view! {
        <label class="triage-check">
            <input type="checkbox" prop:checked=checked on:change=move |event| on_change.run(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
}

/// A button that asks for one file.
#[component]
pub fn FileButton(label: &'static str, on_file: impl Fn(JsValue) + 'static) -> impl IntoView {
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| on_file(file.into()));
        input.set_value("");
    };
    view! { <label class="button small file-button"><input type="file" class="visually-hidden" on:change=chosen /><span>{label}</span></label> }
}

pub fn download(name: &str, text: &str) {
    if let Ok(blob) = Blob::new_with_str_sequence(&Array::of1(&text.into())) {
        browser::download(name, &blob);
    }
}

/// `label`, as a link if `url` is a web address. One from a permalink could be anything.
#[component]
pub fn IssueLink(label: String, url: Option<String>) -> impl IntoView {
    match url.filter(|url| KnownIssue::is_address(url)) {
        Some(url) => {
            view! { <a class="issue-label" href=url target="_blank" rel="noopener noreferrer">{label}</a> }.into_any()
        }
        None => view! { <span class="issue-label">{label}</span> }.into_any(),
    }
}

/// Lines of a log. If that log is open, each number shows its line in the viewer.
#[component]
pub fn Quoted(lines: Vec<Evidence>, #[prop(optional_no_strip)] log: Option<LogId>) -> impl IntoView {
    let navigation: Navigation = expect_context();
    let row = |Evidence { line, text, .. }| {
        let number = match log {
            Some(log) => view! { <Button look="link quoted-number" label=line.to_string() on_click=move || navigation.show_line(log, line) /> }.into_any(),
            None => view! { <span class="quoted-number">{line.to_string()}</span> }.into_any(),
        };
        view! { <div class="quoted-line">{number}<span class="quoted-text">{text.trim_start().to_owned()}</span></div> }
    };
    view! { <div class="quoted">{lines.into_iter().map(row).collect_view()}</div> }
}

#[component]
pub fn Hits(hits: HitCounts) -> impl IntoView {
    let count = |(hits, period): (u64, &'static str)| {
        view! { <div class="hit-count"><span class="hit-number">{format::number(hits)}</span><span class="muted">{period}</span></div> }
    };
    view! { <div class="hit-counts">{[(hits.day, " in 24 hours"), (hits.week, " in 7 days"), (hits.month, " in a month")].map(count)}</div> }
}
