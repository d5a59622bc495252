//! The virtual list. The browser scrolls an element of bounded height, in which a layer holds only the rows near the
//! screen. Rows may be of any height.
//!
//! One row, the anchor, is pinned to its place on the screen; the layer is laid around it. A short scroll moves the
//! anchor pixel for pixel, a long one picks it by the scale. The layer so drifts from where the scale would put it,
//! and is moved back, with the scroll position, once scrolling rests.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node};

use super::layout::model::Jump;
use super::layout::rows::{Row, Rows};
use super::layout::scale::{EDGE_PIXELS, ROW_PIXELS, Scale};
use super::row::{self, Look};
use crate::limits::{OVERSCAN_ROWS, SHORT_SCROLL_PIXELS};

struct Drawn {
    row: Row,
    element: HtmlElement,
    look: Option<Look>,
    /// Out of sight, and kept only because a selection of text starts or ends in it.
    is_parked: bool,
}

#[derive(Clone, Copy)]
enum Anchor {
    /// A row, and how far below the top of the screen it starts.
    Row(Row, f64),
    End,
}

pub struct List {
    pub scroller: HtmlElement,
    track: HtmlElement,
    layer: HtmlElement,
    /// In the order of the list.
    drawn: Vec<Drawn>,
    anchor: Anchor,
    /// As they were when the anchor was last placed.
    scroll_top: f64,
    layer_top: f64,
    /// The height of the element that scrolls, and how many rows that was for.
    extent: (f64, u64),
    widest: i32,
}

impl List {
    pub fn new(scroller: HtmlElement) -> Self {
        let track = row::child(&scroller, "div", "log-track", "");
        let layer = row::child(&track, "div", "log-rows", "");
        let anchor = Anchor::Row(Row::Step(1), 0.0);
        Self {
            scroller,
            track,
            layer,
            drawn: Vec::new(),
            anchor,
            scroll_top: 0.0,
            layer_top: 0.0,
            extent: (0.0, 0),
            widest: 0,
        }
    }

    pub fn height(&self) -> f64 {
        self.scroller.client_height().into()
    }

    fn in_flow(&self) -> impl Iterator<Item = &Drawn> {
        self.drawn.iter().filter(|drawn| !drawn.is_parked)
    }

    /// The row that `node` is in, and whether it is parked.
    pub fn row_of(&self, node: &Node) -> Option<(Row, bool)> {
        self.drawn.iter().find(|drawn| drawn.element.contains(Some(node))).map(|drawn| (drawn.row, drawn.is_parked))
    }

    pub fn element(&self, row: Row) -> Option<&HtmlElement> {
        self.in_flow().find(|drawn| drawn.row == row).map(|drawn| &drawn.element)
    }

    /// How far below the top of the screen `element` starts.
    fn place(&self, element: &HtmlElement) -> f64 {
        self.layer_top + f64::from(element.offset_top()) - self.scroll_top
    }

    /// The first row on the screen, and its place.
    pub fn top(&self) -> Option<(Row, f64)> {
        let placed = self.in_flow().map(|drawn| (drawn.row, self.place(&drawn.element)));
        placed.enumerate().take_while(|&(at, (_, place))| at == 0 || place <= 0.0).last().map(|(_, top)| top)
    }

    /// Keeps `row` where it is on the screen through the next change.
    pub fn hold(&mut self, row: Row) {
        if let Some(element) = self.element(row) {
            self.anchor = Anchor::Row(row, self.place(element));
        }
    }

    /// Lets the list be as narrow as its rows again.
    pub fn forget_width(&mut self) {
        self.widest = 0;
        row::set_pixels(&self.layer, "--widest", 0.0);
    }

    /// Moves the anchor by what the user has scrolled since the last drawing.
    pub fn follow_scroll(&mut self, rows: &Rows) {
        let now = f64::from(self.scroller.scroll_top());
        let distance = (now - std::mem::replace(&mut self.scroll_top, now)).abs();
        let Some(last) = rows.count().checked_sub(1).filter(|_| distance > 0.0) else { return };
        self.anchor = match self.top().filter(|_| distance < SHORT_SCROLL_PIXELS) {
            // Within the drawn rows, heights are known.
            Some((row, place)) if place <= 0.0 && now < self.layer_top + f64::from(self.layer.offset_height()) => {
                Anchor::Row(row, place)
            }
            Some((row, place)) => {
                let beyond = (-place / ROW_PIXELS).floor();
                let index = rows.index_of(row).saturating_add_signed(beyond as i64).min(last);
                Anchor::Row(rows.at(index), place + beyond * ROW_PIXELS)
            }
            None if now + self.height() >= f64::from(self.scroller.scroll_height() - 1) => Anchor::End,
            None => {
                let (index, above) = Scale::new(last + 1).row(now);
                Anchor::Row(rows.at(index.min(last)), -above)
            }
        };
    }

    pub fn jump(&mut self, jump: Jump) {
        let (Jump::Show(row) | Jump::Nudge(row) | Jump::Top(row)) = jump;
        let height = self.height();
        let drawn = self.element(row).map(|element| (self.place(element), f64::from(element.offset_height())));
        // The selection's bar covers the last rows.
        let lowest = |row_height: f64| (height - row_height - 3.0 * ROW_PIXELS).max(0.0);
        let place = match (jump, drawn) {
            (Jump::Top(_), _) => 0.0,
            (Jump::Nudge(_), Some((place, row_height))) => place.clamp(0.0, lowest(row_height)),
            (Jump::Show(_), Some((place, _))) if 0.0 <= place && place < height * 0.6 => place,
            _ => (height * 0.3).round(),
        };
        self.anchor = Anchor::Row(row, place);
    }

