//! The table of a pattern: the product of three coordinates, each moved by a table of its own.

use antipode_search::pattern::{Cache, Encoding, Table};
use antipode_search::{Budget, Stop};

use crate::bit_matrix::{Grid, MAX_SIDE, MatrixBuffers, SPARSE};
use crate::blocks::{BlockKernel, BlockShape, Mode, Update, keep_states};
use crate::interner::Interner;
use crate::model::{Labels, Model, restricted};
use crate::permutation::{Permutation, gathered};
use crate::simd::{Vector, count_bits};

/// A model, and the goals that distances are to.
type Task<'a> = (&'a Model, &'a [Labels]);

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
    fn new((model, goals): Task, projection: Vec<u8>, budget: &Budget) -> Result<Self, Stop> {
        let is_seen = |point: usize| projection[usize::from(goals[0][point])] != 0;
        let orbits = model.orbits.iter().filter(|orbit| orbit.points.clone().any(is_seen));
        let points: Vec<u16> = orbits.flat_map(|o| o.points.clone()).map(|p| p as u16).collect();
        let (moves, mut values) = (restricted(&model.moves, &points), Interner::new(points.len()));
        for goal in goals {
            values.intern(&gathered(&projection, &gathered(goal, &points)));
        }
        let (mut next, mut value) = (Vec::new(), 0);
        while value < values.len() {
            budget.check()?;
            budget.check_memory(2 * (values.memory() + 4 * next.len() as u64))?;
            values.expand(value, &moves, |image| next.push(image as u32));
            value += 1;
        }
        Ok(Coordinate { projection, points, values, next })
    }
}

/// The column, the row and the block of a state.
pub(super) type ProductCell = [u32; 3];

pub(super) struct Product {
    coordinates: [Coordinate; 3],
    moves: usize,
    grid: Grid,
    block_bits: usize,
}

impl Product {
    fn new((model, goals): Task, projections: [Vec<u8>; 3], budget: &Budget) -> Result<Self, Stop> {
        let [columns, rows, blocks] =
            projections.map(|projection| Coordinate::new((model, goals), projection, budget));
        let coordinates = [columns?, rows?, blocks?];
        let grid = Grid::new(coordinates[1].values.len(), coordinates[0].values.len());
        // Goals that moves do not connect can make a side too long.
        if grid.height.max(grid.width) > MAX_SIDE {
            return Err(Stop::Memory { needed: u64::MAX });
        }
        Ok(Product { coordinates, moves: model.moves.len(), grid, block_bits: 64 * grid.words() })
    }

    fn memory(&self) -> u64 {
        self.coordinates.iter().map(|c| c.values.memory() + 4 * c.next.len() as u64).sum()
    }

    /// The cell of a state, unless no moves lead from it to a goal.
    pub(super) fn cell(&self, state: &[u16]) -> Option<ProductCell> {
        let value = |c: &Coordinate| {
            Some(c.values.find(&gathered(&c.projection, &gathered(state, &c.points)))? as u32)
        };
        let [column, row, block] = self.coordinates.each_ref().map(value);
        Some([column?, row?, block?])
    }

    #[inline(always)]
    pub(super) fn after(&self, cell: ProductCell, step: usize) -> ProductCell {
        let next = |i: usize| self.coordinates[i].next[cell[i] as usize * self.moves + step];
        [next(0), next(1), next(2)]
    }

    #[inline(always)]
    pub(super) fn index(&self, [column, row, block]: ProductCell) -> usize {
        block as usize * self.block_bits + self.grid.bit(row as usize, column as usize)
    }
}

/// A pattern database.
pub(super) struct PatternTable {
    pub(super) product: Product,
    pub(super) table: Table,
}

/// A table's name and fingerprint in the cache, and the projections that index it.
pub(super) type NamedPattern = ((String, u64), [Vec<u8>; 3]);

