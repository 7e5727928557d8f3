//! How many states a puzzle has, without enumerating them.

use std::collections::BTreeMap;

use antipode_search::{Budget, Stop};

use super::{Description, Generator, Group, log10_factorial};

/// A stabiliser chain for a longer orbit is slow to build, and such a puzzle is far too large.
const MAX_CHAIN_PIECES: usize = 24;

pub(super) struct Orbit {
    /// Each kind of piece, and how many there are of it.
    pub(super) kinds: Vec<(usize, usize)>,
    pub(super) log10_twists: f64,
}

pub(super) fn log10_arrangements(kinds: &[(usize, usize)]) -> f64 {
    let pieces = kinds.iter().map(|&(_, count)| count).sum();
    kinds.iter().fold(log10_factorial(pieces), |sum, &(_, count)| sum - log10_factorial(count))
}

pub(super) fn orbits(description: &Description) -> Vec<Orbit> {
    let mut kinds = vec![BTreeMap::new(); description.twists.len()];
    let labels = description.start.iter().map(|&label| description.labels[usize::from(label)]);
    for label in labels.filter(|label| label.facet == 0) {
        *kinds[label.orbit].entry(label.kind).or_insert(0) += 1;
    }
    let orbit = |(kinds, &twists): (BTreeMap<usize, usize>, &usize)| Orbit {
        log10_twists: kinds.values().sum::<usize>() as f64 * (twists as f64).log10(),
        kinds: kinds.into_iter().collect(),
    };
    kinds.into_iter().zip(&description.twists).map(orbit).collect()
}

impl Orbit {
    /// The ways to place and twist its pieces, whether or not moves reach them.
    pub(super) fn log10_states(&self) -> f64 {
        log10_arrangements(&self.kinds) + self.log10_twists
    }

    fn has_twins(&self) -> bool {
        self.kinds.iter().any(|&(_, count)| count > 1)
    }
}

/// A likely least and a sure most for the number of states.
///
/// The orbits whose pieces all differ have as many states as the moves make permutations of them.
/// Each other orbit is taken to lose at most a parity, and so are moves that are not always legal.
pub(super) fn log10_states_range(
    description: &Description,
    budget: &Budget,
) -> Result<(f64, f64), Stop> {
    let orbits = orbits(description);
    let is_twinned = |slot: usize| {
        orbits[description.labels[usize::from(description.start[slot])].orbit].has_twins()
    };
    let on_distinct = |generator: &Generator| {
        let slots = generator.gather.iter().enumerate();
        slots.map(|(slot, &from)| if is_twinned(slot) { slot as u8 } else { from }).collect()
    };
    let twinned = || orbits.iter().filter(|orbit| orbit.has_twins());
    let distinct = orbits.iter().filter(|orbit| !orbit.has_twins());
    let log10_distinct = match distinct.clone().any(|orbit| orbit.kinds.len() > MAX_CHAIN_PIECES) {
        true => distinct.map(Orbit::log10_states).sum(),
        false => {
            let generators = description.generators.iter().map(on_distinct);
            Group::generated_by(description.start.len(), generators, budget)?.log10_order()
        }
    };
    let most = log10_distinct + twinned().map(Orbit::log10_states).sum::<f64>();
    let parities =
        twinned().count() + usize::from(description.generators.iter().any(|g| g.needs.is_some()));
    Ok((most - parities as f64 * 2_f64.log10(), most))
}
