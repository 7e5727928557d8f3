//! The cube's table for the block engine: a block for each class, twists by flips.

use antipode_search::bfs::{Block, BlockSpace, Sources};
use antipode_search::pattern::{Abstraction, Encoding};

use super::index::{GRID, Index, Reduction};
use super::stickers::{STICKERS, orientation, oriented};
use crate::bit_matrix::{SPARSE, Scratch, invert};
use crate::permutation::{Gather, gathered, identity};
use crate::simd::{self, Kernel, Vector, count_bits};

pub(super) struct Space<'a> {
    index: &'a Index,
    /// What each move does to the twists and to the flips.
    moves: Vec<[Vec<u16>; 2]>,
    /// For each class, where each move leads.
    targets: Vec<Vec<Reduction>>,
}

impl<'a> Space<'a> {
    pub(super) fn new(index: &'a Index, moves: &[Gather]) -> Self {
        let tables = |step: &Gather| {
            let after = |value| orientation(&gathered(&oriented(value, value % GRID.width), step));
            let (twists, mut flips): (Vec<_>, Vec<_>) = (0..GRID.height)
                .map(after)
                .map(|(twist, flip)| (twist as u16, flip as u16))
                .unzip();
            flips.truncate(GRID.width);
            [twists, flips]
        };
        let targets = |(position, _): &(Gather, u8)| {
            moves.iter().map(|step| index.reduction(&gathered(position, step))).collect()
        };
        Space {
            index,
            moves: moves.iter().map(tables).collect(),
            targets: index.classes.iter().map(targets).collect(),
        }
    }
}

struct Grow<'a> {
    space: &'a Space<'a>,
    incoming: Vec<(usize, Reduction, Block<'a>)>,
    after: &'a mut [u64],
    scratch: &'a mut Scratch,
}

impl Kernel for Grow<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Grow { space, incoming, after, scratch } = self;
        let is_dense = |source: &Block| source.states > GRID.cells() / SPARSE;
        let (mut rows, mut columns) = ([0; GRID.height], [0; GRID.width]);
        let (mut other_rows, mut other_columns) = (rows, columns);
        for (number, (step, reduction, source)) in incoming.iter().enumerate() {
            // There are too many pairs of tables to keep, and a pair is a small part of the work.
            let ((_, symmetry, added), [twists, flips]) = (reduction.parts(), &space.moves[*step]);
            for (row, &twist) in rows.iter_mut().zip(twists) {
                *row = space.index.twists[symmetry][usize::from(twist)];
            }
            for (column, &flip) in columns.iter_mut().zip(flips) {
                *column = space.index.flips[symmetry][usize::from(flip)] ^ added;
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
}

impl BlockSpace for Space<'_> {
    type State = ();
    type Scratch = Scratch;

    fn block_count(&self) -> usize {
        self.targets.len()
    }

    fn block_words(&self) -> usize {
        GRID.words()
    }

    fn block_states(&self) -> u32 {
        GRID.cells()
    }

    fn weight(&self, block: usize) -> u64 {
        self.index.classes[block].1.into()
    }

    fn start_block(&self) -> usize {
        self.index.reduction(&identity(STICKERS)).parts().0
    }

    fn write_start(&self, words: &mut [u64]) {
        words[0] = 1;
    }

    fn scratch(&self) -> Scratch {
        GRID.scratch()
    }

    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        after.copy_from_slice(before.words);
        let targets = self.targets[block].iter().enumerate();
        let incoming =
            targets.filter_map(|(step, &to)| Some((step, to, sources.grown(to.parts().0)?)));
        simd::run(Grow { space: self, incoming: incoming.collect(), after, scratch })
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        self.targets[block].iter().map(|target| target.parts().0).for_each(wake);
    }

    fn state(&self, _: usize, _: usize) -> Option<()> {
        None
    }
}

impl Abstraction for Space<'_> {
    const ENCODING: Encoding = Encoding::Window;
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::permutation::inverse;
    use crate::rubik::cubies::Cubies;
    use crate::rubik::ladder::DETAILS;
    use crate::rubik::stickers::{AxialTurn, axial_symmetries, conjugate};

    struct Look<'a>(&'a Index, &'a [u8]);

    impl Kernel for Look<'_> {
        type Output = usize;

        fn run<V: Vector>(self) -> usize {
            let [position, undo] = [self.1, &inverse(self.1)].map(Cubies::from_stickers);
            self.0.of::<V>(position.load(), undo.load())
        }
    }

    /// The larger tables take too long to build here, so their indices and moves are checked.
    #[test]
    fn every_size_of_table_indexes_and_moves_as_the_stickers_do() {
        let moves: Vec<Gather> =
            AxialTurn::metric(true, true).into_iter().map(AxialTurn::gather).collect();
        let (symmetries, mut rng) = (axial_symmetries(), crate::seeded(1));
        for (detail, placements) in DETAILS.into_iter().zip([495, 2970, 11880, 34650, 103_950]) {
            let index = Index::new(detail);
            let space = Space::new(&index, &moves);
            assert!(index.classes.len() as u64 <= detail.classes_at_most(), "{detail:?}");
            assert_eq!(
                (0..space.block_count()).map(|block| space.weight(block)).sum::<u64>(),
                placements
            );
            let mut position = identity(STICKERS);
            for _ in 0..500 {
                let step = rng.random_range(0..moves.len());
                let (class, symmetry, _) = index.reduction(&position).parts();
                let upright = conjugate(&position, &symmetries[symmetry]);
                let (twist, flip) = orientation(&upright);
                let cell = |class, twist, flip| class * GRID.words() * 64 + GRID.bit(twist, flip);
                assert_eq!(simd::run(Look(&index, &position)), cell(class, twist, flip));

                let ((class, symmetry, added), [twists, flips]) =
                    (space.targets[class][step].parts(), &space.moves[step]);
                let twist = index.twists[symmetry][usize::from(twists[twist])];
                let flip = index.flips[symmetry][usize::from(flips[flip])] ^ added;
                position = gathered(&upright, &moves[step]);
                assert_eq!(
                    simd::run(Look(&index, &position)),
                    cell(class, twist.into(), flip.into())
                );
                position = conjugate(&position, &symmetries[rng.random_range(0..16)]);
            }
        }
    }
}
