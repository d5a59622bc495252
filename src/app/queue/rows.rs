//! A list that draws only the rows near the screen. They are all of one height, which the style sheet sets.

use leptos::html::{Div, Ol};
use leptos::prelude::*;

use crate::app::ui::{Badge, Badges, Glyph, Icon, Label, aria, once};
use crate::limits::LIST_PAGE;

/// The drawn rows move on by this many at a time, and as many stay drawn above the screen.
const STRIDE: usize = 5;

/// All that a row shows. It is drawn again only when this changes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    /// Stands in a column before the title.
    pub lead: Option<Label>,
    pub title: String,
    /// At the end of the first line.
    pub aside: String,
    pub labels: Vec<Label>,
    pub remark: String,
    pub is_faded: bool,
    pub is_nested: bool,
    /// Set on a row that opens.
    pub is_open: Option<bool>,
}

#[component]
pub fn Rows(
    label: &'static str,
    #[prop(into)] count: Signal<usize>,
    #[prop(into)] current: Signal<Option<usize>>,
    entry: Callback<usize, Option<Entry>>,
    on_pick: Callback<usize>,
) -> impl IntoView {
    let (frame, list, top) = (NodeRef::<Div>::new(), NodeRef::<Ol>::new(), RwSignal::new(0));
    let current = Memo::new(move |_| current.get());
    let row_pixels =
        move || Some(f64::from(list.get_untracked()?.offset_height()) / count.get_untracked().max(1) as f64);
    let follow_scroll = move || {
        let row = frame.get_untracked().zip(row_pixels()).map(|(frame, pixels)| f64::from(frame.scroll_top()) / pixels);
        top.set(row.unwrap_or(0.0) as usize);
    };
    // A row far from the screen must be drawn before the focus can move to it.
    Effect::new(move || {
        let (Some(row), Some(frame), 1..) = (current.get(), frame.get(), count.get()) else { return };
        if row < STRIDE && frame.scroll_top() == 0 {
            return;
        }
        let Some(pixels) = row_pixels() else { return };
        let (start, height) = (row as f64 * pixels, f64::from(frame.client_height()));
        frame.set_scroll_top(f64::from(frame.scroll_top()).max(start + pixels - height).min(start).round() as i32);
        follow_scroll();
    });
    let first = Memo::new(move |_| {
        (top.get() / STRIDE * STRIDE).saturating_sub(STRIDE).min(count.get().saturating_sub(LIST_PAGE))
    });
    let drawn = move || {
        let rows = first.get()..count.get().min(first.get() + LIST_PAGE);
        rows.filter_map(|index| Some((index, entry.run(index)?))).collect::<Vec<_>>()
    };
    view! {
        <div class="rows" node_ref=frame on:scroll=move |_| follow_scroll()>
            <ol class="failures" node_ref=list aria-label=label
                style=("--count", move || count.get().to_string()) style=("--first", move || first.get().to_string())>
                <For each=drawn key=Clone::clone children=move |(index, entry)| view! { <Row index entry current on_pick /> } />
            </ol>
        </div>
    }
}

#[component]
fn Row(index: usize, entry: Entry, current: Memo<Option<usize>>, on_pick: Callback<usize>) -> impl IntoView {
    let Entry { lead, title, aside, labels, remark, is_faded, is_nested, is_open } = entry;
    view! {
        <li class="failure" class:faded=is_faded class:nested=is_nested>
            <button type="button" class="failure-head" title=title.clone() aria-expanded=is_open.map(aria)
                aria-current=move || (current.get() == Some(index)).then_some("true")
                on:click=once((move || on_pick.run(index)).into())>
                {lead.map(|(tone, text)| view! { <span class="lead"><Badge tone text /></span> })}
                <span class="first-line">
                    {is_open.map(|is_open| view! { <Icon glyph=if is_open { Glyph::Down } else { Glyph::Right } /> })}
                    <span class="headline">{title.clone()}</span>
                    <span class="aside muted">{aside}</span>
                </span>
                <span class="failure-meta">
                    <span class="failure-labels"><Badges labels /></span>
                    <span class="remark">{remark}</span>
                </span>
            </button>
        </li>
    }
}
