//! Ties between rows and columns, most often a parity: an even row goes only with an even column.

use antipode_search::{Budget, Stop};
use petgraph::unionfind::UnionFind;

use super::factor::FactorTables;
use super::outer::Outer;
use crate::permutation::classes;

/// The rectangle of each row and then of each column: the finest partition that joins the start's
/// row to its column and that every action keeps (Atkinson, 1975).
pub(super) fn rectangles(
    outer: &Outer,
    [rows, columns]: &[FactorTables; 2],
    budget: &Budget,
) -> Result<Vec<usize>, Stop> {
    let pairs = outer.stabilisers.iter().chain(outer.transitions.iter().map(|step| &step.actions));
    let mut actions: Vec<u64> = pairs.map(|&[a, b]| u64::from(a) << 32 | u64::from(b)).collect();
    actions.sort_unstable();
    actions.dedup();
    let (height, width) = (rows.values.len(), columns.values.len());
    let mut sets = UnionFind::<usize>::new(height + width);
    sets.union(rows.start, height + columns.start);
    let (mut parts, mut quiet) = (height + width - 1, 0);
    for (on_rows, on_columns) in actions.iter().map(|&pair| (pair >> 32, pair as u32)).cycle() {
        if parts == 1 || quiet == actions.len() {
            break;
        }
        let image = |item: usize| match item.checked_sub(height) {
            None => usize::from(rows.images[on_rows as usize * height + item]),
            Some(i) => height + usize::from(columns.images[on_columns as usize * width + i]),
        };
        budget.check()?;
        quiet += 1;
        for item in 0..height + width {
            let root = sets.find_mut(item);
            if sets.union(image(item), image(root)) {
                (parts, quiet) = (parts - 1, 0);
            }
        }
    }
    Ok(classes(height + width, sets.into_labeling().into_iter().enumerate()))
}
