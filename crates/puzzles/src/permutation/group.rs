//! A permutation group as a chain of stabilisers (Sims; in the form of Knuth, *Efficient
//! Representation of Perm Groups*, 1991).

use antipode_search::{Budget, Stop};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Gather, gathered, identity, inverse};

/// The elements that fix every slot before this level's own.
#[derive(Clone)]
struct Level {
    generators: Vec<Gather>,
    /// For each slot, an element that brings it to this level's slot, and that element's inverse.
    transversal: Vec<Option<(Gather, Gather)>>,
}

pub(crate) struct Group {
    levels: Vec<Level>,
}

impl Group {
    pub(crate) fn generated_by(
        slots: usize,
        generators: impl Iterator<Item = Gather>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut levels = vec![Level { generators: vec![], transversal: vec![None; slots] }; slots];
        for (slot, level) in levels.iter_mut().enumerate() {
            level.transversal[slot] = Some((identity(slots), identity(slots)));
        }
        let mut group = Group { levels };
        for generator in generators {
            group.add(0, generator, budget)?;
        }
        Ok(group)
    }

    pub(crate) fn has(&self, element: Gather) -> bool {
        self.contains(0, element)
    }

    fn contains(&self, first_level: usize, mut element: Gather) -> bool {
        for (slot, level) in self.levels.iter().enumerate().skip(first_level) {
            if usize::from(element[slot]) != slot {
                let Some((_, undo)) = &level.transversal[usize::from(element[slot])] else {
                    return false;
                };
                element = gathered(undo, &element);
            }
        }
        true
    }

    fn add(&mut self, slot: usize, generator: Gather, budget: &Budget) -> Result<(), Stop> {
        if self.contains(slot, generator.clone()) {
            return Ok(());
        }
        budget.check()?;
        let known = self.levels[slot].transversal.iter().flatten();
        let mut pending: Vec<_> = known.map(|(element, _)| gathered(&generator, element)).collect();
        self.levels[slot].generators.push(generator);
        while let Some(element) = pending.pop() {
            let level = &mut self.levels[slot];
            let source = usize::from(element[slot]);
            if let Some((_, undo)) = &level.transversal[source] {
                let stabilising = gathered(undo, &element);
                self.add(slot + 1, stabilising, budget)?;
            } else {
                pending.extend(level.generators.iter().map(|step| gathered(step, &element)));
                level.transversal[source] = Some((element.clone(), inverse(&element)));
            }
        }
        Ok(())
    }

    pub(super) fn log10_order(&self) -> f64 {
        let sizes = self.levels.iter().map(|level| level.transversal.iter().flatten().count());
        sizes.map(|size| (size as f64).log10()).sum()
    }

    /// `values` rearranged by a uniformly random element.
    pub(crate) fn shuffle(&self, values: &[u8], rng: &mut impl Rng) -> Vec<u8> {
        self.levels.iter().fold(values.to_vec(), |values, level| {
            let choices: Vec<_> = level.transversal.iter().flatten().collect();
            gathered(&values, &choices.choose(rng).expect("the identity is there").0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_order_of_the_mathieu_group_m11() {
        let cycle = (1..=11).map(|slot| slot % 11).collect();
        let pair_of_four_cycles = vec![0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7];
        let generators = [cycle, pair_of_four_cycles].into_iter();
        let group = Group::generated_by(11, generators, &Budget::unlimited()).unwrap();
        assert_eq!(10_f64.powf(group.log10_order()).round(), 7920.0);
    }
}
