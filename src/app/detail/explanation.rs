//! Why these occurrences are one group, and why it ranks where it does.

use leptos::prelude::*;

use crate::app::ui::Fold;
use crate::report::{Failure, KeyPart, Reason};

#[component]
pub fn Explanation(failure: Failure) -> impl IntoView {
    let (counted, ignored): (Vec<_>, Vec<_>) = failure.key.into_iter().partition(|part| part.ignored.is_none());
    let part = |KeyPart { role, text, ignored }| {
        view! {
            <div class="key-part">
                <span class="muted">{role}</span>
                <div>
                    <span class="mono" class:muted=ignored.is_some()>{text}</span>
                    {ignored.clone().map(|why| view! { <span class="ignored-because">{why}</span> })}
                </div>
            </div>
        }
    };
    let reason = |Reason { signal, weight }| {
        view! { <div class="reason"><span class="weight" class:against={weight < 0}>{format!("{weight:+}")}</span><span>{signal}</span></div> }
    };
    let reasons = failure.reasons;
    view! {
        {(!counted.is_empty()).then(|| view! {
            <Fold look="why" summary="Why this group">
                <p class="muted">"Failures are grouped when all of this is the same:"</p>
                {counted.into_iter().map(part).collect_view()}
                {(!ignored.is_empty()).then(|| view! { <p class="muted">"Ignored:"</p> })}
                {ignored.into_iter().map(part).collect_view()}
            </Fold>
        })}
        {(!reasons.is_empty()).then(|| view! {
            <Fold look="why" summary="Why it was picked">{reasons.into_iter().map(reason).collect_view()}</Fold>
        })}
    }
}
