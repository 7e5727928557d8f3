//! The true optimum from tower to tower, on any number of pegs.
//!
//! Before the largest disc first moves, the others must leave its peg and one more empty. Such a
//! state is a *midpoint*, and the same holds after its last move. The two halves can mirror each
//! other, so if the nearest midpoint is `h` moves from the tower, the optimum is `2h + 1`. The search
//! goes out from the tower, and drops the states from which no midpoint is near enough (Korf and
//! Felner, 2007).

use std::path::Path;
use std::sync::Mutex;

use antipode_groups::simd::{self, Kernel, Vector};
use antipode_search::bfs::{Failure, Frontier, Refusal};
use antipode_search::{Budget, Stop};
use num_bigint::BigUint;

use super::clearing::Clearing;
use super::encoded::Encoded;
use super::frame_stewart::Splits;
use super::keys::{HanoiKeys, Stacks};
use super::puzzle::{Hanoi, MAX_PEGS, Move, Position, Rules};
use crate::{Error, invalid, too_large};

/// The keys whose look-ups are under way together.
const BATCH: usize = 64;
/// What a number of ways takes besides its digits.
const BYTES_PER_COUNT: u64 = 96;

/// What the midpoint search has proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The fewest moves from one tower to another.
    pub length: u64,
    /// A solution that is shorter than Frame–Stewart's, from A to B, should there be one.
    pub shorter: Option<Vec<Move>>,
    /// The number of shortest solutions, if it was asked for.
    pub solutions: Option<BigUint>,
    /// The symmetry classes that the search kept.
    pub classes: u64,
    /// The discs of each group that a pattern database stands for, the largest group first.
    pub groups: Vec<usize>,
    /// The bytes of those databases.
    pub table_bytes: u64,
}

/// The search for one size of puzzle, with its tables.
pub struct Midpoint {
    /// All the discs but the largest.
    hanoi: Hanoi,
    keys: HanoiKeys,
    tables: Vec<Clearing>,
    /// Ways to divide the discs.
    splits: Vec<Vec<Group>>,
}

/// Some discs that one table stands for: a range of them, with a gap after the first few.
struct Group {
    table: usize,
    first: usize,
    gap: usize,
    /// The group's own discs that are below the gap, and those that are above.
    masks: [u32; 2],
}

impl Group {
    #[inline(always)]
    fn of(&self, stacks: &Stacks) -> [u32; MAX_PEGS] {
        stacks.map(|stack| {
            (stack as u32 >> self.first & self.masks[0])
                | (stack as u32 >> (self.first + self.gap) & self.masks[1])
        })
    }
}

/// The discs of the largest group. Beyond this, a table takes longer to build than it saves.
fn worthwhile_group(discs: usize, pegs: usize) -> usize {
    let size = match pegs {
        4 => discs * 4 / 5,
        5 | 6 => discs * 2 / 3,
        _ => (discs * 2 / 3).saturating_sub(pegs - 5),
    };
    size.max(1)
}

impl Midpoint {
    /// Fails unless the search takes this puzzle: the classic rules, more than one disc, four or more
    /// pegs, and states of all the discs but one that fit in 64 bits.
    pub fn applies_to(whole: Hanoi) -> Result<(), Error> {
        if whole.rules != Rules::Classic || whole.pegs < 4 || whole.discs < 2 {
            invalid!(
                "the midpoint search needs the classic rules, two discs and four pegs, or more"
            );
        } else if Encoded::new(Hanoi { discs: whole.discs - 1, ..whole }).is_err() {
            let (most, pegs) = (u64::MAX.ilog(whole.pegs.into()) + 1, whole.pegs);
            too_large!(
                "the midpoint search takes at most {most} discs on {pegs} pegs; try --solver frame-stewart"
            );
        }
        Ok(())
    }

    /// Builds the largest tables that are worth their time and that the budget has room for.
    pub fn new(whole: Hanoi, budget: &Budget) -> Result<Self, Error> {
        Self::applies_to(whole)?;
        let hanoi = Hanoi { discs: whole.discs - 1, ..whole };
        let fits = |&discs: &usize| {
            let [own, peak] = Clearing::memory(Hanoi { discs, ..hanoi });
            own <= budget.table_memory().min(budget.memory() / 2) && peak <= budget.memory() / 8 * 7
        };
        let size = (1..=worthwhile_group(hanoi.discs, hanoi.pegs())).rev().find(fits).unwrap_or(1);
        Ok(Self::with_groups_of(hanoi, size, budget)?)
    }

