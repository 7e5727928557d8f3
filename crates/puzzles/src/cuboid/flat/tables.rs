//! Where each move takes the cells of a block that is a matrix.

use antipode_search::bfs::block_memory;
use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::border::BorderSymmetry;
use super::classes::BorderClasses;
use super::cross::{AffineMap, CELL_WORDS, Decoder};
use super::lines::{COLUMNS, Line, ROWS};
use super::stickers::FlatPosition;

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
pub(super) struct MatrixEdge {
    pub(super) target: u32,
    /// The image of a cell is the sum of these over its inner clusters, by state.
    terms: [[u16; 6]; 4],
    /// Whether the image's column depends on the row, and its row on the column.
    pub(super) transposes: bool,
}

impl MatrixEdge {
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

pub(super) struct MatrixTables {
    pub(super) classes: BorderClasses,
    /// The rows and the columns of the matrix that this size uses.
    pub(super) extent: [usize; 2],
    edges: Vec<MatrixEdge>,
    /// One for each edge, if the size is odd.
    cross_maps: Vec<AffineMap>,
}

impl MatrixTables {
    pub(super) fn new(side: usize, budget: &Budget) -> Result<Self, Stop> {
        let (classes, steps) = BorderClasses::new(side, budget)?;
        let BorderClasses { pairs, ref lines, ref borders, .. } = classes;
        let extent @ [height, width] = [[1, 1], [6, 1], [SIDE, SIDE]][pairs - 1];
        let table_bytes =
            (steps.len() * (size_of::<MatrixEdge>() + side % 2 * size_of::<AffineMap>())) as u64;
        let block_words = if side % 2 == 1 { height * width * CELL_WORDS } else { height };
        budget.check_blocks(table_bytes, block_memory(borders.len() as u64, block_words as u64))?;
        budget.check_memory(table_bytes + size_of_val(&steps[..]) as u64)?;

        let steps = steps.par_iter().enumerate();
        let line = |index: usize| lines[index % lines.len()];
        let edges =
            steps.clone().map(|(i, (target, s))| edge(*target, line(i), s, pairs)).collect();
        let decoder = |index: usize| Decoder::new(borders[index / lines.len()], pairs);
        let cross_maps = match side % 2 {
            0 => Vec::new(),
            _ => steps.map(|(i, (_, s))| decoder(i).map(line(i), s)).collect(),
        };
        Ok(MatrixTables { classes, extent, edges, cross_maps })
    }

    /// With the steps that the tables were made from, which the allocator keeps.
    pub(super) fn memory(&self) -> u64 {
        (self.edges.len() * size_of::<(u32, BorderSymmetry)>()) as u64
            + (size_of_val(&self.edges[..]) + size_of_val(&self.cross_maps[..])) as u64
            + self.classes.memory()
    }

    pub(super) fn weight(&self, block: usize) -> u64 {
        self.classes.weights[block].into()
    }

    pub(super) fn edges(&self, block: usize) -> &[MatrixEdge] {
        self.classes.of_block(&self.edges, block)
    }

    pub(super) fn cross_maps(&self, block: usize) -> &[AffineMap] {
        self.classes.of_block(&self.cross_maps, block)
    }

    pub(super) fn position(&self, block: usize, [row, column, cross]: [usize; 3]) -> FlatPosition {
        let border = self.classes.borders[block];
        let states = [row % 6, row / 6, column % 6, column / 6];
        let inner = INNER_CLUSTERS.map(|(at, _)| at).into_iter().zip(states);
        FlatPosition::new(border, inner, Decoder::new(border, self.classes.pairs).decode(cross))
    }
}

fn edge(target: u32, line: Line, symmetry: &BorderSymmetry, pairs: usize) -> MatrixEdge {
    let mut edge = MatrixEdge { target, ..MatrixEdge::default() };
    for (terms, (at, _)) in edge.terms.iter_mut().zip(INNER_CLUSTERS) {
        if at[ROWS].max(at[COLUMNS]) < pairs {
            let (place, states) = symmetry.after_flip(line, at);
            let (_, value) =
                INNER_CLUSTERS.iter().find(|(at, _)| *at == place).expect("it stays inside");
            *terms = states.map(|state| u16::from(state) * value);
        }
    }
    edge.transposes = symmetry.reorders(ROWS) != symmetry.reorders(COLUMNS);
    edge
}
