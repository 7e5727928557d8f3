//! The heuristics for tiles: linear conflicts, and then ever larger groups.

use std::sync::{Arc, OnceLock};

use antipode_groups::blocks::BlockKernel;
use antipode_groups::{HeuristicSeries, SearchPart, TableCost, fingerprint, sort_by_key};
use antipode_search::path::Estimate;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use super::additive::{AdditiveTree, TileGroup};
use super::board::GoalBoard;
use super::counting::CountingTree;
use super::detours::Detours;
use super::puzzle::{SLIDES, Slide, Tiles};
use super::weighed::Weighed;
use super::zones::{MAX_CELLS, MAX_TILES, TileKernel, Zones, binomial, order_words};
use crate::optimal::{Heuristic, Optimal, Settings};
use crate::{Arrangement, Error};

/// Smaller groups are no better than linear conflicts.
const LEAST_TILES: usize = 4;
/// The most sets of cells that are listed.
const MAX_SETS: u64 = 1 << 21;
/// From so many bytes of tables on, detours of so many slides are rejected.
const DETOURS: [(u64, u32); 3] = [(4 << 20, 10), (64 << 20, 13), (512 << 20, 15)];

struct TileSeries {
    board: GoalBoard,
    heuristic: Heuristic,
    plain: Weighed,
    /// The groups of each level.
    partitions: Vec<Vec<Vec<u8>>>,
    /// The estimated zones for each size of group, once they are asked for.
    zone_counts: [OnceLock<u64>; MAX_TILES + 1],
    groups: Vec<TileGroup>,
    /// A machine for when one solution is wanted, and one that rejects nothing.
    detours: [Detours; 2],
}

