//! What stands above the report after a load: obstacles, links on offer and skipped files.

use leptos::prelude::*;

use super::{obstacle, open_url};
use crate::app::ui::{self, Icon};
use crate::app::{App, format};
use crate::limits::SKIPPED_SHOWN;
use crate::report::Link;

/// Links that are offered without a fold.
const FEW_OFFERS: usize = 4;

pub fn prompts(app: App) -> AnyView {
    let parts = [obstacles, offers, skipped].map(|draw: fn(App) -> AnyView| ui::live(move || draw(app)));
    ui::block("alerts source-notices", parts.into())
}

fn obstacles(app: App) -> AnyView {
    let all = app.sources.obstacles;
    let notice = |(index, (address, obstacle)): (usize, &(String, _))| {
        obstacle::notice(app, address, obstacle, move || {
            all.update(|all| _ = all.drain(index..all.len().min(index + 1)))
        })
    };
    all.read().iter().enumerate().map(notice).collect::<Vec<_>>().into_any()
}

fn offers(app: App) -> AnyView {
    let links = app.sources.offers.get();
    if links.is_empty() {
        return ui::nothing();
    }
    let button = |link: &Link| {
        // The label comes from the other site, so the host is shown as well.
        let (url, host) = (link.url.clone(), link.url.split('/').nth(2).unwrap_or_default());
        let content = vec![ui::icon(Icon::Download), ui::text("label", &link.label), ui::text("muted", host)];
        ui::plain_button("button small offer", None, content, Box::new(move || open_url(app, url.clone())))
    };
    let mut buttons: Vec<_> = links.iter().map(button).collect();
    let (count, title) = (links.len(), format::count(links.len() as u64, "linked log") + ", fetched only on a click");
    if count > 1 {
        let load_all = move || links.iter().for_each(|link| open_url(app, link.url.clone()));
        buttons.push(ui::styled_button("link", None, "Load all", load_all));
    }
    let content = if count > FEW_OFFERS {
        ui::fold("notice-text", title, vec![ui::block("offers", buttons)])
    } else {
        buttons.insert(0, ui::text("", title));
        ui::block("notice-text offers", buttons)
    };
    quiet_notice(Icon::Link, content, move || app.sources.withdraw_offers())
}

fn skipped(app: App) -> AnyView {
    let files = app.sources.skipped.read();
    if files.is_empty() {
        return ui::nothing();
    }
    let mut rows: Vec<_> = files.iter().take(SKIPPED_SHOWN).map(|file| ui::paragraph("mono muted", file)).collect();
    if let more @ 1.. = files.len().saturating_sub(SKIPPED_SHOWN) {
        rows.push(ui::paragraph("muted", format!("and {} more", format::number(more as u64))));
    }
    let title = format!("Skipped {}", format::count(files.len() as u64, "binary file"));
    quiet_notice(Icon::File, ui::fold("notice-text", title, rows), move || app.sources.skipped.write().clear())
}

fn quiet_notice(icon: Icon, content: AnyView, dismiss: impl Fn() + 'static) -> AnyView {
    ui::block("notice", vec![ui::icon(icon), content, ui::icon_button(Icon::Close, "Dismiss", dismiss)])
}
