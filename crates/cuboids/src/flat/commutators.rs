//! Solving clusters of a×b×1 by commutators.
//!
//! Flipping a column, a row, the column and the row cycles three cubies of the cluster where they
//! meet, and moves nothing else. With sets of columns and rows it does so wherever they meet.

use std::collections::BTreeMap;

use antipode_search::{Budget, Stop};

use super::parity::EvenPosition;
use crate::flat_shape::{COLUMN, Flat, Homes, ROW, flipped};
use crate::grouping;
use crate::grouping::Rectangle;
use crate::slices::Word;

const SOLVED_BORDER: Homes = [0, 1, 2, 3];
pub(super) const SOLVED_INNER: Homes = [0, 1, 1, 0];

/// The five other states of an inner cluster.
pub(super) const UNSOLVED_INNER: [Homes; 5] =
    [[1, 0, 1, 0], [0, 1, 0, 1], [1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 1]];

/// Flips as kind of line and side.
type Recipe = Vec<(usize, usize)>;

/// The shortest flips that solve a cluster and use each line an even number of times, so that they
/// leave alone a cluster that has only the columns or only the rows.
fn recipe(start: Homes, goal: Homes) -> Recipe {
    let mut queue = vec![(start, 0_u8, Recipe::new())];
    for visited in 0.. {
        let (homes, odd_lines, recipe) = queue[visited].clone();
        if homes == goal && odd_lines == 0 {
            return recipe;
        }
        for (kind, side) in [(COLUMN, 0), (COLUMN, 1), (ROW, 0), (ROW, 1)] {
            let next = (flipped(homes, kind, side), odd_lines ^ 1 << (2 * kind + side));
            if !queue.iter().any(|seen| (seen.0, seen.1) == next) {
                queue.push((next.0, next.1, [&recipe[..], &[(kind, side)]].concat()));
            }
        }
    }
    unreachable!("commutators give every even permutation")
}

fn follow(flat: Flat, recipe: &Recipe, pairs: [&[usize]; 2], word: &mut Word) {
    for &(kind, side) in recipe {
        word.extend(pairs[kind].iter().map(|&pair| flat.flip(kind, pair, side)));
    }
}

/// Solves the border clusters; if `together`, all those of one side and one state at once.
pub(super) fn solve_border(even: &EvenPosition, together: bool, word: &mut Word) {
    let mut alike: BTreeMap<(Homes, usize), Vec<usize>> = BTreeMap::new();
    for pairs in even.border() {
        let kind = if pairs[ROW] == 0 { COLUMN } else { ROW };
        alike.entry((even.homes(pairs), kind)).or_default().push(pairs[kind]);
    }
    for ((homes, kind), lines) in alike {
        let recipe = recipe(homes, SOLVED_BORDER);
        for lines in lines.chunks(if together { lines.len() } else { 1 }) {
            let mut pairs = [&[0][..]; 2];
            pairs[kind] = lines;
            follow(even.flat, &recipe, pairs, word);
        }
    }
}

/// Solves the inner clusters one by one, in Θ(n²) flips, or else those of each state by
/// [`grouping`], in O(n²/log n).
pub(super) fn solve_inner(
    even: &EvenPosition,
    in_bulk: bool,
    word: &mut Word,
    budget: &Budget,
) -> Result<(), Stop> {
    let (flat, recipes) = (even.flat, UNSOLVED_INNER.map(|homes| recipe(homes, SOLVED_INNER)));
    let mut cells: [Vec<_>; 5] = Default::default();
    for x in 1..flat.pairs(COLUMN) {
        budget.report(x as u64, Some(flat.pairs(COLUMN) as u64), "pairs of columns", None);
        budget.check()?;
        for y in 1..flat.pairs(ROW) {
            let homes = even.homes([x, y]);
            match UNSOLVED_INNER.iter().position(|&other| other == homes) {
                Some(state) if in_bulk => cells[state].push((x, y)),
                Some(state) => follow(flat, &recipes[state], [&[x], &[y]], word),
                None => {}
            }
        }
    }
    for (recipe, cells) in recipes.iter().zip(cells).filter(|_| in_bulk) {
        budget.check()?;
        grouping::cover(&cells, flat.pairs(ROW), 0, |Rectangle { lines, crossing }| {
            follow(flat, recipe, [lines, crossing], word);
        });
    }
    Ok(())
}
