//! Tokens: kept for the tab, or for longer if the user asks, until they are forgotten.

use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Storage, SubmitEvent};

use super::{external_link, open_url};
use crate::app::App;
use crate::app::ui::{self, Icon};
use crate::protocol::sources::{SetTokens, Token};
use crate::report::TokenNeed;

/// In session storage and in local storage: a line for each token, with its origin, a space and the secret.
const KEY: &str = "faultline.tokens.1";

#[derive(Clone)]
pub(super) struct Kept {
    token: Token,
    /// Whether it outlasts the tab.
    remembered: bool,
}

fn storage(remembered: bool) -> Option<Storage> {
    if remembered { window().local_storage() } else { window().session_storage() }.ok()?
}

fn read(remembered: bool) -> Vec<Kept> {
    let lines = storage(remembered).and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default();
    let kept = |(origin, secret): (&str, &str)| Kept {
        token: Token { origin: origin.into(), secret: secret.into() },
        remembered,
    };
    lines.lines().filter_map(|line| line.split_once(' ')).map(kept).collect()
}

/// The tab's own come first, and so win.
pub(super) fn stored() -> Vec<Kept> {
    [read(false), read(true)].concat()
}

/// Replaces or forgets the token of one origin.
fn change(app: App, origin: &str, new: Option<Kept>) {
    let apply = |tokens: &mut Vec<Kept>, new: Option<Kept>| {
        tokens.retain(|kept| kept.token.origin != origin);
        tokens.extend(new);
    };
    for remembered in [false, true] {
        // Read afresh, since another tab may have added a token or forgotten one.
        let mut tokens = read(remembered);
        apply(&mut tokens, new.clone().filter(|new| new.remembered == remembered));
        let lines: String =
            tokens.iter().flat_map(|kept| [&kept.token.origin, " ", &kept.token.secret, "\n"]).collect();
        let write =
            |storage: Storage| if lines.is_empty() { storage.remove_item(KEY) } else { storage.set_item(KEY, &lines) };
        let is_stored = storage(remembered).is_some_and(|storage| write(storage).is_ok());
        if !is_stored && remembered && new.as_ref().is_some_and(|new| new.remembered) {
            app.toast("The browser's storage is blocked, so the token is kept only until this page closes");
        }
    }
    apply(&mut app.sources.tokens.write(), new);
}

/// Tells the worker which tokens there are now.
pub(super) fn send(app: App) {
    app.tell(SetTokens(app.sources.tokens.read_untracked().iter().map(|kept| kept.token.clone()).collect()));
}

pub(super) fn start(app: App) {
    Effect::new(move |has_run: Option<()>| {
        app.restarts.track();
        if !app.sources.tokens.read().is_empty() || has_run.is_some() {
            send(app);
        }
    });
    gloo::events::EventListener::new(&window(), "storage", move |_| {
        let mut tokens = app.sources.tokens.write();
        tokens.retain(|kept| !kept.remembered);
        tokens.extend(read(true));
    })
    .forget();
}

/// Asks for a token, and loads `address` again with it.
pub(super) fn form(app: App, need: &TokenNeed, address: String) -> AnyView {
    let (secret, remember, origin) = (NodeRef::<Input>::new(), NodeRef::<Input>::new(), need.origin.clone());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let secret = secret.get_untracked().map(|field| field.value().trim().to_owned()).unwrap_or_default();
        let remembered = remember.get_untracked().is_some_and(|field| field.checked());
        change(app, &origin, Some(Kept { token: Token { origin: origin.clone(), secret }, remembered }));
        open_url(app, address.clone());
    };
    let about = format!("Scope: {}. It is sent only to {}. ", need.scope, need.origin);
    let about = ui::block("muted", vec![ui::text("", about), external_link("Make a token", &need.create)]);
    view! {
        <form class="token-form" on:submit=submit>
            <input node_ref=secret class="field" type="password" required autocomplete="off"
                aria-label=need.label.clone() placeholder=need.label.clone() />
            <button class="button primary">"Use token"</button>
            <label><input node_ref=remember type="checkbox" />"Remember after this tab closes"</label>
            {about}
        </form>
    }
    .into_any()
}

/// In the header while there is a token: lists them, and forgets them.
pub fn token_button(app: App) -> AnyView {
    let (tokens, open) = (app.sources.tokens, RwSignal::new(false));
    let row = move |kept: &Kept| {
        let origin = kept.token.origin.clone();
        let content = vec![
            ui::text("mono", &origin),
            ui::text("muted", if kept.remembered { "remembered in this browser" } else { "kept for this tab" }),
            ui::styled_button("button small", None, "Forget", move || {
                change(app, &origin, None);
                open.set(!tokens.read_untracked().is_empty());
                app.toast(format!("Forgot the token for {origin}"));
            }),
        ];
        ui::block("token-row", content)
    };
    let list = move || ui::live(move || ui::block("stack", tokens.read().iter().map(row).collect()));
    let button = move || ui::icon_button(Icon::Lock, "Tokens", move || open.set(true));
    vec![ui::when(move || !tokens.read().is_empty(), button), ui::dialog("Tokens", open, list)].into_any()
}
