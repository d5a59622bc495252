//! Lines of a log as proof, with the frames of runtimes and harnesses folded.

use leptos::prelude::*;

use super::source::{self, SourceLink};
use crate::app::format;
use crate::app::state::{Navigation, Results};
use crate::app::ui::{Button, Fold};
use crate::protocol::LogId;
use crate::report::{Evidence, Failure, Frame, Role};

#[component]
pub fn EvidenceLines(log: LogId, lines: Vec<Evidence>, #[prop(optional)] frames: Vec<Frame>) -> impl IntoView {
    let (navigation, checkout): (Navigation, _) = (expect_context(), source::checkout(log));
    let indent = |it: &Evidence| it.text.len() - it.text.trim_start_matches(' ').len();
    let margin = lines.iter().filter(|it| !it.text.trim().is_empty()).map(indent).min().unwrap_or(0);
    let row = |&Evidence { line, ref text, role }: &Evidence| {
        let class = match role {
            Role::Cause => "evidence-line cause",
            Role::Runner => "evidence-line runner",
            Role::Frame | Role::Detail => "evidence-line",
            Role::Command | Role::Context | Role::Noise => "evidence-line faint",
        };
        let place = frames.iter().filter_map(|frame| frame.location.as_ref()).find(|place| place.is_named_in(text));
        let link = place.cloned().map(|place| view! { <SourceLink checkout place /> });
        view! {
            <div class=class>
                <button type="button" class="evidence-number" aria-label=format!("Show line {line} in the log")
                    on:click=move |_| navigation.show_line(log, line)>{line.to_string()}</button>
                <span class="evidence-text">{text.get(margin..).unwrap_or_default().to_owned()}</span>{link}
            </div>
        }
    };
    let mut previous: Option<u64> = None;
    let run = |run: &[Evidence]| {
        // One line left out is a frame's second line, or a blank.
        let has_gap = previous.is_some_and(|previous| run[0].line > previous.saturating_add(2));
        previous = run.last().map(|last| last.line);
        let rows = run.iter().map(row).collect_view();
        let summary = format!("{} of the stack", format::count(run.len() as u64, "more line"));
        let rows = if run.len() == 1 {
            rows.into_any()
        } else {
            view! { <Fold look="noise-fold" summary>{rows}</Fold> }.into_any()
        };
        (has_gap.then(|| view! { <div class="gap" /> }), rows)
    };
    let runs =
        lines.chunk_by(|above, below| above.role == Role::Noise && below.role == Role::Noise).map(run).collect_view();
    let digits = lines.iter().map(|it| it.line.checked_ilog10().unwrap_or(0) + 1).max().unwrap_or(0);
    view! { <div class="evidence-lines" role="group" aria-label="Evidence" style=("--digits", digits.to_string())>{runs}</div> }
}

/// Says so if the stack goes on below the evidence.
#[component]
pub fn RestOfStack(log: LogId, failure: Failure) -> impl IntoView {
    let (results, navigation): (Results, Navigation) = (expect_context(), expect_context());
    let span = failure.occurrences.iter().find(|occurrence| occurrence.line == failure.line).map(|it| it.span);
    let last = span.and_then(|span| failure.evidence.iter().rfind(|evidence| span.contains(evidence.line)));
    let rest = span.zip(last.filter(|last| matches!(last.role, Role::Frame | Role::Noise)));
    let rest = rest.map(|(span, last)| (last.line.saturating_add(1), span.last - last.line));
    rest.filter(|&(_, more)| more > 2 && results.has_text(log)).map(|(next, more)| {
        let label = format!("The stack goes on for {} in the log", format::count(more, "line"));
        view! { <div class="row"><Button look="link rest-of-stack" label on_click=move || navigation.show_line(log, next) /></div> }
    })
}