impl PatternTable {
    /// Loads or builds tables, each within what those before it have left of the budget.
    pub(super) fn load_all(
        task @ (_, goals): Task,
        patterns: Vec<NamedPattern>,
        is_directed: bool,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Vec<Self>, Stop> {
        let mut tables = Vec::new();
        for ((name, print), projections) in patterns {
            let budget = budget.less(tables.iter().map(Self::memory).sum());
            let product = Product::new(task, projections, &budget)?;
            let budget = budget.less(product.memory());
            let build = || match is_directed {
                true => ProductKernel::<true>::new(&product, goals).build_table(&budget),
                false => ProductKernel::<false>::new(&product, goals).build_table(&budget),
            };
            let table = cache.table(&name, print, &budget, build)?;
            tables.push(PatternTable { product, table });
        }
        Ok(tables)
    }

    pub(super) fn memory(&self) -> u64 {
        self.product.memory() + self.table.memory()
    }
}

/// What one move does to a block.
struct MoveTables {
    /// The rows and the places of the columns, and the inverses of the rows and of the columns.
    tables: [Vec<u16>; 2],
    inverses: [Permutation; 2],
    /// The block from which it leads to each block.
    sources: Vec<u32>,
}

/// A product for the block engine. A cell is reached when a move leads from it to one that is, so
/// distances are those to the goal even if moves cannot be undone.
pub(super) struct ProductKernel<'a, const IS_DIRECTED: bool> {
    product: &'a Product,
    moves: Vec<MoveTables>,
    goals: Vec<(usize, usize)>,
}

impl<'a, const IS_DIRECTED: bool> ProductKernel<'a, IS_DIRECTED> {
    fn new(product: &'a Product, goals: &[Labels]) -> Self {
        let tables = |step: usize| {
            let images = |i: usize| {
                product.coordinates[i].next.iter().skip(step).step_by(product.moves).copied()
            };
            let [rows, columns] =
                [1, 0].map(|i| Permutation::from_iter(images(i).map(|to| to as u16)));
            let mut places = vec![0; product.grid.padded_width()];
            product.grid.write_places(&columns, &mut places);
            let mut sources = vec![0; product.coordinates[2].values.len()];
            images(2).zip(0..).for_each(|(image, block)| sources[image as usize] = block);
            let inverses = [rows.inverse(), columns.inverse()];
            MoveTables { tables: [rows.to_vec(), places], inverses, sources }
        };
        let place = |goal: &Labels| {
            let index = product.index(product.cell(goal).expect("goals have values"));
            (index / product.block_bits, index % product.block_bits)
        };
        let moves = (0..product.moves).map(tables).collect();
        ProductKernel { product, moves, goals: goals.iter().map(place).collect() }
    }

    fn targets(&self, block: usize) -> &[u32] {
        &self.product.coordinates[2].next[block * self.moves.len()..][..self.moves.len()]
    }
}

impl<const IS_DIRECTED: bool> BlockKernel for ProductKernel<'_, IS_DIRECTED> {
    type State = ();
    type Scratch = MatrixBuffers;
    const ENCODING: Encoding = if IS_DIRECTED { Encoding::Exact } else { Encoding::ModThree };

    fn shape(&self) -> BlockShape {
        let (Product { coordinates, grid, .. }, (block, bit)) = (self.product, self.goals[0]);
        BlockShape::new(coordinates[2].values.len(), grid.words(), grid.cells(), (block, &[bit]))
    }

    fn scratch(&self) -> MatrixBuffers {
        self.product.grid.scratch()
    }

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, scratch: &mut MatrixBuffers) -> u32 {
        let (Update { block, before, sources, after }, grid) = (update, self.product.grid);
        keep_states(mode, before.words, after);
        // A tile costs the same however few rows it has.
        let few = (grid.height.next_multiple_of(64) * grid.padded_width()) as u32 / SPARSE;
        let mut has_dense = false;
        for (MoveTables { tables, inverses, .. }, &to) in self.moves.iter().zip(self.targets(block))
        {
            let Some(source) = sources.grown(to as usize) else { continue };
            if source.states > few {
                grid.carry_matrix::<V>([&tables[0], &tables[1]], source.words, &[], scratch);
                has_dense = true;
            } else {
                grid.carry_bits([&inverses[0], &inverses[1]], source.words, after);
            }
        }
        if has_dense {
            grid.settle::<V>(scratch, after);
        }
        count_bits(after)
    }

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.targets(block).iter().map(|&target| target as usize).for_each(visit);
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        self.moves.iter().map(|step| step.sources[block] as usize).for_each(wake);
    }

    fn other_goals(&self) -> &[(usize, usize)] {
        &self.goals[1..]
    }
}
