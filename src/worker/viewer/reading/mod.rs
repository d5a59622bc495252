//! Finding, searching and painting lines. Nothing here needs a browser, so its tests run natively.

pub mod colour;
pub mod index;
pub mod lines;
pub mod paint;
pub mod search;
