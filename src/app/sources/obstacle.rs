//! Why an address gave no log, with each way round it.

use leptos::prelude::*;

use super::handoff::Bookmarklet;
use super::tokens::TokenForm;
use crate::app::clipboard::CopyButton;
use crate::app::state::Loader;
use crate::app::ui::{Button, ExternalLink, Notice};
use crate::report::{LabelledUrl, Obstacle};

#[component]
pub(super) fn ObstacleNotice(
    address: String,
    obstacle: Obstacle,
    #[prop(into)] on_dismiss: Callback<()>,
) -> impl IntoView {
    let loader: Loader = expect_context();
    let Obstacle { title, advice, retry, token, raw, command, bookmarklet } = obstacle;
    let (is_alone, again) = (raw.len() == 1, address.clone());
    let link = move |LabelledUrl { label, url }| view! { <ExternalLink label=if is_alone { url.clone() } else { label } url /> };
    let ways = (token.is_some() || !raw.is_empty() || command.is_some() || bookmarklet).then(|| view! {
        <div class="ways">
            {token.map(|need| view! { <Way name="With a token"><TokenForm need address /></Way> })}
            {(!raw.is_empty()).then(|| view! { <Way name="Open, save, drop">{raw.into_iter().map(link).collect_view()}</Way> })}
            {command.map(|text| view! {
                <Way name="In a terminal"><span class="mono way-command">{text.clone()}</span><CopyButton text what="the command" /></Way>
            })}
            {bookmarklet.then(|| view! {
                <Way name="With one click">
                    <Bookmarklet />
                    <span class="muted">"Drag it to the bookmarks bar, then click it on the job's own page. It uses your login there."</span>
                </Way>
            })}
        </div>
    });
    let retry = retry.map(|label| {
        view! { <Button look="button small retry" label on_click=move || _ = loader.add_address(again.clone(), true) /> }
    });
    view! {
        <Notice look="warn obstacle" is_error=true on_dismiss>
            <div class="notice-text"><p class="notice-title">{title}</p><p class="advice">{advice}</p>{ways}{retry}</div>
        </Notice>
    }
}

#[component]
fn Way(name: &'static str, children: Children) -> impl IntoView {
    view! { <span class="way-name">{name}</span><div class="way">{children()}</div> }
}
