//! Pictures of states.

mod games;
mod puzzles;

use maud::Markup;

use crate::spec::Spec;
use crate::svg::{self, Point};

/// Shapes, and the size of the box that holds them.
pub struct Picture {
    pub size: Point,
    pub body: Markup,
}

/// The picture of a state, unless the family has none or the state is malformed or too large.
///
/// `start` is the trail's first state, which fixes the scale so that pieces do not jump about.
pub fn draw(spec: &Spec, start: &str, state: &str) -> Option<Markup> {
    let state = Some(state.trim()).filter(|state| state.len() <= 8192)?;
    let picture = match spec.family.as_str() {
        "hanoi" => puzzles::pegs(spec, state),
        "cuboid" => puzzles::net(spec.sides()?, state),
        "cube" => puzzles::net([spec.sides::<1>()?[0]; 3], state),
        "tiles" => puzzles::tiles(spec.sides()?, state),
        "pancake" => puzzles::pancakes(spec.has("burnt=true"), state),
        "nim" | "subtraction" | "octal" => games::heaps(start, state),
        "spiral" => games::tokens(start, state),
        "even-total" => games::cells(start, state),
        "bishops" => games::bishops(spec.sides()?, state),
        "round-table" => games::table(spec, state),
        "coprime-cards" => games::cards(spec.sides::<1>()?[0], state),
        _ => None,
    }?;
    Some(svg::image(picture.size, &crate::value::clip(state, 200), picture.body))
}

/// From 1 to `limit` numbers, separated by commas or spaces.
fn numbers<T: std::str::FromStr>(text: &str, limit: usize) -> Option<Vec<T>> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let numbers: Vec<T> =
        words.take(limit + 1).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (1..=limit).contains(&numbers.len()).then_some(numbers)
}

/// The top left corner of a cell, in a grid that is filled row by row.
fn cell(index: usize, columns: usize, pitch: f64) -> Point {
    ((index % columns) as f64 * pitch, (index / columns) as f64 * pitch)
}
