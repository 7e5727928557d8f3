//! The randomised Schreier–Sims algorithm, with shallow trees in place of stored transversals.
//!
//! Random elements suggest a chain of stabilisers. It is then verified from the bottom up by Schreier's
//! lemma, and mended wherever that fails. A permutation is read here as the map from `i` to its
//! entry `i`.

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::random::RandomElements;
use crate::permutation::{Permutation, classes};

/// The random elements that start a level off, and how many in a row must then sift.
const FIRST_GENERATORS: usize = 3;
const SIFTS_IN_A_ROW: usize = 12;
const OUTSIDE: u32 = u32::MAX;

struct Level {
    base: u16,
    /// They lie in the group of the level above, and fix its base point.
    generators: Vec<Permutation>,
    /// The generators and some shortcuts, each followed by its inverse.
    edges: Vec<Permutation>,
    orbit: Vec<u16>,
    /// For each point of the orbit, the edge that leads towards the base.
    homeward: Vec<u32>,
}

fn map(images: &mut [u16], step: &Permutation) {
    images.iter_mut().for_each(|image| *image = step[usize::from(*image)]);
}

fn first_moved(element: &Permutation) -> Option<u16> {
    element.links().find(|(point, image)| point != image).map(|(point, _)| point as u16)
}

impl Level {
    fn new(base: u16, generators: Vec<Permutation>) -> Self {
        let mut level = Level {
            base,
            generators: Vec::new(),
            edges: Vec::new(),
            orbit: Vec::new(),
            homeward: Vec::new(),
        };
        level.add(generators);
        level
    }

    fn add(&mut self, generators: Vec<Permutation>) {
        self.edges.extend(generators.iter().flat_map(|step| [step.clone(), step.inverse()]));
        self.generators.extend(generators);
        loop {
            (self.orbit, self.homeward) = (vec![self.base], vec![OUTSIDE; self.edges[0].len()]);
            self.homeward[usize::from(self.base)] = 0;
            let mut done = 0;
            while let Some(&point) = self.orbit.get(done) {
                for (edge, number) in self.edges.iter().zip(0..) {
                    let next = edge[usize::from(point)];
                    if self.homeward[usize::from(next)] == OUTSIDE {
                        self.homeward[usize::from(next)] = number ^ 1;
                        self.orbit.push(next);
                    }
                }
                done += 1;
            }
            let farthest = self.orbit[done - 1];
            if self.way_home(farthest).count() <= done.ilog2() as usize + 1 {
                return;
            }
            let mut shortcut = Permutation::identity(self.homeward.len());
            self.carry_to(farthest, &mut shortcut);
            self.edges.extend([shortcut.inverse(), shortcut]);
        }
    }

    fn way_home(&self, mut point: u16) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let edge = (point != self.base).then(|| self.homeward[usize::from(point)] as usize)?;
            point = self.edges[edge][usize::from(point)];
            Some(edge)
        })
    }

    /// Applies the element that takes the base to a point of its orbit.
    fn carry_to(&self, point: u16, images: &mut [u16]) {
        Vec::from_iter(self.way_home(point))
            .into_iter()
            .rev()
            .for_each(|edge| map(images, &self.edges[edge ^ 1]));
    }

    /// Applies the element that takes `images[place]` to the base, if there is one.
    fn strip(&self, images: &mut [u16], place: usize) -> bool {
        let is_inside = self.homeward[usize::from(images[place])] != OUTSIDE;
        if is_inside {
            self.way_home(images[place]).for_each(|edge| map(images, &self.edges[edge]));
        }
        is_inside
    }

    fn orbits(&self) -> Vec<usize> {
        classes(self.homeward.len(), self.generators.iter().flat_map(Permutation::links))
    }
}

pub(super) struct SchreierTrees {
    points: usize,
    levels: Vec<Level>,
}

