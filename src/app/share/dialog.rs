//! The share dialog: what goes into a link, what its reader will see, and the other ways to send it.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::send::{self, Action, Page, Text};
use super::{LOCAL_WARNING, PUBLIC_ADDRESS, REPOSITORY, SEEN_AGAIN, issue_button, masks};
use crate::app::ui::{self, Icon};
use crate::app::{App, browser, format, messages};
use crate::limits::{LINK_CHARS, LINK_CONTEXT_CHARS, LINK_WHOLE_CHARS, NOTE_CHARS, TYPING_REST_MS};
use crate::link::Base;
use crate::protocol::share::{Format, Prepared};
use crate::report::{Extent, Scope};

pub(super) fn open(app: App, scope: Scope) {
    if !app.share.is_open.get_untracked() {
        app.share.scope.set(scope);
        app.share.is_open.set(true);
    }
}

/// Opens the dialog with the cursor in a field.
pub(super) fn open_at(app: App, scope: Scope, field: &'static str) {
    open(app, scope);
    ui::focus_when_drawn(field);
}

pub(super) fn body(app: App) -> AnyView {
    keep_prepared(app);
    let state = app.share;
    let note =
        field("share-note", "Note for the reader", NOTE_CHARS, state.note, Signal::stored("Optional".to_owned()));
    let choices = vec![scopes(app), extents(app), note, section("Masked", masks::list(app)), address(app)];
    let reader = vec![section("What the reader will see", vec![masks::preview(app)])];
    let columns = vec![ui::block("share-choices", choices), ui::block("share-reader", reader)];
    // The page's own toast is behind the dialog, and hidden from screen readers.
    ui::block(
        "share",
        vec![
            link(app),
            ui::block("share-columns", columns),
            ui::block("share-ways", vec![issue(app), files(app)]),
            messages::toast(app),
        ],
    )
}

/// Makes the link again whenever a choice changes, while the dialog is open.
fn keep_prepared(app: App) {
    let state = app.share;
    state.prepared.set(None);
    let latest = StoredValue::new(0_u32);
    let mut waiting = None;
    ui::effect(move || {
        app.report.track();
        let draft = send::draft(app, state.scope.get());
        state.is_current.set(false);
        *latest.write_value() += 1;
        let number = latest.get_value();
        let prepare = async move {
            match send::prepare(app, draft).await {
                _ if latest.try_get_value() != Some(number) => {}
                Ok(prepared) => {
                    state.prepared.set(Some(prepared));
                    state.is_current.set(true);
                }
                Err(problem) => send::fail(app, problem),
            }
        };
        // Dropping the earlier timer cancels it.
        let pause = if waiting.is_some() { TYPING_REST_MS } else { 0 };
        waiting = Some(Timeout::new(pause, move || spawn_local(prepare)));
    });
}

/// A view of the latest link, or nothing before the first is made.
pub(super) fn of_prepared(app: App, draw: fn(App, &Prepared) -> AnyView) -> AnyView {
    ui::live(move || app.share.prepared.get().map_or_else(ui::nothing, |prepared| draw(app, &prepared)))
}

fn link(app: App) -> AnyView {
    let state = app.share;
    let url = move || state.prepared.get().map(|prepared| prepared.link.clone()).unwrap_or_default();
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let is_busy = move || if state.is_current.get() { "false" } else { "true" };
    let input = view! { <input class="field mono" readonly aria-label="Link" placeholder="Making the link…" aria-busy=ui::tidy(is_busy) prop:value=ui::tidy(url) on:focus=select /> };
    let copy = send::button(app, "button primary", Icon::Link, "Copy this link", Action::Copy(Text::Link));
    let size = of_prepared(app, |_, prepared| {
        let size = format::count(prepared.link.len() as u64, "character");
        let size = format!("{size} · {}. {}", send::masked(prepared.masks.len() as u64), prepared.remarks.join(" "));
        let warnings = prepared.warnings.iter().map(|warning| ui::paragraph("share-advice", warning));
        std::iter::once(ui::paragraph("muted", size)).chain(warnings).collect::<Vec<_>>().into_any()
    });
    vec![ui::block("share-link", vec![input.into_any(), copy]), ui::block("share-size", vec![size])].into_any()
}

fn scopes(app: App) -> AnyView {
    let (chosen, report) = (app.share.scope, app.report.get_untracked());
    let (failures, logs) = (report.groups.len() as u64, report.logs.len() as u64);
    if failures == 0 {
        return ui::nothing();
    }
    let option = |(scope, name, size): (Scope, &'static str, String)| {
        let is_chosen = Signal::derive(move || chosen.get() == scope);
        let label = vec![ui::text("", name), ui::text("muted", size)];
        tick("radio", "share-scope", is_chosen, label, Box::new(move || chosen.set(scope)))
    };
    let all = format!("{} in {}", format::count(failures, "failure"), format::count(logs, "log"));
    let options = [(Scope::Failure, "The open failure", String::new()), (Scope::Everything, "Everything", all)];
    section("What to share", options.map(option).into())
}

