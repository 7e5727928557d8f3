//! Additive pattern databases towards any goal (Felner, Korf and Hanan, 2004).
//!
//! The moves of a group of discs would be legal if the other discs were not there, so the
//! distances of disjoint groups add up. Hanoi's graph is full of short cycles, so the searches
//! that use them remember states.

use antipode_groups::blocks::{BlockKernel, DivisibleKernel, KernelSpace};
use antipode_groups::{HeuristicSeries, SearchPart, TableCost, fingerprint};
use antipode_search::path::{Estimate, Query};
use antipode_search::pattern::{Cache, Table};
use antipode_search::{Budget, Stop};

use super::block_kernel::BlockLayout;
use super::block_space::HanoiKernel;
use super::encoded::Encoded;
use super::peg_classes::PegClasses;
use super::puzzle::{Hanoi, Move, Position, Rules};
use crate::Error;
use crate::optimal::{Heuristic, Optimal, Settings};

/// The sizes of tables that a search climbs through: each about sixteen times the last, until they are large.
const LOG2_STATES: [u32; 7] = [16, 20, 24, 28, 30, 32, 34];

/// The discs of the largest group at each of those sizes.
fn steps(hanoi: Hanoi) -> [usize; 7] {
    LOG2_STATES.map(|log2| ((1_u64 << log2).ilog(hanoi.pegs.into()) as usize).min(hanoi.discs))
}

/// Some neighbouring discs as a puzzle of their own.
struct DiscGroup {
    discs: std::ops::Range<usize>,
    hanoi: Hanoi,
    goal: Position,
    layout: BlockLayout,
    classes: PegClasses,
}

struct DiscSeries {
    graph: Encoded,
    hanoi: Hanoi,
    goal: Position,
    is_best_first: bool,
    /// The groups of each level.
    partitions: Vec<Vec<DiscGroup>>,
    level: usize,
    tables: Vec<Table>,
}

/// Tables grow outward from the goal. Under the cyclic rules, the way to the goal is the way from
/// it with the pegs in the opposite order. Other arcs are turned round.
fn as_searched(hanoi: Hanoi, peg: u8) -> u8 {
    if hanoi.rules == Rules::Cyclic { hanoi.pegs - 1 - peg } else { peg }
}

impl DiscGroup {
    fn new(whole: Hanoi, goal: &Position, discs: std::ops::Range<usize>) -> Self {
        let rules = if whole.rules == Rules::Arcs { whole.reversed() } else { whole };
        let hanoi = Hanoi { discs: discs.len(), ..rules };
        let pegs = goal.pegs[discs.clone()].iter().map(|&peg| as_searched(hanoi, peg)).collect();
        let goal = Position { pegs };
        let layout = BlockLayout::new(hanoi);
        let classes = PegClasses::new(hanoi, &goal, hanoi.discs - layout.inner_discs(), true);
        DiscGroup { discs, hanoi, goal, layout, classes }
    }

    fn name(&self) -> (String, u64) {
        let Hanoi { discs, pegs, rules, arcs } = self.hanoi;
        let print = fingerprint((pegs, rules as u8, &self.goal, self.layout.words()));
        let print = if rules == Rules::Arcs { fingerprint((print, arcs)) } else { print };
        (format!("hanoi-{discs}-{pegs}-{print:016x}"), print)
    }

    fn words(&self) -> u64 {
        self.classes.count() * self.layout.words() as u64
    }

    fn index(&self, pegs: &[u8]) -> usize {
        let (inner, outer) = pegs[self.discs.clone()].split_at(self.layout.inner_discs());
        let (block, names) = self.classes.rank(outer);
        let digit =
            |state, &peg: &u8| state * self.hanoi.pegs() + usize::from(names[usize::from(peg)]);
        let (state, per_word) = (inner.iter().rev().fold(0, digit), self.layout.states_per_word());
        (block as usize * self.layout.words() + state / per_word) * 64 + state % per_word
    }
}

