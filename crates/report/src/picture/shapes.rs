//! What every kind of picture shares.

use maud::{Markup, html};

use crate::svg::{self, Point};

/// The picture of one state. A constructor gives `None` for data that is too large or malformed.
///
/// ```
/// let jugs = antipode_report::Picture::bars(&[3, 4], &[3, 5]).unwrap();
/// assert!(jugs.svg("Two jugs").starts_with("<svg"));
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) size: Point,
    pub(super) body: Markup,
}

impl Picture {
    /// The picture as a standalone SVG file.
    pub fn svg(&self, title: &str) -> String {
        svg::finish(svg::image(self.size, title, html! { title { (title) } (self.body) }))
    }

    pub(crate) fn image(self, title: &str) -> Markup {
        svg::image(self.size, title, self.body)
    }
}

pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The top left corner of a cell, in a grid that is filled row by row.
pub fn cell(index: usize, columns: usize, pitch: f64) -> Point {
    ((index % columns) as f64 * pitch, (index / columns) as f64 * pitch)
}
