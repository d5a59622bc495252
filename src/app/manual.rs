//! Pages of the manual in a dialog. They come with the site, so they fit its release and need no other host.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Element, MouseEvent};

use super::browser;
use super::state::{Analyser, Messages};
use super::ui::Dialog;
use crate::protocol::Problem;
use crate::protocol::manual::Render;

/// The name of the file that is shown.
type Shown = RwSignal<Option<String>>;

#[component]
pub fn ManualLink(manual: Shown, page: &'static str, label: &'static str) -> impl IntoView {
    let open = move |click: MouseEvent| {
        click.prevent_default();
        manual.set(Some(page.to_owned()));
    };
    view! { <a class="link" href=browser::asset(page) on:click=open>{label}</a> }
}

#[component]
pub fn Manual(manual: Shown) -> impl IntoView {
    let (analyser, messages): (Analyser, Messages) = (expect_context(), expect_context());
    let (open, html) = (RwSignal::new(false), RwSignal::new(String::new()));
    Effect::new(move || {
        let Some(page) = manual.get() else { return };
        spawn_local(async move {
            let missing = |_| Problem::new("The manual could not be downloaded", "Check the connection, then reload.");
            match async {
                analyser.ask_with(Render, &[browser::fetch_asset(&page).await.map_err(missing)?.into()]).await
            }
            .await
            {
                Ok(rendered) => {
                    html.try_set(rendered);
                    open.try_set(true);
                    browser::find("dialog[open]").iter().for_each(|dialog| dialog.set_scroll_top(0));
                }
                Err(problem) => messages.alert(problem),
            }
        });
    });
    let follow = move |click: MouseEvent| {
        let link =
            event_target::<Element>(&click).closest("a").ok().flatten().and_then(|link| link.get_attribute("href"));
        if let Some(page) = link {
            click.prevent_default();
            manual.set(Some(page));
        }
    };
    view! { <Dialog title="Manual" open><div class="manual" inner_html=move || html.get() on:click=follow /></Dialog> }
}
