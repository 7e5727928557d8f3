//! The table of a pattern: the product of three coordinates, each moved by a table of its own.

use antipode_search::bfs::{Block, BlockSpace, Sources};
use antipode_search::pattern::{Abstraction, Encoding};
use antipode_search::{Budget, Stop};

use super::{Labels, Model};
use crate::bit_matrix::{Grid, SPARSE, Scratch, invert};
use crate::permutation::{Interner, gathered};
use crate::simd::{self, Kernel, Vector, count_bits};

/// The ways that moves can arrange what a projection shows of the goals.
struct Coordinate {
    projection: Vec<u8>,
    /// The points of the orbits that it sees.
    points: Vec<u16>,
    values: Interner,
    /// For each value, where each move leads.
    next: Vec<u32>,
}

impl Coordinate {
    fn new(
        model: &Model,
        goals: &[Labels],
        projection: Vec<u8>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let is_seen = |orbit: &&super::Orbit| {
            orbit.points.clone().any(|p| projection[usize::from(goals[0][p])] != 0)
        };
        let points: Vec<u16> = model
            .orbits
            .iter()
            .filter(is_seen)
            .flat_map(|o| o.points.clone())
            .map(|p| p as u16)
            .collect();
        let place = |point: u16| points.binary_search(&point).expect("orbits are closed") as u16;
        let moves: Vec<Vec<u16>> = model
            .moves
            .iter()
            .map(|step| gathered(step, &points).into_iter().map(place).collect())
            .collect();
        let mut values = Interner::new(points.len());
        goals
            .iter()
            .for_each(|goal| _ = values.intern(&gathered(&projection, &gathered(goal, &points))));
        let (mut next, mut image, mut value) = (Vec::new(), vec![0; points.len()], 0);
        while value < values.len() {
            budget.check()?;
            budget.check_memory(2 * (values.memory() + 4 * next.len() as u64))?;
            for step in &moves {
                let before = values.get(value);
                image
                    .iter_mut()
                    .zip(step)
                    .for_each(|(class, &from)| *class = before[usize::from(from)]);
                next.push(values.intern(&image) as u32);
            }
            value += 1;
        }
        Ok(Coordinate { projection, points, values, next })
    }
}

/// The column, the row and the block of a state.
pub(super) type Cell = [u32; 3];

pub(super) struct Product {
    coordinates: [Coordinate; 3],
    moves: usize,
    grid: Grid,
    block_bits: usize,
}

impl Product {
    /// `None` if goals that moves do not connect make a side too long.
    pub(super) fn new(
        model: &Model,
        goals: &[Labels],
        projections: [Vec<u8>; 3],
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let [columns, rows, blocks] =
            projections.map(|projection| Coordinate::new(model, goals, projection, budget));
        let coordinates = [columns?, rows?, blocks?];
        let grid = Grid::new(coordinates[1].values.len(), coordinates[0].values.len());
        let fits = grid.height.max(grid.width) <= crate::bit_matrix::MAX_SIDE;
        Ok(fits.then_some(Product {
            coordinates,
            moves: model.moves.len(),
            grid,
            block_bits: 64 * grid.words(),
        }))
    }

    pub(super) fn memory(&self) -> u64 {
        self.coordinates.iter().map(|c| c.values.memory() + 4 * c.next.len() as u64).sum()
    }

    /// The cell of a state, unless no moves lead from it to a goal.
    pub(super) fn cell(&self, state: &[u16]) -> Option<Cell> {
        let value = |c: &Coordinate| {
            Some(c.values.find(&gathered(&c.projection, &gathered(state, &c.points)))? as u32)
        };
        let [column, row, block] = self.coordinates.each_ref().map(value);
        Some([column?, row?, block?])
    }

    #[inline(always)]
    pub(super) fn after(&self, cell: Cell, step: usize) -> Cell {
        let next = |i: usize| self.coordinates[i].next[cell[i] as usize * self.moves + step];
        [next(0), next(1), next(2)]
    }

    #[inline(always)]
    pub(super) fn index(&self, [column, row, block]: Cell) -> usize {
        block as usize * self.block_bits + self.grid.bit(row as usize, column as usize)
    }
}