impl SchreierTrees {
    pub(super) fn new(
        points: usize,
        generators: &[Permutation],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut chain, mut own) =
            (SchreierTrees { points, levels: Vec::new() }, generators.to_vec());
        while let Some(base) = own.iter().filter_map(first_moved).min() {
            own.retain(|step| first_moved(step).is_some());
            let mut random = RandomElements::new(points, &own);
            let level = Level::new(base, own);
            own = Vec::from_iter((0..FIRST_GENERATORS).map(|_| random.draw()));
            own.iter_mut().for_each(|element| _ = level.strip(element, base.into()));
            chain.levels.push(level);
            chain.check(budget)?;
        }
        let (mut random, mut in_a_row) = (RandomElements::new(points, generators), 0);
        while in_a_row < SIFTS_IN_A_ROW {
            in_a_row = if chain.mend(0, random.draw()).is_some() { 0 } else { in_a_row + 1 };
            chain.check(budget)?;
        }
        let mut unverified = chain.levels.len();
        while let Some(level) = unverified.checked_sub(1) {
            unverified = match chain.counterexample(level, budget)? {
                Some(element) => chain.mend(level, element).expect("it does not sift") + 1,
                None => level,
            };
            chain.check(budget)?;
        }
        Ok(chain)
    }

    fn check(&self, budget: &Budget) -> Result<(), Stop> {
        let words = |level: &Level| (level.edges.len() + level.generators.len() + 3) * self.points;
        budget
            .check()
            .and(budget.check_memory(2 * self.levels.iter().map(words).sum::<usize>() as u64))
    }

    /// Makes an element of a level's group sift. Returns the deepest level that changed, if any did.
    fn mend(&mut self, first: usize, mut element: Permutation) -> Option<usize> {
        let mut residues = Vec::new();
        for level in &self.levels[first..] {
            if !level.strip(&mut element, level.base.into()) {
                break;
            }
            residues.push(element.clone());
        }
        let (base, deepest) = (first_moved(&element)?, first + residues.len());
        for (residue, level) in residues.into_iter().zip(first + 1..) {
            match self.levels.get_mut(level) {
                Some(level) => level.add(vec![residue]),
                None => self.levels.push(Level::new(base, vec![residue])),
            }
        }
        Some(deepest)
    }

    /// The points on which a level's Schreier generators are tested, the base points first.
    ///
    /// They are a union of orbits of the next level's group. If the generators act on them as its
    /// elements do, then what fixes the base points fixes their images too. So it is a normal
    /// subgroup, and as it fixes a point of every orbit it is trivial.
    fn witnesses(&self, level: usize) -> Vec<u16> {
        let (own, bases) = (
            &self.levels[level],
            Vec::from_iter(self.levels[level..].iter().map(|level| level.base)),
        );
        let below =
            self.levels.get(level + 1).map_or_else(|| (0..self.points).collect(), Level::orbits);
        let (orbits, mut is_chosen, mut is_met) =
            (own.orbits(), vec![false; self.points], vec![false; self.points]);
        let images = own
            .generators
            .iter()
            .flat_map(|step| bases.iter().map(|&base| step[usize::from(base)]));
        let moved = own
            .generators
            .iter()
            .flat_map(Permutation::links)
            .filter(|(point, image)| point != image);
        for (point, is_needed) in images
            .chain(bases.clone())
            .map(|p| (p.into(), true))
            .chain(moved.map(|link| (link.0, false)))
        {
            is_chosen[below[point]] |=
                !std::mem::replace(&mut is_met[orbits[point]], true) || is_needed;
        }
        let others =
            (0..self.points).filter(|&point| is_chosen[below[point]]).map(|point| point as u16);
        bases.iter().copied().chain(others.filter(|point| !bases.contains(point))).collect()
    }

    /// An element of a level's group that does not sift, given that the levels below are right.
    fn counterexample(&self, level: usize, budget: &Budget) -> Result<Option<Permutation>, Stop> {
        let (own, witnesses) = (&self.levels[level], self.witnesses(level));
        for &point in &own.orbit {
            budget.check()?;
            let mut there = witnesses.clone();
            own.carry_to(point, &mut there);
            for step in &own.generators {
                let mut images = there.clone();
                map(&mut images, step);
                let mut lower = self.levels[level..].iter().enumerate();
                if !lower.all(|(place, level)| level.strip(&mut images, place))
                    || images != witnesses
                {
                    let mut element = Permutation::identity(self.points);
                    own.carry_to(point, &mut element);
                    map(&mut element, step);
                    return Ok(Some(element));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.orbit.len())).product()
    }

    pub(super) fn contains(&self, mut element: Permutation) -> bool {
        self.levels.iter().all(|level| level.strip(&mut element, level.base.into()))
            && first_moved(&element).is_none()
    }

    pub(super) fn random(&self, rng: &mut impl Rng) -> Permutation {
        let mut element = Permutation::identity(self.points);
        for level in self.levels.iter().rev() {
            level.carry_to(*level.orbit.choose(rng).expect("it has its base"), &mut element);
        }
        element
    }
}
