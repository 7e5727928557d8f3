//! The classes of borders, and where each move takes each.

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::border::{Border, BorderSymmetry, symmetry_count};
use super::lines::Line;

pub(super) struct BorderClasses {
    pub(super) pairs: usize,
    pub(super) lines: Vec<Line>,
    pub(super) borders: Vec<Border>,
    pub(super) weights: Vec<u16>,
}

/// For each class and each line: the class that a flip leads to, and the symmetry that then leads to
/// its representative.
pub(super) type Steps = Vec<(u32, BorderSymmetry)>;

impl BorderClasses {
    pub(super) fn new(side: usize, budget: &Budget) -> Result<(Self, Steps), Stop> {
        let pairs = side / 2;
        let paired =
            (0..4 * pairs).map(|i| Line::Paired { direction: i % 2, side: i / 2 % 2, pair: i / 4 });
        let middle = (0..2 * (side % 2)).map(|direction| Line::Middle { direction });
        let lines: Vec<Line> = paired.chain(middle).collect();
        let (mut borders, mut weights) = (vec![Border::default()], Vec::new());
        let mut numbers: HashMap<Border, u32> = [(Border::default(), 0)].into();
        let mut steps = Steps::new();
        while weights.len() < borders.len() {
            budget.check()?;
            let frontier = &borders[weights.len()..];
            let fresh = frontier.len() * lines.len();
            let needed = 2 * (steps.len() + fresh) * size_of::<(u32, BorderSymmetry)>()
                + fresh * size_of::<(Border, BorderSymmetry)>()
                + 6 * (borders.len() + fresh / 2) * size_of::<Border>();
            budget.check_memory(needed as u64)?;
            let weight =
                |border: &Border| (symmetry_count(pairs) / border.canonical(pairs).2) as u16;
            weights.par_extend(frontier.par_iter().map(weight));
            let step = |index: usize| {
                let (border, line) = (frontier[index / lines.len()], lines[index % lines.len()]);
                let (border, symmetry, _) = border.flipped(line, pairs).canonical(pairs);
                (border, symmetry)
            };
            let found: Vec<_> = (0..fresh).into_par_iter().map(step).collect();
            for (border, symmetry) in found {
                let number = numbers.entry(border).or_insert_with(|| {
                    borders.push(border);
                    borders.len() as u32 - 1
                });
                steps.push((*number, symmetry));
            }
        }
        Ok((BorderClasses { pairs, lines, borders, weights }, steps))
    }

    /// A block's part of a list that has an entry for each class and each line.
    pub(super) fn of_block<'a, T>(&self, list: &'a [T], block: usize) -> &'a [T] {
        &list[block * self.lines.len()..][..self.lines.len()]
    }

    pub(super) fn memory(&self) -> u64 {
        (size_of_val(&self.borders[..]) + size_of_val(&self.weights[..])) as u64
    }

    pub(super) fn layout(&self) -> u64 {
        let bytes = |border: &Border| {
            [border.corners].into_iter().chain(border.edges.into_iter().flatten())
        };
        xxhash_rust::xxh3::xxh3_64(&self.borders.iter().flat_map(bytes).collect::<Vec<_>>())
    }
}