    fn with_groups_of(hanoi: Hanoi, size: usize, budget: &Budget) -> Result<Self, Stop> {
        let (whole, rest) = (hanoi.discs / size, hanoi.discs % size);
        let mut tables = vec![Clearing::new(Hanoi { discs: size, ..hanoi }, budget)?];
        if rest > 0 {
            tables.push(Clearing::new(
                Hanoi { discs: rest, ..hanoi },
                &budget.less(tables[0].bytes()),
            )?);
        }
        // The discs that are left over lie together, above so many others.
        let split = |below: usize| {
            let group = |first: usize| {
                let under = (1 << below.saturating_sub(first).min(size)) - 1;
                Group { table: 0, first, gap: rest, masks: [under, (1 << size) - 1 - under] }
            };
            let others = Group { table: 1, first: below, gap: 0, masks: [(1 << rest) - 1, 0] };
            (0..whole)
                .map(|index| group(index * size))
                .chain((rest > 0).then_some(others))
                .collect()
        };
        // Leaving out the smallest discs and leaving out middle ones each rule out states that the other keeps.
        let mut offsets = [0, 2, 3, 4]
            .map(|sixths| if rest > 0 { whole * size * sixths / 6 } else { 0 })
            .to_vec();
        offsets.dedup();
        let splits = offsets.into_iter().map(split).collect();
        Ok(Midpoint { keys: HanoiKeys::new(hanoi, &hanoi.tower(0), true), hanoi, tables, splits })
    }

    /// The pegs besides A that are empty, if A is.
    fn targets(&self, stacks: &Stacks) -> usize {
        stacks[1..self.hanoi.pegs()].iter().filter(|&&stack| stack == 0 && stacks[0] == 0).count()
    }

    /// Proves the optimum, and if asked counts the solutions. What does not fit in memory goes to `scratch`.
    pub fn prove(
        &self,
        wants_count: bool,
        scratch: Option<&Path>,
        budget: &Budget,
    ) -> Result<Proof, Failure> {
        let length = Splits::length(self.hanoi.discs + 1, self.hanoi.pegs());
        let half = u64::try_from(length / 2_u8).expect("it is far less");
        self.prove_within(half, wants_count, scratch, budget)
    }

    /// A midpoint is known to be `half` moves away.
    fn prove_within(
        &self,
        half: u64,
        wants_count: bool,
        scratch: Option<&Path>,
        budget: &Budget,
    ) -> Result<Proof, Failure> {
        let table_bytes = self.tables.iter().map(Clearing::bytes).sum();
        let budget = &budget.less(table_bytes);
        let mut reach =
            self.search(half - u64::from(!wants_count), wants_count, scratch, budget)?;
        if !wants_count && !reach.midpoints.is_empty() {
            reach = self.search(reach.depth, true, scratch, budget)?;
        }
        let least = if reach.midpoints.is_empty() { half } else { reach.depth };
        let ways = (wants_count || least < half)
            .then(|| self.shortest_ways(&reach, budget))
            .transpose()?;
        Ok(Proof {
            length: 2 * least + 1,
            shorter: ways.as_ref().filter(|_| least < half).map(|ways| self.solution(ways)),
            solutions: ways
                .filter(|_| wants_count)
                .map(|ways| self.count(&ways, budget))
                .transpose()?,
            classes: reach.classes,
            groups: self.splits[0].iter().map(|group| self.tables[group.table].discs).collect(),
            table_bytes,
        })
    }

    /// Searches as far as the nearest midpoints, if they are within `bound`.
    fn search(
        &self,
        bound: u64,
        keeps_layers: bool,
        scratch: Option<&Path>,
        budget: &Budget,
    ) -> Result<Reach, Failure> {
        let layers = Frontier::new(self.keys.clone(), keeps_layers, scratch, budget)?;
        let mut reach = Reach { layers, depth: 0, classes: 1, midpoints: Vec::new() };
        while reach.depth < bound && reach.midpoints.is_empty() {
            reach.depth += 1;
            let (left, found) = ((bound - reach.depth) as u16, Mutex::new(Vec::new()));
            let prune =
                |keys: &mut Vec<u64>| simd::run(Prune { search: self, left, keys, found: &found });
            let kept = reach.layers.advance(&prune, budget)?;
            reach.midpoints = found.into_inner().expect("no holder panics");
            reach.classes += kept;
            budget.report(reach.classes, None, "classes", Some(reach.depth));
            if kept == 0 {
                break;
            }
        }
        Ok(reach)
    }

