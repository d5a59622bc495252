//! What looks like a failure but did not fail the job, listed apart.

use leptos::prelude::*;

use super::{card, explanation, item, occurrences, title};
use crate::app::{App, format, ui};
use crate::limits::LIST_PAGE;
use crate::protocol::LogId;
use crate::report::{Failure, Tolerance};

pub fn list(app: App) -> AnyView {
    let count = move || app.report.read().logs.iter().map(|log| log.tolerated.len()).sum::<usize>();
    ui::when(
        move || count() > 0,
        move || {
            let (unfolded, limit, open) = (RwSignal::new(false), RwSignal::new(LIST_PAGE), RwSignal::new(None));
            let rows = move || {
                let report = app.report.get();
                let logs = report.logs.iter().enumerate().filter_map(|(index, log)| Some((app.log_id(index)?, log)));
                let all = logs.flat_map(|(id, log)| log.tolerated.iter().map(move |failure| (id, &log.name, failure)));
                let row = |(place, (id, name, failure)): (usize, (_, &String, &Failure))| {
                    row(app, id, (report.logs.len() > 1).then(|| name.clone()), failure.clone(), place, open)
                };
                all.take(limit.get()).enumerate().map(row).collect::<Vec<_>>().into_any()
            };
            let more =
                move || ui::block("list-foot", vec![ui::button("Show more", move || *limit.write() += LIST_PAGE)]);
            let has_more = move || count() > limit.get();
            view! {
                <details class="tolerated" on:toggle=move |_| unfolded.set(true)>
                    <summary>
                        {ui::live(move || format!("{} tolerated", format::number(count() as u64)).into_any())}
                        {ui::text("muted", "did not fail the job")}
                    </summary>
                    <ol class="failures">{ui::when(move || unfolded.get(), move || ui::live(rows))}</ol>
                    {ui::when(has_more, more)}
                </details>
            }
            .into_any()
        },
    )
}

fn row(
    app: App,
    log: LogId,
    name: Option<String>,
    failure: Failure,
    place: usize,
    open: RwSignal<Option<usize>>,
) -> AnyView {
    let remark = failure.tolerance.map(Tolerance::describe).unwrap_or_default().into();
    let title = title(&failure.headline, failure.kind, failure.confidence, remark);
    let shown = failure.clone();
    let choose = move || {
        open.set((open.get_untracked() != Some(place)).then_some(place));
        app.show_failure(log, &shown);
    };
    let body = move || {
        vec![
            card::facts(app, log, &failure),
            occurrences::list(app, vec![(log, name.as_ref(), &failure)]),
            explanation::folds(app, log, &failure),
        ]
    };
    item(title, ui::nothing(), Signal::derive(move || open.get() == Some(place)), Box::new(choose), Box::new(body))
}
