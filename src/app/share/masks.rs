//! What was masked, the sender's corrections, and the link's content with the masks marked.

use leptos::prelude::*;

use super::dialog::{field, of_prepared, tick};
use crate::app::ui;
use crate::app::{App, format};
use crate::report::{Mask, MaskKind};

/// Masks that the dialog lists. A log full of addresses has thousands.
const LISTED: usize = 100;

pub(super) fn list(app: App) -> Vec<AnyView> {
    let state = app.share;
    // Rows keep their place, and the keyboard's focus, while boxes are ticked.
    let rows = Memo::new(move |earlier: Option<&Vec<Mask>>| {
        ui::unsubscribe_on_cleanup();
        let mut rows = earlier.cloned().unwrap_or_else(|| state.unmasked.get_untracked());
        let chosen = state.masking.get().hide.into_iter().map(|text| Mask { kind: MaskKind::Chosen, text });
        let prepared = state.prepared.get();
        let found = prepared.iter().flat_map(|prepared| prepared.masks.iter().chain(&prepared.other_masks));
        let suspects = prepared.iter().flat_map(|prepared| prepared.suspects.clone());
        let suspects = suspects.map(|text| Mask { kind: MaskKind::Chosen, text });
        for mask in suspects.chain(found.cloned()).chain(chosen) {
            if !rows.contains(&mask) {
                rows.push(mask);
            }
        }
        rows
    });
    let list = ui::live(move || {
        let rows = rows.read();
        let mut list: Vec<_> = rows.iter().take(LISTED).map(|mask| row(app, mask)).collect();
        match rows.len() {
            0 if state.prepared.read().is_none() => list.push(ui::paragraph("muted", "Looking for secrets…")),
            0 => list.push(ui::paragraph("muted", "No token, password, e-mail address or user name was found.")),
            1..=LISTED => {}
            all => list.push(ui::paragraph("muted", format!("and {} more", format::number((all - LISTED) as u64)))),
        }
        ui::block("share-masks", list)
    });

    let text = RwSignal::new(String::new());
    let add = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let text = std::mem::take(&mut *text.write());
        if !text.trim().is_empty() {
            state.masking.write().hide.push(text.trim().to_owned());
        }
    };
    let more =
        field("share-mask", "Mask more", usize::MAX, text, Signal::stored("A host, a name, any text".to_owned()));
    vec![
        list,
        view! { <form class="share-more" on:submit=add>{more}<button class="button">"Mask"</button></form> }.into_any(),
    ]
}

fn row(app: App, mask: &Mask) -> AnyView {
    let state = app.share;
    let own = mask.clone();
    let kind = ui::live(move || {
        let remark = match state.prepared.get() {
            Some(prepared) if prepared.suspects.contains(&own.text) => "may be a secret",
            Some(prepared) if prepared.other_masks.contains(&own) => "not in the link",
            _ => own.kind.describe(),
        };
        ui::text("muted", remark)
    });
    let label = vec![ui::text("mono", mask.text.lines().next().unwrap_or_default()), kind];
    let (mask, own) = (mask.clone(), mask.clone());
    let is_masked = Signal::derive(move || match own.kind {
        MaskKind::Chosen => state.masking.read().hide.contains(&own.text),
        _ => !state.masking.read().show.contains(&own.text),
    });
    let change = move || {
        let mut masking = state.masking.write();
        if mask.kind == MaskKind::Chosen {
            toggle(&mut masking.hide, &mask.text);
        } else {
            toggle(&mut masking.show, &mask.text);
            toggle(&mut state.unmasked.write(), &mask);
        }
    };
    tick("checkbox", "share-masked", is_masked, label, Box::new(change))
}

fn toggle<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if list.contains(item) { list.retain(|other| other != item) } else { list.push(item.clone()) }
}

pub(super) fn preview(app: App) -> AnyView {
    let text = of_prepared(app, |_, prepared| {
        let placeholders = [MaskKind::Token, MaskKind::Email, MaskKind::User].map(MaskKind::placeholder);
        let (text, mut parts, mut done) = (&prepared.preview, Vec::new(), 0);
        for (at, _) in text.match_indices('[') {
            if let Some(&placeholder) = placeholders.iter().find(|placeholder| text[at..].starts_with(**placeholder)) {
                parts.extend([ui::text("", &text[done..at]), ui::text("share-masked", placeholder)]);
                done = at + placeholder.len();
            }
        }
        parts.push(ui::text("", &text[done..]));
        parts.into_any()
    });
    view! { <div class="share-preview mono" role="region" aria-label="What the link holds" tabindex="0">{text}</div> }
        .into_any()
}
