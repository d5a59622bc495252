//! What an open failure says: where, in which tests, with what values, and the lines that prove it.

use leptos::prelude::*;

use super::evidence;
use crate::app::ui::{self, Icon};
use crate::app::{App, clipboard, format};
use crate::limits::TESTS_SHOWN;
use crate::protocol::LogId;
use crate::report::{Confidence, Failure, Kind, Role};

pub fn facts(app: App, log: LogId, failure: &Failure) -> AnyView {
    let mut facts = Vec::new();
    let mut add = |name: &'static str, value: Option<AnyView>| {
        facts.extend(value.map(|value| view! { <dt>{name}</dt><dd>{value}</dd> }.into_any()));
    };
    let cause = &failure.cause;
    add("Expected", cause.expected.as_ref().map(|value| ui::text("value expected", value)));
    add("Actual", cause.actual.as_ref().map(|value| ui::text("value actual", value)));
    add("Location", cause.location.as_ref().map(|location| copyable(app, location.to_string(), "the location")));
    add(if failure.tests.len() > 1 { "Tests" } else { "Test" }, tests(&failure.tests));
    let aliases: Vec<_> =
        failure.test_aliases().map(|alias| alias.test.clone()).filter(|test| !failure.tests.contains(test)).collect();
    add("Also named", tests(&aliases));
    add("Step", failure.step.as_ref().map(|step| ui::text("", step)));
    add("Reproduce", failure.command.clone().map(|command| copyable(app, command, "the command")));
    add("Fingerprint", Some(copyable(app, failure.fingerprint.clone(), "the fingerprint")));
    let mut parts: Vec<_> = remarks(failure).map(|remark| ui::paragraph("remark", remark)).collect();
    parts.push(evidence::lines(app, log, &failure.evidence));
    parts.extend(rest_of_stack(app, log, failure));
    parts.push(view! { <dl class="facts">{facts}</dl> }.into_any());
    parts.into_any()
}

/// Says so if the stack goes on below the evidence.
fn rest_of_stack(app: App, log: LogId, failure: &Failure) -> Option<AnyView> {
    let span = failure.occurrences.iter().find(|occurrence| occurrence.line == failure.line)?.span;
    let last = failure.evidence.iter().rfind(|evidence| span.contains(evidence.line))?;
    let (next, more) = (last.line.saturating_add(1), span.last - last.line);
    (more > 2 && matches!(last.role, Role::Frame | Role::Noise) && app.has_text(log)).then(|| {
        let label = format!("The stack goes on for {} in the log", format::count(more, "line"));
        ui::block("row", vec![ui::styled_button("link rest-of-stack", None, label, move || app.show_line(log, next))])
    })
}

fn remarks(failure: &Failure) -> impl Iterator<Item = &'static str> {
    let doubt = match failure.confidence {
        Confidence::Inferred => Some("The log does not state this cause. It is inferred from the stack."),
        Confidence::Guessed => Some(
            "A guess: no tool that Faultline knows printed this. If it is wrong, select the right lines in the log and mark them as the cause.",
        ),
        Confidence::Parsed | Confidence::Chosen => None,
    };
    let is_outside = failure.kind == Kind::Infrastructure && failure.tolerance.is_none();
    doubt.into_iter().chain(is_outside.then_some("Probably not the code's fault. A retry may pass."))
}

fn copyable(app: App, text: String, what: &'static str) -> AnyView {
    let shown = ui::text("mono", &text);
    ui::block(
        "copyable",
        vec![shown, ui::icon_button(Icon::Copy, format!("Copy {what}"), move || clipboard::copy(app, &text, what))],
    )
}

fn tests(names: &[String]) -> Option<AnyView> {
    let lines = |names: &[String]| names.iter().map(|name| ui::paragraph("mono", name)).collect::<Vec<_>>();
    if names.len() <= TESTS_SHOWN + 1 {
        return (!names.is_empty()).then(|| lines(names).into_any());
    }
    let (first, rest) = names.split_at(TESTS_SHOWN);
    let mut parts = lines(first);
    // One text node, however many thousand tests one cause has broken.
    parts.push(ui::fold(
        "more",
        format!("{} more", format::number(rest.len() as u64)),
        vec![ui::paragraph("mono names", rest.join("\n"))],
    ));
    Some(parts.into_any())
}
