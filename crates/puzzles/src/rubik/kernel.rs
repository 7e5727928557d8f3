//! The cube's table for the block engine: a block for each class, twists by flips.

use antipode_groups::Permutation;
use antipode_groups::bit_matrix::{MatrixBuffers, SPARSE, invert};
use antipode_groups::blocks::{BlockKernel, BlockShape, Mode, Update, keep_states};
use antipode_groups::simd::{Vector, count_bits};
use antipode_search::bfs::Block;
use antipode_search::pattern::Encoding;

use super::index::{ClassMap, CubeIndex, GRID};
use super::stickers::{STICKERS, orientation, oriented};

pub(super) struct CubeKernel<'a> {
    index: &'a CubeIndex,
    /// What each move does to the twists and to the flips.
    moves: Vec<[Vec<u16>; 2]>,
    /// For each class, where each move leads.
    targets: Vec<Vec<ClassMap>>,
}

impl<'a> CubeKernel<'a> {
    pub(super) fn new(index: &'a CubeIndex, moves: &[Permutation]) -> Self {
        let tables = |step: &Permutation| {
            let after = |value| orientation(&oriented(value, value % GRID.width).then(step));
            let twists = (0..GRID.height).map(|value| after(value).0 as u16);
            [twists.collect(), (0..GRID.width).map(|value| after(value).1 as u16).collect()]
        };
        let targets = |(position, _): &(Permutation, u8)| {
            moves.iter().map(|step| index.reduction(&position.then(step))).collect()
        };
        let targets = index.classes.iter().map(targets).collect();
        CubeKernel { index, moves: moves.iter().map(tables).collect(), targets }
    }
}

impl BlockKernel for CubeKernel<'_> {
    type State = ();
    type Scratch = MatrixBuffers;
    const ENCODING: Encoding = Encoding::Window;

    fn shape(&self) -> BlockShape {
        let start = self.index.reduction(&Permutation::identity(STICKERS)).parts().0;
        BlockShape::new(self.targets.len(), GRID.words(), GRID.cells(), (start, &[0]))
    }

    fn scratch(&self) -> MatrixBuffers {
        GRID.scratch()
    }

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, scratch: &mut MatrixBuffers) -> u32 {
        let Update { block, before, sources, after } = update;
        keep_states(mode, before.words, after);
        let targets = self.moves.iter().zip(&self.targets[block]);
        let incoming: Vec<_> = targets
            .filter_map(|(step, to)| Some((step, to, sources.grown(to.parts().0)?)))
            .collect();
        let is_dense = |source: &Block| source.states > GRID.cells() / SPARSE;
        let (mut rows, mut columns) = ([0; GRID.height], [0; GRID.width]);
        let (mut other_rows, mut other_columns) = (rows, columns);
        for (number, ([twists, flips], reduction, source)) in incoming.iter().enumerate() {
            // There are too many pairs of tables to keep, and a pair is a small part of the work.
            let (_, symmetry, added) = reduction.parts();
            for (row, &twist) in rows.iter_mut().zip(twists) {
                *row = self.index.twists[symmetry][usize::from(twist)];
            }
            for (column, &flip) in columns.iter_mut().zip(flips) {
                *column = self.index.flips[symmetry][usize::from(flip)] ^ added;
            }
            if is_dense(source) {
                let next = incoming.get(number + 1).map_or(&[][..], |next| next.2.words);
                GRID.write_places(&columns, &mut other_columns);
                GRID.carry_matrix::<V>([&rows, &other_columns], source.words, next, scratch);
            } else {
                invert(&rows, &mut other_rows);
                invert(&columns, &mut other_columns);
                GRID.carry_bits([&other_rows, &other_columns], source.words, after);
            }
        }
        if incoming.iter().any(|(_, _, source)| is_dense(source)) {
            GRID.settle::<V>(scratch, after);
        }
        count_bits(after)
    }

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.targets[block].iter().map(|target| target.parts().0).for_each(visit);
    }

    fn weight(&self, block: usize) -> u64 {
        self.index.classes[block].1.into()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rubik::cubies::Cubies;
    use crate::rubik::detail::DETAILS;
    use crate::rubik::stickers::{AxialTurn, axial_symmetries};
    use antipode_groups::simd::{self, Kernel};

    struct Look<'a>(&'a CubeIndex, &'a Permutation);

    impl Kernel for Look<'_> {
        type Output = usize;

        fn run<V: Vector>(self) -> usize {
            let [position, undo] = [self.1, &self.1.inverse()].map(Cubies::from_stickers);
            self.0.of::<V>(position.load(), undo.load())
        }
    }

    /// The larger tables take too long to build here, so their indices and moves are checked.
    #[test]
    fn every_size_of_table_indexes_and_moves_as_the_stickers_do() {
        let moves: Vec<_> =
            AxialTurn::metric(true, true).into_iter().map(AxialTurn::permutation).collect();
        let (symmetries, mut rng) = (axial_symmetries(), antipode_groups::seeded(1));
        let orders = [1, 2, 3, 6, 12, 24, 35, 70, 105, 140, 210];
        for (detail, placements) in DETAILS.into_iter().zip(orders.map(|ways| 495 * ways)) {
            let index = CubeIndex::new(detail);
            let space = CubeKernel::new(&index, &moves);
            assert_eq!(index.classes.len() as u64, detail.classes, "{detail:?}");
            assert_eq!(
                (0..space.targets.len()).map(|block| space.weight(block)).sum::<u64>(),
                placements
            );
            let mut position = Permutation::identity(STICKERS);
            for _ in 0..500 {
                let step = rng.random_range(0..moves.len());
                let (class, symmetry, _) = index.reduction(&position).parts();
                let upright = position.conjugate(&symmetries[symmetry]);
                let (twist, flip) = orientation(&upright);
                let cell = |class, twist, flip| class * GRID.words() * 64 + GRID.bit(twist, flip);
                assert_eq!(simd::run(Look(&index, &position)), cell(class, twist, flip));

                let ((class, symmetry, added), [twists, flips]) =
                    (space.targets[class][step].parts(), &space.moves[step]);
                let twist = index.twists[symmetry][usize::from(twists[twist])];
                let flip = index.flips[symmetry][usize::from(flips[flip])] ^ added;
                position = upright.then(&moves[step]);
                assert_eq!(
                    simd::run(Look(&index, &position)),
                    cell(class, twist.into(), flip.into())
                );
                position = position.conjugate(&symmetries[rng.random_range(0..16)]);
            }
        }
    }
}
