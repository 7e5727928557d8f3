//! The heuristics for tiles: linear conflicts, and then ever larger groups.

use std::sync::{Arc, OnceLock};

use antipode_search::deepening::Deepening;
use antipode_search::pattern::{Cache, Table};
use antipode_search::{Budget, Stop};

use super::additive::{Additive, Group};
use super::board::Board;
use super::counting::Counting;
use super::zones::{GroupSpace, MAX_CELLS, MAX_TILES, Zones, binomial, order_words};
use super::{SLIDES, Slide, Tiles};
use crate::optimal::{Heuristic, Ladder, Optimal, Rung, Settings, fingerprint, run_tree};
use crate::{Arrangement, Error};

/// Smaller groups are no better than linear conflicts.
const LEAST_TILES: usize = 4;
/// The most sets of cells that are listed.
const MAX_SETS: u64 = 1 << 21;

struct Groups {
    board: Board,
    heuristic: Heuristic,
    /// The groups of each rung above the first.
    partitions: Vec<Vec<Vec<u8>>>,
    /// The estimated zones for each size of group, once they are asked for.
    zone_counts: [OnceLock<u64>; MAX_TILES + 1],
    groups: Vec<Group>,
}

/// Compact groups of `size` tiles: a snake through bands of two rows, cut up from the bottom.
fn partition(board: &Board, size: usize) -> Vec<Vec<u8>> {
    let mut tiles: Vec<u8> =
        (0..board.shape.cells() as u8).filter(|&tile| tile != board.blank).collect();
    tiles.sort_by_key(|&tile| {
        let [row, column] = board.coordinates[usize::from(tile)];
        let band = (board.shape.height as u8 - 1 - row) / 2;
        (band, if band.is_multiple_of(2) { column } else { !column }, !row)
    });
    tiles.chunks(size).map(<[u8]>::to_vec).collect()
}

impl Tiles {
    /// A solver by IDA*. Boards of at most 64 cells have additive pattern databases.
    pub fn optimal(
        &self,
        goal: &Arrangement,
        settings: Settings,
    ) -> Result<Optimal<Arrangement, Slide>, Error> {
        let plain = [Heuristic::Manhattan, Heuristic::LinearConflict];
        settings.require(
            &[plain[0], plain[1], Heuristic::Tables],
            "manhattan, linear-conflict, tables",
        )?;
        let (board, heuristic) = (Board::new(*self, goal), settings.heuristic);
        let has_tables = self.cells() <= MAX_CELLS && !plain.contains(&heuristic);
        let sizes = (LEAST_TILES..=MAX_TILES.min(self.cells() - 1))
            .filter(|&size| has_tables && binomial(self.cells(), size) <= MAX_SETS);
        let partitions = sizes.map(|size| partition(&board, size)).collect();
        Ok(Optimal::new(
            Groups {
                board,
                heuristic,
                partitions,
                zone_counts: Default::default(),
                groups: Vec::new(),
            },
            settings,
        ))
    }
}

impl Groups {
    fn name(&self, homes: &[u8]) -> (String, u64) {
        let Tiles { width, height } = self.board.shape;
        let print = fingerprint((width, height, self.board.blank, homes));
        (format!("tiles-{width}x{height}-{print:016x}"), print)
    }

    fn run_sized<const CELLS: usize>(
        &self,
        tiles: &[u8],
        search: &mut Deepening<Slide>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let slide = |step| SLIDES[usize::from(step)];
        if !self.groups.is_empty() {
            let tree = Additive::<CELLS>::new(&self.board, &self.groups);
            run_tree((&tree, &[tree.root(tiles)]), search, patience, budget, slide)
        } else if self.heuristic == Heuristic::Manhattan {
            let tree = Counting::<CELLS, false>::new(&self.board);
            run_tree((&tree, &[tree.root(tiles)]), search, patience, budget, slide)
        } else {
            let tree = Counting::<CELLS, true>::new(&self.board);
            run_tree((&tree, &[tree.root(tiles)]), search, patience, budget, slide)
        }
    }
}

impl Ladder<Arrangement, Slide> for Groups {
    fn rungs(&self, cache: &Cache) -> Vec<Rung> {
        let shape = self.board.shape;
        let rung = |partition: &Vec<Vec<u8>>| {
            let zones = |homes: &Vec<u8>| {
                *self.zone_counts[homes.len()].get_or_init(|| Zones::estimate(shape, homes.len()))
            };
            let bytes = |homes: &Vec<u8>| 8 * zones(homes) * order_words(homes.len()) as u64;
            let (largest, tables) = (&partition[0], partition.iter().map(bytes).sum::<u64>());
            Rung {
                table_bytes: tables + zones(largest) * (20 + shape.cells() as u64),
                building_bytes: 4 * bytes(largest) + 64 * zones(largest) + 2 * 64 * 40320,
                building_seconds: 6e-8 * tables as f64
                    + 2e-6 * partition.iter().map(zones).sum::<u64>() as f64,
                is_cached: partition.iter().all(|homes| cache.has(&self.name(homes).0)),
            }
        };
        [Rung::default()].into_iter().chain(self.partitions.iter().map(rung)).collect()
    }

    fn climb(&mut self, rung: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.groups.clear();
        let (mut groups, mut budget): (Vec<Group>, _) = (Vec::new(), budget.clone());
        for homes in &self.partitions[rung - 1] {
            let alike = groups.last().filter(|group| group.zones.tiles() == homes.len());
            let zones = alike.map(|group| group.zones.clone()).unwrap_or_else(|| {
                let zones = Zones::new(self.board.shape, homes.len());
                budget = budget.less(zones.memory());
                Arc::new(zones)
            });
            let (name, print) = self.name(homes);
            let build = || Table::build(&GroupSpace::new(&zones, homes, self.board.blank), &budget);
            let table = cache.table(&name, print, &budget, build)?;
            budget = budget.less(table.memory());
            groups.push(Group { homes: homes.clone(), zones, table });
        }
        self.groups = groups;
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let sizes: Vec<String> =
            self.groups.iter().map(|group| group.homes.len().to_string()).collect();
        let name = match (sizes.is_empty(), self.heuristic) {
            (true, Heuristic::Manhattan) => "Manhattan distance".to_owned(),
            (true, _) => "linear conflict".to_owned(),
            (false, _) => format!("additive tables of {} tiles", sizes.join("+")),
        };
        (name, self.groups.iter().map(|group| group.table.memory()).sum())
    }

    fn run(
        &self,
        start: &Arrangement,
        search: &mut Deepening<Slide>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let tiles = self.board.renamed(start);
        match tiles.len() {
            ..=16 => self.run_sized::<16>(&tiles, search, patience, budget),
            17..=64 => self.run_sized::<64>(&tiles, search, patience, budget),
            _ => self.run_sized::<256>(&tiles, search, patience, budget),
        }
    }
}
