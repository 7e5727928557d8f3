//! Enumerates the outer values that moves reach, one of each symmetry class.
//!
//! Each value gets a *route*: a product of moves that takes the start to it. The states with that
//! value are then those with the start's value, rearranged by the route. A move followed by a
//! symmetry leads from one value's route to another's, and closing the loop back to the start
//! gives a Schreier generator: the action of that move on rows and columns.

use std::cmp::Ordering;

use antipode_search::{Budget, Stop};

use super::description::{Description, MAX_SLOTS};
use super::factor::Factor;
use super::split::Split;
use crate::interner::Interner;
use crate::permutation::{Permutation, gathered};

/// After this many values, the size of their blocks is judged from the actions seen.
const SAMPLE: usize = 1024;
/// After this many, the caller looks ahead. That takes less time than they did.
const FORECAST: usize = 1 << 13;
/// The most that ties between rows and columns are then expected to save.
const MOST_RECTANGLES: usize = 6;

/// A move out of an outer value.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) target: u32,
    /// What it does to the rows and to the columns, as the factors number their actions.
    pub(super) actions: [u32; 2],
}

pub(super) struct Outer {
    /// The route of each value, one after another. There may be millions, so a slot is a byte.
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
    /// The slots whose outer class a move can change. Values are compared on these alone.
    varying: Vec<u8>,
}

impl<'a> Canonicaliser<'a> {
    fn new(description: &Description, split: &'a Split) -> Self {
        let (orbit_of, start) =
            (description.slot_orbits(), gathered(&split.outer, &description.start));
        let differs =
            |a: usize| (0..start.len()).any(|b| orbit_of[a] == orbit_of[b] && start[a] != start[b]);
        let varying =
            (0..start.len()).filter(|&slot| differs(slot)).map(|slot| slot as u8).collect();
        let renamings =
            split.symmetries.iter().map(|s| s.on_classes(&split.outer).expect("was kept"));
        Canonicaliser { split, renamings: renamings.collect(), varying }
    }

    #[inline]
    fn class_at(&self, slot: u8, symmetry: usize, value: &[u8]) -> u8 {
        let source = self.split.symmetries[symmetry].slots[usize::from(slot)];
        self.renamings[symmetry][usize::from(value[usize::from(source)])]
    }

    /// How the image of `value` under a symmetry compares with `other`.
    #[inline]
    fn compare(&self, symmetry: usize, value: &[u8], other: &[u8]) -> Ordering {
        let at = |&slot: &u8| self.class_at(slot, symmetry, value).cmp(&other[usize::from(slot)]);
        self.varying.iter().map(at).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Writes the least image of `value` to `least`, and returns a symmetry that gives it.
    fn canonicalise(&self, value: &[u8], least: &mut Vec<u8>) -> usize {
        value.clone_into(least);
        let mut best = 0;
        for symmetry in 1..self.renamings.len() {
            if self.compare(symmetry, value, least).is_lt() {
                for &slot in &self.varying {
                    least[usize::from(slot)] = self.class_at(slot, symmetry, value);
                }
                best = symmetry;
            }
        }
        best
    }
}

impl Outer {
    /// Gives up as soon as the blocks found so far could not fit in the budget. `look_ahead` may
    /// give up sooner, and otherwise says how many states there are at least.
    pub(super) fn enumerate(
        description: &Description,
        split: &Split,
        factors: &mut [Factor; 2],
        mut look_ahead: impl FnMut(&Outer, &[Factor; 2]) -> Result<u64, Stop>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let slots = description.start.len();
        let canon = Canonicaliser::new(description, split);
        let mut values = Interner::new(slots);
        values.intern(&gathered(&split.outer, &description.start));
        let mut outer = Outer {
            routes: Permutation::identity(slots).to_bytes(),
            weights: Vec::new(),
            offsets: vec![0],
            transitions: Vec::new(),
            stabilisers: Vec::new(),
        };
        let mut returns = outer.routes.clone();
        let (mut least, mut least_block_bytes, mut foreseen_states) = (Vec::new(), 0, 0);
        while outer.weights.len() < values.len() {
            let index = outer.weights.len();
            if index == SAMPLE {
                let cells: usize = factors.iter().map(Factor::values_so_far).product();
                least_block_bytes = (cells / 4 / MOST_RECTANGLES) as u64;
            }
            if index == FORECAST {
                foreseen_states = look_ahead(&outer, factors)?;
            }
            let needed = values.len() as u64 * least_block_bytes;
            budget.check_blocks(0, needed)?;
            if index.is_multiple_of(SAMPLE) {
                budget.report(foreseen_states.max(4 * needed), None, "states", None);
            }
            i32::try_from(outer.transitions.len()).map_err(|_| Stop::Memory { needed })?;
            let actions: u64 = factors.iter().map(Factor::memory).sum();
            budget.check_memory(2 * (outer.memory() + 2 * values.memory() + actions))?;
            budget.check()?;
            let value = values.get(index).to_vec();
            let route = Permutation::from_bytes(&outer.routes[index * slots..][..slots]);

            // `way`, which ends with `step`, leads from the start to a state that `symmetry` takes
            // to the value whose way back is `home`.
            let mut actions = |way: &[u16], step: &[u16], symmetry: usize, home: &[u8]| {
                let rearrange = &split.symmetries[symmetry].slots;
                let mut gathers = [[0; MAX_SLOTS]; 2];
                for (slot, (&source, &back)) in rearrange.iter().zip(home).enumerate() {
                    gathers[0][slot] = step[usize::from(source)] as u8;
                    gathers[1][slot] = way[usize::from(rearrange[usize::from(back)])] as u8;
                }
                factors.each_mut().map(|factor| factor.action(&gathers, symmetry))
            };
            let mut fixers = 1;
            for symmetry in 1..split.symmetries.len() {
                if canon.compare(symmetry, &value, &value).is_eq() {
                    fixers += 1;
                    let (unmoved, home) = (&split.symmetries[0].slots, &returns[index * slots..]);
                    outer.stabilisers.push(actions(&route, unmoved, symmetry, home));
                }
            }
            outer.weights.push(split.symmetries.len() as u32 / fixers);

            for generator in &description.generators {
                let holds = |value: &[u8], (slot, label): (u8, u8)| {
                    value[usize::from(slot)] == split.outer[usize::from(label)]
                };
                let next = generator.permutation.apply(&value);
                if generator.needs.is_some_and(|needed| !holds(&value, needed))
                    || description.forbidden.iter().any(|&forbidden| holds(&next, forbidden))
                {
                    continue;
                }
                let way = route.then(&generator.permutation);
                let symmetry = canon.canonicalise(&next, &mut least);
                let known = values.len();
                let target = values.intern(&least);
                if target == known {
                    let route = way.conjugate(&split.symmetries[symmetry].slots);
                    returns.extend(route.inverse().to_bytes());
                    outer.routes.extend(route.to_bytes());
                }
                let actions =
                    actions(&way, &generator.permutation, symmetry, &returns[target * slots..]);
                outer.transitions.push(Transition { target: target as u32, actions });
            }
            outer.offsets.push(outer.transitions.len() as u32);
        }
        Ok(outer)
    }

    pub(super) fn memory(&self) -> u64 {
        let lists = size_of_val(&self.transitions[..]) + size_of_val(&self.stabilisers[..]);
        (self.routes.len() + 8 * self.weights.len() + lists) as u64
    }
}
