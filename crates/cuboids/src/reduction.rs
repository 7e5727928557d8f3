//! From Not-All-Equal 3-SAT to a masked n×n×1 position, by way of betweenness.
//!
//! Betweenness asks for an order of elements in which b lies between a and c, for given triples.
//! The elements are the literals, a pivot, and one for each clause; a literal is true if it comes
//! before the pivot. Each element owns a pair of rows, and each triple three pairs of columns.
//! Within the move budget every element's rows are flipped exactly once, and the order of those
//! flips solves the betweenness problem.

use std::collections::{BTreeMap, HashMap};

use antipode_puzzles::cuboid::{Cuboid, Metric, Turn};
use antipode_puzzles::{Arrangement, Error, invalid};
use antipode_search::Budget;

use crate::facelets::Facelets;
use crate::flat_shape::{COLUMN, Flat, ROW};
use crate::formula::Formula;
use crate::masked::Mask;
use crate::{masked, replay, slices};

/// A masked position that can be solved within a number of moves exactly if a formula is
/// satisfiable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// n×n×1 in the slice metric.
    pub cuboid: Cuboid,
    /// A position that is solvable as a whole.
    pub position: Arrangement,
    /// Its important cubies.
    pub mask: Mask,
    /// The number of moves.
    pub move_budget: u64,
    flat: Flat,
    variables: usize,
}

/// The number of elements and the triples. Variables are the elements from 1, and then the pivot.
fn betweenness(formula: &Formula) -> (usize, Vec<[usize; 3]>) {
    let pivot = formula.variables() + 1;
    let (mut elements, mut triples, mut negations) = (pivot, Vec::new(), BTreeMap::new());
    let mut fresh = || {
        elements += 1;
        elements
    };
    for clause in formula.clauses() {
        let mut element = |&literal: &i32| match literal.unsigned_abs() as usize {
            variable if literal > 0 => variable,
            variable => *negations.entry(variable).or_insert_with(&mut fresh),
        };
        match clause.iter().map(&mut element).collect::<Vec<_>>()[..] {
            // If a and b are on one side of the pivot, so is what is between them, and c is not.
            [a, b, c] => {
                let between = fresh();
                triples.extend([[a, between, b], [between, pivot, c]]);
            }
            [a, b] => triples.push([a, pivot, b]),
            // Fewer than two literals cannot differ, and no order has both of these triples.
            _ => {
                let (a, b) = (fresh(), fresh());
                triples.extend([[a, pivot, b], [pivot, a, b]]);
            }
        }
    }
    triples.extend(negations.into_iter().map(|(variable, negation)| [variable, pivot, negation]));
    (elements, triples)
}

/// Builds the position for a formula. With N elements and T triples, n is 2·max(N, 3T) + 2 and the
/// move budget is N + 4T.
pub fn reduce(formula: &Formula, budget: &Budget) -> Result<Reduction, Error> {
    let (elements, triples) = betweenness(formula);
    let n = 2 * elements.max(3 * triples.len()) + 2;
    let cuboid = Cuboid::new([n, n, 1], Metric::Slice)
        .map_err(|error| Error::TooLarge(format!("the formula is too large: {error}")))?;
    let (shape, flat) = (cuboid.shape(), Flat::of(cuboid.shape()).expect("n is at least 4"));
    budget.check_memory((3 + replay::BYTES_PER_STICKER) * shape.sticker_count() as u64)?;

    // For each important cluster, whether it wants a flip of its row. The others are solved, and
    // stay so only if their row is flipped between two flips of their column.
    let mut wants_flip: HashMap<[usize; 2], bool> = HashMap::new();
    for (&[a, b, c], x) in triples.iter().zip((1..).step_by(3)) {
        wants_flip.extend([([x, a], false), ([x, b], false), ([x, c], true)]);
        wants_flip.extend([([x + 1, b], false), ([x + 1, c], false), ([x + 1, a], true)]);
    }
    // Every third column is ballast, which wants a flip of every element's row.
    let state = |[x, y]: [usize; 2]| match x % 3 {
        0 => ((1..=3 * triples.len()).contains(&x) && (1..=elements).contains(&y)).then_some(true),
        _ => wants_flip.get(&[x, y]).copied(),
    };
    let cluster = |cubie: [i32; 3]| flat.axes.map(|axis| shape.layer(axis, -cubie[axis].abs()));
    let mask = Mask::of_cubies(flat, |cubie| state(cluster(cubie)).is_some());
    let mut colours = cuboid.colours(&cuboid.solved()).to_vec();
    for x in 1..=3 * triples.len() {
        budget.check()?;
        for y in (1..=elements).filter(|&y| state([x, y]) == Some(true)) {
            for cell in [0, 1] {
                let stickers = shape.stickers_of(flat.cell([x, y], cell));
                let faces: Vec<usize> = stickers.map(|sticker| shape.index(sticker)).collect();
                colours.swap(faces[0], faces[1]);
            }
        }
    }
    let (position, move_budget) =
        (cuboid.position_unchecked(colours), (elements + 4 * triples.len()) as u64);
    Ok(Reduction { cuboid, position, mask, move_budget, flat, variables: formula.variables() })
}

impl Reduction {
    /// The position, the mask and the move budget as a file.
    pub fn facelets(&self) -> Facelets {
        let (mask, move_budget) = (Some(self.mask.clone()), Some(self.move_budget));
        Facelets { mask, move_budget, ..Facelets::new(self.cuboid, &self.position) }
    }

    /// The satisfying assignment that a solution within the move budget stands for, variable 1
    /// first. Moves that are too many or do not solve the position are [`Error::Invalid`].
    pub fn assignment(&self, moves: &[Turn], budget: &Budget) -> Result<Vec<bool>, Error> {
        if !masked::is_solved_by(self.cuboid, &self.position, &self.mask, moves, budget)? {
            invalid!("the moves do not solve the important cubies");
        }
        let (length, most) =
            (moves.iter().map(|&turn| self.cuboid.cost(turn)).sum::<u64>(), self.move_budget);
        if length > most {
            invalid!("the solution has length {length}, over the budget of {most}");
        }
        let pivot = self.variables + 1;
        let (mut assignment, mut has_pivot_moved) = (vec![false; self.variables], false);
        slices::from_turns(self.flat.shape, moves, |slice| {
            if slice.axis() != self.flat.axes[COLUMN] {
                let element = slice.layer().min(self.flat.line(ROW, slice.layer(), 1));
                has_pivot_moved |= element == pivot;
                if (1..pivot).contains(&element) {
                    assignment[element - 1] = !has_pivot_moved;
                }
            }
            Ok(())
        })?;
        Ok(assignment)
    }
}
