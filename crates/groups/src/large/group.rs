//! A large group as its *giant* orbits, on which it makes every even permutation, and the rest.
//!
//! An orbit of n points is a giant if some element has a cycle on it of prime length between n/2 and
//! n − 2 (Jordan). If no cycle of that element on the rest has a length that the prime divides, a
//! power of it moves the giant and fixes the rest. Then the group holds the product of the giants'
//! alternating groups, except that giants on which it acts alike move as one (Scott). What is left to
//! find is its action on the rest and on the giants' parities, which is small for most puzzles.

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;
use num_bigint::BigUint;
use rand::Rng;
use rand::seq::SliceRandom;

use super::random::RandomElements;
use super::schreier_trees::SchreierTrees;
use crate::model::restricted;
use crate::permutation::{Permutation, classes};
use crate::repeatable::fingerprint;

/// One random element in twenty shows even the largest giant.
const SAMPLES: usize = 300;

/// Orbits on which the group acts alike, with the points that correspond in the same order.
type Giant = Vec<Vec<u16>>;

/// A permutation group on up to 65,535 points.
pub struct LargeGroup {
    giants: Vec<Giant>,
    rest: Vec<u16>,
    /// On the rest, and on two more points for each giant, which its odd permutations swap.
    reduced: SchreierTrees,
}

/// The length of each cycle of an element on some points that it keeps together.
fn cycle_lengths(element: &Permutation, points: &[u16], is_seen: &mut [bool]) -> Vec<usize> {
    let length = |&start: &u16| {
        let cycle =
            std::iter::successors(Some(usize::from(start)), |&point| Some(element[point].into()));
        cycle.take_while(|&point| !std::mem::replace(&mut is_seen[point], true)).count()
    };
    let mut lengths: Vec<usize> = points.iter().map(length).filter(|&length| length > 0).collect();
    lengths.sort_unstable();
    lengths
}

fn is_odd(element: &Permutation, points: &[u16], is_seen: &mut [bool]) -> bool {
    (points.len() - cycle_lengths(element, points, is_seen).len()) % 2 == 1
}

/// For each orbit that is a giant and does not depend on the rest, a hash that its twins share.
fn find_giants(
    orbits: &[Vec<u16>],
    generators: &[Permutation],
    points: usize,
    budget: &Budget,
) -> Result<Vec<Option<u64>>, Stop> {
    let mut is_giant = vec![true; orbits.len()];
    loop {
        let (mut random, mut hashes) =
            (RandomElements::new(points, generators), vec![0; orbits.len()]);
        let mut is_shown = vec![false; orbits.len()];
        for _ in 0..SAMPLES {
            budget.check()?;
            let (element, mut is_seen) = (random.draw(), vec![false; points]);
            let cycles: Vec<_> =
                orbits.iter().map(|orbit| cycle_lengths(&element, orbit, &mut is_seen)).collect();
            let mut others = Vec::from_iter(
                cycles
                    .iter()
                    .zip(&is_giant)
                    .filter(|(_, is_giant)| !**is_giant)
                    .flat_map(|rest| rest.0),
            );
            others.dedup();
            for (number, lengths) in cycles.iter().enumerate() {
                let (longest, size) = (lengths[lengths.len() - 1], orbits[number].len());
                is_shown[number] = is_shown[number]
                    || (is_giant[number]
                        && (size / 2 + 1..size.saturating_sub(2)).contains(&longest)
                        && (2..=longest.isqrt()).all(|factor| longest % factor != 0)
                        && others.iter().all(|&length| length % longest != 0));
                hashes[number] = fingerprint((hashes[number], lengths));
            }
        }
        if is_shown == is_giant {
            return Ok(hashes
                .into_iter()
                .zip(is_giant)
                .map(|(hash, is_giant)| is_giant.then_some(hash))
                .collect());
        }
        is_giant = is_shown;
    }
}

/// The points of an orbit in the order in which the generators act on them as on `model`, if any.
fn aligned(model: &[u16], orbit: &[u16], generators: &[Permutation]) -> Option<Vec<u16>> {
    orbit.iter().find_map(|&first| {
        let (mut twins, mut open) =
            (HashMap::<u16, u16>::from_iter([(model[0], first)]), vec![(model[0], first)]);
        while let Some((point, twin)) = open.pop() {
            for step in generators {
                let pair = (step[usize::from(point)], step[usize::from(twin)]);
                match twins.insert(pair.0, pair.1) {
                    None => open.push(pair),
                    Some(known) if known != pair.1 => return None,
                    Some(_) => {}
                }
            }
        }
        Some(model.iter().map(|point| twins[point]).collect())
    })
}

