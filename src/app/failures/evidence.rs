//! Lines of a log as proof, with the frames of runtimes and harnesses folded.

use crate::app::{App, format, ui};
use crate::protocol::LogId;
use crate::report::{Evidence, Role};
use leptos::prelude::*;

pub fn lines(app: App, log: LogId, evidence: &[Evidence]) -> AnyView {
    let indent = evidence
        .iter()
        .filter(|it| !it.text.trim().is_empty())
        .map(|it| it.text.len() - it.text.trim_start_matches(' ').len())
        .min();
    let draw = |evidence: &Evidence| line(app, log, evidence, indent.unwrap_or(0));
    let mut parts = Vec::new();
    let mut previous: Option<u64> = None;
    for run in evidence.chunk_by(|above, below| above.role == Role::Noise && below.role == Role::Noise) {
        // One line left out is a frame's second line, or a blank.
        if previous.is_some_and(|previous| run[0].line > previous.saturating_add(2)) {
            parts.push(ui::block("gap", Vec::new()));
        }
        previous = run.last().map(|last| last.line);
        parts.push(match run {
            [only] => draw(only),
            _ => ui::fold(
                "noise-fold",
                format!("{} of the stack", format::count(run.len() as u64, "more line")),
                run.iter().map(draw).collect(),
            ),
        });
    }
    let digits = evidence.iter().map(|it| it.line.checked_ilog10().unwrap_or(0) + 1).max().unwrap_or(0);
    view! { <div class="evidence-lines" role="group" aria-label="Evidence" style=("--digits", digits.to_string())>{parts}</div> }.into_any()
}

fn line(app: App, log: LogId, evidence: &Evidence, indent: usize) -> AnyView {
    let class = match evidence.role {
        Role::Cause => "evidence-line cause",
        Role::Runner => "evidence-line runner",
        Role::Frame | Role::Detail => "evidence-line",
        Role::Command | Role::Context | Role::Noise => "evidence-line faint",
    };
    let line = evidence.line;
    let label = Some(format!("Show line {line} in the log"));
    let number = ui::plain_button(
        "evidence-number",
        label,
        vec![ui::text("", line.to_string())],
        Box::new(move || app.show_line(log, line)),
    );
    ui::block(class, vec![number, ui::text("evidence-text", evidence.text.get(indent..).unwrap_or_default())])
}
