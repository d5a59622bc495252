//! What was masked, the sender's corrections, and the link's content with the masks marked.

use leptos::prelude::*;

use super::Sharing;
use super::dialog::{Field, Tick};
use crate::app::format;
use crate::report::{Mask, MaskKind};
use crate::workspace::{Action, Masks};

/// Masks that the dialog lists. A log full of addresses has thousands.
const LISTED: usize = 100;

impl Sharing {
    fn change_masks(self, change: impl FnOnce(&mut Masks)) {
        let mut masks = self.store.peek(|workspace| workspace.masks.clone());
        change(&mut masks);
        self.store.apply(Action::SetMasks(masks));
    }
}

#[component]
pub(super) fn MaskList() -> impl IntoView {
    let sharing @ Sharing { store, prepared, .. } = expect_context();
    // Rows keep their place, and the keyboard's focus, while boxes are ticked.
    let rows = Memo::new(move |earlier: Option<&Vec<Mask>>| {
        let Masks { masking, unmasked } = store.read(|workspace| workspace.masks.clone());
        let (mut rows, prepared) = (earlier.cloned().unwrap_or(unmasked), prepared.get());
        let chosen = |text| Mask { kind: MaskKind::Chosen, text };
        let found = prepared.iter().flat_map(|prepared| prepared.masks.iter().chain(&prepared.other_masks));
        let suspects = prepared.iter().flat_map(|prepared| prepared.suspects.clone());
        for mask in suspects.map(chosen).chain(found.cloned()).chain(masking.hide.into_iter().map(chosen)) {
            if !rows.contains(&mask) {
                rows.push(mask);
            }
        }
        rows
    });
    let remark = move || match rows.read().len() {
        0 if prepared.read().is_none() => Some("Looking for secrets…".to_owned()),
        0 => Some("No token, password, e-mail address or user name was found.".to_owned()),
        1..=LISTED => None,
        all => Some(format!("and {} more", format::number((all - LISTED) as u64))),
    };
    let text = RwSignal::new(String::new());
    let add = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let text = std::mem::take(&mut *text.write());
        if !text.trim().is_empty() {
            sharing.change_masks(|masks| masks.masking.hide.push(text.trim().to_owned()));
        }
    };
    view! {
        <div class="share-masks">
            {move || rows.get().into_iter().take(LISTED).map(|mask| view! { <Row mask /> }).collect_view()}
            {move || remark().map(|remark| view! { <p class="muted">{remark}</p> })}
        </div>
        <form class="share-more" on:submit=add>
            <Field id="share-mask" label="Mask more" hint="A host, a name, any text".to_owned() text on_input=Callback::new(move |typed| text.set(typed)) />
            <button class="button">"Mask"</button>
        </form>
    }
}

#[component]
fn Row(mask: Mask) -> impl IntoView {
    let sharing @ Sharing { store, prepared, .. } = expect_context();
    let (first_line, mask) = (mask.text.lines().next().unwrap_or_default().to_owned(), StoredValue::new(mask));
    let remark = move || match (prepared.get(), mask.get_value()) {
        (Some(prepared), mask) if prepared.suspects.contains(&mask.text) => "may be a secret",
        (Some(prepared), mask) if prepared.other_masks.contains(&mask) => "not in the link",
        (_, mask) => mask.kind.describe(),
    };
    let is_on = Signal::derive(move || {
        let Mask { kind, text } = mask.get_value();
        store.read(|workspace| match kind {
            MaskKind::Chosen => workspace.masks.masking.hide.contains(&text),
            _ => !workspace.masks.masking.show.contains(&text),
        })
    });
    let change = move || {
        sharing.change_masks(|masks| match mask.get_value() {
            Mask { kind: MaskKind::Chosen, text } => toggle(&mut masks.masking.hide, &text),
            mask => {
                toggle(&mut masks.masking.show, &mask.text);
                toggle(&mut masks.unmasked, &mask);
            }
        });
    };
    view! {
        <Tick kind="checkbox" group="share-masked" is_on on_change=change>
            <span class="mono">{first_line}</span><span class="muted">{remark}</span>
        </Tick>
    }
}

fn toggle<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if list.contains(item) { list.retain(|other| other != item) } else { list.push(item.clone()) }
}

#[component]
pub(super) fn Preview() -> impl IntoView {
    let prepared = expect_context::<Sharing>().prepared;
    let marked = |text: &str| {
        let placeholders = [MaskKind::Token, MaskKind::Email, MaskKind::User].map(MaskKind::placeholder);
        let (mut parts, mut done) = (Vec::new(), 0);
        for (at, _) in text.match_indices('[') {
            if let Some(&placeholder) = placeholders.iter().find(|placeholder| text[at..].starts_with(**placeholder)) {
                parts.push(view! { {text[done..at].to_owned()}<span class="share-masked">{placeholder}</span> });
                done = at + placeholder.len();
            }
        }
        (parts, text[done..].to_owned())
    };
    view! {
        <div class="share-preview mono" role="region" aria-label="What the link holds" tabindex="0">
            {move || prepared.get().map(|prepared| marked(&prepared.preview))}
        </div>
    }
}