/// The product of a range, in halves so that the large factors meet last.
fn product(first: usize, end: usize) -> BigUint {
    match end.saturating_sub(first) {
        ..32 => (first..end).map(BigUint::from).product(),
        count => product(first, first + count / 2) * product(first + count / 2, end),
    }
}

fn reduce(giants: &[Giant], rest: &[u16], element: &Permutation) -> Permutation {
    let (on_rest, mut is_seen) =
        (restricted(std::slice::from_ref(element), rest), vec![false; element.len()]);
    let parity = |(number, giant): (usize, &Giant)| {
        let (first, odd) =
            ((rest.len() + 2 * number) as u16, u16::from(is_odd(element, &giant[0], &mut is_seen)));
        [first + odd, first + 1 - odd]
    };
    on_rest[0].iter().copied().chain(giants.iter().enumerate().flat_map(parity)).collect()
}

impl LargeGroup {
    /// The group that some permutations of so many points generate.
    pub fn new(points: usize, generators: &[Permutation], budget: &Budget) -> Result<Self, Stop> {
        budget.check_memory(2 * (points * (generators.len() + 100)) as u64)?;
        let mut orbits: Vec<Vec<u16>> = Vec::new();
        for (point, orbit) in
            classes(points, generators.iter().flat_map(Permutation::links)).into_iter().enumerate()
        {
            orbits.resize(orbits.len().max(orbit + 1), Vec::new());
            orbits[orbit].push(point as u16);
        }
        let (mut found, mut rest) = (Vec::<(u64, Giant)>::new(), Vec::new());
        for (orbit, hash) in orbits.iter().zip(find_giants(&orbits, generators, points, budget)?) {
            budget.check()?;
            let Some(hash) = hash else {
                rest.extend(orbit);
                continue;
            };
            let mut alike = found
                .iter_mut()
                .filter(|(known, giant)| *known == hash && giant[0].len() == orbit.len());
            match alike.find_map(|(_, giant)| Some((aligned(&giant[0], orbit, generators)?, giant)))
            {
                Some((twin, giant)) => giant.push(twin),
                None => found.push((hash, vec![orbit.clone()])),
            }
        }
        let giants: Vec<Giant> = found.into_iter().map(|(_, giant)| giant).collect();
        let mut reduced: Vec<_> =
            generators.iter().map(|step| reduce(&giants, &rest, step)).collect();
        let mut seen = hashbrown::HashSet::new();
        reduced.retain(|step| !seen.contains(&step.inverse()) && seen.insert(step.clone()));
        let reduced = SchreierTrees::new(rest.len() + 2 * giants.len(), &reduced, budget)?;
        Ok(LargeGroup { giants, rest, reduced })
    }

    /// The number of its elements.
    pub fn order(&self) -> BigUint {
        self.giants.iter().map(|giant| product(3, giant[0].len() + 1)).product::<BigUint>()
            * self.reduced.order()
    }

    /// Whether a permutation is in the group.
    pub fn contains(&self, element: &Permutation) -> bool {
        // For each point of a giant: the giant, the twin and its place there.
        let mut places = vec![None; element.len()];
        for (number, giant) in self.giants.iter().enumerate() {
            for (twin, orbit) in giant.iter().enumerate() {
                orbit.iter().enumerate().for_each(|(place, &point)| {
                    places[usize::from(point)] = Some((number, twin, place))
                });
            }
        }
        let keeps_twins =
            element.links().all(|(point, source)| match (places[point], places[source]) {
                (Some((number, twin, place)), Some((other, other_twin, other_place))) => {
                    let first = &self.giants[number][0];
                    (number, twin) == (other, other_twin)
                        && element[usize::from(first[place])] == first[other_place]
                }
                (own, other) => own == other,
            });
        keeps_twins && self.reduced.contains(reduce(&self.giants, &self.rest, element))
    }

