//! The classes of borders, and where each move takes the states of each.

use std::array::from_fn;

use antipode_search::bfs::block_memory;
use antipode_search::{Budget, Stop};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::border::{Border, Symmetry, symmetry_count};
use super::cluster::{BORDER, INNER};
use super::cross::{AffineMap, CELL_WORDS, Cross, Decoder};
use super::{COLUMNS, Line, MAX_PAIRS, ROWS};

/// The rows, and the columns, of the matrix of inner clusters.
pub(super) const SIDE: usize = 36;

/// The pairs of each inner cluster, and its place value in a *cell*: `64·row + column`.
///
/// The two on the diagonal make the row and the other two the column. Every symmetry keeps those
/// couples together, so it permutes rows and columns and at most transposes the matrix.
const INNER_CLUSTERS: [([usize; 2], u16); 4] =
    [([1, 1], 64), ([2, 2], 6 * 64), ([1, 2], 1), ([2, 1], 6)];

/// A move out of a block, followed by the symmetry that leads to a representative.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) target: u32,
    /// The image of a cell is the sum of these over its inner clusters, by state.
    terms: [[u16; 6]; 4],
    /// Whether the image's column depends on the row, and its row on the column.
    pub(super) transposes: bool,
}

impl Edge {
    /// The image of the cell at (row, column) is `rows[row] + columns[column]`.
    #[inline(always)]
    pub(super) fn cell_images(&self) -> [[u16; SIDE]; 2] {
        let mut images = [[0; SIDE]; 2];
        for (images, terms) in images.iter_mut().zip(self.terms.as_chunks::<2>().0) {
            for (six, high) in images.as_chunks_mut::<6>().0.iter_mut().zip(terms[1]) {
                for (image, low) in six.iter_mut().zip(terms[0]) {
                    *image = high + low;
                }
            }
        }
        images
    }
}

/// A whole position.
pub(super) struct Position {
    /// `clusters[row pair][column pair]`
    pub(super) clusters: [[u8; MAX_PAIRS]; MAX_PAIRS],
    pub(super) cross: Cross,
}

pub(super) struct Tables {
    pub(super) pairs: usize,
    /// The rows and the columns of the matrix that this size uses.
    pub(super) extent: [usize; 2],
    borders: Vec<Border>,
    weights: Vec<u16>,
    lines: usize,
    edges: Vec<Edge>,
    /// One for each edge, if the size is odd.
    cross_maps: Vec<AffineMap>,
}

impl Tables {
    pub(super) fn new(side: usize, budget: &Budget) -> Result<Self, Stop> {
        let (pairs, cluster) = (side / 2, &*BORDER);
        let paired =
            (0..4 * pairs).map(|i| Line::Paired { direction: i % 2, side: i / 2 % 2, pair: i / 4 });
        let middle = (0..2 * (side % 2)).map(|direction| Line::Middle { direction });
        let lines: Vec<Line> = paired.chain(middle).collect();
        let mut tables = Tables {
            pairs,
            extent: [[1, 1], [6, 1], [SIDE, SIDE]][pairs - 1],
            borders: vec![Border::default()],
            weights: Vec::new(),
            lines: lines.len(),
            edges: Vec::new(),
            cross_maps: Vec::new(),
        };

        let mut numbers: HashMap<Border, u32> = [(Border::default(), 0)].into();
        let mut steps: Vec<(u32, Symmetry)> = Vec::new();
        while tables.weights.len() < tables.borders.len() {
            budget.check()?;
            let frontier = &tables.borders[tables.weights.len()..];
            let weight = |border: &Border| {
                (symmetry_count(pairs) / border.canonical(pairs, cluster).2) as u16
            };
            tables.weights.par_extend(frontier.par_iter().map(weight));
            let step = |index: usize| {
                let moved = frontier[index / lines.len()].flipped(
                    lines[index % lines.len()],
                    pairs,
                    cluster,
                );
                let (border, symmetry, _) = moved.canonical(pairs, cluster);
                (border, symmetry)
            };
            let found: Vec<_> =
                (0..frontier.len() * lines.len()).into_par_iter().map(step).collect();
            for (border, symmetry) in found {
                let number = numbers.entry(border).or_insert_with(|| {
                    tables.borders.push(border);
                    tables.borders.len() as u32 - 1
                });
                steps.push((*number, symmetry));
            }
            budget.check_memory(2 * size_of_val(&steps[..]) as u64)?;
        }
        let per_step = size_of::<Edge>() + side % 2 * size_of::<AffineMap>();
        let [height, width] = tables.extent;
        let block_words = if side % 2 == 1 { height * width * CELL_WORDS } else { height };
        let blocks = block_memory(tables.borders.len() as u64, block_words as u64);
        budget.check_memory(
            (steps.len() * per_step) as u64 + blocks.max(size_of_val(&steps[..]) as u64),
        )?;

        let steps = steps.par_iter().enumerate();
        let line = |index: usize| lines[index % lines.len()];
        tables.edges =
            steps.clone().map(|(i, (target, s))| edge(*target, line(i), s, pairs)).collect();
        if side % 2 == 1 {
            let decoder = |index: usize| Decoder::new(tables.borders[index / lines.len()], pairs);
            tables.cross_maps = steps.map(|(i, (_, s))| decoder(i).map(line(i), s)).collect();
        }
        Ok(tables)
    }

