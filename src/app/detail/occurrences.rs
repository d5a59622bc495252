//! Each time that the chosen failure happened, as buttons that show it in the log.

use leptos::prelude::*;

use crate::app::format;
use crate::app::queue::Listing;
use crate::app::state::{Navigation, Results};
use crate::app::ui::{Button, Fold};
use crate::limits::{OCCURRENCES_SHOWN, TRIAGE_ROWS};
use crate::protocol::LogId;
use crate::report::{Failure, Occurrence};
use crate::workspace::{Place, Reveal, Subject, Tab};

#[component]
pub fn Occurrences() -> impl IntoView {
    let (results, navigation, listing): (Results, Navigation, Listing) =
        (expect_context(), expect_context(), expect_context());
    let limit = RwSignal::new(OCCURRENCES_SHOWN);
    // The first of each log comes with that log's name, if it needs telling apart.
    let seen = Memo::new(move |_| {
        let (report, found) = (results.report.get(), navigation.found.get());
        let failures: Vec<_> = match found.group().and_then(|index| report.groups.get(index)) {
            Some(group) => group.members.iter().filter_map(|it| Some((it.log, it.find(&report.logs)?.1))).collect(),
            None => Vec::from_iter(found.failure(&report)),
        };
        let all =
            failures.iter().flat_map(|(log, failure)| failure.occurrences.iter().enumerate().map(move |it| (*log, it)));
        let describe = |(log, (nth, occurrence)): (usize, (usize, &Occurrence))| {
            let name =
                (nth == 0 && report.logs.len() > 1).then(|| listing.short_name(&report.logs[log].name).to_owned());
            Some((results.id(log)?, name, occurrence.clone()))
        };
        let shown: Vec<_> = all.clone().take(limit.get()).filter_map(describe).collect();
        (shown, all.count().saturating_sub(limit.get()))
    });
    let chips = move |(log, name, occurrence): (LogId, Option<String>, Occurrence)| {
        let (line, reveal) = (occurrence.line, Reveal::occurrence(&occurrence));
        let is_current = move || navigation.reveal.get().is_some_and(|(shown, it)| shown == log && it.line == line);
        let copy = |&line: &u64| view! { <Button look="chip copy" label=format!("reprinted {line}") on_click=move || navigation.show_line(log, line) /> };
        view! {
            {name.map(|name| view! { <span class="occurrences-log">{name}</span> })}
            <button type="button" class="chip" title=occurrence.test.clone() aria-current=move || is_current().then_some("true")
                on:click=move |_| navigation.show_lines(log, reveal)>{format!("line {line}")}</button>
            {occurrence.copies.iter().take(OCCURRENCES_SHOWN).map(copy).collect_view()}
        }
    };
    let more = move |more: usize| view! { <Button look="link" label=format!("{} more", format::number(more as u64)) on_click=move || *limit.write() *= 5 /> };
    view! {
        <div class="occurrences">
            <span class="occurrences-title muted">"Seen at"</span>
            {move || seen.get().0.into_iter().map(chips).collect_view()}
            {move || Some(seen.read().1).filter(|more| *more > 0).map(more)}
        </div>
    }
}

/// The list by job names only each job's first cause. This leads to the rest.
#[component]
pub fn OthersInLog() -> impl IntoView {
    let (results, navigation, listing): (Results, Navigation, Listing) =
        (expect_context(), expect_context(), expect_context());
    let failures = Memo::new(move |_| {
        let log = navigation.shown.get().filter(|_| listing.tab.get() == Tab::Jobs)?;
        let name = |failure: &Failure| (failure.fingerprint.clone(), failure.headline.clone());
        results.log(log, |it| {
            (log, it.failures.len() as u64, it.failures.iter().take(TRIAGE_ROWS).map(name).collect::<Vec<_>>())
        })
    });
    move || {
        let (log, count, failures) = failures.get().filter(|(_, count, _)| *count > 1)?;
        let link = move |(fingerprint, label): (String, String)| {
            let place = Place { log: Some(log), subject: Some(Subject::Failure(fingerprint)), ..Place::default() };
            view! { <Button look="link" label on_click=move || navigation.go(place.clone()) /> }
        };
        let summary = format!("All {} of this job", format::count(count, "failure"));
        Some(view! { <Fold look="why others" summary>{failures.into_iter().map(link).collect_view()}</Fold> })
    }
}
