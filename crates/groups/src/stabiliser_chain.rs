//! A permutation group as a chain of stabilisers (Sims; in the form of Knuth, *Efficient
//! Representation of Perm Groups*, 1991). It is deterministic, so its order is exact.

use std::collections::BTreeMap;

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::permutation::Permutation;

/// The elements that fix every point before this level's own.
#[derive(Clone, Default)]
struct Level {
    generators: Vec<Permutation>,
    /// For each other point that can be brought here, an element that does so, and its inverse.
    transversal: BTreeMap<u16, (Permutation, Permutation)>,
}

/// A permutation group, by the Schreier–Sims algorithm.
#[derive(Clone)]
pub struct StabiliserChain {
    levels: Vec<Level>,
    bytes: u64,
}

impl StabiliserChain {
    /// The group that some permutations of so many points generate.
    pub fn new(points: usize, generators: &[Permutation], budget: &Budget) -> Result<Self, Stop> {
        Self { levels: vec![Level::default(); points], bytes: 0 }.extended(generators, budget)
    }

    pub(crate) fn extended(mut self, more: &[Permutation], budget: &Budget) -> Result<Self, Stop> {
        // A stack of products to place, each with its level, stands in for Knuth's recursion.
        let mut pending = Vec::new();
        for generator in more {
            self.add(0, generator.clone(), &mut pending);
            while let Some((point, element)) = pending.pop() {
                budget.check()?;
                let each = 2 * element.len() as u64 + 40;
                budget.check_memory(self.bytes + each * pending.len() as u64)?;
                let (level, source) = (&mut self.levels[point], element[point]);
                if usize::from(source) == point {
                    self.add(point + 1, element, &mut pending);
                } else if let Some((_, undo)) = level.transversal.get(&source) {
                    let stabilising = undo.then(&element);
                    self.add(point + 1, stabilising, &mut pending);
                } else {
                    pending
                        .extend(level.generators.iter().map(|step| (point, step.then(&element))));
                    level.transversal.insert(source, (element.clone(), element.inverse()));
                    self.bytes += 2 * each;
                }
            }
        }
        Ok(self)
    }

    fn add(&mut self, point: usize, step: Permutation, pending: &mut Vec<(usize, Permutation)>) {
        if !self.sifts(point, step.clone()) {
            let level = &mut self.levels[point];
            pending.push((point, step.clone()));
            pending.extend(level.transversal.values().map(|(known, _)| (point, step.then(known))));
            self.bytes += 2 * step.len() as u64;
            level.generators.push(step);
        }
    }

    /// Whether a permutation is in the group.
    pub fn contains(&self, element: &Permutation) -> bool {
        self.sifts(0, element.clone())
    }

    fn sifts(&self, first_level: usize, mut element: Permutation) -> bool {
        for (point, level) in self.levels.iter().enumerate().skip(first_level) {
            if usize::from(element[point]) != point {
                let Some((_, undo)) = level.transversal.get(&element[point]) else { return false };
                element[point..].iter_mut().for_each(|source| *source = undo[usize::from(*source)]);
            }
        }
        true
    }

    /// The number of its elements.
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.transversal.len() + 1)).product()
    }

    pub(crate) fn log10_order(&self) -> f64 {
        self.log10_order_fixing(0)
    }

    /// `values` rearranged by a uniformly random element.
    pub fn shuffle<T: Copy>(&self, values: &[T], rng: &mut impl Rng) -> Vec<T> {
        let unmoved = Permutation::identity(values.len());
        self.levels.iter().fold(values.to_vec(), |values, level| {
            let others = level.transversal.values().map(|(element, _)| element);
            let choices: Vec<_> = [&unmoved].into_iter().chain(others).collect();
            choices.choose(rng).expect("the identity is there").apply(&values)
        })
    }

    /// An element that rearranges `from` into `to` if there is one, unless that takes more than `steps` tries.
    pub(crate) fn carrier(
        &self,
        from: &[u16],
        to: &[u16],
        mut steps: usize,
    ) -> Option<Option<Permutation>> {
        let mut pending = vec![(0, Permutation::identity(to.len()))];
        while let Some((first, way)) = pending.pop() {
            let value = |point: usize| from[usize::from(way[point])];
            let is_open = |&point: &usize| {
                value(point) != to[point] || !self.levels[point].transversal.is_empty()
            };
            let Some(point) = (first..to.len()).find(is_open) else { return Some(Some(way)) };
            for (&source, (element, _)) in &self.levels[point].transversal {
                if value(source.into()) == to[point] {
                    steps = steps.checked_sub(1)?;
                    pending.push((point + 1, way.then(element)));
                }
            }
            if value(point) == to[point] {
                pending.push((point + 1, way));
            }
        }
        Some(None)
    }

    /// A hash that is the same for a permutation and for all that an element then makes of it.
    pub(crate) fn coset_key(&self, mut least: Permutation) -> u64 {
        for (point, level) in self.levels.iter().enumerate() {
            let best =
                level.transversal.iter().min_by_key(|(source, _)| least[usize::from(**source)]);
            if let Some((_, (element, _))) =
                best.filter(|(source, _)| least[usize::from(**source)] < least[point])
            {
                least = least.then(element);
            }
        }
        crate::fingerprint(least)
    }

    /// The logarithm of the number of elements that leave the first so many points alone.
    pub(crate) fn log10_order_fixing(&self, points: usize) -> f64 {
        self.levels[points..]
            .iter()
            .map(|level| (level.transversal.len() as f64 + 1.0).log10())
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_order_of_the_mathieu_group_m11() {
        let cycle = (1..=11).map(|slot| slot % 11).collect();
        let pair_of_four_cycles = Permutation::from_bytes(&[0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7]);
        let generators = [cycle, pair_of_four_cycles];
        let group = StabiliserChain::new(11, &generators, &Budget::unlimited()).unwrap();
        assert_eq!(group.order(), 7920_u32.into());
    }
}