    pub(super) fn memory(&self) -> u64 {
        let per_edge = size_of_val(&self.edges[..]) + size_of_val(&self.cross_maps[..]);
        (per_edge + size_of_val(&self.borders[..]) + size_of_val(&self.weights[..])) as u64
    }

    pub(super) fn block_count(&self) -> usize {
        self.borders.len()
    }

    pub(super) fn weight(&self, block: usize) -> u64 {
        self.weights[block].into()
    }

    pub(super) fn edges(&self, block: usize) -> &[Edge] {
        &self.edges[block * self.lines..][..self.lines]
    }

    pub(super) fn cross_maps(&self, block: usize) -> &[AffineMap] {
        &self.cross_maps[block * self.lines..][..self.lines]
    }

    pub(super) fn position(
        &self,
        block: usize,
        row: usize,
        column: usize,
        cross: usize,
    ) -> Position {
        let border = self.borders[block];
        let mut clusters = [[0; MAX_PAIRS]; MAX_PAIRS];
        clusters[0] = from_fn(|pair| border.along(COLUMNS, pair));
        (0..MAX_PAIRS).for_each(|pair| clusters[pair][0] = border.along(ROWS, pair));
        for (([i, j], _), state) in
            INNER_CLUSTERS.into_iter().zip([row % 6, row / 6, column % 6, column / 6])
        {
            clusters[i][j] = state as u8;
        }
        Position { clusters, cross: Decoder::new(border, self.pairs).decode(cross) }
    }
}

fn edge(target: u32, line: Line, symmetry: &Symmetry, pairs: usize) -> Edge {
    let cluster = &*INNER;
    let mut edge = Edge { target, ..Edge::default() };
    for (terms, (mut at, _)) in edge.terms.iter_mut().zip(INNER_CLUSTERS) {
        if at[ROWS].max(at[COLUMNS]) >= pairs {
            continue;
        }
        let mut states: [u8; 6] = from_fn(|state| state as u8);
        let mut apply = |table: &[u8; 24]| states = states.map(|state| table[usize::from(state)]);
        match line {
            Line::Paired { direction, pair, side } if at[direction] == pair => {
                apply(&cluster.flip[direction][side])
            }
            _ => {}
        }
        if symmetry.transposed {
            apply(&cluster.transpose);
            at.reverse();
        }
        apply(&cluster.mirror[symmetry.swap(at)][symmetry.turn]);
        let place: [usize; 2] = from_fn(|direction| symmetry.new_place(direction, at[direction]));
        let (_, value) =
            INNER_CLUSTERS.iter().find(|(at, _)| *at == place).expect("it stays inside");
        *terms = states.map(|state| u16::from(state) * value);
    }
    edge.transposes = symmetry.reordered[ROWS] != symmetry.reordered[COLUMNS];
    edge
}
