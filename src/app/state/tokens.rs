//! Tokens: kept for the tab, or for longer if the user asks, until they are forgotten. No workspace holds one.

use gloo::events::EventListener;
use leptos::prelude::*;
use web_sys::Storage;

use super::Analyser;
use crate::app::browser;
use crate::protocol::sources::{SetTokens, Token};

/// In session storage and in local storage: a line for each token, with its origin, a space and the secret.
const KEY: &str = "faultline.tokens.1";

#[derive(Clone, Copy)]
pub struct Tokens {
    analyser: Analyser,
    /// The tab's own come first, and so win.
    pub kept: RwSignal<Vec<KeptToken>>,
}

#[derive(Clone)]
pub struct KeptToken {
    pub token: Token,
    /// Whether it outlasts the tab.
    pub remembered: bool,
}

fn storage(remembered: bool) -> Option<Storage> {
    if remembered { browser::local() } else { browser::session() }
}

fn read(remembered: bool) -> Vec<KeptToken> {
    let lines = storage(remembered).and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default();
    let kept = |(origin, secret): (&str, &str)| KeptToken {
        token: Token { origin: origin.into(), secret: secret.into() },
        remembered,
    };
    lines.lines().filter_map(|line| line.split_once(' ')).map(kept).collect()
}

impl Tokens {
    pub fn new() -> Self {
        let tokens = Self { analyser: expect_context(), kept: RwSignal::new([read(false), read(true)].concat()) };
        Effect::new(move |had_any: Option<bool>| {
            tokens.analyser.restarts.track();
            let has_any = !tokens.kept.read().is_empty();
            if has_any || had_any == Some(true) {
                tokens.send();
            }
            has_any
        });
        EventListener::new(&window(), "storage", move |_| {
            let mut kept = tokens.kept.write();
            kept.retain(|kept| !kept.remembered);
            kept.extend(read(true));
        })
        .forget();
        tokens
    }

    /// Replaces or forgets the token of one origin. Returns false if it could not be remembered as asked.
    pub fn change(self, origin: &str, new: Option<KeptToken>) -> bool {
        let apply = |tokens: &mut Vec<KeptToken>, new: Option<KeptToken>| {
            tokens.retain(|kept| kept.token.origin != origin);
            tokens.extend(new);
        };
        let [_, is_remembered] = [false, true].map(|remembered| {
            // Read afresh, since another tab may have added a token or forgotten one.
            let mut tokens = read(remembered);
            apply(&mut tokens, new.clone().filter(|new| new.remembered == remembered));
            let lines: String =
                tokens.iter().flat_map(|kept| [&kept.token.origin, " ", &kept.token.secret, "\n"]).collect();
            browser::put(storage(remembered), KEY, &lines)
        });
        let is_as_asked = is_remembered || new.as_ref().is_none_or(|new| !new.remembered);
        apply(&mut self.kept.write(), new);
        is_as_asked
    }

    /// Tells the worker which tokens there are now.
    pub fn send(self) {
        self.analyser.tell(SetTokens(self.kept.read_untracked().iter().map(|kept| kept.token.clone()).collect()));
    }
}