    /// For each depth, the classes that lie on a shortest way to a midpoint, in order.
    fn shortest_ways(&self, reach: &Reach, budget: &Budget) -> Result<Vec<Vec<u64>>, Failure> {
        let (mut ways, mut bytes) = (vec![reach.midpoints.clone()], reach.layers.memory());
        ways[0].sort_unstable();
        for depth in (0..reach.depth as usize).rev() {
            let (later, mut near) = (&ways[ways.len() - 1], hashbrown::HashSet::new());
            bytes += 16 * later.len() as u64;
            for keys in later.chunks(1024) {
                // A table that grows is held twice.
                budget
                    .check()
                    .and(budget.check_memory(bytes + 40 * near.len() as u64))
                    .map_err(Refusal::Stopped)?;
                keys.iter()
                    .for_each(|&key| self.keys.each_move(key, false, |next| _ = near.insert(next)));
            }
            let mut earlier = Vec::new();
            let mut look = |keys: &[u64]| {
                earlier.extend(keys.iter().filter(|key| near.contains(*key)));
                true
            };
            reach.layers.each_batch(depth, &mut look, budget)?;
            earlier.sort_unstable();
            ways.push(earlier);
        }
        ways.reverse();
        Ok(ways)
    }

    /// The sum, over the nearest midpoints for one target, of the square of the shortest ways there.
    fn count(&self, ways: &[Vec<u64>], budget: &Budget) -> Result<BigUint, Failure> {
        let held = ways.iter().map(|keys| 16 * keys.len() as u64).sum::<u64>();
        let mut counts = vec![BigUint::from(1_u8)];
        for [earlier, later] in ways.array_windows() {
            let bytes = held + BYTES_PER_COUNT * (earlier.len() + later.len()) as u64;
            let sum = |&key: &u64| {
                let mut sum = BigUint::ZERO;
                self.keys.each_move(key, true, |before| {
                    earlier.binary_search(&before).iter().for_each(|&index| sum += &counts[index])
                });
                budget.check().and(budget.check_memory(bytes)).map(|()| sum)
            };
            counts = later.iter().map(sum).collect::<Result<_, _>>().map_err(Refusal::Stopped)?;
        }
        let for_all_targets = |(&key, count): (&u64, &BigUint)| {
            let stacks = self.keys.stacks(key);
            count * count * (self.keys.class_size(&stacks) * self.targets(&stacks) as u64)
        };
        Ok(ways[ways.len() - 1].iter().zip(&counts).map(for_all_targets).sum::<BigUint>()
            / (self.hanoi.pegs() - 1))
    }

    /// One of the ways, the largest disc's move to B, and the way again in the mirror.
    fn solution(&self, ways: &[Vec<u64>]) -> Vec<Move> {
        use antipode_search::Puzzle;
        let graph = Encoded::new(self.hanoi).expect("it has keys");
        let (mut state, mut half) = (0, Vec::new());
        for keys in &ways[1..] {
            let mut found = None;
            graph.successors(&state, |step, next| {
                found = found
                    .or(keys.binary_search(&self.keys.class_of(next)).ok().map(|_| (step, next)));
            });
            let (step, next) = found.expect("each class on the way leads on");
            half.push(step);
            state = next;
        }
        let Position { pegs } = graph.decode(state);
        let target =
            (1..self.hanoi.pegs).find(|peg| !pegs.contains(peg)).expect("it is a midpoint");
        let half = Vec::from_iter(half.into_iter().map(|step| step.swapping(1, target)));
        let mirrored = half
            .iter()
            .rev()
            .map(|&Move { disc, from, to }| Move { disc, from: to, to: from }.swapping(0, 1));
        let largest = Move { disc: self.hanoi.discs as u32 + 1, from: 0, to: 1 };
        half.iter().copied().chain([largest]).chain(mirrored).collect()
    }
}

/// Where a search has ended.
struct Reach {
    layers: Frontier<'static>,
    depth: u64,
    classes: u64,
    /// Those at that depth.
    midpoints: Vec<u64>,
}

/// Keeps the keys that may be within `left` moves of a midpoint, and notes those that are one.
struct Prune<'a> {
    search: &'a Midpoint,
    left: u16,
    keys: &'a mut Vec<u64>,
    found: &'a Mutex<Vec<u64>>,
}

