//! How many states a puzzle has, without enumerating them.

use std::collections::BTreeMap;

use antipode_search::{Budget, Stop};

use super::description::{Description, Generator};
use crate::permutation::log10_factorial;
use crate::stabiliser_chain::StabiliserChain;

/// A stabiliser chain for a longer orbit is slow to build, and such a puzzle is far too large.
const MAX_CHAIN_PIECES: usize = 24;

pub(super) struct OrbitPieces {
    /// Each kind of piece, and how many there are of it.
    pub(super) kinds: Vec<(usize, usize)>,
    pub(super) log10_twists: f64,
    /// Whether some of its pieces show fewer twists than they have.
    pub(super) hides_twists: bool,
}

pub(super) fn log10_arrangements(kinds: &[(usize, usize)]) -> f64 {
    let pieces = kinds.iter().map(|&(_, count)| count).sum();
    kinds.iter().fold(log10_factorial(pieces), |sum, &(_, count)| sum - log10_factorial(count))
}

pub(super) fn orbits(description: &Description) -> Vec<OrbitPieces> {
    let mut kinds = vec![BTreeMap::new(); description.twists.len()];
    let labels = description.start.iter().map(|&label| description.labels[usize::from(label)]);
    for label in labels.filter(|label| label.facet == 0) {
        kinds[label.orbit].entry(label.kind).or_insert((0, label.period)).0 += 1;
    }
    let orbit = |(kinds, &twists): (BTreeMap<usize, (usize, usize)>, &usize)| {
        // A piece that hides twists shows its first facet more than once.
        let pieces = |&(facets, period): &(usize, usize)| facets * period / twists;
        let log10_twists = |kind: &(usize, usize)| pieces(kind) as f64 * (kind.1 as f64).log10();
        OrbitPieces {
            log10_twists: kinds.values().map(log10_twists).sum(),
            hides_twists: kinds.values().any(|&(_, period)| period < twists),
            kinds: kinds.iter().map(|(&kind, facts)| (kind, pieces(facts))).collect(),
        }
    };
    kinds.into_iter().zip(&description.twists).map(orbit).collect()
}

impl OrbitPieces {
    /// The ways to place and twist its pieces, whether or not moves reach them.
    pub(super) fn log10_states(&self) -> f64 {
        log10_arrangements(&self.kinds) + self.log10_twists
    }

    pub(super) fn has_twins(&self) -> bool {
        self.hides_twists || self.kinds.iter().any(|&(_, count)| count > 1)
    }
}

/// A likely least and a sure most for the number of states.
///
/// The orbits whose pieces all differ have as many states as the moves make permutations of them.
/// Each other orbit is taken to lose at most a parity, and so are moves that need a piece in
/// place. Forbidden states can cut off nearly everything.
pub(super) fn log10_states_range(
    description: &Description,
    budget: &Budget,
) -> Result<(f64, f64), Stop> {
    let orbits = orbits(description);
    let is_twinned = |slot: usize| {
        orbits[description.labels[usize::from(description.start[slot])].orbit].has_twins()
    };
    let source = |(slot, from)| if is_twinned(slot) { slot as u16 } else { from as u16 };
    let on_distinct = |step: &Generator| step.permutation.links().map(source).collect();
    let twinned = || orbits.iter().filter(|orbit| orbit.has_twins());
    let distinct = orbits.iter().filter(|orbit| !orbit.has_twins());
    let log10_distinct = match distinct.clone().any(|orbit| orbit.kinds.len() > MAX_CHAIN_PIECES) {
        true => distinct.map(OrbitPieces::log10_states).sum(),
        false => {
            let generators: Vec<_> = description.generators.iter().map(on_distinct).collect();
            StabiliserChain::new(description.start.len(), &generators, budget)?.log10_order()
        }
    };
    let most = log10_distinct + twinned().map(OrbitPieces::log10_states).sum::<f64>();
    let parities = twinned().count() + usize::from(description.deciding_labels().next().is_some());
    let least =
        if description.forbidden.is_empty() { most - parities as f64 * 2_f64.log10() } else { 0.0 };
    Ok((least, most))
}
