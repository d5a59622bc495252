//! With no failure to show: what the log's own verdict seems to be, and how it ends.

use leptos::prelude::*;

use super::evidence::EvidenceLines;
use crate::app::state::{Analyser, Navigation, Results};
use crate::protocol::LogId;
use crate::report::{LogReport, Outcome};

#[component]
pub fn NothingFound() -> impl IntoView {
    let (results, navigation, analyser): (Results, Navigation, Analyser) =
        (expect_context(), expect_context(), expect_context());
    let content = move || {
        let id = navigation.shown.get()?;
        if analyser.busy.get() {
            return Some(
                view! { <h2>"No failures so far"</h2><p class="muted">"Failures appear here as they are read."</p> }
                    .into_any(),
            );
        }
        let has_text = results.has_text(id);
        results.log(id, Clone::clone).map(|log| view! { <Ending id log has_text /> }.into_any())
    };
    view! { <div class="detail nothing-found">{content}</div> }
}

#[component]
fn Ending(id: LogId, log: LogReport, has_text: bool) -> impl IntoView {
    let verdict = match log.verdict.outcome {
        _ if log.lines == 0 => "This log is empty.",
        Outcome::Passed => "The log says that the job passed.",
        Outcome::Failed => "The log says that the job failed, but not why.",
        Outcome::Unknown => {
            "The log does not say whether the job passed or failed. It may be cut short, or be only a part."
        }
    };
    let next = "If you can see what went wrong, select those lines in the log and mark them as the cause. \
        Or add another job's log: paste it, or drop it here.";
    let (stated, lines) = (Vec::from_iter(log.verdict.evidence), log.ending);
    view! {
        <h2>{if log.failures.is_empty() { "No failures found" } else { "The baseline's failures are not listed" }}</h2>
        <p>{verdict}</p>
        <EvidenceLines log=id lines=stated />
        {(!lines.is_empty()).then(|| view! { <p class="muted">"It ends like this:"</p><EvidenceLines log=id lines /> })}
        {(has_text && log.lines > 0).then(|| view! { <p class="muted">{next}</p> })}
    }
}
