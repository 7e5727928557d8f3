//! Enumerates the outer values that moves reach, one of each symmetry class.
//!
//! Each value gets a *route*: a product of moves that takes the start to it. The states with that
//! value are then those with the start's value, rearranged by the route. A move followed by a
//! symmetry leads from one value's route to another's, and closing the loop back to the start
//! gives a Schreier generator: the action of that move on rows and columns.

use antipode_search::{Budget, Stop};

use super::factor::Factor;
use super::interner::Interner;
use super::split::Split;
use super::{Description, MAX_SLOTS, gathered, identity, inverse};

/// A move out of an outer value.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) target: u32,
    /// What it does to the rows and to the columns, as the factors number their actions.
    pub(super) actions: [u32; 2],
}

pub(super) struct Outer {
    /// The route of each value, one after another.
    pub(super) routes: Vec<u8>,
    pub(super) weights: Vec<u32>,
    /// The transitions of value `i` are `offsets[i]..offsets[i + 1]`.
    pub(super) offsets: Vec<u32>,
    pub(super) transitions: Vec<Transition>,
    /// The actions of the symmetries that fix a value. They are no moves, but they are needed to
    /// reach every row and column when only one value of each class is visited.
    pub(super) stabilisers: Vec<[u32; 2]>,
}

struct Canonicaliser<'a> {
    split: &'a Split,
    renamings: Vec<Vec<u8>>,
}

impl Canonicaliser<'_> {
    fn image<'v>(&'v self, symmetry: usize, value: &'v [u8]) -> impl Iterator<Item = u8> + 'v {
        let renaming = &self.renamings[symmetry];
        let slots = self.split.symmetries[symmetry].slots.iter();
        slots.map(move |&slot| renaming[usize::from(value[usize::from(slot)])])
    }

    /// Writes the least image of `value` to `least`, and returns a symmetry that gives it.
    fn canonicalise(&self, value: &[u8], least: &mut Vec<u8>) -> usize {
        value.clone_into(least);
        let mut best = 0;
        for symmetry in 1..self.renamings.len() {
            if self.image(symmetry, value).lt(least.iter().copied()) {
                least.clear();
                least.extend(self.image(symmetry, value));
                best = symmetry;
            }
        }
        best
    }
}

impl Outer {
    /// Gives up with `Ok(None)` past `max_values` values.
    pub(super) fn enumerate(
        description: &Description,
        split: &Split,
        factors: &mut [Factor; 2],
        max_values: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let slots = description.start.len();
        let renaming =
            |s: &super::symmetry::Symmetry| s.on_classes(&split.outer).expect("was kept");
        let canon =
            Canonicaliser { split, renamings: split.symmetries.iter().map(renaming).collect() };
        let mut values = Interner::new(slots);
        values.intern(&gathered(&split.outer, &description.start));
        let mut outer = Outer {
            routes: identity(slots),
            weights: Vec::new(),
            offsets: vec![0],
            transitions: Vec::new(),
            stabilisers: Vec::new(),
        };
        let mut returns = identity(slots);
        let mut least = Vec::new();
        while outer.weights.len() < values.len() {
            let index = outer.weights.len();
            if values.len() > max_values || outer.transitions.len() > u32::MAX as usize / 2 {
                return Ok(None);
            }
            let actions: u64 = factors.iter().map(Factor::memory).sum();
            budget.check_memory(2 * (outer.memory() + 2 * values.memory() + actions))?;
            budget.check()?;
            let value = values.get(index).to_vec();
            let route = outer.routes[index * slots..][..slots].to_vec();

            // `way` leads from the start to a state that `symmetry` takes to the value `target`.
            let mut actions = |way: &[u8], symmetry: usize, home: &[u8]| {
                let rearrange = &split.symmetries[symmetry].slots;
                let mut lap = [0; MAX_SLOTS];
                for (lap, &slot) in lap.iter_mut().zip(home) {
                    *lap = way[usize::from(rearrange[usize::from(slot)])];
                }
                factors.each_mut().map(|factor| factor.action(&lap, symmetry))
            };
            let mut fixers = 1;
            for symmetry in 1..split.symmetries.len() {
                if canon.image(symmetry, &value).eq(value.iter().copied()) {
                    fixers += 1;
                    let home = &returns[index * slots..][..slots];
                    outer.stabilisers.push(actions(&route, symmetry, home));
                }
            }
            outer.weights.push(split.symmetries.len() as u32 / fixers);

            for generator in &description.generators {
                let lacks = |(slot, label): (u8, u8)| {
                    value[usize::from(slot)] != split.outer[usize::from(label)]
                };
                if generator.needs.is_some_and(lacks) {
                    continue;
                }
                let way = gathered(&route, &generator.gather);
                let symmetry = canon.canonicalise(&gathered(&value, &generator.gather), &mut least);
                let known = values.len();
                let target = values.intern(&least);
                if target == known {
                    let route = split.symmetries[symmetry].conjugate(&way);
                    returns.extend(inverse(&route));
                    outer.routes.extend(route);
                }
                let actions = actions(&way, symmetry, &returns[target * slots..][..slots]);
                outer.transitions.push(Transition { target: target as u32, actions });
            }
            outer.offsets.push(outer.transitions.len() as u32);
        }
        Ok(Some(outer))
    }

    pub(super) fn memory(&self) -> u64 {
        let lists = size_of_val(&self.transitions[..]) + size_of_val(&self.stabilisers[..]);
        (self.routes.len() + 8 * self.weights.len() + lists) as u64
    }
}