fn extents(app: App) -> AnyView {
    let chosen = app.share.extent;
    let option = |(extent, name, most): (Extent, &'static str, usize)| {
        let most = ui::text("muted", format!("up to {} characters", format::number(most as u64)));
        let is_chosen = Signal::derive(move || chosen.get() == extent);
        tick("radio", "share-extent", is_chosen, vec![ui::text("", name), most], Box::new(move || chosen.set(extent)))
    };
    let options = [
        (Extent::Evidence, "The evidence", LINK_CHARS),
        (Extent::Context, "More context", LINK_CONTEXT_CHARS),
        (Extent::Whole, "The whole log", LINK_WHOLE_CHARS),
    ];
    section("The link holds", options.map(option).into())
}

fn address(app: App) -> AnyView {
    let state = app.share;
    let address = state.public_address;
    let advice = ui::live(move || {
        let typed = address.get();
        match Base::parse(&typed) {
            Err(error) if !typed.trim().is_empty() => {
                return ui::paragraph("share-advice", format!("Not used: {error}."));
            }
            _ => browser::store(PUBLIC_ADDRESS, &typed),
        }
        if state.base().is_local() { ui::paragraph("share-advice", LOCAL_WARNING) } else { ui::nothing() }
    });
    let hint = Signal::derive(move || state.base().to_string());
    ui::block("", vec![field("share-address", "Public address of Faultline", usize::MAX, address, hint), advice])
}

fn issue(app: App) -> AnyView {
    let state = app.share;
    let button = |icon, label: &str, action| send::button(app, "button small", icon, label, action);
    let found = move || state.destination.get().map(|found| found.address);
    let hint =
        Signal::derive(move || found().unwrap_or_else(|| "owner/name, or https://gitlab.com/group/project".to_owned()));
    let advice = of_prepared(app, |app, prepared| {
        let Err(why) = &prepared.tracker else { return ui::nothing() };
        let last = browser::stored(REPOSITORY);
        let offer = (!last.is_empty()).then(|| {
            ui::styled_button("link", None, format!("Use {last} again"), move || app.share.repository.set(last.clone()))
        });
        ui::block("row", std::iter::once(ui::text("muted", why)).chain(offer).collect())
    });
    let texts = vec![
        button(Icon::Copy, "Copy as Markdown", Action::Copy(Text::Markdown)),
        button(Icon::Copy, SEEN_AGAIN, Action::Copy(Text::SeenAgain)),
    ];
    let pages = vec![
        issue_button(app),
        button(Icon::Search, "Search for the headline", Action::Open(Page::HeadlineSearch)),
        button(Icon::Search, "Search for the fingerprint", Action::Open(Page::FingerprintSearch)),
    ];
    let repository = field("share-repository", "Repository on GitHub or GitLab", usize::MAX, state.repository, hint);
    section("Into an issue", vec![ui::block("row", texts), repository, advice, ui::block("row", pages)])
}

fn files(app: App) -> AnyView {
    let file = |label: &str, format, what| {
        let button = send::button(app, "button small", Icon::Download, label, Action::Save(format));
        ui::block("share-file", vec![button, ui::paragraph("muted", what)])
    };
    let html =
        file("Save an HTML report", Format::Html, "One page that opens anywhere, with the logs if they are small.");
    let saved = file(
        "Save a Faultline file",
        Format::Faultline,
        "The report and the whole logs. Drop it on this page to open it.",
    );
    section("As a file", vec![html, saved])
}

fn section(title: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <fieldset><legend>{title}</legend>{content}</fieldset> }.into_any()
}

/// A labelled line of text. `most` is its length at most.
pub(super) fn field(
    id: &'static str,
    label: &'static str,
    most: usize,
    text: RwSignal<String>,
    hint: Signal<String>,
) -> AnyView {
    let most = (most < usize::MAX).then(|| most.to_string());
    let input = move |event| text.set(event_target_value(&event));
    view! {
        <label class="share-field">
            <span>{label}</span>
            <input id=id class="field" spellcheck="false" maxlength=most placeholder=ui::tidy(move || hint.get()) prop:value=ui::tidy(move || text.get()) on:input=input />
        </label>
    }
    .into_any()
}

/// A radio button or a checkbox, in its label.
pub(super) fn tick(
    kind: &'static str,
    group: &'static str,
    is_on: Signal<bool>,
    label: Vec<AnyView>,
    on_change: Box<dyn Fn()>,
) -> AnyView {
    view! { <label class="share-tick"><input type=kind name=group prop:checked=ui::tidy(move || is_on.get()) on:change=move |_| on_change() />{label}</label> }
        .into_any()
}