/// What one move does to a block.
struct Carry {
    /// The rows and the places of the columns, and the inverses of the rows and of the columns.
    tables: [Vec<u16>; 2],
    inverses: [Vec<u16>; 2],
    /// The block from which it leads to each block.
    sources: Vec<u32>,
}

/// A product for the block engine. A cell is reached when a move leads from it to one that is, so
/// distances are those to the goal even if moves cannot be undone.
pub(super) struct Space<'a, const IS_DIRECTED: bool> {
    product: &'a Product,
    carries: Vec<Carry>,
    goals: Vec<(usize, usize)>,
}

impl<'a, const IS_DIRECTED: bool> Space<'a, IS_DIRECTED> {
    pub(super) fn new(product: &'a Product, goals: &[Labels]) -> Self {
        let carry = |step: usize| {
            let images = |i: usize| {
                product.coordinates[i].next.iter().skip(step).step_by(product.moves).copied()
            };
            let [rows, columns] =
                [1, 0].map(|i| images(i).map(|image| image as u16).collect::<Vec<_>>());
            let (mut inverses, mut places) =
                ([rows.clone(), columns.clone()], vec![0; product.grid.padded_width()]);
            invert(&rows, &mut inverses[0]);
            invert(&columns, &mut inverses[1]);
            product.grid.write_places(&columns, &mut places);
            let mut sources = vec![0; product.coordinates[2].values.len()];
            images(2).zip(0..).for_each(|(image, block)| sources[image as usize] = block);
            Carry { tables: [rows, places], inverses, sources }
        };
        let indices =
            goals.iter().map(|goal| product.index(product.cell(goal).expect("goals have values")));
        let goals =
            indices.map(|index| (index / product.block_bits, index % product.block_bits)).collect();
        Space { product, carries: (0..product.moves).map(carry).collect(), goals }
    }
}

struct Grow<'a> {
    grid: Grid,
    incoming: Vec<(&'a Carry, Block<'a>)>,
    after: &'a mut [u64],
    scratch: &'a mut Scratch,
}

impl Kernel for Grow<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Grow { grid, incoming, after, scratch } = self;
        // A tile costs the same however few rows it has.
        let few = (grid.height.next_multiple_of(64) * grid.padded_width()) as u32 / SPARSE;
        for (carry, source) in &incoming {
            if source.states > few {
                grid.carry_matrix::<V>(
                    [&carry.tables[0], &carry.tables[1]],
                    source.words,
                    &[],
                    scratch,
                );
            } else {
                grid.carry_bits([&carry.inverses[0], &carry.inverses[1]], source.words, after);
            }
        }
        if incoming.iter().any(|(_, source)| source.states > few) {
            grid.settle::<V>(scratch, after);
        }
        count_bits(after)
    }
}

impl<const IS_DIRECTED: bool> BlockSpace for Space<'_, IS_DIRECTED> {
    type State = ();
    type Scratch = Scratch;

    fn block_count(&self) -> usize {
        self.product.coordinates[2].values.len()
    }

    fn block_words(&self) -> usize {
        self.product.grid.words()
    }

    fn block_states(&self) -> u32 {
        self.product.grid.cells()
    }

    fn weight(&self, _: usize) -> u64 {
        1
    }

    fn start_block(&self) -> usize {
        self.goals[0].0
    }

    fn write_start(&self, words: &mut [u64]) {
        words[self.goals[0].1 / 64] = 1 << (self.goals[0].1 % 64);
    }

    fn scratch(&self) -> Scratch {
        self.product.grid.scratch()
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
        let targets = self
            .carries
            .iter()
            .zip(&self.product.coordinates[2].next[block * self.product.moves..]);
        let incoming =
            targets.filter_map(|(carry, &target)| Some((carry, sources.grown(target as usize)?)));
        simd::run(Grow { grid: self.product.grid, incoming: incoming.collect(), after, scratch })
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        self.carries.iter().map(|carry| carry.sources[block] as usize).for_each(wake);
    }

    fn state(&self, _: usize, _: usize) -> Option<()> {
        None
    }
}

impl<const IS_DIRECTED: bool> Abstraction for Space<'_, IS_DIRECTED> {
    const ENCODING: Encoding = if IS_DIRECTED { Encoding::Exact } else { Encoding::ModThree };

    fn other_goals(&self) -> &[(usize, usize)] {
        &self.goals[1..]
    }
}