impl Encoded {
    /// A solver by A* if `is_best_first`, and otherwise by IDA* with a table of transpositions.
    /// Only IDA* finds every solution. Four or more pegs have additive pattern databases.
    pub fn optimal(
        &self,
        goal: u64,
        is_best_first: bool,
        settings: Settings,
    ) -> Result<Optimal<u64, Move>, Error> {
        settings.require(&[Heuristic::Tables], "tables")?;
        let (hanoi, goal) = (self.hanoi(), self.decode(goal));
        let [least, .., most] = steps(hanoi);
        let sizes = (least..=most).filter(|_| hanoi.pegs > 3);
        // The largest discs come first, since the smallest have the most freedom.
        let partition = |size: usize| {
            let ends = (1..=hanoi.discs).rev().step_by(size);
            ends.map(|end| DiscGroup::new(hanoi, &goal, end.saturating_sub(size)..end)).collect()
        };
        let partitions = sizes.map(partition).collect();
        let graph = self.clone();
        let series =
            DiscSeries { graph, hanoi, goal, is_best_first, partitions, level: 0, tables: vec![] };
        Ok(Optimal::new(series, settings))
    }
}

impl DiscSeries {
    fn cost(&self, state: u64, goal: u64) -> u64 {
        if self.tables.is_empty() {
            return self.graph.estimate(state, goal);
        }
        let (mut pegs, mut rest, base) = ([0; 64], state, u64::from(self.hanoi.pegs));
        for peg in &mut pegs[..self.hanoi.discs] {
            let (higher, digit) =
                if base == 4 { (rest >> 2, rest & 3) } else { (rest / base, rest % base) };
            (*peg, rest) = (as_searched(self.hanoi, digit as u8), higher);
        }
        let groups = self.partitions[self.level].iter().zip(&self.tables);
        let distance = |table: &Table, index| table.at_least::<KernelSpace<HanoiKernel>>(index, 0);
        groups.map(|(group, table)| u64::from(distance(table, group.index(&pegs)))).sum()
    }
}

impl HeuristicSeries<u64, Move> for DiscSeries {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let cost = |groups: &Vec<DiscGroup>| {
            let words: u64 = groups.iter().map(DiscGroup::words).sum();
            TableCost {
                table_bytes: 64 * words,
                building_bytes: 24 * groups[0].words(),
                building_seconds: 2e-7 * words as f64,
                is_cached: groups.iter().all(|group| cache.has(&group.name().0)),
            }
        };
        self.partitions.iter().map(cost).collect()
    }

    fn is_step(&self, level: usize) -> bool {
        steps(self.hanoi).contains(&self.partitions[level][0].discs.len())
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.tables.clear();
        let mut tables: Vec<Table> = Vec::new();
        for group in &self.partitions[level] {
            let (budget, (name, print)) =
                (budget.less(tables.iter().map(Table::memory).sum()), group.name());
            let build = || {
                let blocks = HanoiKernel::new(group.hanoi, &group.goal, true, &budget)?;
                let budget = budget.less(blocks.table_bytes());
                blocks.build_table(&budget)
            };
            tables.push(cache.table(&name, print, &budget, build)?);
        }
        (self.level, self.tables) = (level, tables);
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        if self.tables.is_empty() {
            return ("misplaced discs".to_owned(), 0);
        }
        let sizes: Vec<_> =
            self.partitions[self.level].iter().map(|g| g.discs.len().to_string()).collect();
        let bytes = self.tables.iter().map(Table::memory).sum();
        (format!("additive tables of {} discs", sizes.join("+")), bytes)
    }

    fn estimate(&self) -> Estimate<'_, u64> {
        let goal = self.graph.encode(&self.goal);
        Estimate::consistent(self.heuristic().0, move |&state: &u64| self.cost(state, goal))
    }

    fn run(&self, &start: &u64, part: SearchPart<'_, Move>) -> bool {
        let (starts, goals) = ([start], [self.graph.encode(&self.goal)]);
        let query = Query::new(&self.graph, &starts, &goals[..]);
        let estimate = |&state: &u64| self.cost(state, goals[0]);
        match self.is_best_first && !part.search.wants_all {
            true => part.once(|patience, left| query.with_patience(patience).astar(estimate, left)),
            false => query.deepen(part.search, estimate, part.patience, part.budget),
        }
    }

    fn seconds_per_node(&self) -> f64 {
        8e-7
    }
}
