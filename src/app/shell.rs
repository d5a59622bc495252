//! The frame of the page, and the places in it that other modules fill.

use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use super::ui::{self, Icon};
use super::{
    App, browser, clipboard, failures, format, input, keys, landing, log_bar, messages, rehearsal, share, sources,
    theme, triage, viewer,
};

pub fn page(app: App) -> AnyView {
    let has_logs = move || !app.logs.read().is_empty();
    ui::effect(move || {
        let report = app.report.get();
        let headline = app.chosen_group().map(|index| report.groups[index].headline.as_str());
        document().set_title(&headline.map_or("Faultline".into(), |headline| format!("{headline} · Faultline")));
    });
    let content = vec![
        ui::when(move || app.busy.get(), move || progress(app)),
        messages::alerts(app),
        sources::prompts(app),
        share::banner(app),
        ui::when(move || !has_logs(), move || landing::first_screen(app)),
        ui::when(has_logs, move || result(app)),
    ];
    view! {
        <header class="top">{header(app)}</header>
        <main aria-busy=move || if app.busy.get() { "true" } else { "false" }>{content}</main>
        <div class="visually-hidden" role="status">{move || announcement(app)}</div>
        {clipboard::dialog(app)}
        {messages::toast(app)}
        {rehearsal::stage(app)}
    }
    .into_any()
}

fn header(app: App) -> Vec<AnyView> {
    let has_logs = move || !app.logs.read().is_empty();
    let mark = ui::icon(Icon("M1.5 4h5M1.5 8H5M1.5 12h2M12 6h2.5M10.5 10h4M10 1.5l-4 13"));
    vec![
        view! { <h1 class="brand">{mark}<span>"Faultline"</span></h1> }.into_any(),
        input::file_input(app),
        ui::when(has_logs, move || {
            let close =
                ui::styled_button("button quiet collapses", Some(Icon::Close), "Clear", move || app.close_all());
            vec![landing::add_button(app), close].into_any()
        }),
        ui::block("spacer", Vec::new()),
        ui::when(has_logs, move || share::actions(app)),
        sources::token_button(app),
        triage::header(app),
        keys::help(),
        theme::switch(),
    ]
}

fn result(app: App) -> AnyView {
    view! {
        <div class="result">
            <section class="findings" aria-label="Failures" on:click=bring_log_into_sight>{failures::panel(app)}</section>
            <section class="log-side" aria-label="Log">{log_side(app)}</section>
        </div>
    }
    .into_any()
}

/// Of a log that has just come, the failures are painted first.
fn log_side(app: App) -> AnyView {
    let is_due = RwSignal::new(!app.busy.get_untracked());
    if !is_due.get_untracked() {
        app.while_busy(async move {
            browser::painted().await;
            is_due.try_set(true);
        });
    }
    ui::when(move || is_due.get(), move || vec![log_bar::bar(app), viewer::pane(app)].into_any())
}

/// On a narrow screen the log is below the failures, where a jump to one of its lines would go unseen.
fn bring_log_into_sight(click: MouseEvent) {
    let jump = event_target::<Element>(&click).closest(".chip, .evidence-number, .quoted-number, .rest-of-stack");
    if let (Ok(Some(_)), Some(log)) = (jump, browser::find(".log-side")) {
        browser::scroll_into_view(&log);
    }
}

fn progress(app: App) -> AnyView {
    let progress = app.loading.progress;
    let text = ui::live(move || {
        let Some(progress) = progress.get() else { return ui::text("progress-text", "Reading…") };
        let total = progress.size.map(|size| format!(" of {}", format::bytes(size))).unwrap_or_default();
        let earlier = match progress.earlier {
            0 => String::new(),
            count => format!("{} read · ", format::count(count as u64, "log")),
        };
        ui::text("progress-text", format!("{earlier}{}{total} · {}", format::bytes(progress.bytes), progress.name))
    });
    // With no value, the bar shows that the end is unknown.
    let done =
        move || progress.get().and_then(|it| (it.bytes * 1000).checked_div(it.size?)).map(|done| done.to_string());
    let bar = view! { <progress max="1000" value=done aria-label="Progress" /> }.into_any();
    ui::block("progress", vec![bar, text, ui::styled_button("button small", None, "Cancel", move || app.cancel())])
}

/// What a screen reader says when a load has ended.
fn announcement(app: App) -> String {
    let report = app.report.get();
    if app.busy.get() || report.logs.is_empty() {
        return String::new();
    }
    let (groups, logs) = (report.groups.len() as u64, report.logs.len() as u64);
    format!("Found {} in {}.", format::count(groups, "failure"), format::count(logs, "log"))
}