/// Compact groups of `size` tiles: a snake through bands of two rows, cut up from the bottom.
fn partition(board: &GoalBoard, size: usize) -> Vec<Vec<u8>> {
    let mut tiles: Vec<u8> =
        (0..board.shape.cells() as u8).filter(|&tile| tile != board.blank).collect();
    sort_by_key(&mut tiles, |&tile| {
        let [row, column] = board.coordinates[usize::from(tile)];
        let band = (board.shape.height as u8 - 1 - row) / 2;
        let along = if band.is_multiple_of(2) { column } else { !column };
        [band.into(), usize::from(along) << 8 | usize::from(!row)]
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
        let without_tables @ [manhattan, conflict] =
            [Heuristic::Manhattan, Heuristic::LinearConflict];
        let names = "manhattan, linear-conflict, tables";
        settings.require(&[manhattan, conflict, Heuristic::Tables], names)?;
        let (board, heuristic) = (GoalBoard::new(*self, goal), settings.heuristic);
        let has_tables = self.cells() <= MAX_CELLS && !without_tables.contains(&heuristic);
        let plain = Weighed::new(&board, heuristic != manhattan);
        if self.is_heavy {
            return Ok(Optimal::new(plain.series(goal, has_tables), settings));
        }
        let sizes = (LEAST_TILES..=MAX_TILES.min(self.cells() - 1))
            .filter(|&size| has_tables && binomial(self.cells(), size) <= MAX_SETS);
        let partitions = sizes.map(|size| partition(&board, size)).collect();
        let (zone_counts, groups) = Default::default();
        let detours = [Detours::none(), Detours::none()];
        let series =
            TileSeries { board, heuristic, plain, partitions, zone_counts, groups, detours };
        Ok(Optimal::new(series, settings))
    }
}

impl TileSeries {
    fn name(&self, homes: &[u8]) -> (String, u64) {
        let Tiles { width, height, .. } = self.board.shape;
        let print = fingerprint((width, height, self.board.blank, homes));
        (format!("tiles-{width}x{height}-{print:016x}"), print)
    }

    fn add_tables<const CELLS: usize>(&self, tiles: &[u8], part: SearchPart<'_, Slide>) -> bool {
        let tree = AdditiveTree::<CELLS>::new(
            &self.board,
            &self.groups,
            &self.detours[usize::from(part.search.wants_all)],
        );
        part.run(&tree, &[tree.root(tiles)], slide)
    }

    fn count_steps<const CELLS: usize>(&self, tiles: &[u8], part: SearchPart<'_, Slide>) -> bool {
        let tree = CountingTree::<CELLS>::new(&self.board, self.heuristic != Heuristic::Manhattan);
        part.run(&tree, &[tree.root(tiles)], slide)
    }
}

fn slide(step: u16) -> Slide {
    SLIDES[usize::from(step)]
}

impl HeuristicSeries<Arrangement, Slide> for TileSeries {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let shape = self.board.shape;
        let cost = |partition: &Vec<Vec<u8>>| {
            let zones = |homes: &Vec<u8>| {
                *self.zone_counts[homes.len()].get_or_init(|| Zones::estimate(shape, homes.len()))
            };
            let bytes = |homes: &Vec<u8>| 8 * zones(homes) * order_words(homes.len()) as u64;
            let (largest, tables) = (&partition[0], partition.iter().map(bytes).sum::<u64>());
            TableCost {
                table_bytes: tables + zones(largest) * (20 + shape.cells() as u64),
                building_bytes: 4 * bytes(largest) + 64 * zones(largest) + 2 * 64 * 40320,
                building_seconds: 6e-8 * tables as f64
                    + 2e-6 * partition.iter().map(zones).sum::<u64>() as f64,
                is_cached: partition.iter().all(|homes| cache.has(&self.name(homes).0)),
            }
        };
        self.partitions.iter().map(cost).collect()
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.groups.clear();
        let (mut groups, mut budget): (Vec<TileGroup>, _) = (Vec::new(), budget.clone());
        for homes in &self.partitions[level] {
            let alike = groups.last().filter(|group| group.zones.tiles() == homes.len());
            let zones = alike.map(|group| group.zones.clone()).unwrap_or_else(|| {
                let zones = Zones::new(self.board.shape, homes.len());
                budget = budget.less(zones.memory());
                Arc::new(zones)
            });
            let (name, print) = self.name(homes);
            let build = || TileKernel::new(&zones, homes, self.board.blank).build_table(&budget);
            let table = cache.table(&name, print, &budget, build)?;
            budget = budget.less(table.memory());
            groups.push(TileGroup { homes: homes.clone(), zones, table });
        }
        // The machine is given a small share of the time and the memory that the tables took.
        let bytes: u64 = groups.iter().map(|group| group.table.memory()).sum();
        if let Some(&(_, length)) = DETOURS.iter().rfind(|(least, _)| bytes >= *least) {
            self.detours[0] = Detours::new(self.board.shape, length, cache, &budget)?;
        }
        self.groups = groups;
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let sizes: Vec<String> =
            self.groups.iter().map(|group| group.homes.len().to_string()).collect();
        let name = match sizes.is_empty() {
            true => self.plain.name(),
            false => format!("additive tables of {} tiles", sizes.join("+")),
        };
        let tables = self.groups.iter().map(|group| group.table.memory());
        (name, tables.chain(self.groups.first().map(|_| self.detours[0].memory())).sum())
    }

    fn estimate(&self) -> Estimate<'_, Arrangement> {
        let name = self.heuristic().0;
        if self.groups.is_empty() {
            return Estimate::consistent(name, |state: &Arrangement| self.plain.cost(state));
        }
        let tree = AdditiveTree::<MAX_CELLS>::new(&self.board, &self.groups, &self.detours[1]);
        Estimate::consistent(name, move |state: &Arrangement| {
            tree.root(&self.board.renamed(state)).1.into()
        })
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, Slide>) -> bool {
        let tiles = self.board.renamed(start);
        match (tiles.len(), self.groups.is_empty()) {
            (..=16, false) => self.add_tables::<16>(&tiles, part),
            (..=32, false) => self.add_tables::<32>(&tiles, part),
            (_, false) => self.add_tables::<MAX_CELLS>(&tiles, part),
            (..=16, true) => self.count_steps::<16>(&tiles, part),
            (..=64, true) => self.count_steps::<64>(&tiles, part),
            (_, true) => self.count_steps::<256>(&tiles, part),
        }
    }
}
