//! The rules for a team's own tools: their list, and the editor that drafts one from selected lines.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Triage;
use super::history::StorageNotice;
use super::parts::{self, Feedback, Field, FileButton, Outcome, Quoted, Warning};
use crate::app::state::{Analyser, Messages};
use crate::app::ui::{Badge, Button, Glyph, IconButton, Toggle, Tone};
use crate::protocol::Problem;
use crate::protocol::team::{
    ChangeRules, DraftFormat, ExportRules, FormatPreview, ListRules, PreviewFormat, RuleFile, Sample,
};
use crate::report::{Cause, Lesson};

/// Each with its button, a hint and the name that its rule gets.
const LESSONS: [(Lesson, &str, &str, &str); 6] = [
    (Lesson::Failure, "A failure", "Lines like these say what went wrong", "Our tool's errors"),
    (Lesson::Noise, "Noise", "Lines like these are never a failure", "Our noise"),
    (Lesson::Prefix, "A prefix", "Lines start with this, and it means nothing", "Our prefix"),
    (Lesson::Secret, "A secret", "This part is masked wherever it would leave", "Our secret"),
    (Lesson::Incidental, "Incidental", "This part differs from run to run", "Our incidental part"),
    (Lesson::Kind, "A kind", "Failures like this are of one kind", "Our kind of failure"),
];

/// What the editor opens on: a saved file, selected lines, or neither.
#[derive(Clone, Default)]
pub struct Taught {
    pub saved: Option<RuleFile>,
    pub sample: Option<Sample>,
}

impl Triage {
    pub fn teach(self, taught: Taught) {
        self.taught.set_value(taught);
        self.teacher_open.set(true);
    }
}

#[component]
pub fn ToolsDialog() -> impl IntoView {
    let (triage, analyser, messages): (Triage, Analyser, Messages) =
        (expect_context(), expect_context(), expect_context());
    let (feedback, files, removed) =
        (Feedback::new(), RwSignal::new(Vec::<RuleFile>::new()), RwSignal::new(Vec::new()));
    Effect::new(move || {
        triage.revision.track();
        analyser.quietly(ListRules, move |answer| _ = files.try_set(answer));
    });
    let replace = move |old, new| feedback.follow("Analysing again…", analyser.ask(ChangeRules::Replace { old, new }));
    let row = move |file: RuleFile| {
        let (name, saved, gone) = (file.name.clone(), file.clone(), file.clone());
        let remove = move || {
            removed.write().push(gone.clone());
            replace(Some(gone.clone()), None);
        };
        let tools = match file.is_sites {
            true => view! { <Badge tone=Tone::Neutral text="from this site" /> }.into_any(),
            false => view! {
                <Button label="Edit" on_click=move || triage.teach(Taught { saved: Some(saved.clone()), sample: None }) />
                <IconButton glyph=Glyph::Close label=format!("Remove {name}") on_click=remove />
            }
            .into_any(),
        };
        view! { <div class="near"><p class="near-text near-headline">{file.name}</p>{tools}</div> }
    };
    let undo = move || {
        let name = removed.read().last()?.name.clone();
        let restore = move || replace(None, removed.write().pop());
        Some(
            view! { <div class="notice"><p class="notice-text">{format!("Removed {name}")}</p><Button label="Undo" on_click=restore /></div> },
        )
    };
    let export =
        move || messages.then(analyser.ask(ExportRules), |json| parts::download("faultline-rules.json", &json));
    view! {
        <div class="triage-dialog">
            <p class="muted">
                "Teach Faultline a format that it does not know. Add a problem matcher of GitHub’s or VS Code’s as it is, "
                "or select lines in a log and choose “Teach…”."
            </p>
            <div class="triage-tools">
                <FileButton label="Add a file of rules…"
                    on_file=move |file| feedback.follow("Analysing again…", analyser.ask_with(ChangeRules::AddFile, &[file])) />
                <Button label="Write rules" on_click=move || triage.teach(Taught::default()) />
                <Show when=move || files.read().iter().any(|file| !file.is_sites)><Button label="Export yours" on_click=export /></Show>
            </div>
            <Outcome feedback />
            {undo}
            <StorageNotice />
            <div class="triage-list">{move || files.get().into_iter().map(row).collect_view()}</div>
        </div>
    }
}

