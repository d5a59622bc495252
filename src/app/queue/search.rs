//! Searches every open log, one after another, and lists those that match.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Listing;
use super::rows::{Entry, Rows};
use crate::app::state::{Analyser, Navigation, Results, Store};
use crate::app::viewer::{PatternField, ScanProblem, Viewer};
use crate::app::{browser, format};
use crate::limits::TYPING_REST_MS;
use crate::protocol::viewer::{Lines, Scan, Source};
use crate::protocol::{LogId, Problem};
use crate::report::{Filter, Pattern, Span};
use crate::workspace::{Place, Reveal, Subject, Target};

#[derive(Clone)]
struct Hit {
    log: LogId,
    lines: u64,
    /// The first line that matches, and its text.
    first: (u64, String),
}

#[component]
pub fn Search() -> impl IntoView {
    let (results, store, navigation): (Results, Store, Navigation) =
        (expect_context(), expect_context(), expect_context());
    let (analyser, listing, viewer): (Analyser, Listing, Viewer) =
        (expect_context(), expect_context(), expect_context());
    let typed = RwSignal::new(listing.view.read_untracked().search.clone());
    let (hits, problem) = (RwSignal::new(Vec::<Hit>::new()), RwSignal::new(None));
    // How many logs are still to be searched.
    let (left, run) = (RwSignal::new(0), StoredValue::new(0_u32));
    let logs =
        Memo::new(move |_| results.logs.read().iter().filter(|log| !log.loading).map(|log| log.id).collect::<Vec<_>>());
    Effect::new(move || {
        let (pattern, logs) = (typed.get(), logs.get());
        store.change_list(|list| list.search = pattern.clone());
        *run.write_value() += 1;
        let own = run.get_value();
        let is_wanted = move || run.try_get_value() == Some(own);
        hits.write().clear();
        problem.set(None);
        left.set(if pattern.text.is_empty() { 0 } else { logs.len() });
        spawn_local(async move {
            TimeoutFuture::new(TYPING_REST_MS).await;
            for log in logs.into_iter().take_while(|_| is_wanted() && left.get_untracked() > 0) {
                match search(analyser, results, log, &pattern, is_wanted).await {
                    _ if !is_wanted() => return,
                    Ok(hit) => {
                        hit.into_iter().for_each(|hit| hits.write().push(hit));
                        *left.write() -= 1;
                    }
                    Err(refusal) => {
                        problem.set(Some(refusal));
                        left.set(0);
                    }
                }
            }
        });
    });
    let status = move || {
        let (lines, found) = hits.with(|hits| (hits.iter().map(|hit| hit.lines).sum(), hits.len() as u64));
        let all = format::count(logs.read().len() as u64, "log");
        match left.get() {
            _ if typed.read().text.is_empty() || problem.read().is_some() => String::new(),
            0 if found == 0 => format!("No matches in {all}"),
            0 => format!("{} in {} of {all}", format::count(lines, "line"), format::number(found)),
            left => format!("{} so far, {} to go", format::count(lines, "line"), format::count(left as u64, "log")),
        }
    };
    let entry = move |index: usize| {
        let Hit { log, lines, first } = hits.read().get(index)?.clone();
        let title = results.log(log, |log| listing.short_name(&log.name).to_owned())?;
        Some(Entry {
            title,
            aside: format::count(lines, "line"),
            remark: format!("{}: {}", first.0, first.1.trim()),
            ..Entry::default()
        })
    };
    let pick = move |index: usize| {
        let Some(Hit { log, first, .. }) = hits.read_untracked().get(index).cloned() else { return };
        viewer.search_for(typed.get_untracked());
        let target = Target::Lines(Reveal::line(first.0));
        navigation.go(Place { log: Some(log), subject: Some(Subject::Log), target, selection: None });
    };
    let current = Signal::derive(move || hits.read().iter().position(|hit| Some(hit.log) == navigation.shown.get()));
    if browser::find(".segments:focus-within").is_some() {
        browser::focus_when_drawn("#search-all");
    }
    view! {
        <div class="viewer-bar">
            <PatternField id="search-all" label="Search all logs" value=typed on_enter=Callback::new(move |_| pick(0)) />
            <span class="viewer-count" role="status">{status}</span>
            <ScanProblem problem />
        </div>
        <div class="hits">
            <Rows label="Logs that match" count=Signal::derive(move || hits.read().len()) current
                entry=Callback::new(entry) on_pick=Callback::new(pick) />
        </div>
    }
}

async fn search(
    analyser: Analyser,
    results: Results,
    log: LogId,
    pattern: &Pattern,
    is_wanted: impl Fn() -> bool,
) -> Result<Option<Hit>, Problem> {
    let quoted = || results.log(log, |log| log.quoted_lines().iter().map(|it| (it.line, it.text.clone())).collect());
    let source =
        untrack(
            || if results.has_text(log) { Source::Log(log) } else { Source::Excerpt(quoted().unwrap_or_default()) },
        );
    let (mut from, mut lines, mut first) = (Some(1), 0, None);
    while let Some(start) = from.filter(|_| is_wanted()) {
        let filters = vec![Filter { pattern: pattern.clone(), exclude: false }];
        let scanned = analyser
            .ask(Scan { source: source.clone(), from: start, filters, only_new: false, prefixes: false })
            .await?;
        lines += scanned.passed.iter().map(|span| span.last - span.first + 1).sum::<u64>();
        first = first.or(scanned.passed.first().map(|span| span.first));
        from = (!scanned.at_end).then_some(scanned.next);
    }
    let Some(first) = first else { return Ok(None) };
    let question = Lines { source, spans: vec![Span::line(first)], search: Pattern::default(), prefixes: false };
    let text = analyser.ask(question).await?.pop().map(|line| format::clip(&line.text, 300));
    Ok(Some(Hit { log, lines, first: (first, text.unwrap_or_default()) }))
}
