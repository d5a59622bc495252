//! A tracker's issues: those that hold the chosen failure, and those that are duplicates of each other.

use leptos::prelude::*;

use super::Triage;
use super::parts::IssueLink;
use crate::app::format;
use crate::app::state::{Analyser, Leftovers, Navigation, Results};
use crate::app::ui::{Badge, Button, Fold, Glyph, Label, Notice, Tone};
use crate::protocol::team::{DuplicateSet, Duplicates, FindDuplicates};
use crate::protocol::triage::Changed;
use crate::report::{Closeness, Duplicate, IssueState};

/// Issues that are shown without a fold.
const FEW: usize = 3;

/// For a failure's row.
pub fn label(Duplicate { number, closeness, state, .. }: &Duplicate) -> Label {
    match (closeness, state) {
        (Closeness::Same, IssueState::Open) => (Tone::Ok, format!("duplicate of #{number}")),
        (Closeness::Same, IssueState::Closed) => (Tone::Warn, format!("#{number} may be back")),
        (Closeness::Near, _) => (Tone::Neutral, format!("like #{number}")),
    }
}

#[component]
pub fn OfChosenGroup() -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    let issues = Memo::new(move |_| {
        let (report, found) = (results.report.get(), navigation.found.get());
        match found.group().and_then(|index| report.groups.get(index)) {
            Some(group) => group.duplicates(&report.logs).into_iter().cloned().collect(),
            None => found.failure(&report).map(|(_, failure)| failure.duplicates.clone()).unwrap_or_default(),
        }
    });
    let rows = |issues: Vec<Duplicate>| issues.into_iter().map(|issue| view! { <Issue issue /> }).collect_view();
    move || {
        let mut first = issues.get();
        let class = if label(first.first()?).0 == Tone::Ok { "triage-section known" } else { "triage-section" };
        let rest = first.split_off(FEW.min(first.len()));
        let rest = (!rest.is_empty()).then(
            || view! { <Fold look="more" summary=format::count(rest.len() as u64, "more issue")>{rows(rest)}</Fold> },
        );
        Some(view! { <div class=class><h3 class="triage-heading">"Reported before"</h3>{rows(first)}{rest}</div> })
    }
}

#[component]
fn Issue(issue: Duplicate) -> impl IntoView {
    let (tone, text, label) = (label(&issue).0, issue.verdict(), issue.label());
    view! {
        <div class="duplicate">
            <div class="caught-head"><IssueLink label url=Some(issue.url) /><Badge tone text /></div>
            {issue.differences.into_iter().map(|text| view! { <p class="muted">{text}</p> }).collect_view()}
        </div>
    }
}

/// Says what came of a repository's address.
#[component]
pub fn IssuesLoaded() -> impl IntoView {
    let (triage, issues): (Triage, _) = (expect_context(), expect_context::<Leftovers>().issues);
    Effect::watch(move || issues.read().is_some(), move |is_loaded, _, _| is_loaded.then(|| triage.revise()), false);
    let notice = move |Changed { summary, problems }| {
        let problems = (!problems.is_empty()).then(|| {
            let summary = format!("{} cannot be used", format::count(problems.len() as u64, "rule"));
            view! { <Fold look="more" summary>{problems.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}</Fold> }
        });
        view! {
            <Notice look="" glyph=Glyph::Tag on_dismiss=move || issues.set(None)>
                <div class="notice-text"><p>{summary}</p>{problems}</div>
                <Button label="Show duplicates" on_click=move || triage.known_open.set(true) />
            </Notice>
        }
    };
    move || issues.get().map(notice)
}

#[component]
pub fn Sets() -> impl IntoView {
    let (triage, analyser): (Triage, Analyser) = (expect_context(), expect_context());
    let found = RwSignal::new(None);
    Effect::new(move || {
        triage.revision.track();
        analyser.quietly(FindDuplicates, move |answer| _ = found.try_set(Some(answer)));
    });
    let set = |DuplicateSet { headline, issues }| {
        let links = issues.into_iter().map(|(label, url)| view! { <p><IssueLink label url /></p> }).collect_view();
        view! { <div class="duplicate-set"><p class="near-headline">{headline}</p>{links}</div> }
    };
    let list = move |Duplicates { total, sets }| {
        let title = match (total, format::count(total as u64, "failure")) {
            (0, _) => "No two issues hold the same failure".to_owned(),
            (_, failures) if total > sets.len() => {
                format!("{failures} reported more than once; the first {}", sets.len())
            }
            (_, failures) => format!("{failures} reported more than once"),
        };
        view! { <h3 class="triage-heading">{title}</h3><div class="triage-list">{sets.into_iter().map(set).collect_view()}</div> }
    };
    move || found.get().map(list)
}