#[component]
pub fn Teacher() -> impl IntoView {
    let (triage, analyser, messages): (Triage, Analyser, Messages) =
        (expect_context(), expect_context(), expect_context());
    let Taught { saved, sample } = triage.taught.get_value();
    let RuleFile { name, text, .. } = saved.clone().unwrap_or_default();
    let (name, text, lesson) = (RwSignal::new(name), RwSignal::new(text), RwSignal::new(LESSONS[0]));
    let (has_sample, sample) = (sample.is_some(), StoredValue::new(sample));
    Effect::new(move || {
        let Some(sample) = sample.get_value() else { return };
        messages.then(analyser.ask(DraftFormat(lesson.get().0, sample)), move |draft| _ = text.try_set(draft));
    });
    // The preview, and the text that it is of.
    let preview = RwSignal::new(None::<(String, Result<FormatPreview, Problem>)>);
    Effect::new(move || {
        let Some(rules) = Some(text.get()).filter(|rules| !rules.trim().is_empty()) else { return preview.set(None) };
        let answer = analyser.ask(PreviewFormat(rules.clone(), sample.get_value()));
        spawn_local(async move {
            let answer = answer.await;
            if text.try_get_untracked().as_ref() == Some(&rules) {
                preview.set(Some((rules, answer)));
            }
        });
    });
    let save = move || {
        let typed = Some(name.get_untracked().trim().to_owned()).filter(|name| !name.is_empty());
        let name = typed.unwrap_or_else(|| lesson.get_untracked().3.to_owned());
        let new = Some(RuleFile { name, text: text.get_untracked(), is_sites: false });
        let answer = analyser.ask(ChangeRules::Replace { old: saved.clone(), new });
        triage.teacher_open.set(false);
        analyser.while_busy(async move {
            answer.await.map_or_else(|problem| messages.alert(problem), |changed| messages.toast(changed.summary));
            triage.revise();
        });
    };
    let choice = move |choice @ (_, label, hint, _)| {
        view! { <Toggle label hint is_on=Signal::derive(move || lesson.get() == choice) on_click=move || lesson.set(choice) /> }
    };
    let result = move || {
        Some(match preview.get()?.1 {
            Ok(preview) => view! { <Effects preview has_sample /> }.into_any(),
            Err(Problem { advice, .. }) => view! { <Warning text=advice is_error=true /> }.into_any(),
        })
    };
    let is_unchecked =
        move || !preview.read().as_ref().is_some_and(|(of, preview)| *of == *text.read() && preview.is_ok());
    view! {
        <div class="triage-dialog">
            <Show when=move || has_sample>
                <div class="segments lessons" role="group" aria-label="What the selection is">{LESSONS.map(choice)}</div>
                <p class="muted">{move || format!("{}.", lesson.get().2)}</p>
            </Show>
            <Field label="Rules, as problem-matcher JSON" hint=r#"{"noise": ["^WARN cache miss"]}"# rows=12 value=text />
            {result}
            <Field label="Name" hint="Optional" value=name />
            <fieldset class="triage-tools" disabled=is_unchecked>
                <Button look="button primary" label="Save and apply" on_click=save />
                <Button look="button" icon=Glyph::Download label="Export"
                    on_click=move || parts::download("faultline-rules.json", &text.get_untracked()) />
            </fieldset>
        </div>
    }
}

#[component]
fn Effects(preview: FormatPreview, has_sample: bool) -> impl IntoView {
    let FormatPreview { warnings, causes, changed } = preview;
    let cause = |(line, Cause { message, location, test, .. }): (u64, Cause)| {
        let about = [Some(format!("line {line}")), location.map(|place| place.to_string()), test];
        let about = about.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        view! { <div class="caught"><p class="near-headline">{message}</p><p class="muted">{about}</p></div> }
    };
    let title = match (has_sample, causes.is_empty() && changed.is_empty()) {
        (false, _) => "These rules can be used.",
        (true, true) => "These rules change nothing around the selection.",
        (true, false) => "Around the selection, these rules give:",
    };
    view! {
        <div class="rule-preview" role="status">
            {warnings.into_iter().map(|text| view! { <Warning text /> }).collect_view()}
            <h3 class="triage-heading">{title}</h3>
            <div class="triage-list">{causes.into_iter().map(cause).collect_view()}</div>
            <Quoted lines=changed />
        </div>
    }
}
