//! The rule editor, with a live preview of what the rule matches in the loaded logs and in history.

use leptos::prelude::*;

use super::Triage;
use super::parts::{Checkbox, Field, Quoted, Warning};
use crate::app::clipboard::Clipboard;
use crate::app::state::{Analyser, Messages};
use crate::app::ui::{Badge, Button, Fold, Glyph, Tone};
use crate::protocol::triage::{Caught, ChangeKnown, Preview, PreviewRule};
use crate::report::KnownIssue;

#[derive(Clone, Default)]
pub struct Edited {
    pub issue: KnownIssue,
    /// Whether `issue` is in the user's list, to be replaced.
    pub is_saved: bool,
    /// The fingerprint of the group that it was made from.
    pub group: Option<String>,
}

impl Triage {
    pub(super) fn edit(self, edited: Edited) {
        self.edited.set_value(edited);
        self.editor_open.set(true);
    }
}

#[component]
pub fn Editor() -> impl IntoView {
    let (triage, analyser): (Triage, Analyser) = (expect_context(), expect_context());
    let (messages, clipboard): (Messages, Clipboard) = (expect_context(), expect_context());
    let Edited { issue: start, is_saved, group } = triage.edited.get_value();
    let old = is_saved.then(|| start.clone());
    let [title, url, steps, fingerprints] = [
        start.title.clone().unwrap_or_default(),
        start.url.clone().unwrap_or_default(),
        start.steps().join("\n"),
        start.fingerprints.join(" "),
    ]
    .map(RwSignal::new);
    let flags = [!start.patterns.is_empty(), start.build_retry, start.exclude_console_log].map(RwSignal::new);
    let issue = move || {
        let filled = |text: RwSignal<String>| Some(text.read().trim().to_owned()).filter(|text| !text.is_empty());
        let steps = steps.read().lines().filter(|step| !step.is_empty()).map(str::to_owned).collect();
        let [is_pattern, build_retry, exclude_console_log] = flags.map(|flag| flag.get());
        let (messages, patterns) = if is_pattern { (Vec::new(), steps) } else { (steps, Vec::new()) };
        let fingerprints =
            fingerprints.read().split([' ', ',']).filter(|it| !it.is_empty()).map(str::to_owned).collect();
        KnownIssue {
            title: filled(title),
            url: filled(url),
            messages,
            patterns,
            fingerprints,
            build_retry,
            exclude_console_log,
            hits: None,
        }
    };

    // The preview, and the rule that it is of.
    let preview = RwSignal::new(None::<(KnownIssue, Preview)>);
    Effect::new(move || {
        let issue = issue();
        let answer = analyser.ask(PreviewRule { issue: issue.clone(), group: group.clone() });
        messages.then(answer, move |answer| _ = answer.map(|answer| preview.try_set(Some((issue, answer)))));
    });

    let save = move || {
        messages.then(analyser.ask(ChangeKnown::Replace { old: old.clone(), new: Some(untrack(issue)) }), move |_| {
            triage.editor_open.set(false);
            triage.revise();
            messages.toast("Saved the known issue");
        });
    };
    let copy =
        move || preview.get_untracked().into_iter().for_each(|(_, preview)| clipboard.copy(preview.dotnet, "the rule"));
    // Until the preview has caught up with the fields, the rule may be invalid and its copy stale.
    let is_unchecked =
        move || !preview.read().as_ref().is_some_and(|(of, preview)| *of == issue() && preview.problem.is_none());
    let flag = move |index: usize, label| {
        view! { <Checkbox label checked=flags[index].get_untracked() on_change=Callback::new(move |on| flags[index].set(on)) /> }
    };
    let result = move || match preview.get() {
        None => view! { <p class="muted">"Searching…"</p> }.into_any(),
        Some((_, Preview { problem: Some(text), .. })) => view! { <Warning text is_error=true /> }.into_any(),
        Some((_, Preview { warnings, loaded, remembered, .. })) => view! {
            <div class="rule-preview">
                {warnings.into_iter().map(|text| view! { <Warning text /> }).collect_view()}
                <Matches title="In the loaded logs" caught=loaded />
                <Matches title="In earlier logs’ evidence" caught=remembered />
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="triage-dialog">
            <Field label="Text to find. Each further line must match a later line of the log" rows=3 value=steps />
            {flag(0, "Regular expressions, as .NET reads them, ignoring case")}
            <div class="triage-pair"><Field label="Title" value=title /><Field label="Issue’s address" hint="https://" value=url /></div>
            <Fold look="more" summary="More">
                <Field label="Fingerprints that match too" hint="1-3f9c2a7b5d10e846" value=fingerprints />
                {flag(1, "Ask dotnet to retry the build (BuildRetry)")}
                {flag(2, "Leave Helix console logs out (ExcludeConsoleLog)")}
            </Fold>
            {result}
            <fieldset class="triage-tools" disabled=is_unchecked>
                <Button look="button primary" label="Save as a known issue" on_click=save />
                <Button look="button" icon=Glyph::Copy label="Copy in dotnet’s format" on_click=copy />
            </fieldset>
        </div>
    }
}

#[component]
fn Matches(title: &'static str, caught: Vec<Caught>) -> impl IntoView {
    let row = |Caught { headline, extent, lines, other }| {
        view! {
            <div class="caught">
                <div class="caught-head">
                    <span class="near-headline">{headline}</span><span class="muted">{extent}</span>
                    {other.then(|| view! { <Badge tone=Tone::Warn text="another failure" /> })}
                </div>
                <Quoted lines />
            </div>
        }
    };
    view! {
        <h3 class="triage-heading">{title}</h3>
        {caught.is_empty().then(|| view! { <p class="muted">"No match."</p> })}
        <div class="triage-list">{caught.into_iter().map(row).collect_view()}</div>
    }
}
