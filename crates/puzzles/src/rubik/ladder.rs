//! The cube's heuristics, for any puzzle that turns out to be the cube.

use antipode_search::deepening::Deepening;
use antipode_search::pattern::{Cache, Encoding, Table};
use antipode_search::{Budget, Stop};

use super::index::{Corners, Detail, GRID, Index};
use super::space::Space;
use super::stickers::{AxialTurn, STICKERS};
use super::tree::{Moves, Search};
use crate::optimal::{Ladder, Rung, fingerprint, run_tree};
use crate::permutation::widened;
use crate::twisty::{Isomorphism, Labels, Model, isomorphisms};

/// About 48 MiB, 230 MiB, 840 MiB, 2.3 GiB and 6.9 GiB.
pub(super) const DETAILS: [Detail; 5] = [
    Detail { edge_colours: 1, corners: Corners::Nothing },
    Detail { edge_colours: 2, corners: Corners::Nothing },
    Detail { edge_colours: 4, corners: Corners::Nothing },
    Detail { edge_colours: 1, corners: Corners::Layers },
    Detail { edge_colours: 2, corners: Corners::Split },
];

pub(crate) struct Cube {
    moves: Moves,
    metric: &'static str,
    /// From the puzzle's points and moves to the cube's.
    renaming: Isomorphism,
    goals: Vec<Labels>,
    table: Option<(Index, Table)>,
}

fn rung(detail: Detail, moves: usize) -> Rung {
    let words = detail.classes_at_most() * GRID.words() as u64;
    Rung {
        table_bytes: Encoding::Window.bytes(words),
        building_bytes: 16 * words + GRID.scratch_bytes() as u64,
        building_seconds: 1.3e-8 * (words * moves as u64) as f64,
        is_cached: false,
    }
}

impl Cube {
    /// The cube, if the model is one under other names, all its stickers differ, and the budget
    /// has room for its smallest table.
    pub(crate) fn recognise(model: &Model, goals: &[Labels], budget: &Budget) -> Option<Self> {
        let least = rung(DETAILS[0], 0);
        let has_room = budget.table_memory() >= least.table_bytes
            && budget.memory() >= least.table_bytes + 2 * least.building_bytes;
        if !has_room || model.points() != STICKERS || model.labels.len() != STICKERS {
            return None;
        }
        let metrics = [
            ("htm", false, true),
            ("qtm", false, false),
            ("stm", true, true),
            ("sqtm", true, false),
        ];
        metrics.into_iter().find_map(|(metric, has_slices, has_half_turns)| {
            let turns = AxialTurn::metric(has_slices, has_half_turns);
            let own: Vec<_> = turns.iter().map(|turn| widened(&turn.gather())).collect();
            let renaming = isomorphisms(&model.moves, &own, None, 1).pop()?;
            Some(Cube {
                moves: Moves::new(&turns),
                metric,
                renaming,
                goals: goals.to_vec(),
                table: None,
            })
        })
    }

    fn name(&self, detail: Detail) -> (String, u64) {
        let name = format!("cube-{}-{}-{:?}", self.metric, detail.edge_colours, detail.corners);
        (name.to_lowercase(), fingerprint((detail, &self.moves.gathers)))
    }

    /// The position of the cube from which the same moves lead to solved.
    fn position(&self, start: &Labels, goal: &Labels) -> Vec<u8> {
        let (mut homes, mut position) = ([0; STICKERS], vec![0; STICKERS]);
        let points = &self.renaming.points;
        goal.iter()
            .zip(points)
            .for_each(|(&label, &point)| homes[usize::from(label)] = point as u8);
        start
            .iter()
            .zip(points)
            .for_each(|(&label, &at)| position[usize::from(at)] = homes[usize::from(label)]);
        position
    }
}

impl Ladder<Labels, u16> for Cube {
    fn rungs(&self, cache: &Cache) -> Vec<Rung> {
        let priced = |detail| Rung {
            is_cached: cache.has(&self.name(detail).0),
            ..rung(detail, self.moves.gathers.len())
        };
        [Rung::default()].into_iter().chain(DETAILS.map(priced)).collect()
    }

    fn climb(&mut self, rung: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.table = None;
        let (index, (name, print)) = (Index::new(DETAILS[rung - 1]), self.name(DETAILS[rung - 1]));
        let build = || Table::build(&Space::new(&index, &self.moves.gathers), budget);
        let table = cache.table(&name, print, budget, build)?;
        self.table = Some((index, table));
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        match &self.table {
            None => ("none".to_owned(), 0),
            Some((_, table)) => {
                ("the cube's table, on three axes and the inverse".to_owned(), table.memory())
            }
        }
    }

    fn run(
        &self,
        start: &Labels,
        search: &mut Deepening<u16>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let tree =
            Search::new(&self.moves, self.table.as_ref().map(|(index, table)| (index, table)));
        let roots: Vec<_> =
            self.goals.iter().map(|goal| tree.root(&self.position(start, goal))).collect();
        let own = |step| {
            self.renaming.moves.iter().position(|&image| image == step).expect("it is onto") as u16
        };
        run_tree((&tree, &roots), search, patience, budget, own)
    }

    fn seconds_per_node(&self) -> f64 {
        if self.table.is_some() { 4e-8 } else { 2e-7 }
    }
}
