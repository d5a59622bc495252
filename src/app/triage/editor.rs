//! The rule editor, with a live preview of what the rule matches in the loaded logs and in history.

use leptos::prelude::*;

use super::parts::{self, field};
use crate::app::ui::{self, Icon, Tone};
use crate::app::{App, clipboard};
use crate::protocol::triage::{Caught, ChangeKnown, DraftRule, Preview, PreviewRule};
use crate::report::{KnownIssue, Member};

#[derive(Clone, Default)]
pub struct Edited {
    pub issue: KnownIssue,
    /// Whether `issue` is in the user's list, to be replaced.
    pub is_saved: bool,
    /// The fingerprint of the group that it was made from.
    pub group: Option<String>,
}

pub fn open(app: App, edited: Edited) {
    app.triage.edited.set_value(edited);
    app.triage.editor_open.set(true);
}

pub fn draft(app: App, member: Member, group: String) {
    parts::then(app, app.ask(DraftRule(member)), move |issue| {
        open(app, Edited { issue, is_saved: false, group: Some(group) })
    });
}

pub fn dialog(app: App) -> AnyView {
    let Edited { issue: start, is_saved, group } = app.triage.edited.get_value();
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
    ui::effect(move || {
        let issue = issue();
        let answer = app.ask(PreviewRule { issue: issue.clone(), group: group.clone() });
        parts::then(app, answer, move |answer| _ = answer.map(|answer| preview.try_set(Some((issue, answer)))));
    });

    let save = move || {
        let (old, new) = (old.clone(), untrack(issue));
        parts::then(app, app.ask(ChangeKnown::Replace { old, new: Some(new) }), move |_| {
            app.triage.editor_open.set(false);
            app.triage.revise();
            app.toast("Saved the known issue");
        });
    };
    let copy = move || {
        _ = preview.read_untracked().as_ref().map(|(_, preview)| clipboard::copy(app, &preview.dotnet, "the rule"))
    };
    let buttons = vec![
        ui::styled_button("button primary", None, "Save as a known issue", save),
        ui::styled_button("button", Some(Icon::Copy), "Copy in dotnet’s format", copy),
    ];
    // Until the preview has caught up with the fields, the rule may be invalid and its copy stale.
    let is_unchecked =
        move || !preview.read().as_ref().is_some_and(|(of, preview)| *of == issue() && preview.problem.is_none());
    let flag = |index: usize, label| {
        parts::checkbox(label, flags[index].get_untracked(), Box::new(move |on| flags[index].set(on)))
    };
    let more = vec![
        field("Fingerprints that match too", "1-3f9c2a7b5d10e846", 1, fingerprints),
        flag(1, "Ask dotnet to retry the build (BuildRetry)"),
        flag(2, "Leave Helix console logs out (ExcludeConsoleLog)"),
    ];
    let parts = vec![
        field("Text to find. Each further line must match a later line of the log", "", 3, steps),
        flag(0, "Regular expressions, as .NET reads them, ignoring case"),
        ui::block("triage-pair", vec![field("Title", "", 1, title), field("Issue’s address", "https://", 1, url)]),
        ui::fold("more", "More", more),
        ui::live(move || {
            preview.read().as_ref().map_or_else(|| ui::paragraph("muted", "Searching…"), |(_, preview)| result(preview))
        }),
        view! { <fieldset class="triage-tools" disabled=is_unchecked>{buttons}</fieldset> }.into_any(),
    ];
    ui::block("triage-dialog", parts)
}

fn result(preview: &Preview) -> AnyView {
    if let Some(problem) = &preview.problem {
        return parts::notice("notice danger", problem);
    }
    let row = |caught: &Caught| {
        let other = if caught.other { ui::badge(Tone::Warn, "another failure") } else { ui::nothing() };
        let head = vec![ui::text("near-headline", &caught.headline), ui::text("muted", &caught.extent), other];
        ui::block("caught", vec![ui::block("caught-head", head), parts::quoted(&caught.lines, None)])
    };
    let mut parts: Vec<_> = preview.warnings.iter().map(|warning| parts::notice("notice warn", warning)).collect();
    for (title, caught) in [("In the loaded logs", &preview.loaded), ("In earlier logs’ evidence", &preview.remembered)]
    {
        parts.push(parts::heading(title));
        parts.push(if caught.is_empty() {
            ui::paragraph("muted", "No match.")
        } else {
            ui::block("triage-list", caught.iter().map(row).collect())
        });
    }
    ui::block("rule-preview", parts)
}
