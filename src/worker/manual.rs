//! Renders a page of the manual.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::Call;
use crate::protocol::manual::Render;
use crate::protocol::{Handle, Problem};

/// Those that `public/index.html` copies into the site.
const PAGES: [&str; 9] = [
    "guide.md",
    "viewer.md",
    "triage.md",
    "duplicates.md",
    "rules.md",
    "sources.md",
    "sharing.md",
    "privacy.md",
    "command.md",
];

impl Handle<Render> for Call {
    /// The site has no pictures, so they are left out, and a link to a page that it lacks is plain text.
    async fn handle(&self, _: Render) -> Result<String, Problem> {
        let page: &Blob = self.files.first().expect("the page is beside the question").unchecked_ref();
        let markdown = JsFuture::from(page.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default();
        let (mut in_picture, mut in_link) = (false, false);
        let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {
                in_picture = !in_picture;
                None
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let page = PAGES.into_iter().find(|page| dest_url.starts_with(page));
                in_link = page.is_some();
                page.map(|page| Event::InlineHtml(format!("<a href=\"{page}\">").into()))
            }
            Event::End(TagEnd::Link) => in_link.then_some(event),
            event => (!in_picture).then_some(event),
        });
        let mut rendered = String::new();
        html::push_html(&mut rendered, events);
        Ok(rendered)
    }
}
