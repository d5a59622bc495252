//! The share dialog: what goes into a link, what its reader will see, and the other ways to send it.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::masks::{MaskList, Preview};
use super::send::{self, Action, Page, SendButton, Text};
use super::{IssueButton, LOCAL_WARNING, PUBLIC_ADDRESS, REPOSITORY, SEEN_AGAIN, Sharing};
use crate::app::notices::Toast;
use crate::app::ui::{Button, Glyph, aria};
use crate::app::{browser, format};
use crate::limits::{LINK_CHARS, LINK_CONTEXT_CHARS, LINK_WHOLE_CHARS, NOTE_CHARS, TYPING_REST_MS};
use crate::link::Base;
use crate::protocol::share::{Digest, Format};
use crate::report::{Extent, Scope};
use crate::workspace;

#[component]
pub(super) fn ShareDialog() -> impl IntoView {
    let sharing: Sharing = expect_context();
    keep_prepared(sharing);
    let write_note = move |note| {
        let fingerprint = untrack(|| sharing.navigation.chosen()).unwrap_or_default();
        sharing.store.apply(workspace::Action::WriteNote { fingerprint, note });
    };
    view! {
        <div class="share">
            <Link />
            <div class="share-columns">
                <div class="share-choices">
                    <Scopes />
                    <Extents />
                    <Field id="share-note" label="Note for the reader" most=NOTE_CHARS hint="Optional".to_owned()
                        text=Signal::derive(move || sharing.note()) on_input=Callback::new(write_note) />
                    <Section title="Masked"><MaskList /></Section>
                    <PublicAddress />
                </div>
                <div class="share-reader"><Section title="What the reader will see"><Preview /></Section></div>
            </div>
            <div class="share-ways"><Issue /><Files /></div>
            // The page's own toast is behind the dialog, and hidden from screen readers.
            <Toast />
        </div>
    }
}

/// Makes the link again whenever a choice changes, while the dialog is open.
fn keep_prepared(sharing: Sharing) {
    sharing.prepared.set(None);
    let latest = StoredValue::new(0_u32);
    Effect::new(move |waiting: Option<Timeout>| {
        sharing.results.report.track();
        let draft = sharing.draft(sharing.scope.get());
        sharing.is_current.set(false);
        *latest.write_value() += 1;
        let number = latest.get_value();
        let prepare = async move {
            match sharing.prepare(draft).await {
                _ if latest.try_get_value() != Some(number) => {}
                Ok(prepared) => {
                    sharing.prepared.set(Some(prepared));
                    sharing.is_current.set(true);
                }
                Err(problem) => sharing.fail(problem),
            }
        };
        // Dropping the earlier timer cancels it.
        Timeout::new(if waiting.is_some() { TYPING_REST_MS } else { 0 }, move || spawn_local(prepare))
    });
}

#[component]
fn Link() -> impl IntoView {
    let Sharing { prepared, is_current, .. } = expect_context();
    let url = move || prepared.get().map(|prepared| prepared.link.clone()).unwrap_or_default();
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let size = move || {
        let prepared = prepared.get()?;
        let size = format::count(prepared.link.len() as u64, "character");
        let size = format!("{size} · {}. {}", send::masked(prepared.masks.len() as u64), prepared.remarks.join(" "));
        let warnings = prepared.warnings.iter().map(|warning| view! { <p class="share-advice">{warning.clone()}</p> });
        Some(view! { <p class="muted">{size}</p>{warnings.collect_view()} })
    };
    view! {
        <div class="share-link">
            <input class="field mono" readonly aria-label="Link" placeholder="Making the link…" aria-busy=move || aria(!is_current.get())
                prop:value=url on:focus=select />
            <SendButton look="button primary" icon=Glyph::Link label="Copy this link" action=Action::Copy(Text::Link) />
        </div>
        <div class="share-size">{size}</div>
    }
}

#[component]
fn Scopes() -> impl IntoView {
    let Sharing { scope: chosen, results, .. } = expect_context();
    let (failures, logs) = results.report.with(|report| (report.groups.len() as u64, report.logs.len() as u64));
    let option = move |(scope, name, size): (Scope, &'static str, String)| {
        view! {
            <Tick kind="radio" group="share-scope" is_on=Signal::derive(move || chosen.get() == scope) on_change=move || chosen.set(scope)>
                <span>{name}</span><span class="muted">{size}</span>
            </Tick>
        }
    };
    let all = format!("{} in {}", format::count(failures, "failure"), format::count(logs, "log"));
    let options = [(Scope::Failure, "The open failure", String::new()), (Scope::Everything, "Everything", all)];
    (failures > 0).then(|| view! { <Section title="What to share">{options.map(option)}</Section> })
}

#[component]
fn Extents() -> impl IntoView {
    let chosen = expect_context::<Sharing>().extent;
    let option = move |(extent, name, most): (Extent, &'static str, usize)| {
        view! {
            <Tick kind="radio" group="share-extent" is_on=Signal::derive(move || chosen.get() == extent) on_change=move || chosen.set(extent)>
                <span>{name}</span><span class="muted">{format!("up to {} characters", format::number(most as u64))}</span>
            </Tick>
        }
    };
    let options = [
        (Extent::Evidence, "The evidence", LINK_CHARS),
        (Extent::Context, "More context", LINK_CONTEXT_CHARS),
        (Extent::Whole, "The whole log", LINK_WHOLE_CHARS),
    ];
    view! { <Section title="The link holds">{options.map(option)}</Section> }
}

