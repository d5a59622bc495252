//! Why an address gave no log, with each way round it.

use leptos::prelude::*;

use super::{external_link, handoff, open_url, tokens};
use crate::app::ui::{self, Icon};
use crate::app::{App, clipboard};
use crate::report::Obstacle;

pub(super) fn notice(app: App, address: &str, obstacle: &Obstacle, dismiss: impl Fn() + 'static) -> AnyView {
    let mut text = vec![ui::paragraph("notice-title", &obstacle.title), ui::paragraph("advice", &obstacle.advice)];
    let mut ways = Vec::new();
    let mut way =
        |name: &str, content: Vec<AnyView>| ways.extend([ui::text("way-name", name), ui::block("way", content)]);
    if let Some(need) = &obstacle.token {
        way("With a token", vec![tokens::form(app, need, address.to_owned())]);
    }
    if !obstacle.raw.is_empty() {
        let is_alone = obstacle.raw.len() == 1;
        let links =
            obstacle.raw.iter().map(|link| external_link(if is_alone { &link.url } else { &link.label }, &link.url));
        way("Open, save, drop", links.collect());
    }
    if let Some(command) = obstacle.command.clone() {
        let shown = ui::text("mono way-command", &command);
        let copy =
            ui::icon_button(Icon::Copy, "Copy the command", move || clipboard::copy(app, &command, "the command"));
        way("In a terminal", vec![shown, copy]);
    }
    if obstacle.bookmarklet {
        let how = "Drag it to the bookmarks bar, then click it on the job's own page. It uses your login there.";
        way("With one click", vec![handoff::bookmarklet(app), ui::text("muted", how)]);
    }
    if !ways.is_empty() {
        text.push(ui::block("ways", ways));
    }
    if let Some(label) = &obstacle.retry {
        let address = address.to_owned();
        text.push(ui::styled_button("button small retry", None, label, move || open_url(app, address.clone())));
    }
    let content =
        vec![ui::icon(Icon::Alert), ui::block("notice-text", text), ui::icon_button(Icon::Close, "Dismiss", dismiss)];
    view! { <div class="notice warn obstacle" role="alert">{content}</div> }.into_any()
}
