//! Asking for a token, and forgetting it.

use leptos::html::Input;
use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::app::state::{KeptToken, Loader, Messages, Tokens};
use crate::app::ui::{Button, Dialog, ExternalLink, Glyph, IconButton};
use crate::protocol::sources::Token;
use crate::report::TokenNeed;

/// Asks for a token, and loads `address` again with it.
#[component]
pub(super) fn TokenForm(need: TokenNeed, address: String) -> impl IntoView {
    let (tokens, loader, messages): (Tokens, Loader, Messages) = (expect_context(), expect_context(), expect_context());
    let (secret, remember) = (NodeRef::<Input>::new(), NodeRef::<Input>::new());
    let TokenNeed { origin, label, scope, create } = need;
    let about = format!("Scope: {scope}. It is sent only to {origin}. ");
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let secret = secret.get_untracked().map(|field| field.value().trim().to_owned()).unwrap_or_default();
        let remembered = remember.get_untracked().is_some_and(|field| field.checked());
        if !tokens.change(&origin, Some(KeptToken { token: Token { origin: origin.clone(), secret }, remembered })) {
            messages.toast("The browser's storage is blocked, so the token is kept only until this page closes");
        }
        loader.add_address(address.clone(), true);
    };
    view! {
        <form class="token-form" on:submit=submit>
            <input node_ref=secret class="field" type="password" required autocomplete="off" aria-label=label.clone() placeholder=label />
            <button class="button primary">"Use token"</button>
            <label><input node_ref=remember type="checkbox" />"Remember after this tab closes"</label>
            <div class="muted"><span>{about}</span><ExternalLink label="Make a token" url=create /></div>
        </form>
    }
}

/// In the header while there is a token: lists them, and forgets them.
#[component]
pub fn TokenButton() -> impl IntoView {
    let (tokens, messages, open): (Tokens, Messages, _) = (expect_context(), expect_context(), RwSignal::new(false));
    let row = move |KeptToken { token: Token { origin, .. }, remembered }| {
        let shown = origin.clone();
        let forget = move || {
            tokens.change(&origin, None);
            open.set(!tokens.kept.read_untracked().is_empty());
            messages.toast(format!("Forgot the token for {origin}"));
        };
        view! {
            <div class="token-row">
                <span class="mono">{shown}</span>
                <span class="muted">{if remembered { "remembered in this browser" } else { "kept for this tab" }}</span>
                <Button label="Forget" on_click=forget />
            </div>
        }
    };
    view! {
        <Show when=move || !tokens.kept.read().is_empty()>
            <IconButton glyph=Glyph::Lock label="Tokens" on_click=move || open.set(true) />
        </Show>
        <Dialog title="Tokens" open><div class="stack">{move || tokens.kept.get().into_iter().map(row).collect_view()}</div></Dialog>
    }
}
