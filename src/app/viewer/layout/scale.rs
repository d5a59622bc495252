//! Maps a list of any height onto an element that the browser can make.
//!
//! Near both ends a pixel of the list is a pixel of the element, so that the ends are reached without a jump.

use crate::limits::SCROLL_PIXELS;

/// The height of a row that does not wrap, as in `style/viewer.css`.
pub const ROW_PIXELS: f64 = 20.0;
/// More than a screen and the rows that are drawn beyond it.
pub const EDGE_PIXELS: f64 = 20_000.0;

#[derive(Clone, Copy)]
pub struct Scale {
    list: f64,
}

impl Scale {
    pub fn new(rows: u64) -> Self {
        Self { list: rows as f64 * ROW_PIXELS }
    }

    pub fn height(self) -> f64 {
        self.list.min(SCROLL_PIXELS)
    }

    /// Where in the element a row belongs.
    pub fn offset(self, row: u64) -> f64 {
        stretch(row as f64 * ROW_PIXELS, self.list, self.height()).round()
    }

    /// Which row belongs at `offset`, and how far above it that row starts.
    pub fn row(self, offset: f64) -> (u64, f64) {
        let pixels = stretch(offset, self.height(), self.list).round();
        let row = (pixels / ROW_PIXELS) as u64;
        (row, pixels - row as f64 * ROW_PIXELS)
    }
}

fn stretch(at: f64, from: f64, to: f64) -> f64 {
    if from == to || at <= EDGE_PIXELS {
        at
    } else if at >= from - EDGE_PIXELS {
        to - (from - at)
    } else {
        EDGE_PIXELS + (at - EDGE_PIXELS) * (to - 2.0 * EDGE_PIXELS) / (from - 2.0 * EDGE_PIXELS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_fits_is_not_scaled() {
        let scale = Scale::new(100_000);
        assert_eq!((scale.height(), scale.offset(54_321)), (2_000_000.0, 1_086_420.0));
        assert_eq!(scale.row(1_086_427.0), (54_321, 7.0));
    }

    #[test]
    fn fifty_million_rows_fit_and_their_ends_are_true_to_scale() {
        let scale = Scale::new(50_000_000);
        assert_eq!(scale.height(), SCROLL_PIXELS);
        assert_eq!(scale.row(200.0), (10, 0.0));
        assert_eq!(scale.row(SCROLL_PIXELS / 2.0), (25_000_000, 0.0));
        assert_eq!(scale.row(SCROLL_PIXELS - 200.0), (49_999_990, 0.0));
        assert!((0..=50_000_000).step_by(500).map(|row| scale.offset(row)).is_sorted());
        assert_eq!(scale.offset(50_000_000), SCROLL_PIXELS);
    }
}
