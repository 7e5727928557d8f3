//! From a description to a search.

use std::cell::OnceCell;

use antipode_search::Budget;
use antipode_search::bfs::{Plan, Refusal};

use super::coordinates::Coordinates;
use super::description::Description;
use super::matrix::Matrix;
use super::multiset::Multiset;
use super::ranked;
use super::size::{OrbitPieces, orbits};
use super::split::Split;
use super::symmetry::{Symmetry, symmetry_group};
use crate::blocks::{DivisibleKernel, KernelSpace};
use crate::permutation::gathered;
use crate::stabiliser_chain::StabiliserChain;

/// With fewer states, any way to index them is quick.
const LOG10_FEW_STATES: f64 = 3.0;

/// The engine that a plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanKind {
    /// Two bits for each state.
    Bitmap,
    /// Every block.
    Blocks,
    /// One block of each class under the puzzle's symmetries.
    SymmetricBlocks,
    /// The frontier engine, with a key for each state.
    Keys,
    /// A key for each class under the puzzle's symmetries, and in a group under inversion too.
    SymmetricKeys,
}

impl PlanKind {
    /// Whether it uses the puzzle's symmetries.
    pub fn is_symmetric(self) -> bool {
        matches!(self, PlanKind::SymmetricBlocks | PlanKind::SymmetricKeys)
    }
}

impl Description {
    /// A search from the start, whose antipodes are the label in each slot.
    pub fn plan<'a>(
        mut self,
        kind: PlanKind,
        budget: &Budget,
    ) -> Result<Plan<'a, Vec<u8>>, Refusal> {
        if matches!(kind, PlanKind::Keys | PlanKind::SymmetricKeys) {
            return crate::keys::plan(&self, kind.is_symmetric(), budget);
        } else if !kind.is_symmetric() {
            self.symmetry_candidates.clear();
        }
        if let Some(multiset) = (kind == PlanKind::Bitmap).then(|| self.multiset(budget)).flatten()
        {
            return Ok(multiset.plan(&self.start));
        }
        let coordinates = Coordinates::new(&self, budget)?;
        let plan = match kind {
            PlanKind::Bitmap => ranked::plan(coordinates),
            _ => Matrix::new(coordinates, budget)?.into_plan(),
        };
        let symmetries = OnceCell::new();
        Ok(plan.with_symmetries(move |state| {
            let image =
                |Symmetry { slots, labels }: &Symmetry| gathered(labels, &slots.apply(state));
            symmetries.get_or_init(|| symmetry_group(&self)).iter().map(image).collect()
        }))
    }

    /// Whether its blocks would be so small that the bitmap engine is the faster one.
    pub fn is_best_as_bitmap(&self, budget: &Budget) -> bool {
        self.multiset(budget).is_some()
    }

    fn multiset(&self, budget: &Budget) -> Option<Multiset> {
        let orbits = orbits(self);
        let log10_states = orbits.iter().map(OrbitPieces::log10_states).sum();
        let is_apt = log10_states > LOG10_FEW_STATES
            && orbits.iter().any(OrbitPieces::has_twins)
            && !budget.wants_first_layout()
            && Split::choose(self, &symmetry_group(self)[..1], None, budget).ok()?.is_thin();
        let multiset = is_apt.then(|| Multiset::new(self, log10_states))??;
        // It ranks every arrangement, and a small group reaches few of them.
        let moves = Vec::from_iter(self.generators.iter().map(|step| step.permutation.clone()));
        let group = StabiliserChain::new(self.start.len(), &moves, budget).ok()?;
        (group.log10_order() > log10_states).then_some(multiset)
    }

    /// A search with a nearly arbitrary split, so that tests meet those that the model avoids.
    #[doc(hidden)]
    #[inline] // So that only the tests compile it.
    pub fn layers_with_split(&self, seed: u64) -> antipode_search::bfs::Layers<Vec<u8>> {
        let (budget, symmetries) = (Budget::unlimited(), symmetry_group(self));
        let split =
            Split::choose(self, &symmetries, Some(seed), &budget).expect("there is no limit");
        let coordinates = Coordinates::with_split(self, split, &budget).expect("there is no limit");
        let matrix = Matrix::new(coordinates, &budget).expect("there is no limit");
        antipode_search::bfs::block(&KernelSpace::new(matrix), None, &budget)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::{Generator, Label};
    use super::*;
    use crate::Permutation;

    /// Seven distinct pieces make blocks that are dense enough for the vector code.
    #[test]
    fn the_kernel_gives_the_layers_of_a_plain_search() {
        let shift = Permutation::from_cycles(7, &[(0..7).collect()]);
        let moves = [shift.inverse(), shift, Permutation::from_cycles(7, &[vec![0, 1]])];
        let start: Vec<u8> = (0..7).collect();
        let (mut seen, mut layer) = (HashSet::from([start.clone()]), vec![start.clone()]);
        let mut expected = Vec::new();
        while !layer.is_empty() {
            expected.push(layer.len() as u128);
            let next = layer.iter().flat_map(|state| moves.iter().map(|step| step.apply(state)));
            layer = next.filter(|state| seen.insert(state.clone())).collect();
        }
        let description = Description {
            start,
            labels: (0..7).map(|kind| Label { orbit: 0, kind, facet: 0, period: 1 }).collect(),
            twists: vec![1],
            generators: moves.map(Generator::unconditional).into(),
            ..Description::default()
        };
        for seed in 0..3 {
            let found = description.layers_with_split(seed).counts.into_iter().map(u128::from);
            assert_eq!(found.collect::<Vec<_>>(), expected, "seed {seed}");
        }
    }
}
