//! The heuristics for tiles: linear conflicts, and then ever larger groups.

use std::sync::{Arc, OnceLock};

use antipode_groups::blocks::BlockKernel;
use antipode_groups::{HeuristicSeries, SearchPart, TableCost, fingerprint};
use antipode_search::path::Estimate;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use super::additive::{AdditiveTree, CellSet};
use super::board::GoalBoard;
use super::counting::CountingTree;
use super::detours::Detours;
use super::partitions::{MAX_TERMS, Partitions};
use super::puzzle::{SLIDES, Slide, Tiles};
use super::sums::{GroupTable, TableSums};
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
    levels: Vec<Partitions>,
    /// The estimated zones for each size of group, once they are asked for.
    zone_counts: [OnceLock<u64>; MAX_TILES + 1],
    tables: Vec<GroupTable>,
    /// The level in use.
    sums: Option<(usize, TableSums)>,
    /// A machine for when one solution is wanted, and one that rejects nothing.
    detours: [Detours; 2],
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
        let levels = Partitions::levels(&board, sizes);
        let (zone_counts, tables, sums) = Default::default();
        let detours = [Detours::none(), Detours::none()];
        let series =
            TileSeries { board, heuristic, plain, levels, zone_counts, tables, sums, detours };
        Ok(Optimal::new(series, settings))
    }
}

impl TileSeries {
    fn name(&self, homes: &[u8]) -> (String, u64) {
        let Tiles { width, height, .. } = self.board.shape;
        let print = fingerprint((width, height, self.board.blank, homes));
        (format!("tiles-{width}x{height}-{print:016x}"), print)
    }

    fn add_tables<Set: CellSet, const CELLS: usize, const TERMS: usize>(
        &self,
        sums: &TableSums,
        tiles: &[u8],
        part: SearchPart<'_, Slide>,
    ) -> bool {
        let detours = &self.detours[usize::from(part.search.wants_all)];
        let tree = AdditiveTree::<Set, CELLS, TERMS>::new(&self.board, sums, detours);
        part.run(&tree, &[tree.root(tiles)], slide)
    }

    fn count_steps<const CELLS: usize>(&self, tiles: &[u8], part: SearchPart<'_, Slide>) -> bool {
        let tree = CountingTree::<CELLS>::new(&self.board, self.heuristic != Heuristic::Manhattan);
        part.run(&tree, &[tree.root(tiles)], slide)
    }
}

fn memory_of(tables: &[GroupTable]) -> u64 {
    tables.iter().map(|group| group.table.memory()).sum()
}

fn slide(step: u16) -> Slide {
    SLIDES[usize::from(step)]
}

impl HeuristicSeries<Arrangement, Slide> for TileSeries {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let shape = self.board.shape;
        let zones =
            |size: usize| *self.zone_counts[size].get_or_init(|| Zones::estimate(shape, size));
        let bytes = |homes: &Vec<u8>| 8 * zones(homes.len()) * order_words(homes.len()) as u64;
        let cost = |Partitions { groups, .. }: &Partitions| {
            let is_held = |homes: &&Vec<u8>| self.tables.iter().any(|held| held.homes == **homes);
            let missing = Vec::from_iter(groups.iter().filter(|homes| !is_held(homes)));
            let sizes =
                (1..=MAX_TILES).filter(|&size| groups.iter().any(|homes| homes.len() == size));
            let lists: u64 = sizes.map(|size| zones(size) * (20 + shape.cells() as u64)).sum();
            let building =
                |homes: &&Vec<u8>| 4 * bytes(homes) + 64 * zones(homes.len()) + 2 * 64 * 40320;
            let seconds =
                |homes: &&Vec<u8>| 6e-8 * bytes(homes) as f64 + 2e-6 * zones(homes.len()) as f64;
            TableCost {
                table_bytes: groups.iter().map(bytes).sum::<u64>() + lists,
                building_bytes: missing.iter().map(building).max().unwrap_or(0),
                building_seconds: missing.iter().map(seconds).sum(),
                is_cached: missing.iter().all(|homes| cache.has(&self.name(homes).0)),
            }
        };
        self.levels.iter().map(cost).collect()
    }

    fn is_step(&self, level: usize) -> bool {
        self.levels[level].is_step
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        let partitions = &self.levels[level];
        self.sums = None;
        let mut tables = std::mem::take(&mut self.tables);
        tables.retain(|held| partitions.groups.contains(&held.homes));
        let lists =
            (1..=MAX_TILES).filter_map(|size| tables.iter().find(|held| held.homes.len() == size));
        let mut budget =
            budget.less(memory_of(&tables) + lists.map(|held| held.zones.memory()).sum::<u64>());
        for homes in &partitions.groups {
            if tables.iter().any(|held| held.homes == *homes) {
                continue;
            }
            let alike = tables.iter().find(|held| held.homes.len() == homes.len());
            let zones = alike.map(|held| held.zones.clone()).unwrap_or_else(|| {
                let zones = Zones::new(self.board.shape, homes.len());
                budget = budget.less(zones.memory());
                Arc::new(zones)
            });
            let (name, print) = self.name(homes);
            let build = || TileKernel::new(&zones, homes, self.board.blank).build_table(&budget);
            let table = Arc::new(cache.table(&name, print, &budget, build)?);
            budget = budget.less(table.memory());
            tables.push(GroupTable { homes: homes.clone(), zones, table });
        }
        // The machine is given a small share of the time and the memory that the tables took.
        let bytes = memory_of(&tables);
        if let Some(&(_, length)) = DETOURS.iter().rfind(|(least, _)| bytes >= *least) {
            self.detours[0] = Detours::new(self.board.shape, length, cache, &budget)?;
        }
        self.sums = Some((level, TableSums::new(&self.board, partitions, &tables)));
        self.tables = tables;
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let Some((level, _)) = self.sums else { return (self.plain.name(), 0) };
        (self.levels[level].name(), memory_of(&self.tables) + self.detours[0].memory())
    }

    fn estimate(&self) -> Estimate<'_, Arrangement> {
        Estimate::consistent(self.heuristic().0, move |state: &Arrangement| {
            let Some((_, sums)) = &self.sums else { return self.plain.cost(state) };
            let (_, totals) = sums.read(&self.board, &self.board.renamed(state));
            totals.into_iter().max().unwrap_or(0).into()
        })
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, Slide>) -> bool {
        let tiles = self.board.renamed(start);
        let Some((_, sums)) = &self.sums else {
            return match tiles.len() {
                ..=16 => self.count_steps::<16>(&tiles, part),
                17..=64 => self.count_steps::<64>(&tiles, part),
                _ => self.count_steps::<256>(&tiles, part),
            };
        };
        match (tiles.len(), sums.terms.len()) {
            (..=16, ..=8) => self.add_tables::<u32, 16, 8>(sums, &tiles, part),
            (..=32, ..=16) => self.add_tables::<u32, 32, 16>(sums, &tiles, part),
            (..=32, _) => self.add_tables::<u32, 32, MAX_TERMS>(sums, &tiles, part),
            _ => self.add_tables::<u64, MAX_CELLS, MAX_TERMS>(sums, &tiles, part),
        }
    }
}
