//! Shapes and colours that plots, pictures and graphs share.

use maud::{Markup, html};

pub type Point = (f64, f64);

pub const INK: &str = "#1f2933";
pub const MUTED: &str = "#616e7c";
pub const FAINT: &str = "#e1e5ea";

/// After Okabe and Ito, whose colours stay apart under the common kinds of colour blindness.
const COLOURS: [&str; 7] =
    ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];

pub fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// Rounds a coordinate, to keep files small.
pub fn px(x: f64) -> f64 {
    (x * 10.0).round() / 10.0
}

/// A whole image on white, valid both as a file and inside HTML.
pub fn image((width, height): Point, title: &str, body: Markup) -> Markup {
    let (width, height) = (width.ceil(), height.ceil());
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(title)
            font-family="Helvetica, Arial, sans-serif" fill=(INK) {
            path d={ "M0 0H" (width) "V" (height) "H0z" } fill="#fff" {}
            (body)
        }
    }
}

/// The text of a document. No escape can carry the characters that XML forbids.
pub fn finish(document: Markup) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    document.into_string().replace(is_forbidden, "\u{fffd}") + "\n"
}

/// Text whose middle is at the height `y`.
pub fn label((x, y): Point, size: f64, anchor: &str, fill: &str, text: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y + 0.35 * size)) font-size=(px(size)) text-anchor=(anchor) fill=(fill) { (text) } }
}

pub fn block((x, y): Point, (width, height): Point, radius: f64, fill: &str) -> Markup {
    html! { rect x=(px(x)) y=(px(y)) width=(px(width)) height=(px(height)) rx=(px(radius)) fill=(fill) {} }
}

pub fn dot((x, y): Point, radius: f64, fill: &str) -> Markup {
    html! { circle cx=(px(x)) cy=(px(y)) r=(px(radius)) fill=(fill) {} }
}

/// Path data for a line through the points.
pub fn through(points: impl IntoIterator<Item = Point>) -> String {
    let step =
        |(index, (x, y))| format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, px(x), px(y));
    points.into_iter().enumerate().map(step).collect()
}

pub fn stroke(data: &str, colour: &str, width: f64, dashes: Option<&str>) -> Markup {
    html! { path d=(data) fill="none" stroke=(colour) stroke-width=(px(width)) stroke-dasharray=[dashes] stroke-linejoin="round" {} }
}

/// The least and the greatest value; infinite if there is none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values
        .into_iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| (low.min(x), high.max(x)))
}
