//! Draws a chart, at a size that does not grow with its data.

use std::collections::HashSet;

use maud::{Markup, html};

use super::axis::Axis;
use crate::svg::{self, FAINT, INK, MUTED, Point, extent, label, px, stroke, through};
use crate::value::clip;

const WIDTH: f64 = 520.0;
const LEFT: f64 = 78.0;
const RIGHT: f64 = 498.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 290.0;
const MAX_SERIES: usize = 12;
const MAX_LINE_POINTS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Lines,
    /// Bars of this width, centred on their points.
    Bars(f64),
    /// Dots on equal axes, with the line y = x.
    Scatter,
}

pub struct Chart {
    /// Tells the charts of one section apart in file names.
    pub name: String,
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub style: Style,
    pub series: Vec<(String, Vec<Point>)>,
    /// What the reader must know about how the data were cut or binned.
    pub notes: Vec<String>,
}

impl Chart {
    fn shown(&self) -> &[(String, Vec<Point>)] {
        &self.series[..self.series.len().min(MAX_SERIES)]
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.shown().iter().flat_map(|series| series.1.iter().copied())
    }

    fn ranges(&self) -> (Point, Point) {
        let (x, y) = (extent(self.points().map(|p| p.0)), extent(self.points().map(|p| p.1)));
        match self.style {
            Style::Lines => (padded(x), padded(y)),
            Style::Bars(width) => {
                // On a log axis, a layer of one state still needs some height.
                let floor = if self.y.is_log { -0.5 } else { 0.0 };
                ((x.0 - 0.7 * width, x.1 + 0.7 * width), (floor, y.1.max(1.0) * 1.05))
            }
            Style::Scatter => {
                let both = padded((x.0.min(y.0), x.1.max(y.1)));
                (both, both)
            }
        }
    }

    pub fn draw(&self) -> Markup {
        let ((x0, x1), (y0, y1)) = self.ranges();
        let across = |x: f64| LEFT + (x - x0) / (x1 - x0) * (RIGHT - LEFT);
        let up = |y: f64| BOTTOM - (y - y0) / (y1 - y0) * (BOTTOM - TOP);
        let is_bars = matches!(self.style, Style::Bars(_));
        let x_ticks =
            self.x.ticks(x0, x1, is_bars || are_whole(&self.x, self.points().map(|p| p.0)));
        let y_ticks = self.y.ticks(y0, y1, are_whole(&self.y, self.points().map(|p| p.1)));
        let (legend, height) = self.legend();
        let body = html! {
            g font-weight="bold" { (label((WIDTH / 2.0, 19.0), 14.0, "middle", INK, &clip(&self.title, 62))) }
            @for (x, text) in &x_ticks {
                @if !is_bars { (stroke(&through([(across(*x), TOP), (across(*x), BOTTOM)]), FAINT, 1.0, None)) }
                (label((across(*x), BOTTOM + 13.0), 12.0, "middle", INK, text))
            }
            @for (y, text) in &y_ticks {
                (stroke(&through([(LEFT, up(*y)), (RIGHT, up(*y))]), FAINT, 1.0, None))
                (label((LEFT - 6.0, up(*y)), 12.0, "end", INK, text))
            }
            @if self.style == Style::Scatter {
                (stroke(&through([(LEFT, BOTTOM), (RIGHT, TOP)]), MUTED, 1.0, Some("5 4")))
            }
            @for (index, (_, points)) in self.shown().iter().enumerate() {
                @let points: Vec<Point> = points.iter().map(|&(x, y)| (across(x), up(y))).collect();
                @match self.style {
                    Style::Bars(width) => (bars(&points, across(x0 + width) - LEFT)),
                    Style::Scatter => (markers(index, &points)),
                    Style::Lines => {
                        (stroke(&through(thinned(&points)), colour(index), 1.8, None))
                        @if points.len() <= 60 { (markers(index, &points)) }
                    }
                }
            }
            (stroke(&through([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)]), MUTED, 1.0, None))
            (label(((LEFT + RIGHT) / 2.0, BOTTOM + 34.0), 13.0, "middle", INK, &caption(&self.x)))
            g transform="rotate(-90)" { (label((-(TOP + BOTTOM) / 2.0, 14.0), 13.0, "middle", INK, &caption(&self.y))) }
            (legend)
        };
        svg::image((WIDTH, height), &self.title, body)
    }

    /// The key and the notes under the axes, and the height at which they end.
    fn legend(&self) -> (Markup, f64) {
        let (mut x, mut y) = (WIDTH, BOTTOM + 38.0);
        let mut parts = Vec::new();
        for (index, (name, _)) in
            self.shown().iter().enumerate().filter(|(_, series)| !series.0.is_empty())
        {
            let name = clip(name, 60);
            let width = 32.0 + 6.6 * name.chars().count() as f64;
            if x + width > WIDTH {
                (x, y) = (LEFT, y + 18.0);
            }
            parts.push(markers(index, &[(x + 4.0, y)]));
            parts.push(label((x + 14.0, y), 12.0, "start", INK, &name));
            x += width;
        }
        let cut = (self.series.len() > MAX_SERIES)
            .then(|| format!("The first {MAX_SERIES} of {} series.", self.series.len()));
        for note in self.notes.iter().chain(&cut) {
            y += 18.0;
            parts.push(label((LEFT, y), 11.0, "start", MUTED, note));
        }
        (html! { @for part in parts { (part) } }, y + 14.0)
    }
}

