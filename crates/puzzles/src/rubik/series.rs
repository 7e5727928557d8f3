//! The cube's heuristics, for any puzzle that turns out to be the cube.

use antipode_groups::blocks::BlockKernel;
use antipode_groups::{
    HeuristicSeries, Labels, Model, Permutation, SearchPart, TableCost, fingerprint,
};
use antipode_search::path::Estimate;
use antipode_search::pattern::{Cache, Encoding, Table};
use antipode_search::{Budget, Stop};

use super::detail::{DETAILS, Detail};
use super::index::{CubeIndex, GRID};
use super::kernel::CubeKernel;
use super::renamed::RenamedCube;
use super::tree::{CubeMoves, CubeTree};

pub(crate) struct CubeSeries {
    moves: CubeMoves,
    cube: RenamedCube,
    goals: Vec<Labels>,
    table: Option<(CubeIndex, Table)>,
}

fn cost(detail: Detail, moves: usize) -> TableCost {
    let words = detail.classes * GRID.words() as u64;
    TableCost {
        table_bytes: Encoding::Window.bytes(words),
        building_bytes: 16 * words + GRID.scratch_bytes() as u64,
        building_seconds: 1.3e-8 * (words * moves as u64) as f64,
        is_cached: false,
    }
}

impl CubeSeries {
    /// The cube, if the model is one under other names, all its stickers differ, and the budget
    /// has room for its smallest table.
    pub(crate) fn of(model: &Model, goals: &[Labels], budget: &Budget) -> Option<Self> {
        let least = cost(DETAILS[0], 0);
        let has_room = budget.table_memory() >= least.table_bytes
            && budget.memory() >= least.table_bytes + 2 * least.building_bytes;
        let cube = has_room.then(|| RenamedCube::of(model))??;
        Some(CubeSeries {
            moves: CubeMoves::new(&cube.turns),
            cube,
            goals: goals.to_vec(),
            table: None,
        })
    }

    pub(crate) fn turns_faces(&self) -> bool {
        !self.cube.has_slices
    }

    fn name(&self, detail: Detail) -> (String, u64) {
        let Detail { edges, corners, .. } = detail;
        let name = format!("cube-{}-{}-{corners:?}", self.cube.metric, edges as usize);
        let moves: Vec<_> = self.moves.permutations.iter().map(Permutation::to_bytes).collect();
        (name.to_lowercase(), fingerprint((edges, corners, moves)))
    }

    fn tree(&self) -> CubeTree<'_> {
        CubeTree::new(&self.moves, self.table.as_ref().map(|pair| (&pair.0, &pair.1)))
    }
}

impl HeuristicSeries<Labels, u16> for CubeSeries {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let priced = |detail| TableCost {
            is_cached: cache.has(&self.name(detail).0),
            ..cost(detail, self.moves.permutations.len())
        };
        DETAILS.map(priced).into()
    }

    fn is_step(&self, level: usize) -> bool {
        DETAILS[level].is_step
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.table = None;
        let (index, (name, print)) = (CubeIndex::new(DETAILS[level]), self.name(DETAILS[level]));
        let build = || CubeKernel::new(&index, &self.moves.permutations).build_table(budget);
        let table = cache.table(&name, print, budget, build)?;
        self.table = Some((index, table));
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let Some((_, table)) = &self.table else { return ("none".to_owned(), 0) };
        ("the cube's table, on three axes and the inverse".to_owned(), table.memory())
    }

    fn estimate(&self) -> Estimate<'_, Labels> {
        let tree = self.tree();
        Estimate::admissible(self.heuristic().0, move |state: &Labels| {
            let to_each =
                self.goals.iter().map(|goal| tree.root(&self.cube.position(state, goal)).1);
            to_each.min().map_or(u64::MAX, u64::from)
        })
    }

    fn run(&self, start: &Labels, part: SearchPart<'_, u16>) -> bool {
        let tree = self.tree();
        let roots: Vec<_> =
            self.goals.iter().map(|goal| tree.root(&self.cube.position(start, goal))).collect();
        let own = self.cube.renaming.moves.inverse();
        part.run(&tree, &roots, |step| own[usize::from(step)])
    }

    fn seconds_per_node(&self) -> f64 {
        if self.table.is_some() { 4e-8 } else { 2e-7 }
    }
}
