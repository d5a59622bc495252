//! Files and URLs, and what the page says when one gives no log.

mod files;
mod handoff;
mod notices;
mod obstacle;
mod tokens;

use leptos::prelude::*;

use super::{App, browser, ui};
use crate::protocol::LogId;
use crate::protocol::sources::{Input, Leftovers};
use crate::report::{Link, Obstacle};
pub use files::{open_drop, open_files};
pub use notices::prompts;
pub use tokens::token_button;

/// In session storage: the addresses whose logs are open, one a line, for a reload to fetch again.
const OPEN_ADDRESSES: &str = "faultline.addresses";

#[derive(Clone, Copy)]
pub struct State {
    /// Each with the address that met it.
    obstacles: RwSignal<Vec<(String, Obstacle)>>,
    offers: RwSignal<Vec<Link>>,
    skipped: RwSignal<Vec<String>>,
    tokens: RwSignal<Vec<tokens::Kept>>,
    fetched: RwSignal<Vec<(String, Vec<LogId>)>>,
}

impl State {
    pub(super) fn new() -> Self {
        Self {
            obstacles: RwSignal::default(),
            offers: RwSignal::default(),
            skipped: RwSignal::default(),
            tokens: RwSignal::new(tokens::stored()),
            fetched: RwSignal::default(),
        }
    }

    pub(super) fn receive(&self, Leftovers { address, logs, obstacles, offers, skipped }: Leftovers) {
        self.obstacles.write().extend(obstacles.into_iter().map(|obstacle| (address.clone(), obstacle)));
        self.skipped.write().extend(skipped);
        let mut offered = self.offers.write();
        for offer in offers {
            if offer.url != address && offered.iter().all(|link| link.url != offer.url) {
                offered.push(offer);
            }
        }
        if !address.is_empty() && !logs.is_empty() {
            let mut fetched = self.fetched.write();
            fetched.retain(|(earlier, _)| *earlier != address);
            fetched.push((address, logs));
        }
    }

    /// Clears what was said of the last input. Its offers stay, as the next input may be one of them.
    pub(super) fn dismiss(&self) {
        self.obstacles.write().clear();
        self.skipped.write().clear();
    }

    pub(super) fn withdraw_offers(&self) {
        self.offers.write().clear();
    }
}

pub fn start(app: App) {
    tokens::start(app);
    handoff::listen(app);
    let linked = window().location().hash().ok().and_then(|fragment| linked_url(&fragment));
    addresses_before_reload().into_iter().filter(|url| Some(url) != linked.as_ref()).for_each(|url| open_url(app, url));
    ui::effect(move || {
        let (logs, fetched) = (app.logs.read(), app.sources.fetched.read());
        let open = fetched.iter().filter(|(_, ids)| logs.iter().any(|log| ids.contains(&log.id)));
        let lines: String = open.flat_map(|(address, _)| [address, "\n"]).collect();
        if let (Ok(Some(session)), false) = (window().session_storage(), app.busy.get()) {
            // Without storage, a reload merely starts empty.
            session.set_item(OPEN_ADDRESSES, &lines).ok();
        }
    });
}

fn addresses_before_reload() -> Vec<String> {
    let session = window().session_storage().ok().flatten().filter(|_| browser::is_return_visit());
    let lines = session.and_then(|session| session.get_item(OPEN_ADDRESSES).ok()?).unwrap_or_default();
    lines.lines().map(str::to_owned).collect()
}

/// The address that a link to Faultline, or its fragment, asks to open.
pub fn linked_url(link: &str) -> Option<String> {
    let (_, encoded) = link.split_once("#url=")?;
    // One written by hand is often not encoded, and then its own escapes must stay.
    let is_plain = encoded.starts_with("https://") || encoded.starts_with("http://");
    Some(if is_plain {
        encoded.into()
    } else {
        percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into()
    })
}

/// Loads an address that the user has chosen.
pub fn open_url(app: App, address: String) {
    app.sources.offers.write().retain(|link| link.url != address);
    fetch(app, address, true);
}

/// Loads an address that a link has named. For a host that is not known to be public, it asks first.
pub fn open_linked_url(app: App, address: String) {
    let was_agreed = addresses_before_reload().contains(&address);
    fetch(app, address, was_agreed);
}

fn fetch(app: App, address: String, chosen: bool) {
    tokens::send(app);
    app.load(Input::Url { address, chosen }, Vec::new());
}

/// A link that leaves Faultline open, and tells the other site nothing of it.
fn external_link(label: &str, url: &str) -> AnyView {
    let content = vec![super::ui::text("", label), super::ui::icon(super::ui::Icon::External)];
    view! { <a class="external" href=url.to_owned() target="_blank" rel="noreferrer">{content}</a> }.into_any()
}
