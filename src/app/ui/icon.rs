//! Line drawings on a 16 by 16 grid.

use leptos::prelude::*;

/// A drawing's path.
#[derive(Clone, Copy, PartialEq)]
pub struct Glyph(&'static str);

#[allow(non_upper_case_globals, reason = "used like an enum's variants")]
impl Glyph {
    pub const Alert: Self = Self("M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01");
    pub const Brand: Self = Self("M1.5 4h5M1.5 8H5M1.5 12h2M12 6h2.5M10.5 10h4M10 1.5l-4 13");
    pub const Clock: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5");
    pub const Close: Self = Self("m4 4 8 8M12 4l-8 8");
    pub const Copy: Self = Self("M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3");
    pub const Down: Self = Self("m4 6 4 4 4-4");
    pub const Download: Self = Self("M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11");
    pub const External: Self = Self("M9.5 2.5h4v4M13.5 2.5 8 8M6.5 3.5h-4v10h10v-4");
    pub const File: Self = Self("M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5");
    pub const Keyboard: Self = Self("M1.5 4h13v8.5h-13zM4.5 7h.01M7 7h.01M9.5 7h.01M12 7h-.01M5.5 10h5");
    pub const Link: Self =
        Self("m6 10 4-4M7 4.5l1.2-1.2a3.1 3.1 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 0 1-4.5-4.5L4.5 7");
    pub const Lock: Self = Self("M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7");
    pub const Plus: Self = Self("M8 3v10M3 8h10");
    pub const Redo: Self = Self("m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3");
    pub const Right: Self = Self("m6 4 4 4-4 4");
    pub const Search: Self = Self("M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8L14 14");
    pub const Share: Self = Self("M8 10V2M5 4.5 8 1.8l3 2.7M3 8v5.5h10V8");
    pub const Tag: Self = Self("M2 2h5.5L14 8.5 8.5 14 2 7.5zM5 5h.01");
    pub const Theme: Self = Self("M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h4.5M8 8h6M8 11h4.5");
    pub const Undo: Self = Self("m5.5 3-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7");
    pub const Up: Self = Self("m4 10 4-4 4 4");
}

#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=glyph.0 /></svg> }
}
