//! What the triage views share.

use js_sys::{Array, Date};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{Blob, HtmlInputElement};

use crate::app::{App, browser, format, ui};
use crate::protocol::triage::Changed;
use crate::protocol::{LogId, Problem};
use crate::report::{Evidence, HitCounts, KnownIssue};

/// Goes on with an answer. A refusal is an alert.
pub fn then<T>(app: App, answer: impl Future<Output = Result<T, Problem>> + 'static, go_on: impl FnOnce(T) + 'static) {
    spawn_local(async move { answer.await.map_or_else(|problem| app.alert(problem), go_on) });
}

/// Goes on with an answer that nobody waits for. If the worker has died, the page says so already.
pub fn quietly<T>(answer: impl Future<Output = Result<T, Problem>> + 'static, go_on: impl FnOnce(T) + 'static) {
    spawn_local(async move { _ = answer.await.map(go_on) });
}

/// What came of the last change in a dialog, which covers the page's own alerts.
#[derive(Clone, Copy)]
pub struct Feedback(RwSignal<Changed>);

impl Feedback {
    pub fn new() -> Self {
        Self(RwSignal::default())
    }

    pub fn follow(self, app: App, answer: impl Future<Output = Result<Changed, Problem>> + 'static) {
        self.0.set(Changed { summary: "Working…".into(), problems: Vec::new() });
        spawn_local(async move {
            let refused = |Problem { title, advice }| Changed {
                summary: String::new(),
                problems: vec![format!("{title}. {advice}")],
            };
            self.0.try_set(answer.await.unwrap_or_else(refused));
            app.triage.revise();
        });
    }

    pub fn view(self) -> AnyView {
        let summary = ui::live(move || ui::text("muted", &self.0.read().summary));
        let problems = ui::live(move || {
            self.0.read().problems.iter().map(|problem| notice("notice danger", problem)).collect::<Vec<_>>().into_any()
        });
        vec![view! { <p class="feedback" role="status">{summary}</p> }.into_any(), problems].into_any()
    }
}

pub fn notice(class: &'static str, text: &str) -> AnyView {
    let role = if class.contains("danger") { "alert" } else { "status" };
    view! { <div class=class role=role>{ui::icon(ui::Icon::Alert)}{ui::paragraph("notice-text", text)}</div> }
        .into_any()
}

pub fn heading(text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <h3 class="triage-heading">{text}</h3> }.into_any()
}

pub fn small_button(label: impl Into<String>, on_click: impl Fn() + 'static) -> AnyView {
    ui::styled_button("button small", None, label, on_click)
}

/// A labelled text field of so many rows. One row makes an `<input>`.
pub fn field(label: &'static str, hint: &'static str, rows: u32, value: RwSignal<String>) -> AnyView {
    let (read, write) = (move || value.get(), move |event| value.set(event_target_value(&event)));
    let control = if rows == 1 {
        view! { <input class="field" placeholder=hint spellcheck="false" prop:value=read on:input=write /> }.into_any()
    } else {
        view! { <textarea class="field mono" rows=rows.to_string() placeholder=hint spellcheck="false" prop:value=read on:input=write /> }.into_any()
    };
    view! { <label class="triage-field">{ui::text("", label)}{control}</label> }.into_any()
}

pub fn checkbox(label: &'static str, checked: bool, on_change: Box<dyn Fn(bool)>) -> AnyView {
    let input = view! { <input type="checkbox" prop:checked=checked on:change=move |event| on_change(event_target_checked(&event)) /> };
    view! { <label class="triage-check">{input.into_any()}{ui::text("", label)}</label> }.into_any()
}

/// A button that asks for one file.
pub fn file_button(label: &'static str, on_file: Box<dyn Fn(Vec<JsValue>)>) -> AnyView {
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            on_file(vec![file.into()]);
        }
        input.set_value("");
    };
    let input = view! { <input type="file" class="visually-hidden" on:change=chosen /> }.into_any();
    view! { <label class="button small file-button">{input}{ui::text("", label)}</label> }.into_any()
}

pub fn download(name: &str, text: &str) {
    if let Ok(blob) = Blob::new_with_str_sequence(&Array::of1(&text.into())) {
        browser::download(name, &blob);
    }
}

/// `label`, as a link if `url` is a web address. One from a permalink could be anything.
pub fn issue_link(label: &str, url: Option<&String>) -> AnyView {
    match url.filter(|url| KnownIssue::is_address(url)).cloned() {
        Some(url) => {
            view! { <a class="issue-label" href=url target="_blank" rel="noopener noreferrer">{label.to_owned()}</a> }
                .into_any()
        }
        None => ui::text("issue-label", label),
    }
}

/// Lines of a log. With `place`, each number shows its line in the viewer.
pub fn quoted(lines: &[Evidence], place: Option<(App, LogId)>) -> AnyView {
    let row = |Evidence { line, text, .. }: &Evidence| {
        let (line, number) = (*line, line.to_string());
        let number = match place {
            Some((app, log)) => ui::styled_button("link quoted-number", None, number, move || app.show_line(log, line)),
            None => ui::text("quoted-number", number),
        };
        ui::block("quoted-line", vec![number, ui::text("quoted-text", text.trim_start())])
    };
    ui::block("quoted", lines.iter().map(row).collect())
}

pub fn hit_counts(hits: HitCounts) -> AnyView {
    let count = |(hits, period): (u64, &str)| {
        ui::block(
            "hit-count",
            vec![ui::text("hit-number", format::number(hits)), ui::text("muted", format!(" {period}"))],
        )
    };
    ui::block(
        "hit-counts",
        [(hits.day, "in 24 hours"), (hits.week, "in 7 days"), (hits.month, "in a month")].map(count).into(),
    )
}

/// Such as `2026-03-14`, in the user's time zone.
pub fn day(time: i64) -> String {
    let date = Date::new(&JsValue::from_f64(time as f64));
    format!("{}-{:02}-{:02}", date.get_full_year(), date.get_month() + 1, date.get_date())
}