    /// A uniformly random element.
    pub fn random(&self, rng: &mut impl Rng) -> Permutation {
        let points = self.rest.len() + self.giants.iter().flatten().map(Vec::len).sum::<usize>();
        let (reduced, mut element) = (self.reduced.random(rng), Permutation::identity(points));
        let mut put = |orbit: &[u16], order: &[u16]| {
            orbit.iter().zip(order).for_each(|(&point, &place)| {
                element[usize::from(point)] = orbit[usize::from(place)]
            });
        };
        put(&self.rest, &reduced);
        for (giant, parity) in self.giants.iter().zip((self.rest.len()..).step_by(2)) {
            let (unmoved, mut order) =
                (Permutation::identity(giant[0].len()), Permutation::identity(giant[0].len()));
            order.shuffle(rng);
            if is_odd(&order, &unmoved, &mut vec![false; order.len()])
                == (usize::from(reduced[parity]) == parity)
            {
                order.swap(0, 1);
            }
            giant.iter().for_each(|orbit| put(orbit, &order));
        }
        element
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{StabiliserChain, seeded};

    /// Generators on a few parts, each of which is free, cyclic, dihedral, a copy of the part before,
    /// or that part with two sides to each point.
    fn generators(rng: &mut impl Rng) -> Vec<Permutation> {
        let (mut all, mut last) =
            (vec![Vec::<u16>::new(); rng.random_range(1..4)], Vec::<Vec<u16>>::new());
        for part in 0..rng.random_range(1..5) {
            let (size, kind) =
                (rng.random_range(1..12_u16), rng.random_range(0..if part == 0 { 3 } else { 6 }));
            let on_part = |number: usize| {
                let (mut own, shift) = (Vec::from_iter(0..size), rng.random_range(0..size));
                match kind {
                    1 | 2 => {
                        own.rotate_left(shift.into());
                        (kind == 2 && rng.random()).then(|| own.reverse());
                    }
                    3 => own = last[number].clone(),
                    4 if last[0].len() < 12 => {
                        let sides = |&point: &u16| {
                            if rng.random() {
                                [2 * point, 2 * point + 1]
                            } else {
                                [2 * point + 1, 2 * point]
                            }
                        };
                        own = last[number].iter().flat_map(sides).collect();
                    }
                    _ => own.shuffle(rng),
                }
                own
            };
            last = (0..all.len()).map(on_part).collect();
            let offset = all[0].len() as u16;
            all.iter_mut()
                .zip(&last)
                .for_each(|(whole, own)| whole.extend(own.iter().map(|point| point + offset)));
        }
        all.into_iter().map(Permutation::from_iter).collect()
    }

    #[test]
    fn it_agrees_with_the_deterministic_chain() {
        let (budget, mut giants, mut twins) = (Budget::unlimited(), 0, 0);
        for seed in 0..600 {
            let rng = &mut seeded(seed);
            let generators = generators(rng);
            let points = generators[0].len();
            let plain = StabiliserChain::new(points, &generators, &budget).unwrap();
            let large = LargeGroup::new(points, &generators, &budget).unwrap();
            assert_eq!(large.order(), plain.order(), "{seed}");
            assert_eq!(
                SchreierTrees::new(points, &generators, &budget).unwrap().order(),
                plain.order(),
                "{seed}"
            );
            for _ in 0..10 {
                let mut element = large.random(rng);
                assert!(plain.contains(&element) && large.contains(&element), "{seed}");
                for _ in 0..2 {
                    let point = rng.random_range(0..points);
                    element.swap(point, (point + 1) % points);
                    assert_eq!(large.contains(&element), plain.contains(&element), "{seed}");
                }
            }
            giants += large.giants.len();
            twins += large.giants.iter().filter(|giant| giant.len() > 1).count();
        }
        assert!(giants > 50 && twins > 5, "{giants} {twins}");
    }

    #[test]
    fn a_polygon_and_all_permutations_of_65535_points() {
        let (points, budget) = (65_535, Budget::unlimited());
        let turn = Permutation::from_cycles(points, &[(0..points).collect()]);
        let flip = (0..points as u16).rev().collect();
        assert_eq!(
            LargeGroup::new(points, &[turn.clone(), flip], &budget).unwrap().order(),
            (2 * points).into()
        );
        let three = Permutation::from_cycles(points, &[vec![0, 1, 2]]);
        let even = LargeGroup::new(points, &[turn, three], &budget).unwrap();
        assert_eq!(even.order(), (3..=points).map(BigUint::from).product());
        assert!(!even.contains(&Permutation::from_cycles(points, &[vec![5, 9]])));
    }
}