/// A key that some choices of the second empty peg have not ruled out.
#[derive(Clone, Copy)]
struct Candidate {
    key: u64,
    stacks: Stacks,
    is_open: [bool; MAX_PEGS],
}

impl Kernel for Prune<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Prune { search, left, keys, found } = self;
        let is_open = std::array::from_fn(|peg| (1..search.hanoi.pegs()).contains(&peg));
        let (mut kept, mut batch, mut entries) = (0, Vec::with_capacity(BATCH), Vec::new());
        for first in (0..keys.len()).step_by(BATCH) {
            batch.clear();
            for &key in &keys[first..keys.len().min(first + BATCH)] {
                batch.push(Candidate { key, stacks: search.keys.stacks(key), is_open });
            }
            for split in &search.splits {
                entries.clear();
                for Candidate { stacks, .. } in &batch {
                    for group in split {
                        let table = &search.tables[group.table];
                        entries.push(table.locate(&search.keys, group.of(stacks)));
                    }
                }
                for (place, group) in split.iter().enumerate() {
                    let own = entries.iter().skip(place).step_by(split.len());
                    V::prefetch_all(own.map(|entry| search.tables[group.table].word(entry.0)));
                }
                let mut open = 0;
                for (index, entries) in entries.chunks_exact(split.len()).enumerate() {
                    let (mut candidate, mut sums) = (batch[index], [0; MAX_PEGS]);
                    for (group, &entry) in split.iter().zip(entries) {
                        search.tables[group.table].add(entry, &mut sums);
                    }
                    (0..MAX_PEGS).for_each(|peg| candidate.is_open[peg] &= sums[peg] <= left);
                    batch[open] = candidate;
                    open += usize::from(candidate.is_open != [false; MAX_PEGS]);
                }
                batch.truncate(open);
            }
            for Candidate { key, stacks, .. } in &batch {
                if stacks[0] == 0 && search.targets(stacks) > 0 {
                    found.lock().expect("no holder panics").push(*key);
                }
                keys[kept] = *key;
                kept += 1;
            }
        }
        keys.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use antipode_search::Puzzle;
    use antipode_search::path::each_from;

    use super::*;

    fn classic(discs: usize, pegs: usize) -> Hanoi {
        Hanoi::new(discs, pegs, Rules::Classic).unwrap()
    }

    #[test]
    fn the_tables_hold_the_distances_of_a_plain_search() {
        let budget = Budget::unlimited();
        for (discs, pegs) in [(1, 4), (3, 5), (9, 4), (7, 5), (7, 6), (6, 7), (6, 8)] {
            let hanoi = classic(discs, pegs);
            let (graph, table) =
                (Encoded::new(hanoi).unwrap(), Clearing::new(hanoi, &budget).unwrap());
            let keys = HanoiKeys::new(hanoi, &hanoi.tower(0), true);
            for target in [1, pegs - 1] {
                let is_goal =
                    |&state: &u64| [0, target].iter().all(|&peg| keys.stacks(state)[peg] == 0);
                let goals = Vec::from_iter((0..keys.power(discs)).filter(is_goal));
                let mut check = |&state: &u64, distance| {
                    let mut sums = [0; MAX_PEGS];
                    table.add(
                        table.locate(&keys, keys.stacks(state).map(|stack| stack as u32)),
                        &mut sums,
                    );
                    assert_eq!(u64::from(sums[target]), distance, "{}", graph.decode(state));
                    true
                };
                assert!(graph.is_undirected());
                each_from(&graph, &goals, &mut check, &budget).unwrap();
            }
        }
    }

    /// No size is known at which the scheme can be beaten, so a worse one stands in for it.
    #[test]
    fn a_midpoint_nearer_than_expected_gives_a_solution_that_replays() {
        let budget = Budget::unlimited();
        for (discs, pegs, size, length) in
            [(2, 4, 1, 3), (9, 4, 3, 41), (10, 5, 4, 31), (9, 7, 8, 23)]
        {
            let (whole, search) = (
                classic(discs, pegs),
                Midpoint::with_groups_of(classic(discs - 1, pegs), size, &budget),
            );
            let proof = search.unwrap().prove_within(length / 2 + 3, false, None, &budget).unwrap();
            let (moves, mut position) = (proof.shorter.unwrap(), whole.tower(0));
            assert_eq!((proof.length, moves.len() as u64), (length, length));
            moves.into_iter().for_each(|step| whole.play(&mut position, step).unwrap());
            assert_eq!(position, whole.tower(1));
        }
    }
}