/// Blue comes first, so that a lone series does not look like a warning.
fn colour(index: usize) -> &'static str {
    svg::colour(if index < 2 { 1 - index } else { index })
}

fn caption(axis: &Axis) -> String {
    clip(&axis.label, 30) + if axis.is_log { " (log scale)" } else { "" }
}

fn are_whole(axis: &Axis, values: impl Iterator<Item = f64>) -> bool {
    values
        .map(|x| if axis.is_log { 10f64.powf(x) } else { x })
        .all(|x| x > -1e-12 && (x - x.round()).abs() < 1e-9)
}

fn padded((low, high): Point) -> Point {
    let least = (high.abs() * 1e-6).max(1e-9);
    let margin = if high - low > least { (high - low) * 0.05 } else { least.max(0.5) };
    (low - margin, high + margin)
}

/// Keeps the ends and each stretch's extremes, so that no spike is lost.
fn thinned(points: &[Point]) -> Vec<Point> {
    if points.len() <= MAX_LINE_POINTS {
        return points.to_vec();
    }
    let mut kept = vec![points[0]];
    for stretch in points.chunks(points.len().div_ceil(MAX_LINE_POINTS / 2)) {
        let (low, high) = extent(stretch.iter().map(|p| p.1));
        let mut extremes = [low, high].map(|y| stretch.iter().position(|p| p.1 == y).unwrap_or(0));
        extremes.sort_unstable();
        kept.extend(extremes.map(|index| stretch[index]));
    }
    kept.extend(points.last());
    kept
}

fn bars(tops: &[Point], pitch: f64) -> Markup {
    let width = if pitch > 6.0 { pitch * 0.86 } else { pitch };
    let bar = |&(x, y): &Point| {
        format!("M{} {BOTTOM}V{}H{}V{BOTTOM}z", px(x - width / 2.0), px(y), px(x + width / 2.0))
    };
    html! { path d=(tops.iter().map(bar).collect::<String>()) fill=(colour(0)) {} }
}

/// Shapes differ as well as colours, for print. Markers that would hide each other are drawn once.
fn markers(index: usize, points: &[Point]) -> Markup {
    const SHAPES: [&str; 5] = [
        "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
        "m-3-3h6v6h-6z",
        "m0-4.5l4 7.5h-8z",
        "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
        "m0 4.5l4-7.5h-8z",
    ];
    let mut taken = HashSet::new();
    let data: String = points
        .iter()
        .filter(|(x, y)| taken.insert(((x / 3.0) as i32, (y / 3.0) as i32)))
        .map(|&(x, y)| format!("M{} {}{}", px(x), px(y), SHAPES[index % SHAPES.len()]))
        .collect();
    html! { path d=(data) fill=(colour(index)) fill-opacity="0.85" {} }
}
