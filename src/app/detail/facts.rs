//! What a failure says: how sure it is, what differs, where, and in which tests.

use leptos::prelude::*;

use super::source::{self, AskForRepository, SourceLink};
use crate::app::clipboard::CopyButton;
use crate::app::format;
use crate::app::ui::Fold;
use crate::limits::TESTS_SHOWN;
use crate::protocol::LogId;
use crate::report::difference::{self, Pieces};
use crate::report::overview::Remedy;
use crate::report::{Cause, Confidence, Failure, Fault, Location};

#[component]
pub fn Remarks(failure: Failure) -> impl IntoView {
    let doubt = match failure.confidence {
        Confidence::Inferred => Some("The log does not state this cause. It is inferred from the stack."),
        Confidence::Guessed => Some(
            "A guess: no tool that Faultline knows printed this. If it is wrong, select the right lines in the log and mark them as the cause.",
        ),
        Confidence::Parsed | Confidence::Chosen => None,
    };
    let retry = (Remedy::of(&failure) == Remedy::Retry).then_some("Probably not the code's fault. A retry may pass.");
    let next = failure.fault.map(Fault::advice).or(retry).filter(|_| failure.tolerance.is_none());
    next.into_iter().chain(doubt).map(|remark| view! { <p class="remark">{remark}</p> }).collect_view()
}

/// The expected value and the actual one, with the words that differ marked.
#[component]
pub fn Difference(cause: Cause) -> impl IntoView {
    let whole = |value: Option<String>| value.map(|value| vec![(value, false)]);
    let [expected, actual] = match (cause.expected, cause.actual) {
        (Some(expected), Some(actual)) => difference::between(&expected, &actual).map(Some),
        (expected, actual) => [expected, actual].map(whole),
    };
    let piece = |(text, differs): (String, bool)| {
        if differs { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    };
    let value = |name: &'static str, class: &'static str, pieces: Option<Pieces>| {
        pieces.map(|pieces| view! { <dt>{name}</dt><dd><span class=class>{pieces.into_iter().map(piece).collect_view()}</span></dd> })
    };
    (expected.is_some() || actual.is_some()).then(|| {
        view! { <dl class="facts">{value("Expected", "value expected", expected)}{value("Actual", "value actual", actual)}</dl> }
    })
}

#[component]
pub fn Facts(log: LogId, failure: Failure) -> impl IntoView {
    let aliases = failure.test_aliases().map(|alias| alias.test.clone());
    let aliases: Vec<_> = aliases.filter(|test| !failure.tests.contains(test)).collect();
    let Failure { cause, tests, step, command, fingerprint, .. } = failure;
    let location = |place: Location| {
        let (text, checkout, linked) = (place.to_string(), source::checkout(log), place.clone());
        view! {
            <Copyable name="Location" text what="the location">
                <SourceLink checkout place=linked /><AskForRepository log checkout place />
            </Copyable>
        }
    };
    view! {
        <dl class="facts">
            {cause.location.map(location)}
            <Names name={if tests.len() > 1 { "Tests" } else { "Test" }} names=tests.clone() />
            <Names name="Also named" names=aliases />
            {step.map(|step| view! { <dt>"Step"</dt><dd>{step}</dd> })}
            {command.map(|text| view! { <Copyable name="Reproduce" text what="the command" /> })}
            <Copyable name="Fingerprint" text=fingerprint what="the fingerprint" />
        </dl>
    }
}

#[component]
fn Copyable(
    name: &'static str,
    text: String,
    what: &'static str,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let more = children.map(|children| children());
    view! { <dt>{name}</dt><dd><div class="copyable"><span class="mono">{text.clone()}</span><CopyButton text what />{more}</div></dd> }
}

#[component]
fn Names(name: &'static str, mut names: Vec<String>) -> impl IntoView {
    let rest = if names.len() > TESTS_SHOWN + 1 { names.split_off(TESTS_SHOWN) } else { Vec::new() };
    // One text node, however many thousand tests one cause has broken.
    let rest = (!rest.is_empty()).then(|| {
        let summary = format!("{} more", format::number(rest.len() as u64));
        view! { <Fold look="more" summary><p class="mono names">{rest.join("\n")}</p></Fold> }
    });
    (!names.is_empty()).then(|| {
        view! { <dt>{name}</dt><dd>{names.into_iter().map(|name| view! { <p class="mono">{name}</p> }).collect_view()}{rest}</dd> }
    })
}