    /// Scrolls sideways to the first match in `row`, or back to the start of the lines if it has none.
    pub fn show_match(&self, row: Row) {
        let mark = self.element(row).and_then(|element| element.query_selector("mark").ok()?);
        let (left, right) = mark.map_or((0, 0), |mark| {
            let mark: HtmlElement = mark.unchecked_into();
            (mark.offset_left(), mark.offset_left() + mark.offset_width())
        });
        let width = self.scroller.client_width();
        self.scroller.set_scroll_left(if right < width { 0 } else { left - width / 2 });
    }

    /// The indices of the rows to draw, first and one past the last.
    pub fn window(&self, rows: &Rows) -> (u64, u64) {
        let (index, place) = self.pin(rows);
        let screen = (self.height() / ROW_PIXELS) as u64 + 1;
        let top = index.saturating_sub((place / ROW_PIXELS) as u64).min(rows.count().saturating_sub(screen));
        (top.saturating_sub(OVERSCAN_ROWS), (top + screen + OVERSCAN_ROWS).max(index + 1).min(rows.count()))
    }

    fn pin(&self, rows: &Rows) -> (u64, f64) {
        match self.anchor {
            Anchor::Row(row, place) => (rows.index_of(row), place.min(self.height())),
            Anchor::End => (rows.count(), self.height()),
        }
    }

    /// Draws the rows around the anchor. Returns whether the layer has drifted, so that it should be drawn again
    /// with `settle` when scrolling rests.
    pub fn draw(&mut self, rows: &Rows, look: &dyn Fn(Row) -> Look, settle: bool) -> bool {
        let (start, end) = self.window(rows);
        self.reconcile(&(start..end).map(|index| rows.at(index)).collect::<Vec<_>>(), look);

        let (index, mut place) = self.pin(rows);
        let layer_height = f64::from(self.layer.offset_height());
        let anchor = self.in_flow().nth((index - start) as usize);
        let inside = anchor.map_or(layer_height, |drawn| drawn.element.offset_top().into());
        if end == rows.count() {
            place = place.max(self.height() - (layer_height - inside));
        }
        if start == 0 {
            place = place.min(inside);
        }

        let scale = Scale::new(rows.count());
        let due = scale.offset(start);
        self.layer_top = self.scroll_top + place - inside;
        let has_drifted = (self.layer_top - due).abs() > SHORT_SCROLL_PIXELS.min(scale.height() / 20.0);
        let lacks_room = self.layer_top < due.min(EDGE_PIXELS) / 2.0 || (start == 0 && self.layer_top != 0.0);
        let settles = lacks_room || (settle && has_drifted);
        if settles {
            self.layer_top = due;
        }
        row::set_pixels(&self.layer, "top", self.layer_top);

        // The height changes only when it must: Chromium's scrollbar lags behind a drag during which it does.
        let (bottom, rest) = (self.layer_top + layer_height, scale.height() - scale.offset(end));
        if settles || self.extent.1 != rows.count() {
            self.extent = (due + layer_height + rest, rows.count());
        }
        if end == rows.count() || self.extent.0 - bottom < rest.min(EDGE_PIXELS) / 2.0 {
            self.extent.0 = bottom + rest;
        }
        row::set_pixels(&self.track, "height", self.extent.0);
        if settles {
            self.scroller.set_scroll_top((due + inside - place) as i32);
            self.scroll_top = self.scroller.scroll_top().into();
        }

        // A list that shrank to its drawn rows would lose its place sideways.
        if self.layer.offset_width() > self.widest.max(self.scroller.client_width()) {
            self.widest = self.layer.offset_width();
            row::set_pixels(&self.layer, "--widest", self.widest.into());
        }
        has_drifted && !settles
    }

    /// Adds and removes elements, and moves none: a selection of text and the focus survive in those that stay.
    fn reconcile(&mut self, wanted: &[Row], look: &dyn Fn(Row) -> Look) {
        let selection = row::text_selection();
        let ends = selection.map_or([None, None], |selection| [selection.anchor_node(), selection.focus_node()]);
        let focused = leptos::prelude::document().active_element();
        self.drawn.retain_mut(|drawn| {
            drawn.is_parked = !wanted.contains(&drawn.row);
            let stays = !drawn.is_parked || ends.iter().any(|end| drawn.element.contains(end.as_ref()));
            if !stays {
                if drawn.element.contains(focused.as_deref()) {
                    self.scroller.focus().ok();
                }
                drawn.element.remove();
            }
            stays
        });
        for &row in wanted {
            let at = self.drawn.partition_point(|drawn| drawn.row.order() < row.order());
            if !self.drawn[at..].iter().take(3).any(|drawn| drawn.row == row) {
                let element = row::element("div", "", "");
                self.layer.insert_before(&element, self.drawn.get(at).map(|next| next.element.as_ref())).ok();
                self.drawn.insert(at, Drawn { row, element, look: None, is_parked: false });
            }
        }
        for drawn in &mut self.drawn {
            let look = match &drawn.look {
                Some(look) if drawn.is_parked => look.parked(),
                _ => look(drawn.row),
            };
            row::draw(&drawn.element, &look, drawn.look.as_ref());
            drawn.look = Some(look);
        }
    }
}
