//! Two occurrences side by side, with what differs marked.

use leptos::prelude::*;

use super::Triage;
use crate::app::format;
use crate::app::state::{Analyser, Messages, Results};
use crate::app::ui::Button;
use crate::limits::TRIAGE_ROWS;
use crate::protocol::triage::Compare;
use crate::report::{ComparedLine, ComparedRow, Member};

/// Compares occurrences of one group, or those of the first group with those of the second.
#[component]
pub fn CompareButton(groups: Vec<usize>) -> impl IntoView {
    let (triage, report): (Triage, _) = (expect_context(), expect_context::<Results>().report.get_untracked());
    let (mut occurrences, mut right) = (Vec::new(), 1);
    for group in groups.into_iter().filter_map(|group| report.groups.get(group)) {
        right = right.max(occurrences.len());
        // Each log's first occurrence comes before any log's second.
        let count = |member: &Member| member.find(&report.logs).map_or(0, |(_, failure)| failure.occurrences.len());
        let firsts = group.members.iter().filter(|member| count(member) > 0).map(|member| (*member, 0));
        let later = group.members.iter().flat_map(|member| (1..count(member)).map(|index| (*member, index)));
        occurrences.extend(firsts.chain(later).take(10 * TRIAGE_ROWS));
    }
    (occurrences.len() > right).then(|| {
        let open = move || {
            triage.comparable.set_value((occurrences.clone(), right));
            triage.compare_open.set(true);
        };
        view! { <Button label="Compare" on_click=open /> }
    })
}

#[component]
pub fn SideBySide() -> impl IntoView {
    let (analyser, messages): (Analyser, Messages) = (expect_context(), expect_context());
    let (occurrences, right) = expect_context::<Triage>().comparable.get_value();
    let report = expect_context::<Results>().report.get_untracked();
    let picks = [RwSignal::new(0), RwSignal::new(right)];
    let chooser = |label: &'static str, pick: RwSignal<usize>| {
        let option = |(place, (member, index)): (usize, &(Member, usize))| {
            let (log, failure) = member.find(&report.logs)?;
            let text = format!("{}, line {}", log.name, failure.occurrences.get(*index)?.line);
            Some(view! { <option value=place.to_string() selected={place == pick.get_untracked()}>{text}</option> })
        };
        let change = move |event| pick.set(event_target_value(&event).parse().unwrap_or(0));
        view! { <select class="field" aria-label=label on:change=change>{occurrences.iter().enumerate().filter_map(option).collect_view()}</select> }
    };
    let choosers = [chooser("Left occurrence", picks[0]), chooser("Right occurrence", picks[1])];

    let rows = RwSignal::new(Vec::<ComparedRow>::new());
    Effect::new(move || {
        let pair = picks.map(|pick| occurrences[pick.get()]);
        messages.then(analyser.ask(Compare(pair)), move |answer| _ = rows.try_set(answer));
    });
    let verdict = move || match rows.read().iter().filter(|row| !row.alike).count() {
        _ if rows.read().is_empty() => "Comparing…".to_owned(),
        0 => "They differ in nothing but times, ids, addresses, paths and numbers.".to_owned(),
        count => format!(
            "Besides times, ids, addresses, paths and numbers, they differ in {}.",
            format::count(count as u64, "line")
        ),
    };
    let row = |ComparedRow { left, right, alike }| view! { <div class="compared-row" class:alike=alike><Side line=left /><Side line=right /></div> };
    view! {
        <div class="triage-dialog wide">
            <div class="compared-head">{choosers}</div>
            <p class="muted">{verdict}</p>
            <div class="compared">{move || rows.get().into_iter().map(row).collect_view()}</div>
        </div>
    }
}

#[component]
fn Side(line: Option<ComparedLine>) -> impl IntoView {
    let piece = |(text, differs): (String, bool)| {
        if differs { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    };
    let is_absent = line.is_none();
    let content = line.map(|ComparedLine { line, pieces }| {
        view! { <span class="quoted-number">{line.to_string()}</span><div class="quoted-text">{pieces.into_iter().map(piece).collect_view()}</div> }
    });
    view! { <div class="compared-side" class:absent=is_absent>{content}</div> }
}
