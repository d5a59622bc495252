//! What stands above the report after a load: obstacles, links on offer and skipped files.

use leptos::prelude::*;

use super::obstacle::ObstacleNotice;
use crate::app::format;
use crate::app::state::{Leftovers, Loader};
use crate::app::triage::IssuesLoaded;
use crate::app::ui::{Button, Fold, Glyph, Icon, Notice, once};
use crate::limits::SKIPPED_SHOWN;
use crate::report::LabelledUrl;

/// Links that are offered without a fold.
const FEW_OFFERS: usize = 4;

#[component]
pub fn Prompts() -> impl IntoView {
    let Leftovers { obstacles, offers, skipped, .. } = expect_context();
    let obstacle = move |met: (String, _)| {
        let (address, obstacle) = met.clone();
        view! { <ObstacleNotice address obstacle on_dismiss=move || obstacles.write().retain(|other| *other != met) /> }
    };
    view! {
        <div class="alerts source-notices">
            <IssuesLoaded />
            {move || obstacles.get().into_iter().map(obstacle).collect_view()}
            {move || Some(offers.get()).filter(|links| !links.is_empty()).map(|links| view! {
                <Notice look="" glyph=Glyph::Link on_dismiss=move || offers.write().clear()><Offers links /></Notice>
            })}
            {move || Some(skipped.get()).filter(|files| !files.is_empty()).map(|files| view! {
                <Notice look="" glyph=Glyph::File on_dismiss=move || skipped.write().clear()><Skipped files /></Notice>
            })}
        </div>
    }
}

#[component]
fn Offers(links: Vec<LabelledUrl>) -> impl IntoView {
    let loader: Loader = expect_context();
    let offer = |LabelledUrl { label, url }: LabelledUrl| {
        // The label comes from the other site, so the host is shown as well.
        let host = format::host(&url).to_owned();
        view! {
            <button type="button" class="button small offer" on:click=once((move || _ = loader.add_address(url.clone(), true)).into())>
                <Icon glyph=Glyph::Download /><span class="label">{label}</span><span class="muted">{host}</span>
            </button>
        }
    };
    let (count, buttons) = (links.len(), links.iter().cloned().map(offer).collect_view());
    let title = format::count(count as u64, "linked log") + ", fetched only on a click";
    let load_all = move || links.iter().for_each(|link| _ = loader.add_address(link.url.clone(), true));
    let all = (count > 1).then(|| view! { <Button look="link" label="Load all" on_click=load_all /> });
    if count > FEW_OFFERS {
        view! { <Fold look="notice-text" summary=title><div class="offers">{buttons}{all}</div></Fold> }.into_any()
    } else {
        view! { <div class="notice-text offers"><span>{title}</span>{buttons}{all}</div> }.into_any()
    }
}

#[component]
fn Skipped(files: Vec<String>) -> impl IntoView {
    let (count, more) = (files.len() as u64, files.len().saturating_sub(SKIPPED_SHOWN) as u64);
    view! {
        <Fold look="notice-text" summary=format!("Skipped {}", format::count(count, "binary file"))>
            {files.into_iter().take(SKIPPED_SHOWN).map(|file| view! { <p class="mono muted">{file}</p> }).collect_view()}
            {(more > 0).then(|| view! { <p class="muted">{format!("and {} more", format::number(more))}</p> })}
        </Fold>
    }
}