#[component]
fn PublicAddress() -> impl IntoView {
    let sharing @ Sharing { public_address: text, .. } = expect_context();
    let mistake = |typed: &str| Base::parse(typed).err().filter(|_| !typed.trim().is_empty());
    let change = move |typed: String| {
        if mistake(&typed).is_none() {
            browser::store(PUBLIC_ADDRESS, &typed);
        }
        text.set(typed);
    };
    let advice = move || {
        let unused = mistake(&text.read()).map(|error| format!("Not used: {error}."));
        unused.or_else(|| sharing.base().is_local().then(|| LOCAL_WARNING.to_owned()))
    };
    view! {
        <div>
            <Field id="share-address" label="Public address of Faultline" hint=Signal::derive(move || sharing.base().to_string())
                text on_input=Callback::new(change) />
            {move || advice().map(|advice| view! { <p class="share-advice">{advice}</p> })}
        </div>
    }
}

#[component]
fn Issue() -> impl IntoView {
    let sharing: Sharing = expect_context();
    let example = "owner/name, or https://gitlab.com/group/project";
    let hint =
        Signal::derive(move || sharing.destination.get().map_or_else(|| example.to_owned(), |found| found.address));
    let name = move |typed: String| {
        let action = untrack(|| sharing.log()).map(|log| workspace::Action::NameRepository(log, typed));
        action.into_iter().for_each(|action| sharing.store.apply(action));
    };
    let advice = move || {
        let why = sharing.prepared.get()?.tracker.as_ref().err()?.clone();
        let offer = |last: String| view! { <Button look="link" label=format!("Use {last} again") on_click=move || name(last.clone()) /> };
        let offer = Some(browser::stored(REPOSITORY)).filter(|last| !last.is_empty()).map(offer);
        Some(view! { <div class="row"><span class="muted">{why}</span>{offer}</div> })
    };
    view! {
        <Section title="Into an issue">
            <div class="row">
                <SendButton icon=Glyph::Copy label="Copy as Markdown" action=Action::Copy(Text::Markdown) />
                <SendButton icon=Glyph::Copy label=SEEN_AGAIN action=Action::Copy(Text::SeenAgain) />
                <SendButton icon=Glyph::Copy label="Copy a brief" action=Action::CopyDigest(Digest::Brief) />
            </div>
            <Field id="share-repository" label="Repository on GitHub or GitLab" hint
                text=Signal::derive(move || sharing.repository()) on_input=Callback::new(name) />
            {advice}
            <div class="row">
                <IssueButton />
                <SendButton icon=Glyph::Search label="Search for the headline" action=Action::Open(Page::HeadlineSearch) />
                <SendButton icon=Glyph::Search label="Search for the fingerprint" action=Action::Open(Page::FingerprintSearch) />
            </div>
        </Section>
    }
}

#[component]
fn Files() -> impl IntoView {
    let file = |label: &'static str, format, what: &'static str| {
        view! { <div class="share-file"><SendButton icon=Glyph::Download label action=Action::Save(format) /><p class="muted">{what}</p></div> }
    };
    view! {
        <Section title="As a file">
            {file("Save an HTML report", Format::Html, "One page that opens anywhere, with the logs if they are small.")}
            {file("Save a Faultline file", Format::Faultline, "The report and the whole logs. Drop it on this page to open it.")}
            <div class="row">
                <SendButton icon=Glyph::Download label="Save SARIF" action=Action::Save(Format::Sarif) />
                <SendButton icon=Glyph::Download label="Save JUnit XML" action=Action::Save(Format::Junit) />
            </div>
        </Section>
    }
}

#[component]
fn Section(title: &'static str, children: Children) -> impl IntoView {
    view! { <fieldset><legend>{title}</legend>{children()}</fieldset> }
}

/// A labelled line of text.
#[component]
pub(super) fn Field(
    id: &'static str,
    label: &'static str,
    /// Its length at most.
    #[prop(optional)]
    most: Option<usize>,
    #[prop(into)] hint: Signal<String>,
    #[prop(into)] text: Signal<String>,
    on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="share-field">
            <span>{label}</span>
            <input id=id class="field" spellcheck="false" maxlength=most.map(|most| most.to_string()) placeholder=move || hint.get()
                prop:value=move || text.get() on:input=move |event| on_input.run(event_target_value(&event)) />
        </label>
    }
}

/// A radio button or a checkbox, in its label.
#[component]
pub(super) fn Tick(
    kind: &'static str,
    group: &'static str,
    is_on: Signal<bool>,
    #[prop(into)] on_change: Callback<()>,
    children: Children,
) -> impl IntoView {
    view! {
        <label class="share-tick">
            <input type=kind name=group prop:checked=move || is_on.get() on:change=move |_| on_change.run(()) />{children()}
        </label>
    }
}
