//! With no failure to list: what the log's own verdict seems to be, and how it ends.

use leptos::prelude::*;

use super::evidence;
use crate::app::{App, ui};
use crate::report::Outcome;

pub fn view(app: App) -> AnyView {
    let heading = |text: &'static str| view! { <h2>{text}</h2> }.into_any();
    if app.busy.get() {
        let wait = ui::paragraph("muted", "Failures appear here as they are read.");
        return ui::block("nothing-found", vec![heading("No failures so far"), wait]);
    }
    let mut parts = vec![heading("No failures found")];
    let Some(id) = app.shown_log() else { return ui::nothing() };
    app.log(id, |log| {
        let verdict = match log.verdict.outcome {
            _ if log.lines == 0 => "This log is empty.",
            Outcome::Passed => "The log says that the job passed.",
            Outcome::Failed => "The log says that the job failed, but not why.",
            Outcome::Unknown => {
                "The log does not say whether the job passed or failed. It may be cut short, or be only a part."
            }
        };
        parts.push(ui::paragraph("", verdict));
        parts.extend(log.verdict.evidence.as_ref().map(|line| evidence::lines(app, id, std::slice::from_ref(line))));
        if !log.ending.is_empty() {
            parts.extend([ui::paragraph("muted", "It ends like this:"), evidence::lines(app, id, &log.ending)]);
        }
        if app.has_text(id) && log.lines > 0 {
            let next = "If you can see what went wrong, select those lines in the log and mark them as the cause. \
                Or add another job's log: paste it, or drop it here.";
            parts.push(ui::paragraph("muted", next));
        }
    });
    ui::block("nothing-found", parts)
}
