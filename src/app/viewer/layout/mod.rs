//! What goes where in the viewer. Nothing here needs a browser, so its tests run natively.

pub mod line_set;
pub mod model;
pub mod pieces;
pub mod rows;
pub mod scale;
pub mod scan;
pub mod timeline;
