//! Light or dark. `boot.js` applies the remembered choice before the first paint.

use leptos::prelude::*;

use super::browser;
use super::ui::{Glyph, IconButton};

const REMEMBERED: &str = "faultline.theme";

#[component]
pub fn Switch() -> impl IntoView {
    view! { <IconButton glyph=Glyph::Theme label="Switch between light and dark" on_click=toggle repeats=true /> }
}

/// Choosing what the system has means following the system again.
fn toggle() {
    let Some(root) = document().document_element() else { return };
    let system_is_dark =
        window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|it| it.matches());
    let was_dark = root.get_attribute("data-theme").map_or(system_is_dark, |theme| theme == "dark");
    if was_dark == system_is_dark {
        let theme = if was_dark { "light" } else { "dark" };
        root.set_attribute("data-theme", theme).ok();
        browser::store(REMEMBERED, theme);
    } else {
        root.remove_attribute("data-theme").ok();
        browser::store(REMEMBERED, "");
    }
}
