//! The chain of subgroups. Each keeps one more set of points in place, or is one that the user named.
//!
//! An element is taken as what is left to do: it has, for each point, the place of what belongs there.
//! Identical pieces are one set, so their order never matters and no parity among them is left over.

use std::collections::VecDeque;

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;
use rand_chacha::ChaCha8Rng;

use crate::large::LargeGroup;
use crate::permutation::{Permutation, classes, sort_by_key};
use crate::repeatable::seeded;
use crate::stabiliser_chain::StabiliserChain;

/// The most cosets of the stabiliser of a set, and of a named subgroup.
const MAX_SET_CELLS: usize = 12_000;
pub(super) const MAX_COSETS: usize = 50_000;
/// So many uniformly random elements miss a part of an orbit less than once in a million times.
const SAMPLE: usize = 36;

/// A number that stands for a point in sums.
#[inline(always)]
pub(super) fn salt(point: u16) -> u64 {
    let mixed = (u64::from(point) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(29)
}

enum Target {
    Set(Vec<u16>),
    Subgroup(StabiliserChain, usize),
}

/// The cosets of a subgroup in the one before it, as *cells*. The subgroup itself is cell 0.
pub(super) struct Level {
    target: Target,
    numbers: HashMap<u64, u32>,
    /// For a single point, that point and the cell of each place.
    direct: Option<(u16, Vec<u32>)>,
}

impl Target {
    #[inline(always)]
    fn key(&self, at: impl Fn(u16) -> u16) -> u64 {
        match self {
            Target::Set(points) => points.iter().fold(0, |sum, &p| sum.wrapping_add(salt(at(p)))),
            Target::Subgroup(group, points) => {
                group.coset_key((0..*points as u16).map(at).collect())
            }
        }
    }
}

impl Level {
    fn new(target: Target, numbers: HashMap<u64, u32>, points: usize) -> Self {
        let cell = |place| numbers.get(&salt(place as u16)).copied().unwrap_or(0);
        let direct = match &target {
            Target::Set(set) if set.len() == 1 => Some((set[0], (0..points).map(cell).collect())),
            _ => None,
        };
        Level { target, numbers, direct }
    }

    pub(super) fn cells(&self) -> usize {
        self.numbers.len()
    }

    /// The cell of an element of the subgroup before this one.
    #[inline(always)]
    pub(super) fn cell(&self, at: impl Fn(u16) -> u16) -> usize {
        match &self.direct {
            Some((point, cells)) => cells[usize::from(at(*point))] as usize,
            None => self.numbers.get(&self.target.key(at)).copied().unwrap_or(0) as usize,
        }
    }
}

/// The levels from a group downward, as they are found.
pub(super) struct Descent {
    pub(super) levels: Vec<Level>,
    group: LargeGroup,
    rng: ChaCha8Rng,
    /// For each level and each cell, an element that takes that cell's own into the next subgroup.
    returns: Vec<Vec<Permutation>>,
    /// Random elements of the last subgroup. They only test orbits, since one that helped to make
    /// `returns` would be random no longer.
    sample: Vec<Permutation>,
    /// Whether identical pieces are told apart.
    pub(super) tells_twins: bool,
}

fn grouped(numbers: impl Iterator<Item = usize>) -> Vec<Vec<u16>> {
    let mut sets = Vec::new();
    for (number, point) in numbers.zip(0..) {
        sets.resize(sets.len().max(number + 1), Vec::new());
        sets[number].push(point);
    }
    sets.into_iter().filter(|set| !set.is_empty()).collect()
}

/// The sets of points of one label, in an order that leaves many moves free for long. It is found
/// backward: the last sets are those of one move, and before them come those of the move that adds fewest.
fn solving_order(
    goal: &[u16],
    moves: &[Permutation],
    budget: &Budget,
) -> Result<Vec<Vec<u16>>, Stop> {
    let label = |point: usize| usize::from(goal[point]);
    let sets = grouped(goal.iter().map(|&label| label.into()));
    let disturbed = |step: &Permutation| {
        let mut labels =
            Vec::from_iter(step.links().filter(|&(a, b)| label(a) != label(b)).map(|l| label(l.0)));
        labels.sort_unstable();
        labels.dedup();
        labels
    };
    let mut waiting = Vec::from_iter(moves.iter().map(disturbed));
    let (mut order, mut is_taken) = (Vec::new(), vec![false; sets.len()]);
    while let Some(mut added) =
        waiting.iter().filter(|w| !w.is_empty()).min_by_key(|w| w.len()).cloned()
    {
        budget.check()?;
        // Those that are far from the later ones are solved first.
        let mut distances = vec![usize::MAX; goal.len()];
        let mut queue =
            VecDeque::from_iter((0..goal.len()).filter(|&point| is_taken[label(point)]));
        queue.extend(order.is_empty().then_some(usize::from(sets[added[0]][0])));
        queue.iter().for_each(|&point| distances[point] = 0);
        while let Some(point) = queue.pop_front() {
            for next in moves.iter().map(|step| usize::from(step[point])) {
                if distances[next] == usize::MAX {
                    distances[next] = distances[point] + 1;
                    queue.push_back(next);
                }
            }
        }
        sort_by_key(&mut added, |&label| [distances[usize::from(sets[label][0])], 0]);
        added.iter().for_each(|&label| is_taken[label] = true);
        order.extend(added);
        waiting.iter_mut().for_each(|labels| labels.retain(|&label| !is_taken[label]));
    }
    Ok(order.into_iter().rev().map(|label| sets[label].clone()).collect())
}

impl Descent {
    fn from(points: usize, moves: &[Permutation], budget: &Budget) -> Result<Self, Stop> {
        let (group, mut rng) = (LargeGroup::new(points, moves, budget)?, seeded(0));
        let sample = (0..SAMPLE).map(|_| group.random(&mut rng)).collect();
        Ok(Descent {
            levels: Vec::new(),
            group,
            rng,
            returns: Vec::new(),
            sample,
            tells_twins: false,
        })
    }

    /// An element of the subgroup before the level `first`, taken into the last subgroup.
    fn sifted(&self, element: Permutation, first: usize) -> Permutation {
        self.levels.iter().zip(&self.returns).skip(first).fold(
            element,
            |element, (level, returns)| {
                returns[level.cell(|point| element[usize::from(point)])].then(&element)
            },
        )
    }

    /// Returns whether the step has at most so many cells.
    fn add(&mut self, target: Target, most: usize, budget: &Budget) -> Result<bool, Stop> {
        let (points, held) = (
            self.sample[0].len(),
            self.levels.iter().map(|level| level.cells() + 2).sum::<usize>(),
        );
        let image = |step: &Permutation, of: &Permutation| {
            target.key(|p| step[usize::from(of[usize::from(p)])])
        };
        let (mut found, mut generators) = (vec![Permutation::identity(points)], Vec::new());
        let mut numbers = HashMap::<u64, u32>::from([(target.key(|point| point), 0)]);
        while found
            .iter()
            .any(|one| self.sample.iter().any(|step| !numbers.contains_key(&image(step, one))))
        {
            let drawn = self.group.random(&mut self.rng);
            generators.push(self.sifted(drawn, 0));
            let mut next = 0;
            while next < found.len() {
                budget.check().and(
                    budget.check_memory(((held + 2 * found.len()) * (2 * points + 64)) as u64),
                )?;
                for step in &generators {
                    numbers.entry(image(step, &found[next])).or_insert_with(|| {
                        found.push(step.then(&found[next]));
                        found.len() as u32 - 1
                    });
                }
                next += 1;
                if found.len() > most {
                    return Ok(false);
                }
            }
        }
        if found.len() > 1 {
            self.levels.push(Level::new(target, numbers, points));
            self.returns.push(found.iter().map(Permutation::inverse).collect());
            let sifted =
                |element: &Permutation| self.sifted(element.clone(), self.levels.len() - 1);
            self.sample = self.sample.iter().map(sifted).collect();
        }
        Ok(true)
    }

    /// From the group of the moves down to what keeps the goal.
    pub(super) fn to_goal(
        goal: &[u16],
        moves: &[Permutation],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut this = Descent::from(goal.len(), moves, budget)?;
        for set in solving_order(goal, moves, budget)? {
            if set.len() == 1 || !this.add(Target::Set(set.clone()), MAX_SET_CELLS, budget)? {
                this.tells_twins |= set.len() > 1;
                for point in set {
                    this.add(Target::Set(vec![point]), usize::MAX, budget)?;
                }
            }
        }
        Ok(this)
    }

    /// From the group of the moves down to that of `inner`, by way of its orbits. `None` if what is
    /// left after those has too many cosets.
    pub(super) fn to_subgroup(
        points: usize,
        [moves, inner]: [&[Permutation]; 2],
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut this = Descent::from(points, moves, budget)?;
        let mut orbits =
            grouped(classes(points, inner.iter().flat_map(Permutation::links)).into_iter());
        sort_by_key(&mut orbits, |orbit| [orbit.len(), 0]);
        // One that is too large at first may not be after the others.
        for _ in 0..2 {
            for orbit in std::mem::take(&mut orbits) {
                if !this.add(Target::Set(orbit.clone()), MAX_SET_CELLS, budget)? {
                    orbits.push(orbit);
                }
            }
        }
        let subgroup = Target::Subgroup(StabiliserChain::new(points, inner, budget)?, points);
        this.tells_twins = true;
        Ok(this.add(subgroup, MAX_COSETS, budget)?.then_some(this))
    }
}
